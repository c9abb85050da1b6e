"""Long and wide copies, alone and under loop mode."""

from itertools import product

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.programs.calls import PAD_STYLES, PADDED, STYLES, Style, loop_call
from ascert.spec.paths import PATHS, Direction

_ENDS = 256
_SIZES = {"inner": (2, 1), "outer": (1, 2)}


def add_cases(builder: CaseBuilder) -> None:
    for (slug, direction), style in product(builder.slugs.items(), STYLES):
        _long(builder, f"copy/{slug}/{style}/long", direction, style)
        for name, sizes in _SIZES.items():
            _under_loop(builder, f"loop/{slug}/{style}/{name}", direction, style, sizes)


def _long(builder: CaseBuilder, prefix: str, direction: Direction, style: Style) -> None:
    """A device may split a long copy into bursts, so some are read whole and all end unaligned."""
    most = builder.highest("copy.count.range")
    fill = PADDED | {"leftPadding": 3}
    if s := builder.case(f"{prefix}/one-block", "copy.blocks"):
        s.copy_on(direction, style, length=(1 << 16) + 4099, **fill)
    if s := builder.case(f"{prefix}/most-blocks", "copy.blocks"):
        s.copy_on(direction, style, count=most, length=5, **fill)
    for bit in range(8, 17):
        if s := builder.case(f"{prefix}/two-blocks/bit-{bit}", "copy.blocks"):
            shape = {"count": 2, "length": (1 << bit) + 5, "gm_gap": 4096, "ub_gap": 32}
            s.copy_on(direction, style, ends=_ENDS, **shape, **fill)


def _under_loop(
    builder: CaseBuilder, prefix: str, direction: Direction, style: Style, sizes: tuple[int, int]
) -> None:
    half, capacity = builder.half_ub, builder.capacity
    setting = loop_call(direction, *sizes, (half, half), (3 << 18, 3 << 18))
    gm_gap = (1 << 39) + (1 << 32) + (1 << 16) + 1
    if style == "data-copy":  # its gaps have 16 bits, and count blocks
        gm_gap = (1 << 20) + 8192 + 32
    shapes: dict[str, dict[str, int]] = {
        "count": {"count": 2049 + 256, "length": 1},
        "length": {"length": (1 << 16) + 8192 + 256 + 5},
        "ub-gap": {"count": 2, "ub_gap": 2048 + 256 + 1},
        "gm-gap": {"count": 2, "gm_gap": gm_gap},
    }
    if PATHS[direction].source == "GM" and style in PAD_STYLES:
        shapes["negative-gap"] = {"count": 3, "length": builder.block + 8, "gm_gap": -builder.block}
    for name, shape in shapes.items():
        if s := builder.case(f"{prefix}/wide-copy/{name}", "loop.addressing"):
            s.loop(setting)
            s.copy_on(direction, style, isPad=True, ends=_ENDS, **shape)
    together = {
        "blocks": {"count": 3, "length": capacity // 4},
        "length": {"length": capacity - half},
    }
    for name, shape in together.items():
        if s := builder.case(f"{prefix}/beyond-ub/with-{name}", "memory.ub"):
            s.loop(setting)
            s.invalid(builder.copy(direction, style, **shape), builder.copy(direction, style))
