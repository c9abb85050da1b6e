"""The bins of copies: relations between their numbers, crossed with direction, mode and atomics."""

from collections.abc import Collection, Iterator
from itertools import product

from ascert.conformance.coverage.cross import Axes, Cross, Point, Unless, path_of
from ascert.conformance.programs.calls import STYLES, copy_out_sources
from ascert.conformance.programs.ctrl_calls import ATOMIC_OPERATIONS
from ascert.model.features.copies import (
    AXES,
    BURSTS,
    CARRY_BITS,
    LANDMARKS,
    MAGNITUDES,
    PRODUCTS,
)
from ascert.spec.dtypes import CORE_DTYPES, short_name
from ascert.spec.fields import ATOMIC_TYPE
from ascert.spec.paths import PATHS
from ascert.spec.rulebook import Spec

# Each way that data takes. Atomics apply only on the way to GM.
ROUTES = [
    (path, style, atomics)
    for path, style in product(PATHS, STYLES)
    for atomics in (("off", "on") if PATHS[path].takes_atomics else ("off",))
]
_ROUTE: Axes = {"path style atomics": ROUTES}
_YES_OR_NO = ("no", "yes")
_DENSE = ("once", "neither", "gm", "ub", "both")
_ADDRESSING = "loop.addressing"
_MOST_ITERATIONS_INTO_UB = 13  # as a power of two: each takes 32 bytes of its own


def crosses(spec: Spec, extensions: Collection[str]) -> Iterator[Cross]:
    yield from _relations()
    yield from _sizes()
    yield from _padding(spec)
    yield from _types(spec)


def _by_loop(point: Point) -> str:
    """A bin is under the loop's rule if a loop takes part."""
    looped = point.get("looped") == "yes" or point.get("loops", "none") != "none"
    looped |= any(word in value for value in point.values() for word in ("loop", "size", "stride"))
    looped |= any(point.get(name, "once") != "once" for name in ("dense-loop1", "dense-loop2"))
    return _ADDRESSING if looped else "copy.blocks"


def _whole_blocks(*ragged: str) -> Unless:
    """DataCopy cannot reach the values that hold one of these words."""

    def holds(point: Point) -> bool:
        has_word = any(word in value for value in point.values() for word in ragged)
        return point["style"] == "data-copy" and has_word

    return {"whole-blocks": holds}


