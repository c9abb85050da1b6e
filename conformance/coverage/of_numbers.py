"""The bins of values: those of Cast, and those that it shares with arithmetic."""

from collections.abc import Callable, Collection, Iterator
from math import log2

from ascert.conformance.coverage.cross import Axes, Cross, Point, Subject, Unless
from ascert.conformance.programs.calls import sat_modes
from ascert.conformance.programs.ctrl_calls import ONE_BIT_FIELDS
from ascert.conformance.programs.operations import Operation, arithmetic_of, cast_of, casts_of
from ascert.model.features import elements, lanes
from ascert.model.features.lanes import SATURATING, SIGNS, VALUES
from ascert.model.features.vectors import TAILS, conversion_name
from ascert.model.numerics.formats import FLOATS, has_nan
from ascert.model.numerics.four_bit import rule_for_pair
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, count_multiple, integer_range, is_integer
from ascert.spec.fields import (
    CAST_SATURATION,
    FLOAT_SATURATION,
    GLOBAL,
    NAN_SATURATION,
)
from ascert.spec.rulebook import Spec

BIT = (0, 1)
_PAST_REPEATS = elements.PLACES[-1]
_FINEST = 29  # features are worked out in float64, which has so many bits more than float
KEPT = ("even", "odd")
Rule = str | Callable[[Point], str]


def crosses(spec: Spec, extensions: Collection[str]) -> Iterator[Cross]:
    for cast in casts_of(spec, extensions):
        yield from _cast(spec, cast)
    pairs = [cast_of(src, dst).name for src, dst in spec.casts_with(()) if SIZE[src] == 1]
    yield Cross("code", "cast.pairs", "cast", {"operation": pairs, "input-code": range(256)})
    yield from _longest(spec, arithmetic_of(spec))


def unless_given(operation: Operation) -> Unless:
    def lacks(point: Point) -> bool:
        # Under max and min a NaN is not judged, but the element after it is.
        is_any_nan = point.get("neighbour") == "nan" and has_nan(operation.source)
        if "neighbour" in point and not (is_any_nan or operation.can_give(point["neighbour"])):
            return True
        return not operation.can_give(point["value"], point.get("sign"))

    return {"no-such-result": lacks}


def classes_of(operation: Operation, own: Axes, rule: Rule, subject: Subject) -> Iterator[Cross]:
    """The crosses that Cast and arithmetic share: each class of result, by neighbour and place."""
    unless = unless_given(operation)
    yield Cross("value", rule, subject, {**own, "value": VALUES[:-1], "sign": SIGNS}, unless)
    if not operation.is_atomic:
        tails = TAILS[count_multiple(operation.source, operation.result)]
        yield Cross("tail", rule, subject, {**own, "tail": tails})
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
    places = [*elements.PLACES[:2], *elements.PLACES[3 : 4 if operation.is_worth_4096 else 3]]
    axes = {**own, "place": places, "in-tail": ("no", "yes"), "value": ("ordinary", "overflow")}
    yield Cross("place", rule, subject, axes, unless)


