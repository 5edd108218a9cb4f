"""Turning the identifiers of a graph into words."""

import regex

# Where camelCase hides a space. The last branch ends an acronym (UTC|Offset), but not its plural (URLs).
_CAMEL_JOINT = regex.compile(
    r"(?<=\p{Ll})(?=\p{Lu})|(?<=\d)(?=\p{Lu}\p{Ll})|(?<=\p{Lu})(?=\p{Lu}(?!s\b)\p{Ll})"
)
# A capital alone is a name (vitamin C), unless it is the article.
_CAPITALISED_WORD = regex.compile(r"\b\p{Lu}[\p{Ll}\p{M}]+|\bA(?= )")


def spaced(name: str) -> str:
    """`Aarhus_Airport` becomes `Aarhus Airport`."""
    return " ".join(name.replace("_", " ").split())


def readable_relation(name: str) -> str:
    """`cityServed` becomes `city served`; acronyms keep their capitals."""
    return _CAPITALISED_WORD.sub(lambda word: word[0].lower(), spaced(_CAMEL_JOINT.sub(" ", name)))
