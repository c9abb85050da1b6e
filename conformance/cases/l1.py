"""What is particular to the path into L1: its memory, its start addresses, atomics and its fill."""

from functools import partial
from itertools import product

from ascert.conformance.cases.builder import LOOPS, CaseBuilder
from ascert.conformance.cases.planned import planned_case
from ascert.conformance.programs.arithmetic_operands import modest_values
from ascert.conformance.programs.calls import PAD_STYLES, PADDED, STYLES, one_loop, pad_value
from ascert.conformance.programs.copy_plans import Route
from ascert.conformance.programs.ctrl_calls import ATOMIC_OPERATIONS, SETTERS
from ascert.model.features.l1 import ALIAS_BITS, PAST_UB, SIZE_BITS
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, short_name
from ascert.spec.paths import INBOUND, INTO_L1, PATHS
from ascert.spec.schema import RangeRule

_COPY, _LOOP = (f"{area}/{PATHS[INTO_L1].slug}" for area in ("copy", "loop"))
_ENDS = 64
_FILLED: tuple[DType, ...] = ("int8_t", "half", "float")


def add_probe(builder: CaseBuilder) -> None:
    s = builder.probe("loop", "l1-init")
    s.loop(builder.small_loop(INTO_L1, 2, 1))
    s.init()
    s.copy_on(INTO_L1)


def add_cases(builder: CaseBuilder) -> None:
    _own_memory(builder)
    _past_ub(builder)
    _large_sizes(builder)
    _any_start(builder)
    _long_steps_back(builder)
    _under_atomics(builder)
    _wide_values(builder)
    _pad_values(builder)


