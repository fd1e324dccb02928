import subprocess
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from crossbook.errors import InputError, SetupError

_OUT_OF_MEMORY = 251
_OPTIONS = (
    *("--sandbox", "--quiet", "--to=html", "--mathjax", "--wrap=none", "--syntax-highlighting=none"),
    *("+RTS", "-A16m", "-M2g", "-RTS"),
)


def to_html(source: bytes, reader: str, name: str, *, with_metadata: bool = False, seconds: float = 300) -> str:
    """What pandoc makes of the source, with formulas as TeX. It can read no file and reach no network."""
    command = [_program(), f"--from={reader}", *_OPTIONS, *(["--standalone"] if with_metadata else [])]
    try:
        done = subprocess.run(command, input=source, capture_output=True, timeout=seconds, check=False)
    except subprocess.TimeoutExpired:
        raise InputError(f"Reading {name} took more than {seconds:g} seconds. Split it into smaller files.") from None
    if done.returncode == _OUT_OF_MEMORY:
        raise InputError(f"Reading {name} needs too much memory. Split it into smaller files.")
    if done.returncode:
        cause = " ".join(done.stderr.decode(errors="replace").split())[:200]
        raise InputError(f"{name} cannot be read ({cause}). Save it again, or export it as PDF.")
    return done.stdout.decode(errors="replace")


@cache
def _program() -> str:
    """The pandoc that is installed with Crossbook. Asking pypandoc could give an older one from the PATH."""
    package = find_spec("pypandoc")
    if package and package.origin and (program := Path(package.origin).parent / "files" / "pandoc").exists():
        return str(program)
    raise SetupError("pandoc is missing from this installation. Install the package pypandoc-binary.")
