"""The largest record that a file may hold. Readers refuse a larger one before they have all of it."""

from kg2text.errors import UserError

LONGEST_RECORD = 10_000_000  # Characters in a line, a row, a JSON object, an XML record or an RDF statement.
DEEPEST = 200  # Levels of JSON, XML or RDF.


def too_long(place: str, advice: str = "") -> UserError:
    message = f"{place}: the record is longer than the limit of {LONGEST_RECORD:,} characters"
    return UserError(f"{message}; {advice}" if advice else message)


def too_deep(place: str) -> UserError:
    return UserError(f"{place}: nested too deeply; the limit is {DEEPEST} levels")
