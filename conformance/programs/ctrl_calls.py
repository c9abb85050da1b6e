"""Values and bit pairs for the calls that write CTRL."""

from typing import cast

from ascert.spec import steps as st
from ascert.spec.schema import FieldRule

# The atomic setters by the operation that each selects. SetAtomicType selects none.
SETTERS = {
    op.function or "type": cast(type[st.AtomicSetter], op.step) for op in st.ops_in("atomic-setter")
}


def non_default_code(field: FieldRule) -> int:
    return next(code for code in field.codes if code != field.default)


def malformed_pairs(width: int, fields: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Reversed, negative and too high, some of which a careless mask would turn into a field."""
    low, high = st.c_range("SetCtrlSpr", "startBit")
    pairs = [
        (1, 0),
        (width - 1, 0),
        (-1, 0),
        (-1, -1),
        (0, width),
        (width - 1, width),
        (width, width),
    ]
    pairs += [(low, low), (low, high), (high, high), (0, high)]
    for start, end in (fields[0], fields[1], fields[-1]):
        pairs += [
            (end + (start == end), start),
            (start + width, end + width),
            (start - width, end - width),
        ]
    return [pair for pair in pairs if low <= min(pair) and max(pair) <= high]
