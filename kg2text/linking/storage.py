"""An index as one file of plain arrays and JSON. Loading it runs no code."""

import json
import os
import zipfile
import zlib
from pathlib import Path

import numpy as np

from kg2text.errors import UserError
from kg2text.linking.index import GraphIndex
from kg2text.linking.name_index import NameIndex, Postings

# An index stores its names' `spellings` and their trigrams, so a change to either needs a new format.
FORMAT = 1
SUFFIX = ".npz"


def save_index(index: GraphIndex, path: str | os.PathLike[str]) -> None:
    """Writes an index as a compressed NumPy archive."""
    name_index = index.name_index
    text = {
        "entities": index.entities,
        "relations": index.relations,
        "labels": index.labels,
        "names": name_index.names,
        "spellings": name_index.spellings,
        "grams": name_index.postings.grams,
    }
    with Path(path).open("wb") as file:  # Given a name, NumPy would add a suffix to it.
        np.savez_compressed(
            file,
            format=FORMAT,
            text=np.frombuffer(json.dumps(text).encode(), dtype=np.uint8),
            triples=index.triples,
            owners=np.array(name_index.owners, dtype=np.intc),
            starts=name_index.postings.starts,
            postings=name_index.postings.names,
        )


def load_index(path: str | os.PathLike[str]) -> GraphIndex:
    """Reads what `save_index` wrote, and raises a `UserError` for any other file."""
    try:
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            if (version := int(arrays["format"])) == FORMAT:
                return _index(arrays)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError):
        raise UserError(f"{path}: not a saved index, or a damaged one; build it again") from None
    raise UserError(f"{path}: an index of format {version}, and this version reads {FORMAT}; build it again")


def _index(arrays: np.lib.npyio.NpzFile) -> GraphIndex:
    text = json.loads(arrays["text"].tobytes())
    name_index = NameIndex(text["names"], arrays["owners"].tolist())
    name_index.spellings = text["spellings"]
    name_index.postings = Postings(text["grams"], arrays["starts"], arrays["postings"])
    return GraphIndex(text["entities"], text["relations"], arrays["triples"], name_index, text["labels"])
