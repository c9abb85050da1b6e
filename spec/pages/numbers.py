"""The numbers and ranges that pages write, in one form each so that equal sets compare equal."""

import ast
import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

Quantity = int | float | str
"""A number, or the text of a formula that names something else, such as `-blockLen`."""

_MAX_BITS = 256
_MAX_LENGTH = 120
_FORMULA = re.compile(r"[\w.+\-*/^()<>:,∞ ]+")
_GROUPED = re.compile(r"-?\d{1,3}(?:,\d{3})+")
_LIMIT_MACRO = re.compile(r"\b(U?)INT(8|16|32|64)_MAX\b")
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
}


class Range(NamedTuple):
    """An end is None where the page gives none. Integer ends are closed; see `make_range`."""

    low: Quantity | None
    high: Quantity | None
    low_open: bool = False
    high_open: bool = False

    def __str__(self) -> str:
        left = "(-∞" if self.low is None else f"{'(' if self.low_open else '['}{self.low}"
        right = "∞)" if self.high is None else f"{self.high}{')' if self.high_open else ']'}"
        return f"{left}, {right}"


def binary(width: int, value: int) -> str:
    """As the pages write a bit field's code: `3'b010`."""
    return f"{width}'b{value:0{width}b}"


def make_range(
    low: Quantity | None, high: Quantity | None, low_open: bool = False, high_open: bool = False
) -> Range:
    """Close open integer ends, unless the range is of real numbers, as `(0, 1]` must be."""
    real = isinstance(low, float) or isinstance(high, float) or (low, high) == (0, 1)
    if low_open and isinstance(low, int) and not real:
        low, low_open = low + 1, False
    if high_open and isinstance(high, int) and not real:
        high, high_open = high - 1, False
    return Range(low, high, low_open, high_open)


def bracketed_range(text: str) -> Range | None:
    """`[0, 2^21)` and the like; None if the text is something else, such as a longer list."""
    ends = re.split(r",(?![^()]*+(?:\(\)[^()]*+)*+\))", text[1:-1])  # not those inside a call
    if len(ends) > 2:
        ends = text[1:-1].split(", ")
    if len(ends) != 2:
        return None
    low, high = quantity(ends[0]), quantity(ends[1])
    if low is None or high is None:
        return None
    return make_range(low, high, text[0] == "(", text[-1] == ")")


def quantity(text: str) -> Quantity | None:
    text = text.strip().replace("×", "*").replace("{", "(").replace("}", ")")
    if _GROUPED.fullmatch(text):
        text = text.replace(",", "")
    if len(text) > _MAX_LENGTH or not _FORMULA.fullmatch(text):
        return None
    if text.count("(") != text.count(")"):
        return None
    text = _LIMIT_MACRO.sub(lambda m: f"(2^{int(m[2]) if m[1] else int(m[2]) - 1}-1)", text)
    if text.isascii() and text.isdecimal():
        return int(text)
    formula = re.sub(r"\^\((\w+)\)", r"^\1", text.replace(" ", ""))
    without_numbers = re.sub(r"0[xX][\da-fA-F]+|0b[01]+|(?<=\d)[eE](?=[-+\d])", "", text)
    if re.search(r"[^\W0-9]|,", without_numbers):  # it holds a name
        return formula
    try:
        return _evaluate(ast.parse(text.replace("^", "**"), mode="eval").body)
    except (SyntaxError, ValueError, ArithmeticError, TypeError):
        return formula


def _evaluate(node: ast.expr) -> int | float:
    match node:
        case ast.Constant(value=int() | float() as value):
            return value
        case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
            return _evaluate(node.operand) * (-1 if isinstance(node.op, ast.USub) else 1)
        case ast.BinOp() if type(node.op) in _OPERATORS:
            left, right = _evaluate(node.left), _evaluate(node.right)
            if isinstance(node.op, ast.Pow | ast.LShift) and abs(right) > _MAX_BITS:
                raise OverflowError
            result = _OPERATORS[type(node.op)](left, right)
            if isinstance(result, int | float) and abs(result) <= 2**_MAX_BITS:
                return result
    raise ValueError
