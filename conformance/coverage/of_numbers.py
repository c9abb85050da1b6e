"""The bins of values: of Cast, of vector and atomic arithmetic, and of Mmad."""

from collections.abc import Callable, Collection, Iterator
from itertools import product
from math import log2

from ascert.conformance.coverage.cross import Axes, Cross, Point, Subject, Unless
from ascert.conformance.programs.calls import sat_modes
from ascert.conformance.programs.ctrl_calls import ONE_BIT_FIELDS
from ascert.conformance.programs.operations import Operation, arithmetic_of, casts_of
from ascert.conformance.programs.structures import narrow_tops
from ascert.model.features import lanes
from ascert.model.features.lanes import SIGNS, VALUES, conversion_name
from ascert.model.features.matrices import DIMENSIONS, STRUCTURES, SUMS
from ascert.model.numerics.formats import FLOATS
from ascert.model.switches import read_as
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, integer_range, is_integer, short_name
from ascert.spec.fields import (
    CAST_SATURATION,
    FLOAT_SATURATION,
    GLOBAL,
    HIFLOAT8,
    INTEGER_SATURATION,
    NAN_SATURATION,
)
from ascert.spec.rulebook import Spec
from ascert.spec.schema import OperandsRule

_BIT = (0, 1)
_SATURATION_FIELDS = (FLOAT_SATURATION, INTEGER_SATURATION, CAST_SATURATION)
_NEAR_PLACES, _PAST_REPEATS = lanes.PLACES[:-1], lanes.PLACES[-1]
_FINEST = 29  # features are worked out in float64, which has so many bits more than float
_KEPT = ("even", "odd")
Rule = str | Callable[[Point], str]


def crosses(spec: Spec, extensions: Collection[str]) -> Iterator[Cross]:
    for cast in casts_of(spec):
        yield from _cast(spec, cast)
    pairs = [f"{short_name(src)}-to-{short_name(dst)}" for src, dst in spec.casts if SIZE[src] == 1]
    yield Cross("code", "cast.pairs", "cast", {"operation": pairs, "input-code": range(256)})
    operations = arithmetic_of(spec, extensions)
    for operation in operations:
        yield from _arithmetic(spec, operation)
    yield from _longest(spec, [each for each in operations if each.has_pairs])
    yield from _products(spec)


def _unless_given(operation: Operation) -> Unless:
    def lacks(point: Point) -> bool:
        if "neighbour" in point and not operation.can_give(point["neighbour"]):
            return True
        return not operation.can_give(point["value"], point.get("sign"))

    return {"no-such-result": lacks}


def _classes(operation: Operation, own: Axes, rule: Rule, subject: Subject) -> Iterator[Cross]:
    """What Cast and arithmetic share: the classes of results, beside each other and far along."""
    unless = _unless_given(operation)
    yield Cross("value", rule, subject, {**own, "value": VALUES[:-1], "sign": SIGNS}, unless)
    if not operation.is_atomic:
        yield Cross("tail", rule, subject, {**own, "tail": ("full", "one", "all-but-one")})
    if operation.function and not operation.has_pairs:  # one scalar cannot give every class at once
        yield Cross(
            "place", rule, subject, {**own, "place": _NEAR_PLACES, "in-tail": ("no", "yes")}
        )
        return
    yield Cross("neighbours", rule, subject, {**own, "value": VALUES, "neighbour": VALUES}, unless)
    lone = [
        sign + value for value, sign in operation.results() if value not in ("ordinary", "zero")
    ]
    given = [value for value in VALUES if operation.can_give(value)]
    vectors = [
        f"{how}-{value}"
        for how in ("only", "one")
        for value in given
        if (how, value) != ("one", "ordinary")
    ]
    yield Cross("registers", rule, subject, {**own, "registers": vectors})
    yield Cross("alone", rule, subject, {**own, "alone": lone})
    places = [*lanes.PLACES[:2], *lanes.PLACES[3 : 4 if operation.is_worth_4096 else 3]]
    axes = {**own, "place": places, "in-tail": ("no", "yes"), "value": ("ordinary", "overflow")}
    yield Cross("place", rule, subject, axes, unless)


