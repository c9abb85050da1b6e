"""Values, bit pairs and combinations of fields for the calls that write CTRL."""

from collections.abc import Iterator
from itertools import product
from typing import cast

from ascert.spec import fields as ctrl
from ascert.spec import steps as st
from ascert.spec.schema import FieldRule

CtrlState = dict[str, int]  # the code of each field, by the field's id
# The atomic setters by the operation that each selects. SetAtomicType selects none.
SETTERS = {
    op.function or "type": cast(type[st.AtomicSetter], op.step) for op in st.ops_in("atomic-setter")
}
ATOMIC_OPERATIONS = [op.function for op in st.ops_in("atomic-setter") if op.function]
ONE_BIT_FIELDS = (
    ctrl.GLOBAL, ctrl.FLOAT_SATURATION, ctrl.NAN_SATURATION,
    ctrl.CAST_SATURATION, ctrl.INTEGER_SATURATION, ctrl.HIFLOAT8,
)  # fmt: skip


def field_slug(field_id: str) -> str:
    """The field as case ids spell it."""
    return field_id.rpartition(".")[2]


def non_default_code(field: FieldRule) -> int:
    return next(code for code in field.codes if code != field.default)


def ctrl_states(*varied: str) -> Iterator[CtrlState]:
    """Every combination of these one-bit fields. The others flip with the combination's parity."""
    for codes in product((0, 1), repeat=len(varied)):
        yield dict.fromkeys(ONE_BIT_FIELDS, sum(codes) % 2) | dict(zip(varied, codes, strict=True))


def malformed_pairs(width: int, fields: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Bit pairs that are reversed, negative or too high. Some name a field if they are masked."""
    low, high = st.c_range("SetCtrlSpr", "startBit")
    pairs = [(1, 0), (width - 1, 0), (-1, 0), (-1, -1)]
    pairs += [(0, width), (width - 1, width), (width, width)]
    pairs += [(low, low), (low, high), (high, high), (0, high)]
    for start, end in (fields[0], fields[1], fields[-1]):
        pairs.append((max(end, start + 1), start))
        pairs += [(start + shift, end + shift) for shift in (width, -width)]
    return [pair for pair in pairs if low <= min(pair) and max(pair) <= high]
