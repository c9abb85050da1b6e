"""The bins of what copies move: fill, types, and data that a fast path may single out."""

from collections.abc import Collection, Iterator

from ascert.conformance.coverage.cross import Axes, Cross, Point
from ascert.conformance.coverage.of_copies import DENSE, ROUTE, YES_OR_NO, rule_by_loop
from ascert.conformance.programs.calls import STYLES, copy_out_sources, copy_types
from ascert.conformance.programs.ctrl_calls import ATOMIC_OPERATIONS
from ascert.model.features.addresses import (
    BANK_PITCHES,
    BURSTS,
    CARRY_BITS,
)
from ascert.model.features.contents import FILLED_TYPES, PERIODS, SPARSE_PAGES, SPECIAL_FILLS
from ascert.model.features.copies import MAGNITUDES
from ascert.model.features.history import kind_name
from ascert.model.numerics.formats import FLOATS
from ascert.spec import steps as st
from ascert.spec.dtypes import short_name
from ascert.spec.fields import ATOMIC_TYPE
from ascert.spec.paths import CORE_PATHS, OUTBOUND
from ascert.spec.rulebook import Spec

_WIDEST = [
    f"{name}:2^{bits[-1]}"
    for name, bits in MAGNITUDES.items()
    if "size" not in name and name != "count"
]


def crosses(spec: Spec, extensions: Collection[str]) -> Iterator[Cross]:
    yield from _padding()
    yield from _types(spec)
    yield from _contents(spec)


def _padding() -> Iterator[Cross]:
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
    axes = {"side-padding": ["right"], "page": ["ub:first:ends-on"], "looped": YES_OR_NO}
    yield Cross("fill-past-page", "pad.normal", "copy", axes)
    yield Cross("fill-across-page", rule, "copy", {**filled, "page": pages})
    dense = {"dense-blocks": DENSE, "length": ("whole", "ragged"), "looped": YES_OR_NO}
    yield Cross("padded-and-dense", "pad.normal", "copy", {**padded, **dense})


def _types(spec: Spec) -> Iterator[Cross]:
    rows = [(style, short_name(dtype)) for style in STYLES for dtype in copy_types(spec, style)]
    yield Cross(
        "type", rule_by_loop, "copy", {"path": CORE_PATHS, "style dtype": rows, "looped": YES_OR_NO}
    )
    yield Cross(
        "wide-by-type",
        rule_by_loop,
        "copy",
        {"path": CORE_PATHS, "element-bytes": (1, 2, 4, 8), "reaches": _WIDEST},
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
        "looped": YES_OR_NO,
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
    inbound = [name for name, path in CORE_PATHS.items() if not path.takes_atomics]
    enabled = [code for code in field.codes if code != field.default]
    yield Cross(
        "inbound",
        "atomic.gm-only",
        "copy",
        {"path": inbound, "style": STYLES, field.label: enabled},
    )


def _contents(spec: Spec) -> Iterator[Cross]:
    plain: Axes = {"path": CORE_PATHS, "style": STYLES, "atomics": ["off"]}
    axes: Axes = {"dtype": ("half", "float"), "content": ("zeros", "constant")}
    yield Cross("content", "copy.blocks", "copy", plain | axes)
    patterns = [*(f"period-{period}" for period in PERIODS), "zero-run"]
    yield Cross("pattern", "copy.blocks", "copy", {**ROUTE, "pattern": patterns})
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