def _cast(spec: Spec, cast: Operation) -> Iterator[Cross]:
    src, dst = cast.source, cast.result
    (modes, takes_sat_mode), unless = spec.casts[src, dst], _unless_given(cast)
    own: Axes = {"operation": [cast.name]}
    each_mode = {**own, "round-mode": modes}

    def rule(point: Point) -> str:
        value, mode = (
            point.get("value") or point.get("alone", "").lstrip("+-"),
            point.get("round-mode"),
        )
        if dst == "fp8_e8m0_t":
            return "cast.e8m0"
        if value == "overflow" or value in ("inf", "nan"):
            if is_integer(dst):
                return f"cast.to-integer.{'overflow' if value == 'overflow' else 'special'}"
            return "cast.nan" if value == "nan" else "cast.overflow"
        if (value, point.get("sign")) == ("zero", "-") and not is_integer(dst):
            return "cast.signed-zero"
        if modes == ("UNKNOWN",):
            return "cast.exact"
        return f"cast.round.{mode.lower()}" if mode else "cast.pairs"

    yield from _classes(cast, own, rule, "cast")
    states = {"saturates": ("no", "yes")} if takes_sat_mode else {}
    axes: Axes = {**each_mode, **states, "value": VALUES[:-1], "sign": SIGNS}
    yield Cross("by-mode", rule, "cast", axes, unless)
    yield Cross("by-mode", rule, "cast", {**each_mode, **states, "value": ["nan"]}, unless)
    axes = {
        **own,
        **states,
        "place": [lanes.PLACES[3 if cast.is_worth_4096 else 2]],
        "value": VALUES,
    }
    yield Cross("long", rule, "cast", axes, unless)

    deciding = st.OPS["Cast"].saturation_field(dst)
    fields = [
        GLOBAL,
        deciding,
        *([NAN_SATURATION] if SIZE[dst] == 1 and not is_integer(dst) else []),
    ]
    beyond = {"value": ("overflow", "inf", "nan")}
    ctrl = {spec.fields[key].label: _BIT for key in fields}
    axes = {**own, "sat-mode": sat_modes(spec, src, dst), **ctrl, **beyond}
    yield Cross("switches", deciding, "cast", axes, unless)
    # Each field that must not matter, both ways, beside each way to saturate and not to.
    for other in (key for key in ONE_BIT_FIELDS if key != GLOBAL):
        label, scope = spec.fields[other].label, spec.fields[GLOBAL].label
        if not takes_sat_mode:
            yield Cross("unrelated-switch", other, "cast", {**own, label: _BIT})
            continue
        deciders: dict[int, Axes] = {
            0: {"sat-mode": ("SAT", "NO_SAT")},
            1: {spec.fields[deciding].label: _BIT},
        }
        for code in (code for code in deciders if not code or other != deciding):
            yield Cross(
                "unrelated-switch",
                other,
                "cast",
                {**own, scope: [code], **deciders[code], label: _BIT, "value": ["overflow"]},
                unless,
            )

    if modes != ("UNKNOWN",):
        is_exact = dst in FLOATS and src in FLOATS and SIZE[dst] > 1
        is_exact = is_exact and FLOATS[src].fraction_bits <= FLOATS[dst].fraction_bits
        rounds = {**each_mode, "dropped": lanes.DROPPED, "sign": SIGNS}
        axes = {**rounds, "value": ["ordinary"], "kept": _KEPT}
        yield Cross("rounding", rule, "cast", axes, unless | {"exact": lambda _: is_exact})
        yield Cross("rounding", rule, "cast", {**rounds, "value": ["tiny"]}, unless)
        if dst in FLOATS and not is_exact and cast.can_give("overflow"):
            axes = {**each_mode, **states, "past-max": ("below-half", "half-or-more")}
            yield Cross("threshold", "cast.overflow", "cast", axes)
        axes = {
            **each_mode,
            "place": ["later"],
            "in-tail": ["yes"],
            "dropped": ["half"],
            "sign": SIGNS,
        }
        yield Cross(
            "tie-in-tail",
            rule,
            "cast",
            axes,
            {"no-such-result": lambda p: p["sign"] == "-" and dst.startswith("u")},
        )
        precision = FLOATS[src].fraction_bits if src in FLOATS else 8 * SIZE[src] - 2
        lost = precision - (FLOATS[dst].fraction_bits if dst in FLOATS else 1)
        axes = {
            **each_mode,
            "lone-bit": range(2, min(lost, _FINEST) + 1),
            "dropped-half": ("no", "yes"),
        }
        yield Cross("sticky", rule, "cast", axes)
    if is_integer(src):
        lengths = range(integer_range(src)[1].bit_length() + 1)
        yield Cross("magnitude", rule, "cast", {**own, "exponent": lengths})
    elif SIZE[src] > 1:
        exponents = range((1 << 8 * SIZE[src] - 1 - FLOATS[src].fraction_bits) - 1)
        axes = {**own, "exponent": exponents, "significand": ("odd", "all-ones")}
        yield Cross("exponent", rule, "cast", axes)
        axes = {**each_mode, "value": ["ordinary"], "significand": lanes.SIGNIFICANDS}
        yield Cross("significand", rule, "cast", axes)
        # Each length of shift, down to the source's least normal value.
        deepest = (
            int(log2(lanes.least_normal(dst) / lanes.least_normal(src)))
            if dst in FLOATS or is_integer(dst)
            else 0
        )
        shifts = {"underflow": range(1, min(deepest, lanes.WIDEST_GAP) + 1), "significand": ["odd"]}
        yield Cross("underflow", rule, "cast", {**each_mode, **shifts})


