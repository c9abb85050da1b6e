"""The bins of the elementwise ops that an extension adds. Each op has fewer than Add, for cost."""

from collections.abc import Collection, Iterator
from itertools import compress, permutations, product

from ascert.conformance.coverage.cross import Axes, Cross
from ascert.conformance.coverage.of_arithmetic import pair_axes
from ascert.conformance.coverage.of_numbers import BIT, KEPT
from ascert.conformance.programs.arithmetic_operands import has_scalar
from ascert.conformance.programs.computations import LEFT_BEHIND
from ascert.conformance.programs.ctrl_calls import ONE_BIT_FIELDS
from ascert.conformance.programs.operations import Operation
from ascert.conformance.programs.vector_operands import (
    BOUNDARY_ONLY,
    DATAPATHS,
    corner_operands,
    corners_of,
    extension_ops,
    specimens,
)
from ascert.model.features import elements
from ascert.model.features.corners import FUSIONS
from ascert.model.features.lanes import SATURATING, SIGNS
from ascert.model.features.vectors import OPERAND_NAMES, class_name
from ascert.model.numerics.arithmetic import Arithmetic, arithmetic_rule
from ascert.model.numerics.formats import FLOATS
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, is_integer, short_name
from ascert.spec.fields import GLOBAL
from ascert.spec.rulebook import Spec

# The types on which one op follows another. Every op takes the first, and most the second.
SHARED_TYPES: tuple[DType, ...] = ("half", "int32_t")
_CORNER_FEATURES = ("corner", "right-corner", "addend-corner")
_FIRST, _LATER, _PAST_1024, _PAST_4096, _PAST_REPEATS = elements.PLACES


def crosses(spec: Spec, extensions: Collection[str]) -> Iterator[Cross]:
    typed_ops = list(extension_ops(spec, extensions))
    for op, dtype in typed_ops:
        own: Axes = {"operation": [op.name], "dtype": [short_name(dtype)]}
        rule = arithmetic_rule(op.function, dtype)
        for name, axes in (*value_axes(spec, op, dtype), *_call_axes(spec, op, dtype)):
            yield Cross(name, rule, "arithmetic", own | axes)
        yield from _switches(spec, op, dtype, own)
    if typed_ops:
        yield from _histories(spec, typed_ops)


def value_axes(spec: Spec, op: st.Op, dtype: DType) -> Iterator[tuple[str, Axes]]:
    """The name and axes of each cross on the operands that are hard for this op."""
    label, bits = spec.fields[op.saturation_field(dtype)].label, 8 * SIZE[dtype]
    if op.function in DATAPATHS:
        operation = Operation(op.name, DATAPATHS[op.function], dtype, dtype)
        for name, axes in pair_axes(operation, label):
            if op.function == "abs-sub" and "sign" in axes:
                axes = axes | {"sign": ["+"]}
            if name == "comparison" and dtype.startswith("u"):
                axes = {"first-difference": range(bits)}
            if name != "operands":  # the corners hold these
                yield name, axes
    elif op.function == "mul-add":
        # A bfloat16_t result that rounding twice would change is not judged.
        ways = FUSIONS[1:] if dtype == "bfloat16_t" else FUSIONS
        yield "fusion", {"fusion": ways, "sign": SIGNS, label: BIT}
        yield "rounding", {"dropped": elements.DROPPED, "kept": KEPT, "sign": SIGNS}
        yield "threshold", {"past-max": ("below-half", "half-or-more"), label: BIT}
    elif op.function in BOUNDARY_ONLY:
        yield "nan-payload", {"left": ["nan"], "significand": ("even", "odd", "all-ones")}
    else:
        top = bits if is_integer(dtype) else (1 << bits - 1 - FLOATS[dtype].fraction_bits) - 1
        yield "exponent", {"exponent": range(top)}
        yield "only-bit", {"only-bit": range(bits - 1)}


