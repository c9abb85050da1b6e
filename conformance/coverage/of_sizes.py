"""The bins of copies in which a number is large, or a product of numbers wraps."""

from collections.abc import Collection, Iterator

from ascert.conformance.coverage.cross import Axes, Cross, Point, Unless, path_of
from ascert.conformance.coverage.of_copies import (
    ADDRESSING,
    ROUTE,
    ROUTE_ROWS,
    rule_by_loop,
    unless_data_copy,
)
from ascert.conformance.programs.calls import STYLES
from ascert.conformance.programs.copy_plans import ROUTES, swept_counters, wrapping_products
from ascert.model.features.copies import COUNTS, MAGNITUDES, MIDDLE_SIZES
from ascert.spec.paths import CORE_PATHS
from ascert.spec.rulebook import Spec

_MOST_ITERATIONS_INTO_UB = 13  # as a power of two: each takes 32 bytes of its own


def crosses(spec: Spec, extensions: Collection[str]) -> Iterator[Cross]:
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
    yield Cross(
        "wide", rule_by_loop, "copy", {"path": CORE_PATHS, "reaches": marks}, {"past-ub": too_many}
    )
    # Each further route with 2^16 iterations would cost a device more than all the other bins.
    cheap = [
        mark for mark in marks if not mark.startswith("size") or not mark.endswith(("^10", "^16"))
    ]
    yield Cross("wide-by-route", rule_by_loop, "copy", {**ROUTE, "reaches": cheap}, unless)
    own = [mark for mark in marks if "size" not in mark and "stride" not in mark]
    axes: Axes = {"path": CORE_PATHS, "style": STYLES, "looped": ["yes"], "reaches": own}
    yield Cross("wide-in-loop", ADDRESSING, "copy", axes, unless)
    long = ("length:2^12", "count:2^8", "size1:2^8", "size2:2^8")
    axes = {**ROUTE, "reaches": long, "length": ("whole", "ragged"), "read": ["whole"]}
    yield Cross("whole", rule_by_loop, "copy", axes, unless_data_copy("ragged"))
    # To read all of 64 KiB takes a quarter of a megabyte, so each feature has its own bins.
    for name, values in {"path": CORE_PATHS, "style": STYLES, "atomics": ("off", "on")}.items():
        axes = {name: values, "reaches": ["length:2^16"], "read": ["whole"]}
        yield Cross("whole-block", "copy.blocks", "copy", axes)
    axes = {
        "path": CORE_PATHS,
        "style": ["compact"],
        "layout": ["many-short-blocks"],
        "read": ["whole"],
    }
    yield Cross("whole-count", "copy.blocks", "copy", axes)
    counts = [(path, f"{name}:{x}") for path, name in swept_counters() for x in COUNTS]
    yield Cross("count", rule_by_loop, "copy", {"path counts": counts})
    axes = {"path": CORE_PATHS, "layout": ("broadcast", "transposes", "revisits-pages")}
    axes |= {"counts": [f"size1:{size}" for size in MIDDLE_SIZES], "loops": ["both"]}
    yield Cross("middle-size", ADDRESSING, "copy", axes)
    axes = {"side-padding": ("left", "right", "both"), "reaches": ["count:2^8"], "at-end": ["yes"]}
    yield Cross("padded-at-end", "memory.ub", "copy", axes)
    counters = [f"{name}:2^8" for name in ("count", "size1", "size2", "length")]
    axes = {
        **ROUTE,
        "reaches": counters,
        "loops": ["both"],
        "blocks": ["several"],
        "at-end": ["yes"],
    }
    yield Cross("reloaded", ADDRESSING, "copy", axes)
    rereads = [(name, f"{path.source.lower()}-stride2:zero") for name, path in CORE_PATHS.items()]
    axes = {"path stride-equals": rereads, "style": STYLES, "reaches": ["size1:2^8"]}
    yield Cross("replayed", "loop.broadcast", "copy", {**axes, "read": ["whole"]})
    axes = {"path": CORE_PATHS, "reaches": ["size1:2^10"], "loops": ["both"], "dense-loop1": ["ub"]}
    yield Cross("reloaded-batch", ADDRESSING, "copy", axes)

    rows = [
        (*row, f"{'*'.join(names)}:{'past-' if is_past else ''}2^{bit}")
        for route, row in zip(ROUTES, ROUTE_ROWS, strict=True)
        for names, bit, is_past in wrapping_products(route)
    ]
    with_density = [(*row, *_density_of_wrapping_copy(row[-1])) for row in rows]
    axes = {"path style atomics wraps dense-blocks dense-loop1": with_density}
    yield Cross("wraps", rule_by_loop, "copy", axes)


def _density_of_wrapping_copy(wraps: str) -> tuple[str, str]:
    """The values of `dense-blocks` and `dense-loop1` that go with this value of `wraps`."""
    blocks = "both" if "count" in wraps else "once"
    if "size1" not in wraps:
        return blocks, "once"
    shares_place_in_ub = "length" not in wraps and wraps.endswith("^16")
    return blocks, "gm" if shares_place_in_ub else "both"
