"""A folder as one corpus."""

import logging
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from kg2text.data.example import Example
from kg2text.data.readers.base import NotACorpus, ReadOptions, WholeGraph
from kg2text.data.readers.collector import Collector
from kg2text.data.readers.formats import READERS, read_file
from kg2text.data.readers.whole_graph import read_graph
from kg2text.errors import UserError
from kg2text.io.folders import files_in

logger = logging.getLogger(__name__)


def read_folder(folder: Path, options: ReadOptions, collector: Collector) -> None:
    entries: dict[Path, list[Example]] = {}
    skipped: dict[Path, NotACorpus] = {}
    for file in files_in(folder, READERS):
        try:
            items = read_file(file, options)
        except NotACorpus as reason:
            skipped[file] = reason
        else:
            entries[file] = collector.add(items, str(file))
    # Beside documents, a graph is what they are to be linked to. By themselves, graphs are inputs.
    graphs = [] if entries else [file for file, reason in skipped.items() if isinstance(reason, WholeGraph)]
    if skipped and not (entries or graphs):
        raise UserError(f"{folder}: holds no examples; {next(iter(skipped.values()))}")
    for file, why in skipped.items():
        if file in graphs:
            collector.add(read_graph(file, options), str(file))
        else:
            logger.warning("skipped %s", why)
    _refuse_overlap(entries)


def _refuse_overlap(files: Mapping[Path, list[Example]]) -> None:
    """Refuses a folder that holds one benchmark in two forms, which have no ids to give the copy away.

    A few entries do recur within WebNLG's training files, so only a file that is mostly repeats is refused.
    """
    entries = {file: {(e.group, e.keywords, e.triples) for e in found} for file, found in files.items()}
    holders: dict[object, list[Path]] = {}
    for file in sorted(entries, key=lambda file: -len(entries[file])):
        shared = Counter(other for entry in entries[file] for other in holders.get(entry, []))
        for other, count in shared.most_common(1):
            if 2 * count > len(entries[file]):
                raise UserError(
                    f"{file} repeats {count} entries of {other}, so they would count twice; "
                    "give one of the files instead of the folder"
                )
        for entry in entries[file]:
            holders.setdefault(entry, []).append(file)
