"""The bins of copies: relations between their numbers, crossed with direction, mode and atomics."""

from collections.abc import Collection, Iterator
from itertools import product

from ascert.conformance.coverage.cross import Axes, Cross, Point, Unless, path_of
from ascert.conformance.programs.calls import PAD_STYLES, STYLES, copy_out_sources
from ascert.conformance.programs.copy_plans import ROUTES, swept_counters, wrapping_products
from ascert.conformance.programs.ctrl_calls import ATOMIC_OPERATIONS
from ascert.model.features.contents import FILLED_TYPES, PERIODS, SPARSE_PAGES, SPECIAL_FILLS
from ascert.model.features.copies import (
    AXES,
    BANK_PITCHES,
    BURSTS,
    CARRY_BITS,
    CHUNKS,
    COUNTS,
    EXCESSES,
    LANDMARKS,
    MAGNITUDES,
    MIDDLE_SIZES,
    PITCH_BITS,
)
from ascert.model.features.history import kind_name
from ascert.model.numerics.formats import FLOATS
from ascert.spec import steps as st
from ascert.spec.dtypes import CORE_DTYPES, short_name
from ascert.spec.fields import ATOMIC_TYPE
from ascert.spec.paths import OUTBOUND, PATHS
from ascert.spec.rulebook import Spec

ROUTE_ROWS = [(route.path, route.style, "on" if route.atomic else "off") for route in ROUTES]
_ROUTE: Axes = {"path style atomics": ROUTE_ROWS}
_YES_OR_NO = ("no", "yes")
_DENSE = ("once", "neither", "gm", "ub", "both")
_WIDEST = [
    f"{name}:2^{bits[-1]}"
    for name, bits in MAGNITUDES.items()
    if "size" not in name and name != "count"
]
_ADDRESSING = "loop.addressing"
_MOST_ITERATIONS_INTO_UB = 13  # as a power of two: each takes 32 bytes of its own


def crosses(spec: Spec, extensions: Collection[str]) -> Iterator[Cross]:
    yield from _relations()
    yield from _sizes()
    yield from _padding(spec)
    yield from _types(spec)
    yield from _contents(spec)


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
    yield _coincidences()
    # On the side that is read, no landmark makes the blocks overlap.
    marks = [f"stride{level}:{mark}" for level in LANDMARKS for mark in LANDMARKS[level]]
    axes: Axes = {
        "atomics": ["on"],
        "style": STYLES,
        "stride-equals": [f"ub-{mark}" for mark in marks],
        "blocks": ["several"],
    }
    yield Cross("atomic-coincidence", _ADDRESSING, "copy", axes)
    axes = {
        "padded": ["yes"],
        "stride-equals": [f"gm-{mark}" for mark in marks],
        "dense-blocks": ["neither"],
    }
    yield Cross("padded-coincidence", _ADDRESSING, "copy", axes)
    excesses = [f"{axis}:{side}:{excess:#x}" for axis in AXES for side, excess in EXCESSES]
    unless = {
        "compact-is-dense": lambda p: (
            p["style"] == "compact" and p["nearly-dense"].startswith("blocks:ub")
        ),
        "gap-has-16-bits": lambda p: (
            p["style"] == "data-copy"
            and p["nearly-dense"].startswith("blocks:gm")
            and not p["nearly-dense"].endswith(":0x10000")
        ),
    }
    yield Cross("nearly-dense", _by_loop, "copy", {**_ROUTE, "nearly-dense": excesses}, unless)
    from_gm = [name for name, path in PATHS.items() if path.source == "GM"]
    axes = {"path": from_gm, "style": PAD_STYLES, "layout": ["steps-back"]}
    yield Cross(
        "borrow",
        "copy.gaps",
        "copy",
        {**axes, "carry": [f"gm:{bit}:bytes" for bit in CARRY_BITS["gm"]]},
    )

    steps = ("bytes", *AXES, "sum", *(f"{axis}-product" for axis in AXES))
    carries = [
        f"{side}:{bit}:{by}" for side in CARRY_BITS for bit in CARRY_BITS[side] for by in steps
    ]
    yield Cross(
        "carry",
        _by_loop,
        "copy",
        {**_ROUTE, "carry": carries},
        {
            "gap-has-16-bits": lambda p: (
                (p["style"], p["carry"]) == ("data-copy", "gm:40:blocks-product")
            )
        },
    )
    axes = {"path": PATHS, "style": PAD_STYLES, "carry": [f"gm:{x}:pitch" for x in PITCH_BITS]}
    yield Cross("pitch-carry", "copy.gaps", "copy", axes)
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
    spaced = [row for row in ROUTE_ROWS if row[1] != "compact"]
    axes = {"path style atomics": spaced, "ub-pitch": BANK_PITCHES}
    yield Cross("bank", "copy.gaps", "copy", axes)
    axes = {"path": PATHS, "blocks": ("one", "several"), "ub-leap": BANK_PITCHES}
    yield Cross("bank-in-loop", _ADDRESSING, "copy", axes)
    chunks = [f"{size}:{fit}" for size in CHUNKS for fit in ("under", "exact", "over")]
    axes = {
        "path": PATHS,
        "style": STYLES,
        "bursts": chunks,
        "blocks": ["several"],
        "layout": ["unaligned-start"],
    }
    yield Cross("chunk", "copy.blocks", "copy", axes)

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
        "ragged-blocks-make-whole",
        "unaligned-stride",
        "unaligned-start",
    )
    unless = _whole_blocks("ragged") | {
        "atomic-overlap": lambda p: p["atomics"] == "on" and p["layout"] == "overlap",
        "no-negative-gap": lambda p: (
            p["layout"] in ("steps-back", "rereads")
            and (p["style"] == "data-copy" or path_of(p).source != "GM")
        ),
    }
    yield Cross("layout", layout_rule, "copy", {**_ROUTE, "layout": layouts}, unless)
    axes = {"path": PATHS, "layout": ["overlap"], "loops": loops[1:], "blocks": ("one", "several")}
    yield Cross("overlap", "loop.overlap", "copy", axes)
    axes = {**_ROUTE, "layout": ["broadcast"], "loops": loops[1:3], "blocks": ["one"]}
    yield Cross("broadcast", "loop.broadcast", "copy", axes)
    yield Cross(
        "ignored", "pad.compact", "copy", {"path": PATHS, "layout": ["ignored-gap-past-ub"]}
    )
    axes = {**_ROUTE, "layout": ["slides"], "blocks": ("one", "several")}
    yield Cross("window", _ADDRESSING, "copy", axes)
    empty = ("size1", "size2", "size1+size2", "count", "length")
    axes = {"path": PATHS, "style": STYLES, "empty": empty}
    yield Cross(
        "empty",
        lambda p: "loop.zero-size" if "size" in p["empty"] else "copy.empty",
        "empty-copy",
        axes,
    )


