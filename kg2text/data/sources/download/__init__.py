"""Fetching public corpora, each from one commit of a repository."""

import hashlib
import logging
import os
import re
import shutil
import tarfile
import zlib
from collections.abc import Mapping
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO
from urllib.error import HTTPError
from urllib.request import urlopen

from kg2text.data.sources.download.catalogue import Origin, PublicCorpus, catalogue
from kg2text.errors import UserError
from kg2text.io.atomic import replacing
from kg2text.io.progress import progress_bar

__all__ = ["download", "find_corpus"]

logger = logging.getLogger(__name__)

GITHUB_URL = "https://raw.githubusercontent.com"
TIMEOUT = 60  # Seconds of silence.
LARGEST = 1 << 30  # Bytes in one file.


def find_corpus(name: str) -> PublicCorpus:
    """Finds a corpus of the catalogue by its name, or by the name of its folder."""
    for corpus in (corpora := catalogue()):
        if name.lower() in (corpus.name, corpus.folder):
            return corpus
    raise UserError(f"no corpus {name!r}; choose from {', '.join(corpus.name for corpus in corpora)}")


def download(name: str, out: str | os.PathLike[str], mirror: str | None = None) -> Path:
    """Fetches the files of a corpus that are not in its folder yet, and returns that folder.

    Args:
        name: `webnlg`, `dart` or `agenda`.
        out: Where the corpus's folder goes.
        mirror: The address of a server that has the files at `OWNER/REPOSITORY/COMMIT/PATH`. By default
            the variable `KG2TEXT_MIRROR`, or else GitHub.

    Raises:
        UserError: A file cannot be fetched, or one that came or was there already has another hash.
    """
    corpus = find_corpus(name)
    base = (mirror or os.environ.get("KG2TEXT_MIRROR") or GITHUB_URL).rstrip("/")
    if not re.fullmatch(r"https?://[!-~]+", base):
        raise UserError(f"the mirror is not an address that starts with https:// or http://: {base!r}")
    folder = Path(out) / corpus.folder
    # All are checked first, so that a file of the user's own stops the command before it fetches anything.
    wanted = [(origin, _missing(origin, folder)) for origin in corpus.origins]
    with progress_bar() as bar:
        task = bar.add_task(corpus.name, total=sum(len(files) for _, files in wanted))
        for origin, files in wanted:
            url = f"{base}/{origin.repository}/{origin.commit}/{origin.path}"
            if files and origin.is_archive:
                _unpack(url, files, folder)
                bar.advance(task, len(files))
                continue
            for file, sha256 in files.items():
                with TemporaryFile() as fetched:
                    _fetch(f"{url}/{file}", fetched)
                    _keep(fetched, f"{url}/{file}", sha256, folder / file)
                bar.advance(task)
    return folder


def _missing(origin: Origin, folder: Path) -> dict[str, str | None]:
    for file, sha256 in origin.files.items():
        if sha256 and (folder / file).exists():
            with (folder / file).open("rb") as present:
                if _digest(present) != sha256:
                    raise UserError(f"{folder / file} is not the published file; move it away to fetch that")
    return {file: sha256 for file, sha256 in origin.files.items() if not (folder / file).exists()}


def _fetch(url: str, file: IO[bytes]) -> None:
    again = "run the command again to go on"
    try:
        with urlopen(url, timeout=TIMEOUT) as reply:
            while block := reply.read(1 << 16):
                file.write(block)
                if file.tell() > LARGEST:
                    raise UserError(f"{url}: larger than the limit of {LARGEST:,} bytes")
            if reply.length:  # Read in blocks, a reply that breaks off raises nothing.
                raise UserError(f"{url}: the connection broke off; {again}")
    except HTTPError as error:
        error.close()
        raise UserError(f"{url}: HTTP {error.code} {error.reason}") from None
    except UserError:
        raise
    except (OSError, HTTPException, ValueError) as error:
        raise UserError(f"{url}: {getattr(error, 'reason', error)}; {again}") from None
    file.seek(0)


def _unpack(url: str, files: Mapping[str, str | None], folder: Path) -> None:
    """Only wanted members are read, and no path in the archive decides where one goes."""
    with TemporaryFile() as fetched:
        _fetch(url, fetched)
        try:
            with tarfile.open(fileobj=fetched) as archive:
                members = {PurePosixPath(member.name).name: member for member in archive if member.isfile()}
                for file, sha256 in files.items():
                    member = members.get(file)
                    if not (member and member.size <= LARGEST and (content := archive.extractfile(member))):
                        raise UserError(f"{url}: holds no {file} of at most {LARGEST:,} bytes")
                    _keep(content, f"{file} in {url}", sha256, folder / file)
        except (tarfile.TarError, EOFError, zlib.error) as error:
            raise UserError(f"{url}: not a whole archive: {' '.join(str(error).split())}") from None


def _keep(content: IO[bytes], source: str, sha256: str | None, path: Path) -> None:
    found = _digest(content)
    if sha256 and found != sha256:
        raise UserError(f"{source}: has the SHA-256 {found} instead of {sha256}, so it was not saved")
    if not sha256:
        logger.warning(
            "%s: no hash is on record, so only its commit vouches for it (SHA-256 %s)", path, found
        )
    content.seek(0)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch, scratch.open("wb") as file:
        shutil.copyfileobj(content, file)


def _digest(file: IO[bytes]) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