def _arithmetic(spec: Spec, operation: Operation) -> Iterator[Cross]:
    dtype, function, unless = operation.source, operation.function, _unless_given(operation)
    own: Axes = {"operation": [operation.name], "dtype": [short_name(dtype)]}
    rule = "arith.integer" if is_integer(dtype) else "arith.float"
    if operation.is_atomic:
        rule = "atomic.float" if function == "add" and not is_integer(dtype) else "atomic.apply"

    def cross(name: str, axes: Axes, unless: Unless = {}) -> Cross:  # noqa: B006
        return Cross(name, rule, "arithmetic", {**own, **axes}, unless)

    yield from _classes(operation, own, rule, "arithmetic")
    deciding = INTEGER_SATURATION if is_integer(dtype) else FLOAT_SATURATION
    label, scope = spec.fields[deciding].label, spec.fields[GLOBAL].label
    beyond = {label: _BIT, "value": ("overflow", "inf", "nan")}
    switch_rule = "atomic.half-saturation" if operation.is_atomic and dtype == "half" else deciding
    yield Cross("switches", switch_rule, "arithmetic", {**own, scope: _BIT, **beyond}, unless)
    if operation.has_pairs and dtype == "half":
        far = lanes.PLACES[3 if operation.is_worth_4096 else 2]
        yield cross("long", {label: _BIT, "place": [far], "value": ["inf"]})
    yield cross("by-switch", {label: _BIT, "value": VALUES[:-1], "sign": SIGNS}, unless)
    unrelated = (
        _SATURATION_FIELDS if operation.is_atomic or not operation.has_pairs else ONE_BIT_FIELDS
    )
    for other in (key for key in unrelated if key not in (deciding, GLOBAL)):
        axes = {**own, label: _BIT, spec.fields[other].label: _BIT, "value": ["overflow"]}
        yield Cross("unrelated-switch", other, "arithmetic", axes, unless)
    if not operation.has_pairs:
        yield cross("uniform", {"uniform": ("right:zeros", "right:ones"), "tail": ["full"]})
        return
    constants = ["zeros", "constant", *(() if operation.is_atomic else operation.constants())]
    uniform = map(":".join, product(("left", "right"), constants))
    yield cross("uniform", {"uniform": [*uniform, "equal"]})
    bits, is_signed = 8 * SIZE[dtype], not dtype.startswith("u")
    signs = {"signs": ("++", "+-", "-+", "--") if is_signed else ["++"]}
    if function in ("max", "min"):
        yield cross("comparison", {"first-difference": range(bits - 1), "signs": ("++", "--")})
    if is_integer(dtype):
        yield cross("signs", signs)
        if function in ("add", "sub"):
            yield cross("carry", {"carry-chain": range(1, bits + 1)})
        elif function == "mul":
            lengths = range(1, 2 * bits + (0 if is_signed else 1))
            yield cross("product", {"result-bits": lengths, label: _BIT})
        if function not in ("max", "min"):
            past = {"below-min": "-", "above-max": "+"}
            margins = [
                name
                for name in lanes.MARGINS
                if name not in past or operation.can_give("overflow", past[name])
            ]
            yield cross("margin", {"margin": margins, label: _BIT})
        return
    judged = lanes.OPERANDS[:-1] if function in ("max", "min") else lanes.OPERANDS
    yield cross("operands", {"left": judged, "right": judged, **signs})
    precision = FLOATS[dtype].fraction_bits + 1
    significands = {"significand": lanes.SIGNIFICANDS, "right-significand": lanes.SIGNIFICANDS}
    rounding = {"dropped": lanes.DROPPED, "kept": _KEPT, "sign": SIGNS}
    if function in ("add", "sub"):
        effect = {"effect": ("adds", "subtracts")}
        widest = min(lanes.WIDEST_GAP, (1 << bits - precision) - 3)
        yield cross("gap", {"exponent-gap": range(-widest, widest + 1), **effect})
        near = {"exponent-gap": range(-precision - 2, precision + 3), **effect}
        yield cross("alignment", {**near, "significand": ("zeros", "all-ones")})
        yield cross(
            "sticky", {"lone-bit": range(2, precision + 1), "dropped-half": ["yes"], **effect}
        )
        yield cross("cancellation", {"cancelled": range(1, precision + 1), "sign": SIGNS})
        yield cross("rounding", {**rounding, **effect})
        yield cross("significands", {**significands, **effect})
    elif function == "mul":
        yield cross("rounding", {**rounding, "value": ("tiny", "ordinary")})
        yield cross(
            "underflow", {"underflow": range(1, precision + 3), "left": ("subnormal", "normal")}
        )
        yield cross("sticky", {"lone-bit": range(2, precision), "dropped-half": ("no", "yes")})
        yield cross("significands", significands)
        yield cross("carry-out", {"rounds-to-power": ["yes"], "sign": SIGNS})