def _coincidences() -> Cross:
    """Each stride at each landmark between blocks with gaps, and between dense ones too."""

    def is_written_twice(point: Point) -> bool:
        side, _, mark = point["stride-equals"].partition("-stride")
        return mark.endswith(":zero") and side in ("both", path_of(point).destination.lower())

    rows = [
        (style, f"{side}-stride{level}:{mark}", dense)
        for style, side, level in product(STYLES, ("gm", "ub", "both"), LANDMARKS)
        for mark in LANDMARKS[level]
        for dense in (
            "ub" if style == "compact" else "neither",
            *(["both"] if side == "both" else []),
        )
    ]
    axes = {"path": PATHS, "style stride-equals dense-blocks": rows}
    return Cross("coincidence", _ADDRESSING, "copy", axes, {"all-overlap": is_written_twice})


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
    cheap = [
        mark for mark in marks if not mark.startswith("size") or not mark.endswith(("^10", "^16"))
    ]
    yield Cross("wide-by-route", _by_loop, "copy", {**_ROUTE, "reaches": cheap}, unless)
    own = [mark for mark in marks if "size" not in mark and "stride" not in mark]
    axes: Axes = {"path": PATHS, "style": STYLES, "looped": ["yes"], "reaches": own}
    yield Cross("wide-in-loop", _ADDRESSING, "copy", axes, unless)
    long = ("length:2^12", "count:2^8", "size1:2^8", "size2:2^8")
    axes = {**_ROUTE, "reaches": long, "length": ("whole", "ragged"), "read": ["whole"]}
    yield Cross("whole", _by_loop, "copy", axes, _whole_blocks("ragged"))
    # To read all of 64 KiB takes a quarter of a megabyte, so each feature has its own bins.
    for name, values in {"path": PATHS, "style": STYLES, "atomics": ("off", "on")}.items():
        axes = {name: values, "reaches": ["length:2^16"], "read": ["whole"]}
        yield Cross("whole-block", "copy.blocks", "copy", axes)
    axes = {"path": PATHS, "style": ["compact"], "layout": ["many-short-blocks"], "read": ["whole"]}
    yield Cross("whole-count", "copy.blocks", "copy", axes)
    counts = [(path, f"{name}:{x}") for path, name in swept_counters() for x in COUNTS]
    yield Cross("count", _by_loop, "copy", {"path counts": counts})
    axes = {"path": PATHS, "layout": ("broadcast", "transposes", "revisits-pages")}
    axes |= {"counts": [f"size1:{size}" for size in MIDDLE_SIZES], "loops": ["both"]}
    yield Cross("middle-size", _ADDRESSING, "copy", axes)
    axes = {"side-padding": ("left", "right", "both"), "reaches": ["count:2^8"], "at-end": ["yes"]}
    yield Cross("padded-at-end", "memory.ub", "copy", axes)
    counters = [f"{name}:2^8" for name in ("count", "size1", "size2", "length")]
    axes = {
        **_ROUTE,
        "reaches": counters,
        "loops": ["both"],
        "blocks": ["several"],
        "at-end": ["yes"],
    }
    yield Cross("reloaded", _ADDRESSING, "copy", axes)
    rereads = [(name, f"{path.source.lower()}-stride2:zero") for name, path in PATHS.items()]
    axes = {"path stride-equals": rereads, "style": STYLES, "reaches": ["size1:2^8"]}
    yield Cross("replayed", "loop.broadcast", "copy", {**axes, "read": ["whole"]})
    axes = {"path": PATHS, "reaches": ["size1:2^10"], "loops": ["both"], "dense-loop1": ["ub"]}
    yield Cross("reloaded-batch", _ADDRESSING, "copy", axes)

    rows = [
        (*row, f"{'*'.join(names)}:{'past-' if is_past else ''}2^{bit}")
        for route, row in zip(ROUTES, ROUTE_ROWS, strict=True)
        for names, bit, is_past in wrapping_products(route)
    ]
    yield Cross(
        "wraps",
        _by_loop,
        "copy",
        {
            "path style atomics wraps dense-blocks dense-loop1": [
                (
                    *row,
                    *[
                        "once"
                        if x not in row[-1]
                        else "gm"
                        if x == "size1" and "length" not in row[-1] and row[-1].endswith("^16")
                        else "both"
                        for x in ("count", "size1")
                    ],
                )
                for row in rows
            ]
        },
    )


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
    padded = {"style": ["normal"], "side-padding": ("left", "right", "both")}
    yield Cross(
        "fill-in-loop", rule, "copy", {**padded, "fill": ("value", "set-value"), "looped": ["yes"]}
    )
    yield Cross("fill-by-loop", rule, "copy", {**filled, "loops": ("inner", "outer", "both")})
    large = ("length:2^8", "length:2^12", "length:2^16", "count:2^8", "size1:2^8", "size2:2^8")
    yield Cross("fill-when-large", rule, "copy", {**filled, "reaches": large})
    yield Cross(
        "sides-when-large",
        "pad.normal",
        "copy",
        {"style": ["normal"], "side-padding": ["both"], "reaches": large},
    )
    axes = {"style fill": fills, "ub-pitch": BANK_PITCHES}
    yield Cross("fill-by-bank", rule, "copy", axes)
    axes = {"style fill": [row for row in filled["style fill"] if row[1] != "first-element"]}
    axes |= {"dtype": map(short_name, FILLED_TYPES), "fill-value": SPECIAL_FILLS}
    yield Cross("special-fill", rule, "copy", axes)
    pages = [f"gm:{block}:crosses-unaligned" for block in ("first", "last")]
    pages.append("ub:first:crosses")
    axes = {"side-padding": ["right"], "page": ["ub:first:ends-on"], "looped": _YES_OR_NO}
    yield Cross("fill-past-page", "pad.normal", "copy", axes)
    yield Cross("fill-across-page", rule, "copy", {**filled, "page": pages})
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
    yield Cross(
        "wide-by-type",
        _by_loop,
        "copy",
        {"path": PATHS, "element-bytes": (1, 2, 4, 8), "reaches": _WIDEST},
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
    stores = [
        *(f"past-{size}" for size in BURSTS[2:-1]),
        *(f"carry-{bit}" for bit in CARRY_BITS["gm"]),
    ]
    axes = {"style atomics": (("l0c", "off"), ("l0c", "on"), ("l1", "on")), "store": stores}
    yield Cross("store", "copy-out.operands", "copy-out", axes)
    field = spec.fields[ATOMIC_TYPE]
    inbound = [name for name, path in PATHS.items() if not path.takes_atomics]
    enabled = [code for code in field.codes if code != field.default]
    yield Cross(
        "inbound",
        "atomic.gm-only",
        "copy",
        {"path": inbound, "style": STYLES, field.label: enabled},
    )


def _contents(spec: Spec) -> Iterator[Cross]:
    plain: Axes = {"path": PATHS, "style": STYLES, "atomics": ["off"]}
    axes: Axes = {"dtype": ("half", "float"), "content": ("zeros", "constant")}
    yield Cross("content", "copy.blocks", "copy", plain | axes)
    patterns = [*(f"period-{period}" for period in PERIODS), "zero-run"]
    yield Cross("pattern", "copy.blocks", "copy", {**_ROUTE, "pattern": patterns})
    axes = {"content": ["zeros"], "bursts": [f"{page}:exact" for page in SPARSE_PAGES]}
    yield Cross("zero-page", "copy.blocks", "copy", plain | axes | {"page": ["gm:first:starts-on"]})
    yield Cross(
        "most-padding",
        "pad.normal",
        "copy",
        {
            "most-padding": ["yes"],
            "dense-blocks": ("neither", "both"),
            "length": ("whole", "ragged"),
        },
    )
    floats = [short_name(dtype) for dtype in spec.dtypes("SetAtomicAdd") if dtype in FLOATS]
    axes = {"operation": [f"atomic-{name}" for name in ATOMIC_OPERATIONS], "dtype": floats}
    axes |= {"beside": ("inf", "-inf", "nan")}
    yield Cross("beside", "atomic.apply", "arithmetic", axes)
    pending = [f"atomic-{kind_name(st.OPS['DataCopy'], OUTBOUND)}"]
    axes = {"operation": ["atomic-add"], "dtype": floats, "dropped": ["half"], "pending": pending}
    yield Cross(
        "ties-in-a-row", "atomic.float", "arithmetic", axes | {"differs-from-last": ["nothing"]}
    )
