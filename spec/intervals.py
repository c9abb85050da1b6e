"""Integer ranges in the vendor's notation: `[0, 2^21)`, `[0, 4095]`, `[-blockLen, 2^40)`."""

import re
from functools import cache
from typing import NamedTuple

_NUMBER = r"-?\d{1,20}|2\^\d{1,2}(?:-1)?"
_INTERVAL = re.compile(rf"([\[(])({_NUMBER}|-[A-Za-z]\w*),({_NUMBER})([\])])")


class Interval(NamedTuple):
    """Both ends are included. With `negated` set, the low end is minus that parameter."""

    low: int
    high: int
    negated: str = ""


@cache
def parse_interval(text: str) -> Interval:
    """Raises `ValueError` for anything else, or for an empty range."""
    match = _INTERVAL.fullmatch(text.replace(" ", ""))
    if not match:
        raise ValueError(text)
    opening, low, high, closing = match.groups()
    negated = low[1:] if low[1:2].isalpha() else ""
    least, most = 0 if negated else _number(low), _number(high)
    if opening == "(":
        least += 1
    if closing == ")":
        most -= 1
    if least > most:
        raise ValueError(text)
    return Interval(least, most, negated)


def short_number(value: int) -> str:
    """`2^40 - 1` for a large number next to a power of two, else decimal."""
    for power in (abs(value).bit_length(), abs(value).bit_length() - 1):
        if power >= 20 and abs(rest := value - (1 << power)) <= 4096:
            return f"2^{power} {'+' if rest > 0 else '-'} {abs(rest)}" if rest else f"2^{power}"
    return str(value)


def _number(text: str) -> int:
    if power := re.fullmatch(r"2\^(\d+)(-1)?", text):
        return (1 << int(power[1])) + int(power[2] or 0)
    return int(text)