def _call_axes(spec: Spec, op: st.Op, dtype: DType) -> Iterator[tuple[str, Axes]]:
    label, calls = spec.fields[op.saturation_field(dtype)].label, specimens(op.name, dtype)
    judged = Arithmetic(op.function, dtype).judged(corner_operands(op, dtype))
    rows = list(compress(product(corners_of(op, dtype), repeat=len(op.operands)), judged))
    states = {} if class_name(dtype) == "other-float" else {label: BIT}
    yield "corners", {" ".join(_CORNER_FEATURES[: len(op.operands)]): rows, **states}
    signed = dict.fromkeys(row for call in calls for row in call.results if row[1])
    yield "by-switch", {label: BIT, "value sign": signed}
    yield "tail", {"tail": ("single", "one", "full")}
    yield (
        "place",
        {"place in-tail": [(_FIRST, "no"), (_LATER, "no")], "value": calls[0].sensitive_classes},
    )
    if dtype == "half":
        yield "long", {"place": [_PAST_4096], "tail": ["all-but-one"]}
    elif not dtype.startswith("u"):  # an unsigned type shares the datapath of its signed one
        yield "long", {"place": [_PAST_1024]}
    if (op.name, dtype) == ("Adds", "half"):  # a quarter of a megabyte, so one stands for all
        yield "longest", {"place": [_PAST_REPEATS], "value": ["overflow"]}
    # `value` is crossed in too, since only features of lanes skip the elements that are not judged.
    lone = [(sign + value, value) for value, sign in lone_results(op, dtype)]
    yield "alone", {"alone value": lone}
    if has_scalar(op):
        yield "only-bit", {"only-bit": range(8 * SIZE[dtype])}
        top_bit = "top-bit" if is_integer(dtype) else "-zero"
        again = {"differs-from-last": ["scalar"], "returns": ["yes"]}
        yield "scalar-sign", {"right-corner": [top_bit], **again}
    elif uniform := uniform_operands(op, dtype):
        yield "uniform", {"uniform": uniform}


def lone_results(op: st.Op, dtype: DType) -> list[tuple[str, str]]:
    """The classes and signs of special results, for which a fast path must screen its operands."""
    special = ("nan",) if class_name(dtype) == "other-float" else SATURATING
    return [row for row in specimens(op.name, dtype)[0].results if row[0] in special]


def uniform_operands(op: st.Op, dtype: DType) -> list[str]:
    """Values of the feature `uniform` that invite a short cut in an op on several vectors."""
    if len(op.vectors) < 2:
        return []
    names = OPERAND_NAMES[: len(op.vectors)]
    found = ["equal", *(f"{name}:zeros" for name in names if not is_integer(dtype))]
    if op.function == "mul-add":
        found += ["addend-equal", *(f"{name}:ones" for name in names[:2])]
    return found


def _switches(spec: Spec, op: st.Op, dtype: DType, own: Axes) -> Iterator[Cross]:
    deciding = op.saturation_field(dtype)
    axes = {
        **own,
        spec.fields[deciding].label: BIT,
        "value": specimens(op.name, dtype)[0].sensitive_classes,
    }
    for other in (key for key in ONE_BIT_FIELDS if key != deciding):
        name, rule = ("switches", deciding) if other == GLOBAL else ("unrelated-switch", other)
        yield Cross(name, rule, "arithmetic", axes | {spec.fields[other].label: BIT})


def _histories(spec: Spec, typed_ops: list[tuple[st.Op, DType]]) -> Iterator[Cross]:
    def name(op: st.Op, dtype: DType) -> str:
        return f"{op.name}:{short_name(dtype)}"

    turns: list[tuple[str, ...]] = [
        (name(*first), name(*second))
        for first, second in permutations(typed_ops, 2)
        if first[0] == second[0]
    ]
    for op, dtype in (each for each in typed_ops if each[1] in SHARED_TYPES):
        own, rule = name(op, dtype), arithmetic_rule(op.function, dtype)
        others = [each for each in ops_on(spec, op, dtype) if each != op]
        turns += [pair for x in others for pair in permutations((own, name(x, dtype)))]
        label = spec.fields[op.saturation_field(dtype)].label
        # InitSocState leaves the field of half as it is.
        writers = ["SetCtrlSpr", "ResetCtrlSpr", *(["InitSocState"] if is_integer(dtype) else [])]
        axes: Axes = {"computation": [own], "last-call": writers, "differs-from-last": [label]}
        yield Cross("restored", rule, "read", axes)
        axes = {"computation": [own], "last-round-mode last-sat-mode": LEFT_BEHIND}
        yield Cross("after-cast", rule, "read", axes | {spec.fields[GLOBAL].label: [0]})
        if dtype == "half":
            firsts = [name(each, dtype) for each in (op, *others)]
            axes = {"last-computation": firsts, "computation": [own], "forwarded": op.vectors}
            yield Cross("forwarded", rule, "read", axes)
    with_scalar = dict.fromkeys(op.name for op, _ in typed_ops if has_scalar(op))
    yield Cross("scalar", "pad.set-value", "call", {"op": with_scalar, "keeps": ["pad-value"]})
    rows = dict.fromkeys(turns)
    yield Cross("in-turn", "arith.float", "read", {"last-computation computation": rows})


def ops_on(spec: Spec, op: st.Op, dtype: DType) -> list[st.Op]:
    """The elementwise ops that take this type, in the core and in this op's extension."""
    ops = st.ops_in("elementwise", [op.extension])
    return [each for each in ops if dtype in spec.dtypes(each.name)]
