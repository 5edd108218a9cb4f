"""Text in which a record is a run of lines."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeAlias

from kg2text.io.limits import LONGEST_RECORD, too_long
from kg2text.io.streams import stream_lines

Block: TypeAlias = list[tuple[int, str]]
"""The lines of one record that are not blank, with their numbers."""


def line_blocks(path: Path, encoding: str | None, opens: Callable[[str], bool]) -> Iterator[Block]:
    """Cuts a file before each line that `opens` a record."""
    block: Block = []
    size = 0
    for number, line in enumerate(stream_lines(path, encoding), 1):
        if not line.strip():
            continue
        if block and opens(line):
            yield block
            block, size = [], 0
        block.append((number, line))
        if (size := size + len(line) + 1) > LONGEST_RECORD:
            raise too_long(f"{path}, line {block[0][0]}")
    if block:
        yield block
