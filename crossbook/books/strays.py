"""The words of a PDF's captions and notes that have several possible owners, and so are in no section's text."""

from collections.abc import Callable, Iterable

from crossbook.books.types import Stray


class LooseTexts:
    """Those that a reader may see: a stray is left out if any section that may own it is."""

    def __init__(self, strays: Iterable[Stray], is_shown: Callable[[int], bool] = lambda _: True) -> None:
        self.by_position: dict[int, str] = {}
        """Of the section that they are printed in."""
        for stray in strays:
            if stray.text and (host := stray.printed_in) is not None and all(map(is_shown, (host, *stray.owners))):
                self.by_position[host] = _paragraphs(self.by_position.get(host), stray.text)

    def after(self, own_text: str, position: int) -> str:
        """A section's text with what is printed in it."""
        return _paragraphs(own_text, self.by_position.get(position))


def _paragraphs(*texts: str | None) -> str:
    return "\n\n".join(filter(None, texts))
