"""The files of a run. None holds a pickle or an absolute path, and each is replaced atomically."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import safetensors.torch
import yaml
from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn

from kg2text.config import Config, updated
from kg2text.models.scratch.tokenizer import Tokenizer
from kg2text.errors import UserError
from kg2text.io.atomic import replacing, write_text
from kg2text.generation.lexicon import TrainingLexicon
from kg2text.models import Backbone

FORMAT = 1


class RunFolder:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.manifest = self.path / "run.json"
        self.config = self.path / "config.yaml"
        self.tokenizer = self.path / "tokenizer.json"
        self.lexicon = self.path / "names.json"
        self.weights = self.path / "model.safetensors"
        self.checkpoint = self.path / "checkpoint.safetensors"
        self.log = self.path / "log.jsonl"
        self.lock = self.path / ".lock"

    def files(self) -> list[Path]:
        return [
            self.manifest,
            self.config,
            self.tokenizer,
            self.lexicon,
            self.weights,
            self.checkpoint,
            self.log,
        ]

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

    def write_setup(
        self, facts: Mapping[str, Any], config: Config, tokenizer: Tokenizer | Backbone, lexicon: TrainingLexicon
    ) -> None:
        write_text(self.manifest, json.dumps({"format": FORMAT, **facts}, indent=2) + "\n")
        write_text(self.config, yaml.safe_dump(config.model_dump(mode="json"), sort_keys=False))
        write_text(self.tokenizer, json.dumps(tokenizer.to_dict(), ensure_ascii=False))
        write_text(self.lexicon, json.dumps(lexicon.to_dict(), ensure_ascii=False))

    def read_manifest(self) -> dict[str, Any]:
        if not self.manifest.exists():
            raise UserError(f"{self.path} is not a run: it has no {self.manifest.name}")
        with _reading(self.manifest):
            manifest = json.loads(self.manifest.read_bytes())
            version = int(manifest["format"])
        if version > FORMAT:
            raise UserError(f"{self.path} has format {version}, and this kg2text reads {FORMAT}: upgrade it")
        return manifest

    def read_config(self) -> Config:
        self.read_manifest()
        with _reading(self.config):
            return updated(Config(), yaml.safe_load(self.config.read_bytes()))

    def read_tokenizer(self) -> Tokenizer | Backbone:
        with _reading(self.tokenizer):
            fields = json.loads(self.tokenizer.read_bytes())
            return (Backbone if fields["kind"] == Backbone.kind else Tokenizer).from_dict(fields)

    def read_lexicon(self) -> TrainingLexicon:
        with _reading(self.lexicon):
            return TrainingLexicon.from_dict(json.loads(self.lexicon.read_bytes()))

    def write_weights(self, model: nn.Module) -> None:
        _write_tensors(self.weights, distinct_state(model))

    def read_weights(self) -> dict[str, Tensor]:
        if not self.weights.exists():
            raise UserError(f"{self.path} has no {self.weights.name} yet: continue it with train --resume")
        with _reading(self.weights):
            return safetensors.torch.load_file(self.weights)

    def write_checkpoint(self, tensors: Mapping[str, Tensor], progress: Mapping[str, Any]) -> None:
        _write_tensors(self.checkpoint, tensors, {"progress": json.dumps(progress)})

    def read_checkpoint(self) -> tuple[dict[str, Tensor], dict[str, Any]]:
        with _reading(self.checkpoint), safe_open(self.checkpoint, framework="pt") as file:
            names = file.keys()
            # Cloned, so that nothing stays mapped to a file that is about to be replaced.
            return {name: file.get_tensor(name).clone() for name in names}, json.loads(
                file.metadata()["progress"]
            )


def distinct_state(model: nn.Module) -> dict[str, Tensor]:
    """The model's state, with a tied weight under its first name alone."""
    aliases = _aliases(model)
    return {name: tensor for name, tensor in model.state_dict().items() if name not in aliases}


def load_state(model: nn.Module, tensors: Mapping[str, Tensor]) -> None:
    tied = {alias: tensors[name] for alias, name in _aliases(model).items() if name in tensors}
    try:
        model.load_state_dict({**tensors, **tied})
    except RuntimeError as error:
        cause = str(error).splitlines()[1].strip()[:300]
        raise UserError(f"the saved weights do not fit the run's settings and layer: {cause}") from None


def _aliases(model: nn.Module) -> dict[str, str]:
    first = {parameter: name for name, parameter in model.named_parameters()}
    return {name: first[p] for name, p in model.named_parameters(remove_duplicate=False) if first[p] != name}


def _write_tensors(path: Path, tensors: Mapping[str, Tensor], metadata: dict[str, str] | None = None) -> None:
    # Copied, because safetensors refuses tensors that share memory, as a GRU's do on CUDA.
    copies = {name: tensor.detach().to("cpu", copy=True).contiguous() for name, tensor in tensors.items()}
    with replacing(path) as scratch:
        scratch.write_bytes(safetensors.torch.save(copies, metadata))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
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
