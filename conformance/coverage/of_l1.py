"""The bins of the path into L1: most bins of the copy into UB, repeated, and some of its own."""

from collections.abc import Callable, Collection, Iterator
from itertools import combinations, product

from ascert.conformance.coverage import (
    of_contents,
    of_copies,
    of_dataflow,
    of_history,
    of_limits,
    of_sizes,
)
from ascert.conformance.coverage.cross import Axes, Cross, Point, Unless
from ascert.conformance.coverage.of_copies import YES_OR_NO
from ascert.conformance.programs.calls import PAD_STYLES, STYLES, copy_types
from ascert.conformance.programs.histories import every_kind, loop_writers
from ascert.model.features.l1 import ALIAS_BITS, ALIASING_CODES, PAST_UB, SIZE_BITS
from ascert.spec.dtypes import SIZE, short_name
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, GLOBAL
from ascert.spec.paths import INBOUND, INTO_L1, PATHS, paths_with
from ascert.spec.rulebook import Spec
from ascert.spec.schema import RangeRule

_PATH = PATHS[INTO_L1]
_AREAS = (of_limits, of_copies, of_sizes, of_contents, of_history, of_dataflow)
# The crosses that are repeated. The rest refine these, or cost more than the extension's budget.
_REPEATED = """
    after-copy after-reset back-to-back bank bank-in-loop borrow broadcast carry dense-blocks
    dense-loop1 dense-loop2 empty fill fill-by-loop high-bits keeps-destination layout middle-size
    most-padding nearly-dense one-step overlap overrun overrun-by-sum padded-at-end page pattern
    pitch-carry reloaded rewritten shape special-fill swap type wide wide-by-route wide-by-type
    wide-in-loop window wraps zero-page
"""
# Of these crosses, only the bins that pass the test are repeated.
_REPEATED_IF: dict[str, Callable[[Point], bool]] = {
    "burst": lambda p: int(p["bursts"].partition(":")[0]) <= 512,
    "chunk": lambda p: p["style"] == "normal",
    "coincidence": lambda p: (
        p["style"] == "normal" or p["stride-equals"].startswith("both-stride1")
    ),
    "content": lambda p: p["dtype"] == "float",
    "fill-past-page": lambda p: p["looped"] == "no",
    "lined-up": lambda p: {"once", "both"} >= {p["dense-blocks"], p["dense-loop1"]},
    "one-change": lambda p: p.get("style") in ("normal", "data-copy"),
    "padded-and-dense": lambda p: p["looped"] == "no",
    "power-on": lambda p: INBOUND in p["inherits"],
    "repeated": lambda p: int(p["repeats"][5:]) <= (16 if "Reset" in p["kind"] else 256),
    "replayed": lambda p: p["style"] == "normal",
    "sides-when-large": lambda p: "size" not in p["reaches"],
    "whole": lambda p: (p["style"], p["length"]) == ("normal", "ragged"),
}
_8_BIT_FLOATS = ("hifloat8", "e4m3fn", "e5m2", "e8m0")
_NEAREST = (":above-max", ":below-min", ":off-by-1", ":off-by-16")
# These values are in range, but make a pitch that is not judged.
_TOO_WIDE = ("l1.gap.range:dstStride:max", "dstGap:max", "pad.length.range:blockLen:max")


def crosses(spec: Spec, extensions: Collection[str]) -> Iterator[Cross]:
    if _PATH.extension in extensions:
        of_core = (cross for area in _AREAS for cross in area.crosses(spec, ()))
        names = {*_REPEATED.split(), *_REPEATED_IF}
        yield from (_repeated(spec, cross) for cross in of_core if cross.name in names)
        yield from _limits(spec)
        yield from _particular(spec)
        yield from _histories(spec)