def _relations() -> Iterator[Cross]:
    loops = ("none", "inner", "outer", "both")
    yield Cross("shape", _by_loop, "copy", {**_ROUTE, "loops": loops, "blocks": ("one", "several")})
    dense = {"dense-blocks": _DENSE, "dense-loop1": _DENSE, "dense-loop2": _DENSE}
    unless = _whole_blocks("ragged") | {
        "compact-is-dense": lambda p: (
            p["style"] == "compact" and p.get("dense-blocks") in ("neither", "gm")
        )
    }
    lengths = {"length": ("whole", "ragged")}
    yield Cross("lined-up", _by_loop, "copy", {**_ROUTE, **lengths, **dense}, unless)
    for name in dense:
        yield Cross(name, _by_loop, "copy", {**_ROUTE, **lengths, name: _DENSE[1:]}, unless)
    equal = [
        f"{side}-stride{level}:{mark}"
        for side, level in product(CARRY_BITS, LANDMARKS)
        for mark in LANDMARKS[level]
    ]
    axes: Axes = {"path": PATHS, "style": STYLES, "stride-equals": equal}
    yield Cross("coincidence", _ADDRESSING, "copy", axes)

    steps = ("bytes", *AXES, "sum", *(f"{axis}-product" for axis in AXES))
    carries = [
        f"{side}:{bit}:{by}" for side in CARRY_BITS for bit in CARRY_BITS[side] for by in steps
    ]
    yield Cross("carry", _by_loop, "copy", {**_ROUTE, "carry": carries})
    places = ("starts-on", "ends-on", "crosses", "crosses-unaligned")
    pages = map(":".join, product(CARRY_BITS, ("first", "last"), places))
    unless = {
        "aligned-in-ub": lambda p: (
            p["page"].startswith("ub")
            and p["page"].endswith("unaligned")
            and (p["style"] != "compact" or ":first:" in p["page"])
        ),
        "aligned-in-loop": lambda p: (
            p["looped"] == "yes" and p["page"] == "gm:first:crosses-unaligned"
        ),
    }
    yield Cross("page", _by_loop, "copy", {**_ROUTE, "looped": _YES_OR_NO, "page": pages}, unless)
    bursts = [f"{size}:{fit}" for size in BURSTS for fit in ("under", "exact", "over", "several")]
    axes = {**_ROUTE, "bursts": bursts, "read": ["whole"]}
    yield Cross("burst", "copy.blocks", "copy", axes)

    def layout_rule(point: Point) -> str:
        name = point["layout"]
        return f"loop.{name}" if name in ("broadcast", "interleave", "overlap") else "copy.blocks"

    layouts = (
        "broadcast",
        "interleave",
        "overlap",
        "steps-back",
        "rereads",
        "same-address",
        "unaligned-stride",
        "unaligned-start",
    )
    unless = {
        "atomic-overlap": lambda p: p["atomics"] == "on" and p["layout"] == "overlap",
        "no-negative-gap": lambda p: (
            p["layout"] in ("steps-back", "rereads")
            and (p["style"] == "data-copy" or path_of(p).source != "GM")
        ),
    }
    yield Cross("layout", layout_rule, "copy", {**_ROUTE, "layout": layouts}, unless)
    empty = ("size1", "size2", "size1+size2", "count", "length")
    axes = {"path": PATHS, "style": STYLES, "empty": empty}
    yield Cross(
        "empty",
        lambda p: "loop.zero-size" if "size" in p["empty"] else "copy.empty",
        "empty-copy",
        axes,
    )


def _sizes() -> Iterator[Cross]:
    def too_many(point: Point) -> bool:
        names, _, bit = (point.get("reaches") or point["wraps"]).partition(":2^")
        is_count = set(names.split("*")) <= {"size1", "size2"}
        return (
            is_count and path_of(point).destination != "GM" and int(bit) >= _MOST_ITERATIONS_INTO_UB
        )

    def has_no_gap(point: Point) -> bool:
        return point["style"] == "compact" and point["reaches"].startswith("ub-gap")

    def is_past_16_bits(point: Point) -> bool:
        name, _, bit = point["reaches"].partition(":2^")
        return (point["style"], name) == ("data-copy", "gm-gap") and int(bit) > 20

    marks = [f"{name}:2^{bit}" for name, bits in MAGNITUDES.items() for bit in bits]
    unless: Unless = {
        "past-ub": too_many,
        "compact-is-dense": has_no_gap,
        "gap-has-16-bits": is_past_16_bits,
    }
    yield Cross("wide", _by_loop, "copy", {"path": PATHS, "reaches": marks}, {"past-ub": too_many})
    # Each further way to loop 2^16 times would cost a device more than all the other bins do.
    cheap = [mark for mark in marks if not mark.startswith("size") or not mark.endswith("^16")]
    yield Cross("wide-by-route", _by_loop, "copy", {**_ROUTE, "reaches": cheap}, unless)
    own = [mark for mark in marks if "size" not in mark and "stride" not in mark]
    axes: Axes = {"path": PATHS, "style": STYLES, "looped": ["yes"], "reaches": own}
    yield Cross("wide-in-loop", _ADDRESSING, "copy", axes, unless)
    long = ("length:2^12", "count:2^8", "size1:2^8", "size2:2^8")
    axes = {**_ROUTE, "reaches": long, "length": ("whole", "ragged"), "read": ["whole"]}
    yield Cross("whole", _by_loop, "copy", axes, _whole_blocks("ragged"))
    axes = {**_ROUTE, "reaches": ["length:2^16"], "read": ["whole"]}
    yield Cross("whole-block", "copy.blocks", "copy", axes)

    products = ["*".join(names) for names in PRODUCTS]
    yield Cross("wraps", _by_loop, "copy", {**_ROUTE, "wraps": [f"{x}:2^8" for x in products]})
    of_bytes = [f"{name}:2^16" for name in products if "length" in name]
    yield Cross("wraps-bytes", _by_loop, "copy", {**_ROUTE, "wraps": of_bytes})
    of_blocks = [f"{name}:2^16" for name in products if "length" not in name and name != "count"]
    to_gm = [name for name, path in PATHS.items() if path.destination == "GM"]
    yield Cross("wraps-blocks", _ADDRESSING, "copy", {"path": to_gm, "wraps": of_blocks})