def _longest(spec: Spec, operations: list[Operation]) -> Iterator[Cross]:
    """A call of over 255 vectors is a third of a megabyte, so these cross classes of types."""
    far: Axes = {"place": [_PAST_REPEATS], "in-tail": ["no"]}
    kinds = dict.fromkeys(conversion_name(*pair) for pair in spec.casts)
    yield Cross("longest", "cast.pairs", "cast", {"conversion": kinds, **far})
    narrowing = ["float-to-narrower-float", "float-to-narrower-integer"]
    switches = [spec.fields[key].label for key in (FLOAT_SATURATION, CAST_SATURATION)]
    axes: Axes = {"conversion differs-from-last": zip(narrowing, switches, strict=True), **far}
    yield Cross("longest-after-change", "cast.overflow", "cast", {**axes, "source-type": ["half"]})
    states = {spec.fields[GLOBAL].label: _BIT, "saturates": ("no", "yes"), "value": ["overflow"]}
    axes = {"conversion": (narrowing[0], "integer-to-narrower-integer"), **far, **states}
    yield Cross("longest-by-state", GLOBAL, "cast", axes)
    modes = dict.fromkeys(mode for modes, _ in spec.casts.values() for mode in modes)
    yield Cross(
        "longest-by-mode",
        "cast.pairs",
        "cast",
        {
            "round-mode": [x for x in modes if x != "UNKNOWN"],
            **far,
            "in-tail": ["yes"],
            "dropped": ["half"],
        },
    )
    axes = {"elements": ["past-2^16"]}
    yield Cross("past-16-bits", "cast.pairs", "cast", axes)

    names = dict.fromkeys(each.name for each in operations if not each.is_atomic)
    yield Cross(
        "longest",
        "arith.integer",
        "arithmetic",
        {"operation": names, "type-class": ["integer"], **far},
    )
    floats = {"dtype elements": (("half", "past-2^15"), ("float", "past-2^15")), **far}
    yield Cross("longest-by-type", "arith.float", "arithmetic", floats)
    yield Cross("past-16-bits", "arith.integer", "arithmetic", {"op": ["Add"], **axes})