def _cast(spec: Spec, cast: Operation) -> Iterator[Cross]:
    src, dst = cast.source, cast.result
    (modes, takes_sat_mode), unless = spec.casts[src, dst], unless_given(cast)
    own: Axes = {"operation": [cast.name]}
    each_mode = {**own, "round-mode": modes}

    def rule(point: Point) -> str:
        return rule_for_pair(core_rule(point), src, dst)

    def core_rule(point: Point) -> str:
        value = point.get("value") or point.get("alone", "").lstrip("+-")
        mode = point.get("round-mode")
        if dst == "fp8_e8m0_t":
            return "cast.e8m0"
        if value in SATURATING:
            if is_integer(dst):
                return f"cast.to-integer.{'overflow' if value == 'overflow' else 'special'}"
            return "cast.nan" if value == "nan" else "cast.overflow"
        if (value, point.get("sign")) == ("zero", "-") and not is_integer(dst):
            return "cast.signed-zero"
        if modes == ("UNKNOWN",):
            return "cast.exact"
        return f"cast.round.{mode.lower()}" if mode else "cast.pairs"

    yield from classes_of(cast, own, rule, "cast")
    states = {"saturates": ("no", "yes")} if takes_sat_mode else {}
    axes: Axes = {**each_mode, **states, "value": VALUES[:-1], "sign": SIGNS}
    yield Cross("by-mode", rule, "cast", axes, unless)
    yield Cross("by-mode", rule, "cast", {**each_mode, **states, "value": ["nan"]}, unless)
    axes = {
        **own,
        **states,
        "place": [elements.PLACES[3 if cast.is_worth_4096 else 2]],
        "value": VALUES,
    }
    yield Cross("long", rule, "cast", axes, unless)

    deciding = st.OPS["Cast"].saturation_field(dst)
    fields = [
        GLOBAL,
        deciding,
        *([NAN_SATURATION] if SIZE[dst] == 1 and not is_integer(dst) else []),
    ]
    beyond = {"value": SATURATING}
    ctrl = {spec.fields[key].label: BIT for key in fields}
    axes = {**own, "sat-mode": sat_modes(spec, src, dst), **ctrl, **beyond}
    yield Cross("switches", deciding, "cast", axes, unless)
    # Each field that must not matter takes both values, with each way to turn saturation on or off.
    for other in (key for key in ONE_BIT_FIELDS if key != GLOBAL):
        label, scope = spec.fields[other].label, spec.fields[GLOBAL].label
        if not takes_sat_mode:
            yield Cross("unrelated-switch", other, "cast", {**own, label: BIT})
            continue
        deciders: dict[int, Axes] = {
            0: {"sat-mode": ("SAT", "NO_SAT")},
            1: {spec.fields[deciding].label: BIT},
        }
        for code in (code for code in deciders if not code or other != deciding):
            yield Cross(
                "unrelated-switch",
                other,
                "cast",
                {**own, scope: [code], **deciders[code], label: BIT, "value": ["overflow"]},
                unless,
            )

    if modes != ("UNKNOWN",):
        is_exact = dst in FLOATS and src in FLOATS and SIZE[dst] > 1
        is_exact = is_exact and FLOATS[src].fraction_bits <= FLOATS[dst].fraction_bits
        rounds = {**each_mode, "dropped": elements.DROPPED, "sign": SIGNS}
        axes = {**rounds, "value": ["ordinary"], "kept": KEPT}
        yield Cross("rounding", rule, "cast", axes, unless | {"exact": lambda _: is_exact})
        yield Cross("rounding", rule, "cast", {**rounds, "value": ["tiny"]}, unless)
        if dst in FLOATS and not is_exact and cast.can_give("overflow"):
            axes = {**each_mode, **states, "past-max": ("below-half", "half-or-more")}
            yield Cross("threshold", rule_for_pair("cast.overflow", src, dst), "cast", axes)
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
        axes = {**each_mode, "value": ["ordinary"], "significand": elements.SIGNIFICANDS}
        has_one_binade = dst == "fp4_e1m2_t"  # which ends below a significand of all ones
        lacks: Unless = {
            "no-such-result": lambda p: has_one_binade and p["significand"] == "all-ones"
        }
        yield Cross("significand", rule, "cast", axes, lacks)
        # Each length of shift, down to the source's least normal value.
        deepest = (
            int(log2(lanes.least_normal(dst) / lanes.least_normal(src)))
            if dst in FLOATS or is_integer(dst)
            else 0
        )
        shifts = {
            "underflow": range(1, min(deepest, elements.WIDEST_GAP) + 1),
            "significand": ["odd"],
        }
        yield Cross("underflow", rule, "cast", {**each_mode, **shifts})


def _longest(spec: Spec, operations: list[Operation]) -> Iterator[Cross]:
    """Calls of over 255 vectors. Each takes a third of a megabyte, so types are grouped."""
    far: Axes = {"place": [_PAST_REPEATS], "in-tail": ["no"]}
    kinds = dict.fromkeys(conversion_name(*pair) for pair in spec.casts_with(()))
    yield Cross("longest", "cast.pairs", "cast", {"conversion": kinds, **far})
    narrowing = ["float-to-narrower-float", "float-to-narrower-integer"]
    switches = [spec.fields[key].label for key in (FLOAT_SATURATION, CAST_SATURATION)]
    axes: Axes = {"conversion differs-from-last": zip(narrowing, switches, strict=True), **far}
    yield Cross("longest-after-change", "cast.overflow", "cast", {**axes, "source-type": ["half"]})
    states = {spec.fields[GLOBAL].label: BIT, "saturates": ("no", "yes"), "value": ["overflow"]}
    axes = {"conversion": (narrowing[0], "integer-to-narrower-integer"), **far, **states}
    yield Cross("longest-by-state", GLOBAL, "cast", axes)
    modes = dict.fromkeys(mode for modes, _ in spec.casts_with(()).values() for mode in modes)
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
