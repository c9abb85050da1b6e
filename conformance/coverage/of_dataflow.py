"""The bins of what passes from one call to the next: results, operands, modes and bytes."""

from collections.abc import Collection, Iterator
from itertools import combinations, product

from ascert.conformance.coverage.cross import Axes, Cross, Point
from ascert.conformance.coverage.of_history import rule_of_kind
from ascert.conformance.programs.calls import STYLES
from ascert.conformance.programs.computations import (
    LEFT_BEHIND,
    after_rare_modes,
    computations_of,
    modes_of,
    sharing_a_type,
    sharing_operands,
    takers_of,
)
from ascert.conformance.programs.ctrl_calls import ONE_BIT_FIELDS
from ascert.conformance.programs.histories import rivals
from ascert.model.features.hazards import COPIES_AGO, OUTCOMES
from ascert.model.features.history import kind_name
from ascert.spec import steps as st
from ascert.spec.fields import (
    GLOBAL,
)
from ascert.spec.paths import CORE_PATHS
from ascert.spec.rulebook import Spec


def crosses(spec: Spec, extensions: Collection[str]) -> Iterator[Cross]:
    yield from _dataflow(spec)
    yield from _hazards()


def _hazards() -> Iterator[Cross]:
    """Two copies that touch the same bytes, and repeated calls whose state another call changed."""
    accesses: list[tuple[str, str, str]] = [("CopyOut", "GM", x) for x in ("write", "combine")]
    for name, path in CORE_PATHS.items():
        kind = kind_name(st.OPS["DataCopy"], name)
        accesses += [(kind, path.source, "read"), (kind, path.destination, "write")]
        accesses += [(kind, path.destination, "combine")] if path.takes_atomics else []
    rows = [
        (kind, f"{own}-after-{other}:{earlier}:{ago}")
        for (kind, memory, own), (earlier, same, other) in product(accesses, repeat=2)
        for ago in COPIES_AGO
        if memory == same
    ]
    yield Cross("hazard", rule_of_kind, "read", {"kind hazard": rows})
    spaced = [(style, "ub" if style == "compact" else "neither") for style in STYLES]
    before = map(":".join, product(STYLES, OUTCOMES))
    axes: Axes = {"path": CORE_PATHS, "style dense-blocks": spaced, "last-copy": before}
    yield Cross("after-copy", "copy.blocks", "copy", axes)
    yield Cross(
        "restores",
        rule_of_kind,
        "read",
        {"kind restores": [(a.name, b.name) for a, b in rivals()]},
    )


def _dataflow(spec: Spec) -> Iterator[Cross]:
    kinds = {each.name: kind_name(each.op) for each in computations_of(spec)}

    def rule(point: Point) -> str:
        return rule_of_kind({"kind": kinds[point["computation"]]})

    pairs = [(first.name, second.name) for first, second in sharing_a_type(spec)]
    yield Cross("in-turn", rule, "read", {"last-computation computation": pairs})
    rows = [
        (first.name, second.name, operand)
        for first in computations_of(spec)
        for second, operand in takers_of(spec, first)
    ]
    yield Cross("forwarded", rule, "read", {"last-computation computation forwarded": rows})
    rows = [
        (first.name, second.name, f"{own}={earlier}")
        for first, second in sharing_operands(spec)
        for own, earlier in product(second.op.vectors, first.op.vectors)
    ]
    yield Cross("reused", rule, "read", {"last-computation computation reused": rows})
    rows = [
        (mode, second.name, its_mode)
        for _, mode, others in after_rare_modes(spec)
        for second in others
        for its_mode in modes_of(spec, second)
    ]
    yield Cross("after-mode", rule, "cast", {"last-round-mode computation round-mode": rows})
    axes: Axes = {"computation": kinds, "last-round-mode last-sat-mode": LEFT_BEHIND}
    yield Cross("after-cast", rule, "read", axes | {spec.fields[GLOBAL].label: [0]})
    labels = sorted(spec.fields[key].label for key in ONE_BIT_FIELDS)
    axes = {
        "kind": dict.fromkeys(kinds.values()),
        "ctrl-changes": map("+".join, combinations(labels, 2)),
    }
    yield Cross("two-changes", rule_of_kind, "read", axes)
