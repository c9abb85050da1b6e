"""The bins of copies: relations between their numbers, crossed with direction, mode and atomics."""

from collections.abc import Collection, Iterator
from itertools import product

from ascert.conformance.coverage.cross import Axes, Cross, Point, Unless, path_of
from ascert.conformance.programs.calls import PAD_STYLES, STYLES
from ascert.conformance.programs.copy_plans import ROUTES
from ascert.model.features.addresses import (
    BANK_PITCHES,
    BURSTS,
    CARRY_BITS,
    CHUNKS,
    EXCESSES,
    PITCH_BITS,
)
from ascert.model.features.shape import AXES, LANDMARKS
from ascert.spec.paths import CORE_PATHS
from ascert.spec.rulebook import Spec

ROUTE_ROWS = [(route.path, route.style, "on" if route.atomic else "off") for route in ROUTES]
ROUTE: Axes = {"path style atomics": ROUTE_ROWS}
YES_OR_NO = ("no", "yes")
DENSE = ("once", "neither", "gm", "ub", "both")
ADDRESSING = "loop.addressing"


def rule_by_loop(point: Point) -> str:
    """The rule of a copy's bin: loop addressing if a loop takes part, or else that of blocks."""
    looped = point.get("looped") == "yes" or point.get("loops", "none") != "none"
    looped |= any(word in value for value in point.values() for word in ("loop", "size", "stride"))
    looped |= any(point.get(name, "once") != "once" for name in ("dense-loop1", "dense-loop2"))
    return ADDRESSING if looped else "copy.blocks"


def unless_data_copy(*ragged: str) -> Unless:
    """Leaves out DataCopy's bins with one of these words, since it moves only whole blocks."""

    def holds(point: Point) -> bool:
        has_word = any(word in value for value in point.values() for word in ragged)
        return point["style"] == "data-copy" and has_word

    return {"whole-blocks": holds}


def crosses(spec: Spec, extensions: Collection[str]) -> Iterator[Cross]:
    loops = ("none", "inner", "outer", "both")
    yield Cross(
        "shape", rule_by_loop, "copy", {**ROUTE, "loops": loops, "blocks": ("one", "several")}
    )
    dense = {"dense-blocks": DENSE, "dense-loop1": DENSE, "dense-loop2": DENSE}
    unless = unless_data_copy("ragged") | {
        "compact-is-dense": lambda p: (
            p["style"] == "compact" and p.get("dense-blocks") in ("neither", "gm")
        )
    }
    lengths = {"length": ("whole", "ragged")}
    yield Cross("lined-up", rule_by_loop, "copy", {**ROUTE, **lengths, **dense}, unless)
    for name in dense:
        yield Cross(name, rule_by_loop, "copy", {**ROUTE, **lengths, name: DENSE[1:]}, unless)
    yield _coincidences()
    # Only the source's stride varies here, so that no landmark makes the written blocks overlap.
    marks = [f"stride{level}:{mark}" for level in LANDMARKS for mark in LANDMARKS[level]]
    axes: Axes = {
        "atomics": ["on"],
        "style": STYLES,
        "stride-equals": [f"ub-{mark}" for mark in marks],
        "blocks": ["several"],
    }
    yield Cross("atomic-coincidence", ADDRESSING, "copy", axes)
    axes = {
        "padded": ["yes"],
        "stride-equals": [f"gm-{mark}" for mark in marks],
        "dense-blocks": ["neither"],
    }
    yield Cross("padded-coincidence", ADDRESSING, "copy", axes)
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
    yield Cross("nearly-dense", rule_by_loop, "copy", {**ROUTE, "nearly-dense": excesses}, unless)
    from_gm = [name for name, path in CORE_PATHS.items() if path.source == "GM"]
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
        rule_by_loop,
        "copy",
        {**ROUTE, "carry": carries},
        {
            "gap-has-16-bits": lambda p: (
                (p["style"], p["carry"]) == ("data-copy", "gm:40:blocks-product")
            )
        },
    )
    axes = {"path": CORE_PATHS, "style": PAD_STYLES, "carry": [f"gm:{x}:pitch" for x in PITCH_BITS]}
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
    yield Cross("page", rule_by_loop, "copy", {**ROUTE, "looped": YES_OR_NO, "page": pages}, unless)
    bursts = [f"{size}:{fit}" for size in BURSTS for fit in ("under", "exact", "over", "several")]
    axes = {**ROUTE, "bursts": bursts, "read": ["whole"]}
    yield Cross("burst", "copy.blocks", "copy", axes)
    spaced = [row for row in ROUTE_ROWS if row[1] != "compact"]
    axes = {"path style atomics": spaced, "ub-pitch": BANK_PITCHES}
    yield Cross("bank", "copy.gaps", "copy", axes)
    axes = {"path": CORE_PATHS, "blocks": ("one", "several"), "ub-leap": BANK_PITCHES}
    yield Cross("bank-in-loop", ADDRESSING, "copy", axes)
    chunks = [f"{size}:{fit}" for size in CHUNKS for fit in ("under", "exact", "over")]
    axes = {
        "path": CORE_PATHS,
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
    unless = unless_data_copy("ragged") | {
        "atomic-overlap": lambda p: p["atomics"] == "on" and p["layout"] == "overlap",
        "no-negative-gap": lambda p: (
            p["layout"] in ("steps-back", "rereads")
            and (p["style"] == "data-copy" or path_of(p).source != "GM")
        ),
    }
    yield Cross("layout", layout_rule, "copy", {**ROUTE, "layout": layouts}, unless)
    axes = {
        "path": CORE_PATHS,
        "layout": ["overlap"],
        "loops": loops[1:],
        "blocks": ("one", "several"),
    }
    yield Cross("overlap", "loop.overlap", "copy", axes)
    axes = {**ROUTE, "layout": ["broadcast"], "loops": loops[1:3], "blocks": ["one"]}
    yield Cross("broadcast", "loop.broadcast", "copy", axes)
    yield Cross(
        "ignored", "pad.compact", "copy", {"path": CORE_PATHS, "layout": ["ignored-gap-past-ub"]}
    )
    axes = {**ROUTE, "layout": ["slides"], "blocks": ("one", "several")}
    yield Cross("window", ADDRESSING, "copy", axes)
    empty = ("size1", "size2", "size1+size2", "count", "length")
    axes = {"path": CORE_PATHS, "style": STYLES, "empty": empty}
    yield Cross(
        "empty",
        lambda p: "loop.zero-size" if "size" in p["empty"] else "copy.empty",
        "empty-copy",
        axes,
    )


def _coincidences() -> Cross:
    """Each loop stride at each landmark, for blocks with gaps and for dense ones."""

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
    axes = {"path": CORE_PATHS, "style stride-equals dense-blocks": rows}
    return Cross("coincidence", ADDRESSING, "copy", axes, {"all-overlap": is_written_twice})
