"""Reading a student's code without running it."""

import ast
import importlib.util
import re
import warnings

_NOTEBOOK_COMMAND = re.compile(r"(\s*)[%!]+[a-z]")


def parsed(source: bytes, name: str = "answer") -> ast.Module:
    """The file's statements, without any commands for a notebook, such as `%matplotlib inline`.

    Examples:
        >>> print(ast.unparse(parsed("%matplotlib inline\\nx = 1  # José".encode("cp1252"))))
        pass
        x = 1
    """
    try:
        text = importlib.util.decode_source(source)
    except (SyntaxError, UnicodeError):  # an accent in a comment or a message, from an old editor
        text = source.decode("utf-8-sig", "replace")
    lines = re.split(r"\r\n?|\n", text)
    while True:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse("\n".join(lines), name)
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            if not (command := _NOTEBOOK_COMMAND.match(lines[at])):
                raise
            lines[at] = command[1] + "pass"


def work_in(function: ast.FunctionDef) -> list[ast.stmt]:
    """A function's statements, other than a docstring, `pass` and the starter's `raise`.

    Examples:
        >>> work_in(parsed(b"def f():\\n  'The task.'\\n  raise NotImplementedError()").body[0])
        []
    """
    return [statement for statement in function.body if not _is_filler(statement)]


def _is_filler(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name == "NotImplementedError"
    return False