def _repeated(spec: Spec, cross: Cross) -> Cross:
    """Takes the cross's bins for the copy into UB, and makes the same bins for the copy into L1."""
    rules: dict[tuple[str, ...], str] = {}
    added = {} if {"path", "kind"} & set(cross.features) else {"path": str(INBOUND)}
    for point in filter(_REPEATED_IF.get(cross.name), cross.points()):
        values = (added | point).values()
        if any(INBOUND in value for value in values) and not cross.why_unreachable(point):
            row = tuple(value.replace(INBOUND, INTO_L1) for value in values)
            rules[row] = spec.rule_on(INTO_L1, cross.rule_at(point))
    axes: Axes = {" ".join([*added, *cross.features]): rules}
    unless: Unless = {"unjudged-in-l1": _is_unjudged}
    return Cross(cross.name, lambda p: rules[tuple(p.values())], cross.subject, axes, unless)


def _is_unjudged(point: Point) -> bool:
    is_pad = point.get("style") in PAD_STYLES
    changed, limit = point.get("differs-from-last"), point.get("limit", "")
    return (
        point.get("fill", "value") != "value"
        or changed == "pad-value"
        or (is_pad and point.get("dtype") in _8_BIT_FLOATS)
        or ("empty" in point and (is_pad or "size" in point["empty"]))
        or point.get("last-copy") in [f"{style}:empty" for style in PAD_STYLES]
        or (point.get("style"), changed) == ("compact", "dstStride")
        or ("Padding" in limit and point.get("looped") == "yes")
        or (limit.endswith(_TOO_WIDE) and point["style"] != "compact")
    )


def _limits(spec: Spec) -> Iterator[Cross]:
    for cross in of_limits.limits(spec, [INTO_L1]):
        unless: Unless = {"unjudged-in-l1": _is_unjudged}
        yield Cross(cross.name, cross.rule, cross.subject, cross.axes, unless)
        if cross.name in ("limit", "copy-limit"):
            # A device that stops at its first refusal is tested only by a program's first one.
            marks = [tuple(p.values()) for p in cross.points() if p["limit"].endswith(_NEAREST)]
            alone = {"style path limit": marks, "last-call": ["none"]}
            yield Cross(f"{cross.name}-alone", cross.rule, "refused", alone)
    wide = spec.rule("l1.wide-value.range", RangeRule)
    values = [f"{wide.id}:paddingValue:{mark}" for mark in ("above-max", "bit-32", "bit-63")]
    axes: Axes = {"path": [INTO_L1], "dtype": map(short_name, wide.dtypes), "limit": values}
    yield Cross("wide-value", wide.id, "refused", axes | {"is-pad": YES_OR_NO})
    refusals = [f"refused-{call}:{INTO_L1}" for call in ("SetLoopModePara", "copy")]
    axes = {
        "kind last-call": zip(refusals, refusals, strict=True),
        "differs-from-last": ["nothing"],
    }
    yield Cross("retried", "l1.path", "refused", axes)
    rows = [("SetLoopModePara", f"loop:{INTO_L1}:off"), ("ResetLoopModePara", f"loop:{INTO_L1}:on")]
    yield Cross("path-code-keeps", "l1.path", "refused", {"path": ALIASING_CODES, "op keeps": rows})
    sizes = [f"size{level}:2^{bit}" for level, bits in enumerate(SIZE_BITS, 1) for bit in bits]
    axes = {"path": [INTO_L1], "style": STYLES, "broken": ["l1.memory"], "size-bits": sizes}
    yield Cross("overrun-by-size", "l1.memory", "refused", axes)


