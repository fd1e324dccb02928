"""py3langid's model. Unpacking it takes longer than most books do, so a copy is kept in the user's cache folder."""

from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from platformdirs import user_cache_path

_loading = Lock()


def language_model() -> Any:
    """A caller may start it early on another thread."""
    with _loading:
        return _load(user_cache_path("crossbook") / f"languages-{version('py3langid')}.npy")


@cache
def _load(copy: Path) -> Any:
    import numpy as np
    from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier
    from py3langid.modelio import load_model

    try:
        with copy.open("rb") as file:
            arrays = [np.load(file) for _ in range(6)]
    except (OSError, ValueError, EOFError):
        arrays = [np.asarray(part) for part in load_model(MODEL_DIR / MODEL_FILE)]
        # Without a writable cache, each process unpacks it.
        with suppress(OSError):
            copy.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=copy.parent) as folder:
                with (draft := Path(folder, copy.name)).open("wb") as file:
                    for array in arrays:
                        np.save(file, array)
                draft.replace(copy)
    weights, priors, labels, moves, rows, features = arrays
    return LanguageIdentifier(weights, priors, labels.tolist(), moves.data, features.tolist(), tk_row=rows.tolist())
