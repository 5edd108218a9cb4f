"""The checker's false alarms on human texts, the share of seeded faults that it catches, and its speed.

Faults are made with patterns that owe nothing to the checker, so they include what it cannot read.
"""

import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import typer

from benchmarks.record import record
from kg2text.data.example import Example
from kg2text.data.readers import read_examples
from kg2text.faithfulness import KnownNames, Support

NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
# A pattern for a unit in the input -> a pattern for that unit in a text, and wrong units to put there.
UNITS = {
    r"square kilomet": (r"square kilomet(?:re|er)s?|sq\.? ?km|km2", ["square metres", "square miles", "km"]),
    r"square met": (r"square met(?:re|er)s?|sq\.? ?m|m2", ["square feet", "square kilometres", "metres"]),
    r"(?<!square )\bmetre|\d m\b": (r"met(?:re|er)s?|m", ["feet", "km", "cm", "miles"]),
    r"feet": (r"feet|ft", ["metres", "inches", "yards"]),
    r"minutes": (r"minutes|mins", ["hours", "seconds", "days"]),
    r"\d g\b": (r"grams?|g", ["mg", "kg", "µg", "ml"]),
    r"\d ?mg": (r"mg", ["g", "μg", "ml"]),
    r"\d ?岁": (r"岁", ["个月", "周"]),
    r"\d ?%": (r"%", ["‰", "倍"]),
}
ONES = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


class Edit(NamedTuple):
    start: int
    end: int
    new: str


class Corruptor:
    """Each method lists the places where one kind of fault could go in a text, with a wrong wording."""

    def __init__(self, example: Example, text: str, names: Sequence[str], random: Random) -> None:
        self.example, self.text, self.names, self.random = example, text, names, random
        self.input = " | ".join([*example.names, *example.keywords, *(p for _, p, _ in example.triples)])
        self.values = set(map(_value, NUMBER.findall(self.input)))
        self.copied = [number for number in NUMBER.finditer(text) if _value(number[0]) in self.values]
        # Not within a code, a date or a range, where a sign or a word would make no number.
        self.alone = [n for n in self.copied if not re.search(r"[A-Za-z./:–-]", text[: n.start()][-1:])]
        self.alone = [n for n in self.alone if not re.match(r"st|nd|rd|th|[A-Z/:–-]", text[n.end() :])]

    def digit(self) -> list[Edit]:
        edits = []
        for number in self.copied:
            place = self.random.choice([i for i, c in enumerate(number[0]) if c.isdecimal()])
            new = number[0][:place] + self.random.choice("0123456789") + number[0][place + 1 :]
            edits.append(Edit(*number.span(), new))
        return self._new_values(edits)

    def decimal_point(self) -> list[Edit]:
        shifted = ((n, _value(n[0]) * self.random.choice([0.01, 0.1, 10])) for n in self.alone)
        return self._new_values([Edit(*n.span(), f"{x:.6f}".rstrip("0").rstrip(".")) for n, x in shifted])

    def sign(self) -> list[Edit]:
        negative = re.finditer(r"(?<= )-(\d[\d.]*)", self.text)
        removed = [Edit(*number.span(), number[1]) for number in negative if number[0][:2] in self.input]
        return removed + [Edit(*number.span(), f"-{number[0]}") for number in self.alone if _value(number[0])]

    def unit(self) -> list[Edit]:
        """Changes a unit only where the input states it, since otherwise no unit would be wrong."""
        edits = []
        for _, relation, value in self.example.triples:
            for stated, (spellings, wrong) in UNITS.items():
                if not re.search(stated, f"{value} | {relation}"):
                    continue
                for number in self.alone:
                    unit = re.compile(rf" ?\(?({spellings})(?![A-Za-z])").match(self.text, number.end())
                    if unit and _value(number[0]) in map(_value, NUMBER.findall(value)):
                        kept = self.text[number.start() : unit.start(1)]
                        edits.append(Edit(number.start(), unit.end(), kept + self.random.choice(wrong)))
        return edits

    def number_word(self) -> list[Edit]:
        value = self.random.choice([*range(1, 10), *self.random.sample(range(20, 100), 9)])
        tens, ones = divmod(value, 10)
        if re.search("[一-鿿]", self.text):
            digits = ["", *"一二三四五六七八九"]
            word = f"{digits[tens]}十{digits[ones]}" if tens else digits[ones]
        else:
            parts = [TENS[tens - 2]] if tens else []
            if ones:
                parts.append(ONES[ones - 1])
            word = "-".join(parts)
        apart = [number for number in self.alone if not re.match("[a-z]", self.text[number.end() :])]
        return [] if value in self.values else [Edit(*number.span(), word) for number in apart]

    def entity(self) -> list[Edit]:
        edits = []
        for name in self.example.names:
            found = re.search(rf"(?<![A-Za-z\d]){re.escape(name)}(?![A-Za-z\d])", self.text)
            other = self.random.choice(self.names)
            if found and not name[0].isdecimal() and other.lower() not in self.input.lower():
                edits.append(Edit(*found.span(), other))
        return edits

    def _new_values(self, edits: Sequence[Edit]) -> list[Edit]:
        return [edit for edit in edits if _value(edit.new) not in self.values]


