"""The errors and warnings that source files can make, read from their syntax trees."""

import ast
import re
from itertools import product

BLANK = "7"
"""Stands for what is only known when the code runs."""
_SENTENCE = re.compile(r"[A-Z7].* [a-z]+ .*\.(?: 7)?")


def messages_in(paths):
    """All that is raised as one of Crossbook's errors, and every other whole sentence that is not for the log."""
    trees = [ast.parse(path.read_text()) for path in paths]
    shared = {name: value for tree in trees for name, value in _bindings(tree.body) if name.isupper()}
    messages = set()
    for tree in trees:
        scope = _Scope(tree, shared)
        for node, is_raised in _candidates(tree):
            messages |= {text for text in scope.texts(node) if is_raised or _SENTENCE.fullmatch(text)}
    # Advice that is written once for several messages is no message by itself.
    advice = {value.value for tree in trees for _, value in _bindings(tree.body) if isinstance(value, ast.Constant)}
    return sorted(message.replace("{}", BLANK) for message in messages - advice - {BLANK})


def _candidates(node):
    match node:
        case ast.Expr(ast.Constant()) | ast.Call(func=ast.Attribute(ast.Name("_log" | "_logger"))):
            return
        case ast.Call(ast.Name("InputError" | "SetupError" | "CrossbookError"), [message]):
            yield message, True
        case ast.JoinedStr() | ast.Constant(str()):
            yield node, False
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _candidates(child)


def _bindings(nodes):
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], value):
                yield name, value
            case ast.FunctionDef(name):
                yield from ((name, n.value) for n in ast.walk(node) if isinstance(n, ast.Return) and n.value)


class _Scope:
    """What each name of a module may stand for: a value assigned, returned, or taken from a table in a loop."""

    def __init__(self, tree, shared):
        self._shared, self._bound = shared, list(_bindings(ast.walk(tree)))
        for loop in ast.walk(tree):
            match loop:
                case ast.For(ast.Tuple(targets), ast.Name(table) | ast.Call(ast.Attribute(ast.Name(table), "items"))):
                    for row in self._rows(table):
                        self._bound += [(ast.unparse(name), cell) for name, cell in zip(targets, row, strict=False)]

    def _rows(self, table):
        for value in [value for name, value in self._bound if name == table]:
            if isinstance(value, ast.Dict):
                yield from zip(value.keys, value.values, strict=True)
            elif isinstance(value, ast.List):
                yield from (row.elts for row in value.elts if isinstance(row, ast.Tuple))

    def texts(self, node, followed=()):
        match node:
            case ast.Constant(str(text)):
                return {text}
            case ast.JoinedStr(parts):
                return set(map("".join, product(*(self.texts(part, followed) for part in parts))))
            case ast.Call(ast.Attribute(ast.Constant(" "), "join"), [ast.List(parts)]):
                fixed = (self.texts(part, followed) for part in parts if not isinstance(part, ast.Starred))
                return set(map(" ".join, product(*fixed)))
            case ast.FormattedValue(value):
                return self.texts(value, followed)
            case ast.IfExp(_, one, other) | ast.BoolOp(ast.Or(), [one, other]):
                return self.texts(one, followed) | self.texts(other, followed)
            case ast.BinOp(ast.Constant("s"), ast.Mult()):
                return {"", "s"}
            case ast.Name(name) | ast.Call(ast.Name(name)) if name not in followed:
                values = [value for bound, value in self._bound if bound == name] or [self._shared.get(name)]
                return {text or BLANK for value in values for text in self.texts(value, (*followed, name))}
        return {BLANK}
