"""Where a looped copy may start and end."""

from itertools import product

from ascert.conformance.cases.builder import LOOPS, PATH_SLUGS, CaseBuilder
from ascert.conformance.programs.calls import STYLES, Style, loop_call, one_loop
from ascert.spec.paths import Direction
from ascert.spec.schema import RangeRule


def add_cases(kit: CaseBuilder) -> None:
    for (path, direction), style in product(PATH_SLUGS.items(), STYLES):
        _starts_and_ends(kit, f"loop/{path}/{style}", direction, style)


def _starts_and_ends(kit: CaseBuilder, prefix: str, direction: Direction, style: Style) -> None:
    multiple, capacity = kit.spec.amounts["loop.start.aligned"], kit.spec.amounts["memory.ub"]
    for side, offset, (inner, outer) in product(
        ("gm", "ub"), (1, 4, multiple // 2), ((2, 1), (1, 2))
    ):
        if s := kit.case(
            f"{prefix}/start/{side}-off-by-{offset}/{inner}x{outer}", "loop.start.aligned"
        ):
            s.loop(kit.small_loop(direction, inner, outer))
            copy = kit.copy(direction, style, **{side: getattr(kit, side) + offset})
            reads = s.prepare(copy)
            s.invalid(copy, kit.copy(direction, style))
            s.add(*reads)
    for name, gm in (
        ("least-aligned", kit.gm + multiple),
        ("bit-32", (1 << 32) - multiple),
        ("bit-40", 1 << 40),
    ):
        if s := kit.case(f"{prefix}/start/{name}", "loop.start.aligned"):
            s.loop(kit.small_loop(direction))
            s.copy(kit.copy(direction, style, gm=gm, ub=kit.ub + kit.unit))
    beyond = {
        "stride": (2, capacity - kit.ub),
        "stride-bit-20": (2, 1 << 20),
        "size": (capacity // kit.unit + 1, kit.unit),
    }
    for (name, (size, stride)), (loop, axis) in product(beyond.items(), LOOPS.items()):
        if s := kit.case(f"{prefix}/{loop}/beyond-ub/{name}", "memory.ub"):
            reads = s.prepare(kit.copy(direction, style))
            s.loop(one_loop(direction, axis, size, stride, kit.block))
            s.add(kit.copy(direction, style), *reads)
    if s := kit.case(f"{prefix}/beyond-ub/both", "memory.ub"):
        s.loop(
            loop_call(
                direction,
                2,
                2,
                (capacity // 2, capacity // 2 + kit.unit),
                (kit.block, 2 * kit.block),
            )
        )
        s.add(kit.copy(direction, style))
    if s := kit.case(f"{prefix}/unused-strides", "loop.unused-stride"):
        ub, gm = (
            kit.spec.rule(f"loop.{side}-stride.range", RangeRule).interval.high
            for side in ("ub", "gm")
        )
        for axis in LOOPS.values():
            far = [
                (2 * kit.unit, ub - ub % kit.unit)[:: 1 - 2 * axis],
                (kit.block, gm)[:: 1 - 2 * axis],
            ]
            s.loop(
                loop_call(
                    direction, 2 - axis, 1 + axis, (far[0][0], far[0][1]), (far[1][0], far[1][1])
                )
            )
            s.copy(kit.copy(direction, style))
            s.reset_loop(direction)
    for count, length in ((0, kit.block), (2, 0)):
        if s := kit.case(f"{prefix}/empty/{count}x{length}", "copy.empty"):
            s.loop(kit.small_loop(direction))
            s.copy(kit.copy(direction, style, count=count, length=length))
