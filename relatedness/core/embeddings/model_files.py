"""The files of a sentence encoder: in a folder, or downloaded from Hugging Face and checked."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from relatedness.core.errors import NotFound, Refusal
from relatedness.core.storage.progress import Report

ENGLISH = "Xenova/all-MiniLM-L6-v2"
ENGLISH_CHECKSUM = "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"
MODELS = ("onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"
PATIENCE_SECONDS = 5


class Unreachable(Refusal):
    """The hub did not deliver a model. It may later."""


class ModelFiles(NamedTuple):
    model: Path
    tokenizer: Path

    @property
    def paths(self) -> list[Path]:
        """With the weights that some exporters keep beside the model."""
        return [self.model, *sorted(self.model.parent.glob(f"{self.model.name}?data")), self.tokenizer]

    def checksum(self) -> str:
        """The SHA-256 of the model, followed by its weights if they lie apart."""
        digest = hashlib.sha256()
        for path in self.paths[:-1]:
            with path.open("rb") as file:
                hashlib.file_digest(file, lambda: digest)
        return digest.hexdigest()


def find_model(name: str, report: Report) -> ModelFiles:
    if (folder := Path(name).expanduser()).is_dir():
        models = [folder / model for model in MODELS if (folder / model).is_file()]
        if models and (folder / TOKENIZER).is_file():
            return ModelFiles(models[0], folder / TOKENIZER)
        raise NotFound(f"The folder {name} needs {TOKENIZER}, and {' or '.join(MODELS)}, to be an encoder.")
    for model in MODELS:
        with suppress(FileNotFoundError):
            return ModelFiles(_download(name, model, report), _download(name, TOKENIZER, report))
    raise NotFound(
        f"“{name}” is neither a folder nor a model on Hugging Face with {MODELS[0]} and {TOKENIZER}."
    )


def _download(name: str, file: str, report: Report) -> Path:
    """A file in the hub client's cache, which names each one by its checksum."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub as hub
    from huggingface_hub import errors, utils

    class Progress(utils.tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})

        def update(self, n: Any = 1) -> None:
            self.n += n
            report("Downloading the encoder", self.n, self.total or 0, "bytes")

    try:
        cached = hub.try_to_load_from_cache(name, file)
        if isinstance(cached, str) and _has_checksum(Path(cached), Path(cached).resolve().name):
            return Path(cached)
        # The download itself would wait for minutes on a hub that does not answer.
        stated = hub.get_hf_file_metadata(hub.hf_hub_url(name, file), timeout=PATIENCE_SECONDS)
        path = Path(hub.hf_hub_download(name, file, force_download=bool(cached), tqdm_class=Progress))
    except (
        errors.HFValidationError,
        errors.RepositoryNotFoundError,
        errors.RemoteEntryNotFoundError,
    ) as error:
        raise FileNotFoundError(file) from error
    except (OSError, utils.httpx.HTTPError) as error:
        cause = (
            f"it answered {error.response.status_code}"
            if isinstance(error, errors.HfHubHTTPError)
            else type(error).__name__
        )
        raise Unreachable(f"{name} could not be downloaded from Hugging Face ({cause}).") from error
    if not _has_checksum(path, stated.etag or ""):
        raise Unreachable(f"{file} of {name} arrived with another checksum than Hugging Face states.")
    return path


def _has_checksum(path: Path, stated: str) -> bool:
    """The hub states the SHA-256 of a large file, and git's SHA-1 of a small one."""
    digest = hashlib.sha256() if len(stated) == 64 else hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest() == stated
