"""The bins of pairs of values, in vector and atomic arithmetic."""

from collections.abc import Collection, Iterator
from itertools import product

from ascert.conformance.coverage.cross import Axes, Cross, Unless
from ascert.conformance.coverage.of_numbers import BIT, KEPT, classes_of, unless_given
from ascert.conformance.programs.ctrl_calls import ONE_BIT_FIELDS
from ascert.conformance.programs.operations import Operation, arithmetic_of
from ascert.model.features import elements, lanes
from ascert.model.features.lanes import SATURATING, SIGNS, VALUES
from ascert.model.numerics.arithmetic import arithmetic_rule
from ascert.model.numerics.formats import FLOATS
from ascert.spec.dtypes import SIZE, is_integer, short_name
from ascert.spec.fields import (
    CAST_SATURATION,
    FLOAT_SATURATION,
    GLOBAL,
    INTEGER_SATURATION,
)
from ascert.spec.rulebook import Spec

_SATURATION_FIELDS = (FLOAT_SATURATION, INTEGER_SATURATION, CAST_SATURATION)


def crosses(spec: Spec, extensions: Collection[str]) -> Iterator[Cross]:
    for operation in arithmetic_of(spec):
        yield from _arithmetic(spec, operation)


def _arithmetic(spec: Spec, operation: Operation) -> Iterator[Cross]:
    dtype, function, unless = operation.source, operation.function, unless_given(operation)
    own: Axes = {"operation": [operation.name], "dtype": [short_name(dtype)]}
    rule = arithmetic_rule(function, dtype)
    if operation.is_atomic:
        rule = "atomic.float" if function == "add" and not is_integer(dtype) else "atomic.apply"

    def cross(name: str, axes: Axes, unless: Unless = {}) -> Cross:  # noqa: B006
        return Cross(name, rule, "arithmetic", {**own, **axes}, unless)

    yield from classes_of(operation, own, rule, "arithmetic")
    deciding = INTEGER_SATURATION if is_integer(dtype) else FLOAT_SATURATION
    label, scope = spec.fields[deciding].label, spec.fields[GLOBAL].label
    beyond = {label: BIT, "value": SATURATING}
    switch_rule = "atomic.half-saturation" if operation.is_atomic and dtype == "half" else deciding
    yield Cross("switches", switch_rule, "arithmetic", {**own, scope: BIT, **beyond}, unless)
    if dtype == "half":
        far = elements.PLACES[3 if operation.is_worth_4096 else 2]
        yield cross("long", {label: BIT, "place": [far], "value": ["inf"]})
    yield cross("by-switch", {label: BIT, "value": VALUES[:-1], "sign": SIGNS}, unless)
    unrelated = _SATURATION_FIELDS if operation.is_atomic else ONE_BIT_FIELDS
    for other in (key for key in unrelated if key not in (deciding, GLOBAL)):
        axes = {**own, label: BIT, spec.fields[other].label: BIT, "value": ["overflow"]}
        yield Cross("unrelated-switch", other, "arithmetic", axes, unless)
    constants = ["zeros", "constant", *(() if operation.is_atomic else operation.constants())]
    uniform = map(":".join, product(("left", "right"), constants))
    yield cross("uniform", {"uniform": [*uniform, "equal"]})
    yield from (cross(name, axes) for name, axes in pair_axes(operation, label))


def pair_axes(operation: Operation, label: str) -> Iterator[tuple[str, Axes]]:
    """The name and axes of each cross on hard operands. `label` names the saturation field."""
    dtype, function = operation.source, operation.function
    bits, is_signed = 8 * SIZE[dtype], not dtype.startswith("u")
    signs = {"signs": ("++", "+-", "-+", "--") if is_signed else ["++"]}
    if function in ("max", "min"):
        yield ("comparison", {"first-difference": range(bits - 1), "signs": ("++", "--")})
    if is_integer(dtype):
        yield ("signs", signs)
        if function in ("add", "sub"):
            yield ("carry", {"carry-chain": range(1, bits + 1)})
        elif function == "mul":
            lengths = range(1, 2 * bits + (0 if is_signed else 1))
            yield ("product", {"result-bits": lengths, label: BIT})
        if function not in ("max", "min"):
            past = {"below-min": "-", "above-max": "+"}
            margins = [
                name
                for name in elements.MARGINS
                if name not in past or operation.can_give("overflow", past[name])
            ]
            yield ("margin", {"margin": margins, label: BIT})
        return
    judged = lanes.OPERANDS[:-1] if function in ("max", "min") else lanes.OPERANDS
    yield ("operands", {"left": judged, "right": judged, **signs})
    precision = FLOATS[dtype].fraction_bits + 1
    significands = {
        "significand": elements.SIGNIFICANDS,
        "right-significand": elements.SIGNIFICANDS,
    }
    rounding = {"dropped": elements.DROPPED, "kept": KEPT, "sign": SIGNS}
    if function in ("add", "sub"):
        effect = {"effect": ("adds", "subtracts")}
        widest = min(elements.WIDEST_GAP, (1 << bits - precision) - 3)
        yield ("gap", {"exponent-gap": range(-widest, widest + 1), **effect})
        near = {"exponent-gap": range(-precision - 2, precision + 3), **effect}
        yield ("alignment", {**near, "significand": ("zeros", "all-ones")})
        yield ("sticky", {"lone-bit": range(2, precision + 1), "dropped-half": ["yes"], **effect})
        yield ("cancellation", {"cancelled": range(1, precision + 1), "sign": SIGNS})
        yield ("rounding", {**rounding, **effect})
        yield ("significands", {**significands, **effect})
    elif function == "mul":
        yield ("rounding", {**rounding, "value": ("tiny", "ordinary")})
        yield ("underflow", {"underflow": range(1, precision + 3), "left": ("subnormal", "normal")})
        yield ("sticky", {"lone-bit": range(2, precision), "dropped-half": ("no", "yes")})
        yield ("significands", significands)
        yield ("carry-out", {"rounds-to-power": ["yes"], "sign": SIGNS})
