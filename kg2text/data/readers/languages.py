"""Choosing among references in several languages, as the Russian WebNLG has them."""

from collections import Counter
from collections.abc import Iterator

from kg2text.data.readers.record import Item, Multilingual, Note
from kg2text.errors import UserError

ORIGINAL = "en"


def in_one_language(items: Iterator[Item], origin: str, language: str | None) -> Iterator[Item]:
    """Beside English, one other language is a translation, and so what the corpus was made for."""
    for item in items:
        if isinstance(item, Multilingual):  # The choice is one for the whole file.
            yield from _chosen([item, *items], origin, language)
        else:
            yield item


def _chosen(items: list[Item], origin: str, language: str | None) -> Iterator[Item]:
    entries = [item for item in items if isinstance(item, Multilingual)]
    found = Counter(_code(tag) for entry in entries for tag, _ in entry.fields["text"])
    others = [code for code in found if code != ORIGINAL]
    chosen = _code(language or next(iter(others), ORIGINAL))
    if found and (chosen not in found or (len(others) > 1 and not language)):
        raise UserError(
            f"{origin}: has references in {', '.join(sorted(found))}; "
            "choose one of these with `kg2text convert --language`"
        )
    note = Note(f"references not in {chosen} left out (`kg2text convert --language` chooses)")
    for item in items:
        if isinstance(item, Multilingual):
            texts = [text for tag, text in item.fields["text"] if _code(tag) == chosen]
            yield from [note] * (len(item.fields["text"]) - len(texts))
            item = Multilingual(item.place, item.fields | {"text": texts})
        yield item


def _code(tag: str | None) -> str:
    return (tag or "").strip().lower() or ORIGINAL
