from typing import Literal

Interpretation = Literal["find_phrase", "find_all", "find_any"]
"""When a document has a phrase: with its words in a row, with all of them anywhere, or with any of them."""
