"""Just enough of TeX's syntax to find arguments and to expand an author's own macros in formulas."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_TOKEN = re.compile(r"\s*(\\[A-Za-z@]+|\\.|.|\Z)", re.DOTALL)
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)
_DEFINITION = re.compile(
    r"\\(?P<kind>(?:re)?newcommand|providecommand|DeclareRobustCommand|DeclareMathOperator|[gex]?def)(?![A-Za-z])\*?"
    r"\s*(?:\{\s*(?P<braced>\\[A-Za-z@]+)\s*\}|(?P<bare>\\[A-Za-z@]+))"
    r"\s*(?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\]]{0,200})\])?|(?P<parameters>(?:#\d)*))\s*(?=\{)"
)
_LONGEST_ARGUMENT = 20_000
_MOST_EXPANSIONS = 200


@dataclass(frozen=True, slots=True)
class Macro:
    name: str
    """With its backslash."""
    body: str
    arguments: int = 0
    default: str | None = None
    """Of the first argument, if that is optional."""


def argument(source: str, start: int) -> tuple[str, int]:
    """The group or single token at `start`, and where it ends."""
    token = _TOKEN.match(source, start)
    assert token
    depth = 1
    if token[1] == "{":
        for brace in _BRACE.finditer(source, token.end(), token.end() + _LONGEST_ARGUMENT):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if depth == 0:
                return source[token.end() : brace.start()], brace.end()
    return token[1], token.end()


def definitions(source: str) -> Iterator[tuple[Macro, int, int]]:
    """Each macro that the source defines, with the start and end of its definition."""
    end = 0
    while match := _DEFINITION.search(source, end):
        body, end = argument(source, match.end())
        if body == "{":  # Never closed. Searching the same stretch again for each definition in it would be slow.
            end += _LONGEST_ARGUMENT
            continue
        if match["kind"] == "DeclareMathOperator":
            body = rf"\operatorname{{{body}}}"
        count = int(match["count"] or len(match["parameters"]) // 2)
        yield Macro(match["braced"] or match["bare"], body, count, match["default"]), match.start(), end


def take_definitions(source: str, leaving: str = "") -> tuple[str, dict[str, Macro]]:
    """The source without its definitions, and the macros by name."""
    kept, macros, position = [], {}, 0
    for macro, start, end in definitions(source):
        kept.append(source[position:start] + leaving)
        macros[macro.name] = macro
        position = end
    return "".join(kept) + source[position:], macros


def expand(formula: str, macros: dict[str, Macro]) -> str:
    """The formula in standard TeX, or unchanged if its macros never end."""
    expanded, position, expansions = formula, 0, 0
    while macros and (command := _COMMAND.search(expanded, position)):
        position = command.end()
        if macro := macros.get(command[0]):
            body, end = _call(macro, expanded, command.end())
            gap = " " if expanded[end : end + 1].isalpha() else ""
            expanded, position = expanded[: command.start()] + body + gap + expanded[end:], command.start()
            expansions += 1
            if expansions > _MOST_EXPANSIONS or len(expanded) > _LONGEST_ARGUMENT:
                return formula
    return expanded


def _call(macro: Macro, source: str, position: int) -> tuple[str, int]:
    values = []
    if macro.default is not None:
        given = re.match(r"\[([^\]]*)\]", source[position:])
        values.append(given[1] if given else macro.default)
        position += given.end() if given else 0
    while len(values) < macro.arguments:
        value, position = argument(source, position)
        values.append(value)
    by_mark = {f"#{count}": value for count, value in enumerate(values, start=1)}
    body = re.sub(r"#\d", lambda mark: by_mark.get(mark[0], ""), macro.body)
    return (f" {body}" if body[:1].isalpha() else body), position
