"""The corpora that can be fetched, as `catalogue.yaml` lists them."""

from functools import cache
from pathlib import Path

import yaml
from pydantic import BaseModel


class Origin(BaseModel, extra="forbid"):
    """A folder or an archive in a repository, and the SHA-256 of each file in it, where one is known."""

    repository: str
    commit: str
    path: str
    files: dict[str, str | None]

    @property
    def is_archive(self) -> bool:
        return self.path.endswith(".tar.gz")


class PublicCorpus(BaseModel, extra="forbid"):
    """A corpus that can be fetched: the folder that it goes into, its terms, and where its files are."""

    name: str
    folder: str
    credit: str
    licence: str
    origins: list[Origin]


@cache
def catalogue() -> list[PublicCorpus]:
    listed = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    return [PublicCorpus(**corpus) for corpus in listed]