def _own_memory(builder: CaseBuilder) -> None:
    """Checks that L1 is a memory of its own, and that no two of its addresses are aliases.

    A device that always drops an address bit would pass a plain copy and read.
    """
    block, unit = builder.block, builder.unit
    for style in STYLES:
        if s := builder.case(f"{_COPY}/{style}/own-memory", "l1.memory"):
            at = builder.gm
            reads = [st.Read(memory, at, 2 * unit) for memory in builder.memories]
            for read in reads:
                s.add(st.Write(read.mem, at, s.visible_bytes(read.size).hex()))
            for turn, path in enumerate(reversed(builder.paths)):
                s.add(builder.copy(path, style, ub=at + turn % 2 * unit, gm=at + turn // 2 * unit))
                s.add(*reads)
        if s := builder.case(f"{_COPY}/{style}/aliases", "l1.memory"):
            starts = [builder.ub + offset for offset in (0, *(1 << bit for bit in ALIAS_BITS))]
            s.add(st.Write("GM", 0, s.visible_bytes(len(starts) * block).hex()))
            s.add(*[st.Fill("L1", start, 2 * block, 1 + n) for n, start in enumerate(starts)])
            for number, start in enumerate(starts):
                s.add(builder.copy(INTO_L1, style, ub=start, gm=number * block))
            s.add(*[st.Read("L1", start, 2 * block) for start in starts])
    if s := builder.case(f"{_LOOP}/back-door", "memory.back-door"):
        s.loop(builder.small_loop(INTO_L1))
        for at in (1, builder.spec.amounts["memory.ub"] - 3, builder.capacity - 4 * unit):
            s.add(st.Fill("L1", at, 4 * unit, 0x3C), st.Fill("L1", at + 9, 3, 0))
            s.add(st.Write("L1", at + 2, s.visible_bytes(5).hex()), st.Read("L1", at, 4 * unit))


def _past_ub(builder: CaseBuilder) -> None:
    """Copies that go past UB's size, or into its reserved end, by each term of the address."""
    amounts = builder.spec.amounts
    for style, part in product(STYLES, PAST_UB):
        route, name = Route(INTO_L1, style), f"high/{part}"
        if not (case := planned_case(builder, route, name, looped="loop" in part, large=True)):
            continue
        case.script.rule, unit, end = "l1.memory", case.unit, amounts["memory.ub"]
        plan = case.plan(count=2, **case.gaps())
        if part == "address":
            plans = [plan.but(ub=end + unit), plan.ending_at(builder.capacity)]
        elif part == "carry":
            plans = [
                plan.but(ub=x - unit, length=3 * unit) for x in (end, amounts["memory.ub-usable"])
            ]
        elif part == "length":
            plans = [case.plan(length=case.ragged(end + unit))]
        elif part == "blocks":
            plans = [case.plan(count=1025, length=case.ragged(end >> 10))]
            plans += [] if style == "compact" else [plan.but(ub_gap=end + unit)]
        else:
            steps = {2: end + 3 * unit, 4: end // 8 * 3}  # by one stride, and by their sum
            plans = [
                plan.but(**{f"size{part[-1]}": size}).nested().but(**{f"ub_stride{part[-1]}": by})
                for size, by in steps.items()
            ]
        case.copy(*plans, ends=_ENDS)
    for style in STYLES:
        if case := planned_case(builder, Route(INTO_L1, style), "just-beyond", looped=False):
            case.script.rule = "l1.memory"
            plan = case.plan(count=2, length=2 * case.unit).ending_at(builder.capacity)
            case.script.invalid_copy(
                plan.but(ub=plan.ub + case.unit).call(), plan.call(), plan.call()
            )


def _large_sizes(builder: CaseBuilder) -> None:
    """Loop sizes too large for L1. A device that drops their top bit wrongly accepts the copy."""
    for (name, axis), style in product(LOOPS.items(), STYLES):
        if s := builder.case(f"{_LOOP}/{style}/{name}/beyond-ub/wide-sizes", "l1.memory"):
            for bit in SIZE_BITS[axis]:
                s.loop(one_loop(INTO_L1, axis, (1 << bit) + 2, builder.unit, 0))
                s.add(builder.copy(INTO_L1, style))
                s.reset_loop(INTO_L1)
            s.copy_on(INTO_L1, style, reach=builder.loop_reach)


def _any_start(builder: CaseBuilder) -> None:
    for style in STYLES:
        if s := builder.case(f"{_LOOP}/{style}/any-start/after-reset", "l1.any-gm-start"):
            s.loop(builder.small_loop(INTO_L1))
            s.reset_loop(INTO_L1)
            s.copy_on(INTO_L1, style, dtype="float", gm=builder.gm + 1, reach=builder.loop_reach)
        for dtype in builder.copy_types(style):
            name = f"{_COPY}/{style}/any-start/{short_name(dtype)}"
            if s := builder.case(name, "l1.any-gm-start"):
                for offset in sorted({1, SIZE[dtype] // 2 or 2, builder.block - 1}):
                    shape = {"count": 1 + offset % 2, "gm_gap": builder.block, "reach": 0}
                    s.copy_on(INTO_L1, style, dtype=dtype, gm=builder.gm + offset, **shape)


def _long_steps_back(builder: CaseBuilder) -> None:
    """Negative gaps that go further back than a small buffer of recent bytes would reach."""
    for style, left in (*product(PAD_STYLES, [0]), (STYLES[0], 3)):
        if s := builder.case(f"{_COPY}/{style}/long-step-back/{left}", "l1.gm-gap.range"):
            for gap in (-530, -600):
                s.copy_on(
                    INTO_L1, style, count=2, length=600, gm_gap=gap, leftPadding=left, **PADDED
                )


def _wide_values(builder: CaseBuilder) -> None:
    """A non-zero pad value of a 64-bit type is refused, whether or not it is used."""
    rule = builder.spec.rule("l1.wide-value.range", RangeRule)
    for dtype in rule.dtypes:
        if s := builder.case(f"{_COPY}/wide-value/{short_name(dtype)}", rule.id):
            for turn, (is_pad, bit) in enumerate(product((False, True), (0, 32, 63))):
                fields = {"dtype": dtype, "isPad": is_pad, "paddingValue": 1 << bit}
                s.add(builder.copy(INTO_L1, PAD_STYLES[turn % 2], **fields))


def _under_atomics(builder: CaseBuilder) -> None:
    """Copies into L1 while atomics are on for their type. They must still just overwrite."""
    dtypes = builder.spec.dtypes("SetAtomicAdd")
    for dtype, style, looped in product(dtypes, STYLES, (False, True)):
        name = f"{'state' if looped else 'atomic'}/out-to-l1/{style}/no-atomics/{short_name(dtype)}"
        if s := builder.case(name, "l1.no-atomics"):
            if looped:
                s.loop(one_loop(INTO_L1, SIZE[dtype] // 2 % 2, 2, builder.unit, builder.unit))
            new, old = (partial(modest_values, each, dtype) for each in ("new", "old"))
            for operation in ATOMIC_OPERATIONS:
                s.add(SETTERS[operation](dtype))
                s.copy_on(INTO_L1, style, dtype=dtype, reach=0, new=new, old=old)


def _pad_values(builder: CaseBuilder) -> None:
    """The two inbound paths may share a register for the fill, and each must get its own value."""
    for dtype, style in product(_FILLED, PAD_STYLES):
        prefix, size = f"{_COPY}/{style}/pad-value/{short_name(dtype)}", SIZE[dtype]
        preset, of_ub, own = (
            pad_value(builder.spec, dtype, x * 0x0102030405060708) for x in (7, 9, 11)
        )
        shape = {"dtype": dtype, "length": 3 * size, "leftPadding": 1, "reach": 0}
        if s := builder.case(f"{prefix}/kept", "pad.set-value"):
            s.add(st.SetPadValue(dtype, preset))
            s.copy_on(INTO_L1, style, paddingValue=own, **shape)
            s.copy_on(INBOUND, **shape)
        if s := builder.case(f"{prefix}/in-turn", "l1.fill"):
            for _ in range(2):  # the copy into L1 ends a SetPadValue, so that is made again
                s.add(st.SetPadValue(dtype, preset))
                s.copy_on(INBOUND, **shape)
                s.copy_on(INTO_L1, style, isPad=True, paddingValue=own, **shape)
            for path, value in ((INBOUND, of_ub), (INTO_L1, own), (INBOUND, of_ub), (INTO_L1, 0)):
                s.copy_on(path, style, isPad=True, paddingValue=value, **shape)
    if s := builder.case(f"{_COPY}/pad-value/does-not-linger", "pad.first-element"):
        s.copy_on(INTO_L1, length=8, **PADDED)
        s.copy_on(INBOUND, length=8)
    for style in PAD_STYLES:  # these judge no fill, so the silicon profile has them
        if s := builder.case(f"{_COPY}/{style}/undefined-fill", "copy.blocks"):
            s.copy_on(INTO_L1, style, count=3, length=48)
            s.copy_on(INTO_L1, style, dtype="half", count=2, length=6, leftPadding=3, gm_gap=5)
        if s := builder.case(f"{_LOOP}/{style}/undefined-fill", "loop.addressing"):
            s.loop(builder.roomy_loop(INTO_L1))
            s.copy_on(INTO_L1, style, count=2, length=40, gm_gap=3)