def _padding(spec: Spec) -> Iterator[Cross]:
    def rule(point: Point) -> str:
        return f"pad.{point['fill']}"

    fills = [("normal", fill) for fill in ("value", "set-value", "first-element")]
    filled: Axes = {"style fill": [*fills, ("compact", "value")]}
    unless = {
        "first-element-only-at-end": lambda p: (
            p["fill"] == "first-element" and p.get("side-padding", "none") != "none"
        ),
        "wide-fill-undefined": lambda p: (
            p.get("element-bytes") == "8" and p["fill"] != "value" and p["side-padding"] == "none"
        ),
    }
    sides = {"side-padding": ("none", "left", "right", "both")}
    axes: Axes = {**filled, **sides, "element-bytes": (1, 2, 4, 8)}
    yield Cross("fill", rule, "copy", axes, unless)
    yield Cross("fill-in-loop", rule, "copy", {**filled, **sides, "looped": ["yes"]}, unless)
    yield Cross("fill-by-loop", rule, "copy", {**filled, "loops": ("inner", "outer", "both")})
    large = ("length:2^8", "length:2^12", "length:2^16", "count:2^8", "size1:2^8", "size2:2^8")
    yield Cross("fill-when-large", rule, "copy", {**filled, "reaches": large})
    pages = [f"gm:{block}:crosses-unaligned" for block in ("first", "last")]
    yield Cross("fill-across-page", rule, "copy", {**filled, "page": pages})
    padded = {"style": ["normal"], "side-padding": ("left", "right", "both")}
    dense = {"dense-blocks": _DENSE, "length": ("whole", "ragged"), "looped": _YES_OR_NO}
    yield Cross("padded-and-dense", "pad.normal", "copy", {**padded, **dense})


def _types(spec: Spec) -> Iterator[Cross]:
    rows = [
        (style, short_name(dtype))
        for style in STYLES
        for dtype in (CORE_DTYPES if style == "data-copy" else spec.dtypes("DataCopyPad"))
    ]
    yield Cross(
        "type", _by_loop, "copy", {"path": PATHS, "style dtype": rows, "looped": _YES_OR_NO}
    )
    dtypes = spec.dtypes("SetAtomicAdd")
    functions = [f"atomic-{name}" for name in ATOMIC_OPERATIONS]
    routes = [
        (short_name(dtype), route)
        for dtype in dtypes
        for route in (*STYLES, *copy_out_sources(spec, dtype))
    ]
    axes: Axes = {"operation": functions, "dtype style": routes}
    yield Cross("route", "atomic.apply", "arithmetic", axes)
    axes = {"operation": functions, "style": (*STYLES, "l0c", "l1"), "looped": ["yes"]}
    yield Cross("route-in-loop", "atomic.apply", "arithmetic", axes)
    axes = {
        "dtype": map(short_name, spec.dtypes("CopyOut")),
        "looped": _YES_OR_NO,
        "atomics": ["off"],
    }
    yield Cross("plain", "copy-out.operands", "copy-out", axes)
    field = spec.fields[ATOMIC_TYPE]
    inbound = [name for name, path in PATHS.items() if not path.takes_atomics]
    enabled = [code for code in field.codes if code != field.default]
    yield Cross(
        "inbound",
        "atomic.gm-only",
        "copy",
        {"path": inbound, "style": STYLES, field.label: enabled},
    )
