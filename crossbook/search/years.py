"""Years, the one kind of number that means something by itself. Linking leaves them out, but students ask for them."""

import re

from crossbook.text.analysis import Analyzer, Token

# Three or four digits, but not inside a longer number. The end of "18.1.1871" counts.
YEAR = re.compile(r"[1-9](?:(?<![0-9].)(?<![0-9][.,].)|(?<=\.[0-9]\..)|(?<=\.[0-9]{2}\..))[0-9]{2,3}(?![.,]?[0-9])")


def words_and_years(text: str, analyzer: Analyzer) -> list[str]:
    return analyzer.words(text) + YEAR.findall(text)


def with_years(tokens: list[Token], text: str) -> list[Token]:
    years = (Token(year[0], year[0], *year.span()) for year in YEAR.finditer(text))
    return sorted({*tokens, *years}, key=lambda token: token.start)
