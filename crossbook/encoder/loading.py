"""Finds a model, converts it once into the user's cache folder, and loads it once per process."""

import hashlib
import shutil
import sys
import threading
from functools import cache
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from crossbook.encoder.encoder import FORMAT, Encoder
from crossbook.encoder.model import DEFAULT_MODEL, DEFAULT_REVISION, NO_MODEL
from crossbook.errors import SetupError

_loading = threading.Lock()


def load_encoder(model: str) -> Encoder | None:
    """`model` is a name on the Hugging Face hub, a folder, or `none`. Only the first use needs the network."""
    if model.strip().lower() == NO_MODEL:
        return None
    with _loading:
        try:
            return _load(model)
        # The hub client, the tokenizer and ONNX Runtime have no base error in common.
        except Exception as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
            raise SetupError(
                f"The model {model} could not be loaded: {cause}. Allow access to the Hugging Face hub once, or set "
                f"CROSSBOOK_MODEL to a folder that holds a BERT or XLM-RoBERTa sentence model such as {DEFAULT_MODEL}, "
                f"or set CROSSBOOK_MODEL={NO_MODEL} to link without a model, at lower quality. "
                f"Converted models are kept in {_cache_folder()}, which must be writable and is safe to delete."
            ) from error


def model_fingerprint(model: str) -> str:
    """The same under any name of the model."""
    encoder = load_encoder(model)
    return encoder.fingerprint if encoder else NO_MODEL


@cache
def _load(model: str) -> Encoder:
    converted = _cache_folder() / hashlib.sha256(f"{FORMAT} {_identity(model)}".encode()).hexdigest()[:16]
    if not converted.exists():
        converted.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(converted.with_suffix(".lock")):
            if not converted.exists():
                _convert(model, converted)
    return Encoder(converted)


def _cache_folder() -> Path:
    return user_cache_path("crossbook") / "models"


def _identity(model: str) -> str:
    folder = Path(model).expanduser()
    if not folder.is_dir():
        return f"{model} {_revision(model)}"
    files = sorted([*folder.glob("*.safetensors"), *folder.glob("*.json"), *folder.glob("*/config.json")])
    return str([(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in files])


def _revision(model: str) -> str | None:
    return DEFAULT_REVISION if model == DEFAULT_MODEL else None


def _convert(model: str, converted: Path) -> None:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    from crossbook.encoder.conversion import SOURCE_FILES, convert

    source = Path(model).expanduser()
    if not source.is_dir():
        if source.is_absolute() or model.startswith("."):
            raise ValueError("there is no such folder")
        if not sys.stderr.isatty():  # A bar would break the lines of the log.
            disable_progress_bars()
        source = Path(snapshot_download(model, revision=_revision(model), allow_patterns=SOURCE_FILES))
    unfinished = converted.with_suffix(".unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir()
    convert(source, unfinished)
    unfinished.rename(converted)
