"""CSL: Chinese scientific abstracts with keywords (Li et al., COLING 2022). Its tables have no header."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import zip_longest
from pathlib import Path

from kg2text.data.readers.base import Invalid, NotACorpus, ReaderOutput, ReadOptions, document
from kg2text.errors import UserError
from kg2text.io.table import BadRow, Table
from kg2text.io.table_files import open_table

# Every row of the benchmark opens with the prompt of its task.
_KEYWORD_TASK = "to keywords"
_OTHER_TASKS = ("to title", "to category", "to discipline")
_CATEGORIES = "哲学 经济学 法学 教育学 文学 历史学 理学 工学 农学 医学 军事学 管理学 艺术学"


def is_csl(first_row: list[str]) -> bool:
    if len(first_row) == 3:
        return first_row[0] in (_KEYWORD_TASK, *_OTHER_TASKS)
    return len(first_row) == 5 and first_row[4] in _CATEGORIES.split()


def read_csl(table: Table, path: Path, options: ReadOptions) -> Iterator[ReaderOutput]:
    """Reads the authors' keywords and the abstract of each paper. Its category is the group."""
    if table.width == 5:
        for row in table.every_row():
            place, (_, abstract, keywords, _, category) = table.place(row.line), row.cells
            if isinstance(row, BadRow):
                yield Invalid(f"{place}: {row.fault}")
            else:
                yield document(place, keywords.split("_"), abstract, group=category)
    elif table.first[0] == _KEYWORD_TASK:
        yield from _read_benchmark(path, table, options)
    else:
        raise NotACorpus(f"{path}: this task of CSL has no keywords; it is read along with kg/{path.name}")


def _read_benchmark(path: Path, rows: Table, options: ReadOptions) -> Iterator[ReaderOutput]:
    """Here the title is joined to the abstract, so other tasks' files give the abstract and the category."""
    abstracts, categories = (path.resolve().parent.parent / task / path.name for task in ("ts", "cls_ctg"))
    if not abstracts.exists():
        raise UserError(
            f"{path}: CSL joins each title to its abstract here; {abstracts} is needed to part them"
        )
    with ExitStack() as stack:
        tables = {
            file: stack.enter_context(open_table(file, options.encoding, needs=[("prompt",)]))
            for file in (abstracts, categories)
            if file.exists()
        }
        for row, *others in zip_longest(rows, *tables.values()):
            if row is None or None in others:
                raise UserError(f"{path}: not as many rows as in {' and '.join(map(str, tables))}")
            place, (_, joined, keywords) = f"{path}, line {row.line}", row.cells
            for file, other in zip(tables, others, strict=True):
                if len(other.cells) != 3 or other.cells[1] not in joined:
                    raise UserError(f"{place}: not the same paper as in {file}, line {other.line}")
            category = others[1].cells[2] if len(others) > 1 else None
            yield document(place, keywords.split("_"), others[0].cells[1], group=category)