FAULTS = ("digit", "decimal_point", "sign", "unit", "number_word", "entity")


def _value(number: str) -> float:
    return float(number.replace(",", ""))


def measure(examples: Sequence[Example], known: KnownNames, missed: Callable[..., None]) -> dict[str, Any]:
    """A fault is caught if a number or name is flagged at its very place, where none was before."""
    random, names = Random(0), known.to_list()
    flagged: Counter[str] = Counter()
    seeded: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    for example in examples:
        support = Support(example, known)
        for text in example.text:
            flagged.update(kind for kind, found in support.check(text).to_dict().items() if found)
            corruptor = Corruptor(example, text, names, random)
            clean = {
                fault: [e for e in getattr(corruptor, fault)() if not _flags(support, text, e.start, e.end)]
                for fault in FAULTS
            }
            for fault, edits in clean.items():
                if edits:
                    start, end, new = random.choice(edits)
                    corrupt = text[:start] + new + text[end:]
                    seeded[fault] += 1
                    if _flags(support, corrupt, start, start + len(new)):
                        caught[fault] += 1
                    else:
                        missed(fault, text[start:end], "->", new, "|", corrupt[max(start - 30, 0) : end + 30])
    texts = sum(len(example.text) for example in examples)
    seeded["all"], caught["all"] = seeded.total(), caught.total()
    return {
        "texts": texts,
        "known names": len(known),
        "percent flagged": {kind: round(100 * count / texts, 2) for kind, count in sorted(flagged.items())},
        "seeded": {fault: seeded[fault] for fault in (*FAULTS, "all")},
        "percent caught": {
            fault: round(100 * caught[fault] / seeded[fault], 2) for fault in (*FAULTS, "all")
        },
    }


def _flags(support: Support, text: str, start: int, end: int) -> bool:
    places = support.unsupported_numbers(text) + support.unsupported_names(text)
    return any(first < end and start < last for first, last in places)


def speed(examples: Sequence[Example], known: KnownNames) -> dict[str, int]:
    """Processor time for a text of 20 to 30 words that its `Support` has not just seen."""
    pairs = [(Support(e, known), text) for e in examples for text in e.text if 20 <= len(text.split()) <= 30]
    microseconds = {}
    for method in ("unsupported_numbers", "unsupported_names", "missing", "spans", "check"):
        for support, _ in pairs:
            support.check("")
        began = time.process_time()
        for support, text in pairs:
            getattr(support, method)(text)
        microseconds[method] = round(1e6 * (time.process_time() - began) / len(pairs))
    return microseconds


def main(webnlg: Path, cmeie: Path, part: str = "dev", show_misses: bool = False) -> None:
    """WEBNLG is the folder with train/ and dev/, and CMEIE is CMeIE_dev.json."""
    known = KnownNames.of(read_examples(webnlg / "train"))
    english, chinese = read_examples(webnlg / part), read_examples(cmeie)
    missed: Callable[..., None] = print if show_misses else lambda *_: None
    result = {
        "webnlg": measure(english, known, missed),
        "cmeie": measure(chinese, KnownNames.of(chinese), missed),
        "microseconds": speed(english, known),
    }
    record("checker" if part == "dev" else f"checker-{part}", result)
    print(result)


if __name__ == "__main__":
    typer.run(main)
