"""The files of a run. None holds a pickle or an absolute path, and each is replaced atomically."""

import hashlib
import json
import platform
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import yaml
from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open

from kg2text.config import Config, flatten, set_dotted, updated
from kg2text.errors import UserError
from kg2text.io.atomic import replacing, write_text
from kg2text.runs.migrations import FORMAT, migrate

if TYPE_CHECKING:  # Reports and checks of paths read a run too, and should not wait for torch.
    from torch import Tensor

# The packages whose versions a run records.
PACKAGES = ("kg2text", "torch", "torch-geometric", "tokenizers", "transformers")
_CHECKSUM_KEYS = ("weights_sha256", "next_weights_sha256")


class RunSetup(NamedTuple):
    """What a run holds beside its weights and its log.

    Attributes:
        manifest: Facts about the run, such as the `kind` of its model and the hashes of its data.
        settings: The settings that its model reads, by dotted key.
        definition: What the model needs to rebuild itself, by file name.
        lexicon: The names and wordings of the training data.
    """

    manifest: dict[str, Any]
    settings: dict[str, Any]
    definition: dict[str, dict[str, Any]]
    lexicon: dict[str, Any]

    @property
    def config(self) -> Config:
        return updated(Config(), self.settings)


class RunFolder:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.manifest = self.path / "run.json"
        self.config = self.path / "config.yaml"
        self.definition = {name: self.path / f"{name}.json" for name in ("backbone", "tokenizer")}
        self.lexicon = self.path / "names.json"
        self.weights = self.path / "model.safetensors"
        self.checkpoint = self.path / "checkpoint.safetensors"
        self.log = self.path / "log.jsonl"
        self.lock = self.path / ".lock"

    def files(self) -> list[Path]:
        setup = [self.manifest, self.config, *self.definition.values(), self.lexicon]
        return [*setup, self.weights, self.checkpoint, self.log]

    def has_started(self) -> bool:
        """Whether training has saved any state here."""
        return self.manifest.exists() and (self.checkpoint.exists() or self.weights.exists())

    def check_writable(self, resume: bool) -> None:
        if self.manifest.exists():
            if not resume:
                raise UserError(
                    f"{self.path} already holds a run: pass --resume to continue it, or another --out"
                )
        elif self.path.exists():
            leftovers = {self.lock.name, f".{self.manifest.name}.partial"}
            if not self.path.is_dir() or {entry.name for entry in self.path.iterdir()} - leftovers:
                raise UserError(f"{self.path} exists and is not an empty folder: choose another --out")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other trainers out. The system drops the lock when its holder dies."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.lock).acquire(blocking=False)
        except Timeout:
            raise UserError(f"another process is training {self.path}") from None
        with held:
            yield

    def write_setup(self, setup: RunSetup) -> None:
        manifest = {"format": FORMAT, "versions": _versions()} | setup.manifest
        if self.weights.exists():
            manifest["weights_sha256"] = self.weights_checksum()
        if not self.has_started():
            self._write_manifest(manifest)  # It marks the folder as a run, whatever happens next.
        for name, path in self.definition.items():
            if name in setup.definition:
                write_text(path, json.dumps(setup.definition[name], ensure_ascii=False))
            else:
                path.unlink(missing_ok=True)
        write_text(self.config, yaml.safe_dump(_nested(setup.settings), sort_keys=False))
        write_text(self.lexicon, json.dumps(setup.lexicon, ensure_ascii=False))
        self._write_manifest(manifest)

    def read_setup(self) -> RunSetup:
        """The run in the current format, whichever it was stored in."""
        manifest = self.read_manifest()
        with _reading(self.config):
            settings = dict(flatten(yaml.safe_load(self.config.read_bytes())))
            updated(Config(), settings)
        definition = {"tokenizer": _read_json(self.definition["tokenizer"])}
        if self.definition["backbone"].exists():
            definition["backbone"] = _read_json(self.definition["backbone"])
        with self.reading_definition():
            migrate(manifest, settings, definition)
        return RunSetup(manifest, settings, definition, _read_json(self.lexicon))

    def reading_definition(self) -> AbstractContextManager[None]:
        """Blames the tokenizer's and the backbone's files for what goes wrong in the block."""
        present = [str(path) for path in self.definition.values() if path.exists()]
        return _reading(" or ".join(present))

    def read_manifest(self) -> dict[str, Any]:
        if not self.manifest.exists():
            raise UserError(f"{self.path} is not a run: it has no {self.manifest.name}")
        with _reading(self.manifest):
            manifest = json.loads(self.manifest.read_bytes())
            version = int(manifest["format"])
        if version > FORMAT:
            raise UserError(f"{self.path} has format {version}, and this kg2text reads {FORMAT}: upgrade it")
        return manifest

    def write_weights(self, tensors: Mapping[str, "Tensor"]) -> None:
        content = _serialize(tensors)
        manifest, checksum = self.read_manifest(), hashlib.sha256(content).hexdigest()
        # Two files cannot be replaced at once, so for a moment the manifest vouches for old and new weights.
        self._write_manifest(manifest | {"next_weights_sha256": checksum})
        with replacing(self.weights) as scratch:
            scratch.write_bytes(content)
        self._write_manifest(manifest | {"weights_sha256": checksum})

    def read_weights(self) -> dict[str, "Tensor"]:
        import safetensors.torch

        content = self._verified_weights()
        with _reading(self.weights):
            return safetensors.torch.load(content)

    def weights_checksum(self) -> str:
        return hashlib.sha256(self._verified_weights()).hexdigest()

    def write_checkpoint(self, tensors: Mapping[str, "Tensor"], progress: Mapping[str, Any]) -> None:
        with replacing(self.checkpoint) as scratch:
            scratch.write_bytes(_serialize(tensors, {"progress": json.dumps(progress)}))

    def read_checkpoint(self) -> tuple[dict[str, "Tensor"], dict[str, Any]]:
        with _reading(self.checkpoint), safe_open(self.checkpoint, framework="pt") as file:
            names = file.keys()
            # Cloned, so that nothing stays mapped to a file that is about to be replaced.
            tensors = {name: file.get_tensor(name).clone() for name in names}
            return tensors, json.loads(file.metadata()["progress"])

    def _verified_weights(self) -> bytes:
        if not self.weights.exists():
            raise UserError(f"{self.path} has no {self.weights.name} yet: continue it with train --resume")
        # A trainer may replace the weights meanwhile, so the manifests from before and after both count.
        before, content, after = self.read_manifest(), self.weights.read_bytes(), self.read_manifest()
        expected = {manifest.get(key) for manifest in (before, after) for key in _CHECKSUM_KEYS} - {None}
        if "weights_sha256" in before and hashlib.sha256(content).hexdigest() not in expected:
            raise UserError(
                f"{self.weights} is damaged, or is another run's: "
                f"its checksum is not that in {self.manifest.name}. Copy it again, or delete it and let "
                "train --resume write the checkpoint's weights"
            )
        return content

    def _write_manifest(self, manifest: Mapping[str, Any]) -> None:
        write_text(self.manifest, json.dumps(manifest, indent=2) + "\n")


def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for package in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    return versions


def _nested(settings: Mapping[str, Any]) -> dict[str, Any]:
    sections: dict[str, Any] = {}
    for key, value in settings.items():
        set_dotted(sections, key, value)
    return sections


def _serialize(tensors: Mapping[str, "Tensor"], header: dict[str, str] | None = None) -> bytes:
    import safetensors.torch

    # Copied, because safetensors refuses tensors that share memory, as a GRU's do on CUDA.
    copies = {name: tensor.detach().to("cpu", copy=True).contiguous() for name, tensor in tensors.items()}
    return safetensors.torch.save(copies, header)


def _read_json(path: Path) -> dict[str, Any]:
    with _reading(path):
        return dict(json.loads(path.read_bytes()))


@contextmanager
def _reading(path: Path | str) -> Iterator[None]:
    try:
        yield
    except (
        OSError,
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        yaml.YAMLError,
        SafetensorError,
    ) as error:
        raise UserError(f"{path} is missing or damaged: {error}") from None