def _products(spec: Spec) -> Iterator[Cross]:
    field = spec.fields[HIFLOAT8]

    def rule(point: Point) -> str:
        return "mmad.product" if point[field.label] == str(field.default) else HIFLOAT8

    every, distinct = [], {}
    for (a, b, _), code in product(spec.rule("mmad.product", OperandsRule).operands, field.codes):
        row = f"{short_name(a)}-by-{short_name(b)}", str(code)
        every.append(row)
        if code == field.default or read_as(spec, a, b, code) != (a, b):
            distinct[row] = read_as(spec, a, b, code)[0]
    types = f"operand-types {field.label}"

    yield Cross("types", rule, "matrix", {types: every})
    axes: Axes = {"operand-types": dict(every), "keeps": [f"{field.label}:changed"]}
    yield Cross("keeps-by-type", HIFLOAT8, "matrix", axes)
    ctrl = {spec.fields[key].label: _BIT for key in (GLOBAL, FLOAT_SATURATION)}
    yield Cross("unrelated-switch", rule, "matrix", {types: distinct, **ctrl})
    sizes = [f"{name}:past-{at}" for name, marks in DIMENSIONS.items() for at in marks]
    sizes = [*map(":".join, product(sizes, ("whole", "ragged"))), "all:ragged"]
    axes = {field.label: field.codes, "dimensions": ["result:past-2^13"]}
    yield Cross("large-result", rule, "matrix", axes)
    longest = [(*row, "k:longest") for row in distinct]
    longest += [
        (*row, f"{name}:longest")
        for row in distinct
        for name in "mn"
        if len(set(row[0].split("-by-"))) == 1
    ]
    yield Cross("longest", rule, "matrix", {f"{types} dimensions": longest})
    axes = {
        "differs-from-last": ("a", "b", field.label),
        "dimensions": ["all:whole"],
        "returns": ["yes"],
    }
    yield Cross("resident", HIFLOAT8, "matrix", {"operand-types": ["e4m3fn-by-e4m3fn"], **axes})
    structures = [*map(":".join, product(("left", "right"), STRUCTURES))]
    plain = [row for row in distinct if row[1] == str(field.default)]
    alike = [row for row in plain if len(set(row[0].split("-by-"))) == 1]
    yield Cross("structure", rule, "matrix", {types: alike, "structure": structures})
    yield Cross("same-bytes", rule, "matrix", {types: distinct, "structure": ["same-bytes"]})
    codes = {types: [row for row, dtype in distinct.items() if SIZE[dtype] == 1]}
    yield Cross(
        "codes", rule, "matrix", codes | {"structure": ("left:most-codes", "right:most-codes")}
    )
    tops = [(*row, f"right:whole-to-{top}") for row in alike for top in narrow_tops(distinct[row])]
    yield Cross("whole-numbers", rule, "matrix", {f"{types} structure": tops})
    parts = (*DIMENSIONS, "first-tile", "last-tile")
    yield Cross("left-over", rule, "matrix", {types: alike, "leaves-out": parts})
    narrow = [row for row in alike if row[0].startswith(("int8", "bfloat16"))]
    yield Cross("large", rule, "matrix", {types: narrow, "dimensions": ["all:four-tiles"]})
    yield Cross("size", rule, "matrix", {types: distinct, "dimensions": sizes})
    rows = [
        (*row, name)
        for (row, dtype), name in product(distinct.items(), SUMS)
        if name != "subnormal" or not is_integer(dtype)
    ]
    yield Cross("sums", rule, "matrix", {f"{types} sums": rows})