def _particular(spec: Spec) -> Iterator[Cross]:
    route: Axes = {"path": [INTO_L1], "style": STYLES}
    yield Cross("high", "l1.memory", "copy", {**route, "past-ub": PAST_UB})
    yield Cross("alias", "l1.memory", "copy", {**route, "aliases": ALIAS_BITS})
    yield Cross("at-end", "l1.memory", "copy", {**route, "at-end": ["yes"], "looped": YES_OR_NO})
    rows = [
        (style, short_name(dtype))
        for style in STYLES
        for dtype in copy_types(spec, style)
        if SIZE[dtype] > 1
    ]
    axes: Axes = {"path": [INTO_L1], "style dtype": rows, "within-element": ["yes"]}
    yield Cross("any-start", "l1.any-gm-start", "copy", axes)
    kind, function = spec.fields[ATOMIC_TYPE], spec.fields[ATOMIC_OP]
    types = [(short_name(t), kind.code_of(t)) for t in spec.dtypes("SetAtomicAdd")]
    states = [(*each, "no") for each in types] + [(*types[0], "yes")]
    axes = {f"dtype {kind.label} looped": states, function.label: function.codes}
    yield Cross("inbound", "l1.no-atomics", "copy", route | axes)
    axes = {
        "path": [INTO_L1],
        "style padded": (("normal", "no"), ("normal", "yes"), ("compact", "no")),
    }
    axes |= {"layout": ("steps-back", "rereads"), "reaches": ["length:2^8"], "read": ["whole"]}
    yield Cross("long-step-back", "l1.gm-gap.range", "copy", axes)
    axes = {"path": [INTO_L1], "style": PAD_STYLES, "fill": ["undefined"], "looped": YES_OR_NO}
    yield Cross("undefined-fill", "l1.fill", "copy", axes)
    fills = [
        (INTO_L1, "value", f"{INBOUND}:used"),
        (INTO_L1, "value", f"{INBOUND}:unused"),
        (INBOUND, "value", f"{INTO_L1}:used"),
        (INBOUND, "set-value", f"{INTO_L1}:unused"),
    ]
    axes = {"path fill last-fill": fills, "element-bytes": (1, 2, 4)}
    yield Cross("fill-in-turn", "l1.fill", "copy", axes)


def _histories(spec: Spec) -> Iterator[Cross]:
    """Sequences of calls in which the path into L1, or its loop setting, meets other calls."""
    paths, kinds = paths_with([_PATH.extension]), every_kind((_PATH.extension,))
    names, uses = [kind.name for kind in kinds], [kind.name for kind in kinds if kind.is_use]
    copies, apart = [f"copy:{path}" for path in paths], "l1.own-registers"

    def with_l1(*axes: list[str]) -> list[tuple[str, ...]]:
        return [row for row in product(*axes) if any(INTO_L1 in value for value in row)]

    on = ["+".join(each) for count in (1, 2, 3) for each in combinations(paths, count)]
    yield Cross(
        "apart", apart, "copy", {"path paths-on": with_l1(list(paths), on), "style": STYLES}
    )
    yield Cross("after", "l1.path", "read", {"kind last-call": with_l1(uses, names)})
    alphabet = [kind.name for kind in loop_writers([_PATH.extension])]
    rows = with_l1(copies, alphabet, alphabet)
    setter = f"SetLoopModePara:{INTO_L1}"
    unless: Unless = {"unjudged-in-l1": lambda p: p["last-call"] == p["second-last-call"] == setter}
    yield Cross("pair", apart, "read", {"kind last-call second-last-call": rows}, unless)
    states = [f"loop:{path}:{state}" for path in paths for state in ("off", "on")]

    def is_overwritten(point: Point) -> bool:
        kind, _, path = point["kind"].partition(":")
        is_own = kind.endswith("LoopModePara") and point["keeps"].startswith(f"loop:{path}")
        return is_own and "refused" not in kind

    def is_second_set(point: Point) -> bool:
        return tuple(point.values()) == (f"refused-{setter}", f"loop:{INTO_L1}:on")

    others = [name for name in names if name != "InitSocState"]  # whose effect is open
    axes: Axes = {"kind keeps": with_l1(others, [*states, "pad-value"])}
    unless = {"overwritten": is_overwritten, "unjudged-in-l1": is_second_set}
    yield Cross("keeps", apart, "call", axes, unless)
    own = [name for name in names if INTO_L1 in name]
    axes = {
        "kind": own,
        "last-call": ["SetCtrlSpr"],
        "keeps": [f"{spec.fields[GLOBAL].label}:changed"],
    }
    yield Cross("keeps-ctrl", "l1.path", "call", axes)
