"""The component "encoder": a wiki's own copy of a pretrained model, so that it needs nothing outside."""

import shutil
import threading
from contextlib import suppress
from pathlib import Path
from weakref import WeakValueDictionary

from relatedness.core.config import EncoderParameters
from relatedness.core.embeddings.encoder import Encoder
from relatedness.core.embeddings.model_files import ENGLISH, ENGLISH_CHECKSUM, Unreachable, find_model
from relatedness.core.errors import Refusal
from relatedness.core.storage.checksums import checksums
from relatedness.core.storage.components import Choices, Component, Work
from relatedness.core.storage.index import Index, weakly_cached
from relatedness.core.storage.manifest import Manifest
from relatedness.core.storage.progress import Report, silent

_loaded: WeakValueDictionary[frozenset[tuple[str, str]], Encoder] = WeakValueDictionary()
_loading = threading.Lock()


@weakly_cached
def encoder_of(index: Index) -> Encoder:
    """Wikis with the same model share it. If a newer build has replaced this one, its copy serves."""
    files = index.manifest.components[ENCODER.name].files
    wanted = {f"{ENCODER.name}/{name}": checksum for name, checksum in files.items()}
    with _loading:
        if encoder := _loaded.get(key := frozenset(wanted.items())):
            return encoder
        for model in (index.folder / ENCODER.name, *index.folder.parent.glob(f"*/{ENCODER.name}")):
            if checksums(model.parent, wanted) == wanted:
                _loaded[key] = encoder = Encoder.load(model)
                return encoder
    name = index.manifest.name
    raise Refusal(f"The encoder of the wiki {name} has changed since it was opened; open the wiki again.")


def encoder_choice(name: str | None, report: Report = silent) -> Choices:
    """For a build that is yet to start, so that a wrong name is refused now and not at its end."""
    if not name:
        return {}
    with suppress(Unreachable):
        Encoder.load(name, report)
    folder = Path(name).expanduser()
    return {ENCODER.name: {"model": str(folder.resolve()) if folder.is_dir() else name}}


def encoder_record(manifest: Manifest) -> dict[str, str] | None:
    """What a result needs in order to name the model. Where a folder lies is private."""
    if not (stored := manifest.components.get(ENCODER.name)):
        return None
    model = Path(stored.parameters["model"] or ENGLISH)
    # Where the weights lie apart from the graph, their file has the longer name.
    weights = max((name for name in stored.files if name.startswith("model.onnx")), key=len)
    return {"model": model.name if model.is_absolute() else str(model), "checksum": stored.files[weights]}


def has_usual_model(manifest: Manifest) -> bool:
    """Whether it is an English wiki with the default model, wherever that came from."""
    return manifest.components[ENCODER.name].files["model.onnx"] == ENGLISH_CHECKSUM and _is_english(manifest)


def _is_english(manifest: Manifest) -> bool:
    return manifest.language.partition("-")[0] in ("en", "simple")


def _copy_model(work: Work[EncoderParameters]) -> None:
    try:
        files = find_model(work.parameters.model or ENGLISH, work.report)
    except Unreachable as error:
        chosen = f" --encoder {work.parameters.model}" * bool(work.parameters.model)
        later = f"wikirel wikis upgrade {work.index.manifest.name}{chosen}"
        raise Refusal(f"{error} To add it later, run `{later}`.") from error
    for path in files.paths:
        shutil.copyfile(path, work.folder / path.name)
    Encoder.load(work.folder)


ENCODER = Component(
    "encoder",
    1,
    _copy_model,
    EncoderParameters(),
    needs=(),
    suits=lambda manifest, parameters: bool(parameters.model) or _is_english(manifest),
    optional=True,
    missing="The wiki {wiki} has no pretrained encoder; add one with `wikirel wikis upgrade {wiki}`, "
    "and name it with `--encoder` unless the wiki is in English.",
)
