"""Time and memory of `kg2text link` on a made-up graph of a million triples and 50,000 documents."""

import json
import tempfile
from itertools import accumulate
from pathlib import Path
from random import Random

from benchmarks.footprint import footprint
from benchmarks.record import record

TRIPLES, ENTITIES, WORDS, DOCUMENTS = 1_000_000, 200_000, 50_000, 50_000
RELATIONS, KEYWORDS, TEXT_WORDS = 50, 12, 200


def scale(fraction: float = 1.0) -> None:
    """The time and memory of linking at scale. --fraction shrinks the graph and the documents."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        result: dict[str, object] = {**_write_inputs(folder, fraction)}
        index, link = folder / "graph.npz", [folder / "documents.jsonl", "--out", folder / "linked.jsonl"]
        result["from the table"] = _measured(*link, "--graph", folder / "graph.tsv", "--save-index", index)
        result["from the saved index"] = _measured(*link, "--graph", index)
        result["index megabytes"] = round(index.stat().st_size / 1e6, 1)
    print(json.dumps(result, indent=1))
    record("linking-scale", result)


def _write_inputs(folder: Path, fraction: float) -> dict[str, int]:
    """Words and entities are as unevenly used as in real graphs: a few hubs and a long tail."""
    random = Random(0)
    triple_count, entity_count, word_count, document_count = (
        round(count * fraction) for count in (TRIPLES, ENTITIES, WORDS, DOCUMENTS)
    )
    syllables = [a + b + c for a in "bcdfglmnprstvz" for b in "aeiou" for c in ("", "", "l", "n", "r")]
    words = ["".join(random.choices(syllables, k=random.randint(2, 5))) for _ in range(word_count)]
    weights = list(accumulate(1 / rank for rank in range(10, word_count + 10)))

    def phrase(length: int) -> str:
        return " ".join(random.choices(words, cum_weights=weights, k=length))

    distinct: dict[str, None] = {}
    while len(distinct) < entity_count:
        distinct[phrase(random.randint(1, 3))] = None
    names = list(distinct)
    pairs = [
        (random.choice(names), names[int(entity_count * random.random() ** 3)]) for _ in range(triple_count)
    ]
    with (folder / "graph.tsv").open("w", encoding="utf-8") as file:
        file.write("subject\trelation\tobject\n")
        file.writelines(f"{a}\trelation {random.randrange(RELATIONS)}\t{b}\n" for a, b in pairs)

    def keyword(name: str) -> str:
        """A keyword for the name: a tenth of them are plural, a tenth misspelt and a tenth unknown."""
        kind, place = random.randrange(10), random.randrange(len(name))
        changed = (name + "s", name[:place] + name[place + 1 :], phrase(2))
        return changed[kind] if kind < len(changed) else name.capitalize()

    used: set[str] = set()
    with (folder / "documents.jsonl").open("w", encoding="utf-8") as file:
        for _ in range(document_count):
            keywords = [keyword(name) for pair in random.choices(pairs, k=KEYWORDS // 2) for name in pair]
            used.update(keywords)
            file.write(json.dumps({"keywords": keywords, "text": phrase(TEXT_WORDS)}) + "\n")
    return {"triples": triple_count, "documents": document_count, "distinct keywords": len(used)}


def _measured(*arguments: object) -> dict[str, float]:
    seconds, peak = footprint("link", *arguments)
    return {"seconds": round(seconds, 1), "peak megabytes": round(peak / 1e6)}
