"""What all pages share. A feature keeps its own `templates/`, `static/` and `strings.toml` in its folder."""

from pathlib import Path

FEATURES = Path(__file__).parent.parent
