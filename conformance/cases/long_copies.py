"""Long and wide copies, alone and under loop mode."""

from itertools import product

from ascert.conformance.cases.builder import PATH_SLUGS, CaseBuilder
from ascert.conformance.programs.calls import STYLES, Style, loop_call
from ascert.spec.paths import INBOUND, Direction
from ascert.spec.schema import RangeRule

_ENDS = 256
_SIZES = {"inner": (2, 1), "outer": (1, 2)}


def add_cases(kit: CaseBuilder) -> None:
    for (path, direction), style in product(PATH_SLUGS.items(), STYLES):
        _long(kit, f"copy/{path}/{style}/long", direction, style)
        for name, sizes in _SIZES.items():
            _under_loop(kit, f"loop/{path}/{style}/{name}", direction, style, sizes)


def _long(kit: CaseBuilder, prefix: str, direction: Direction, style: Style) -> None:
    """A device may split a long copy into bursts, so some are read whole and all end unaligned."""
    most = kit.spec.rule("copy.count.range", RangeRule).interval.high
    fill = {"isPad": True, "paddingValue": 0xC3, "leftPadding": 3}
    if s := kit.case(f"{prefix}/one-block", "copy.blocks"):
        s.copy(kit.copy(direction, style, length=(1 << 16) + 4099, **fill))
    if s := kit.case(f"{prefix}/most-blocks", "copy.blocks"):
        s.copy(kit.copy(direction, style, count=most, length=5, **fill))
    for bit in range(8, 17):
        if s := kit.case(f"{prefix}/two-blocks/bit-{bit}", "copy.blocks"):
            copy = kit.copy(
                direction, style, count=2, length=(1 << bit) + 5, gm_gap=4096, ub_gap=32, **fill
            )
            s.copy(copy, ends=_ENDS)


def _under_loop(
    kit: CaseBuilder, prefix: str, direction: Direction, style: Style, sizes: tuple[int, int]
) -> None:
    half = kit.usable // 2 // kit.unit * kit.unit
    setting = loop_call(direction, *sizes, (half, half), (3 << 18, 3 << 18))
    whole = style == "data-copy"
    shapes: dict[str, dict[str, int]] = {
        "count": {"count": 2049 + 256, "length": 1},
        "length": {"length": (1 << 16) + 8192 + 256 + 5},
        "ub-gap": {"count": 2, "ub_gap": 2048 + 256 + 1},
        "gm-gap": {
            "count": 2,
            "gm_gap": (1 << 20) + 8192 + 32 if whole else (1 << 39) + (1 << 32) + (1 << 16) + 1,
        },
    }
    if direction == INBOUND and not whole:
        shapes["negative-gap"] = {"count": 3, "length": kit.block + 8, "gm_gap": -kit.block}
    for name, shape in shapes.items():
        if s := kit.case(f"{prefix}/wide-copy/{name}", "loop.addressing"):
            s.loop(setting)
            s.copy(kit.copy(direction, style, isPad=True, **shape), ends=_ENDS)
    capacity = kit.spec.amounts["memory.ub"]
    together = {
        "blocks": {"count": 3, "length": capacity // 4},
        "length": {"length": capacity - half},
    }
    for name, shape in together.items():
        if s := kit.case(f"{prefix}/beyond-ub/with-{name}", "memory.ub"):
            s.loop(setting)
            s.invalid(kit.copy(direction, style, **shape), kit.copy(direction, style))
