"""Where a looped copy may start and end."""

from itertools import product

from ascert.conformance.cases.builder import LOOPS, CaseBuilder
from ascert.conformance.programs.calls import STYLES, Style, loop_call, one_loop
from ascert.spec.paths import Direction


def add_cases(builder: CaseBuilder) -> None:
    for (slug, direction), style in product(builder.slugs.items(), STYLES):
        _starts(builder, f"loop/{slug}/{style}/start", direction, style)
        _ends(builder, f"loop/{slug}/{style}", direction, style)


def _starts(builder: CaseBuilder, prefix: str, direction: Direction, style: Style) -> None:
    rule = "loop.start.aligned"
    multiple = builder.spec.amounts[rule]
    offsets = (1, 4, multiple // 2)
    for side, offset, (inner, outer) in product(("gm", "ub"), offsets, ((2, 1), (1, 2))):
        if s := builder.case(f"{prefix}/{side}-off-by-{offset}/{inner}x{outer}", rule):
            s.loop(builder.small_loop(direction, inner, outer))
            copy = builder.copy(direction, style, **{side: getattr(builder, side) + offset})
            s.invalid_copy(copy, builder.copy(direction, style), watched=copy)
    far = {"bit-32": (1 << 32) - multiple, "bit-40": 1 << 40}
    for name, gm in ({"least-aligned": builder.gm + multiple} | far).items():
        if s := builder.case(f"{prefix}/{name}", rule):
            s.loop(builder.small_loop(direction))
            s.copy_on(direction, style, gm=gm, ub=builder.ub + builder.unit)


def _ends(builder: CaseBuilder, prefix: str, direction: Direction, style: Style) -> None:
    unit, block, capacity = builder.unit, builder.block, builder.capacity
    copy = builder.copy(direction, style)
    beyond = {
        "stride": (2, capacity - builder.ub),
        "stride-bit-20": (2, 1 << 20),
        "size": (capacity // unit + 1, unit),
    }
    for (name, (size, stride)), (loop, axis) in product(beyond.items(), LOOPS.items()):
        if s := builder.case(f"{prefix}/{loop}/beyond-ub/{name}", "memory.ub"):
            reads = s.prepare(copy)
            s.loop(one_loop(direction, axis, size, stride, block))
            s.add(copy, *reads)
    if s := builder.case(f"{prefix}/beyond-ub/both", "memory.ub"):
        half = capacity // 2
        s.loop(loop_call(direction, 2, 2, (half, half + unit), (block, 2 * block)))
        s.add(copy)
    if s := builder.case(f"{prefix}/unused-strides", "loop.unused-stride"):
        # The loop that runs once has the widest strides.
        ub = builder.highest("loop.ub-stride.range") // unit * unit
        gm = builder.highest("loop.gm-stride.range")
        inner_only = loop_call(direction, 2, 1, (2 * unit, ub), (block, gm))
        outer_only = loop_call(direction, 1, 2, (ub, 2 * unit), (gm, block))
        for setting in (inner_only, outer_only):
            s.loop(setting)
            s.copy(copy)
            s.reset_loop(direction)
    for count, length in ((0, block), (2, 0)):
        if s := builder.case(f"{prefix}/empty/{count}x{length}", "copy.empty"):
            s.loop(builder.small_loop(direction))
            s.copy_on(direction, style, count=count, length=length)
