"""Calls whose limits depend on the reading, derived from the limits that the readings set."""

from functools import lru_cache, partial

from msgspec.structs import replace

from ascert.conformance.programs.boundaries import contested_spans, further_paths, is_unchecked
from ascert.conformance.programs.calls import Style, copy_call
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.choices import Choices
from ascert.fuzz.invalid import InvalidCall
from ascert.fuzz.transfers import any_loop_setting, loop_setting
from ascert.model.constraints import Constraint
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType
from ascert.spec.paths import PATHS, Direction


@lru_cache(maxsize=8)
def contested_calls(menu: Capabilities) -> list[InvalidCall]:
    found = []
    # A loop setting that a device may have taken is always reset before anything else runs.
    has_loops = menu.ops >= {"SetLoopModePara", "ResetLoopModePara"}
    for code, like in further_paths(menu.spec, "SetLoopModePara").items() if has_loops else ():
        found.append(
            InvalidCall("loop.type", str(code), partial(_further_path, menu, code, like), True)
        )
    for path in menu.paths:
        limits = menu.limits("SetLoopModePara", path) if has_loops else ()
        for limit in limits:
            if contested_spans(limit, limits, st.SetLoopModePara(path)):
                make = partial(_loop, menu, path, limit)
                found.append(
                    InvalidCall(limit.rule.id, f"{path}/{limit.param}/contested", make, True)
                )
        for style in menu.styles:
            found += _copies(menu, path, style)
    return found


def _copies(menu: Capabilities, path: Direction, style: Style) -> list[InvalidCall]:
    options: dict[tuple[str, str], list[tuple[DType, Constraint]]] = {}
    for dtype in menu.copy_types[style]:
        sample = copy_call(path, style, menu.block, ub=0, gm=0, length=SIZE[dtype], dtype=dtype)
        limits = menu.limits(st.op_name(sample), path, dtype)
        for limit in (limit for limit in limits if limit.point and limit.param != "blockLen"):
            if not is_unchecked(style, limit) and contested_spans(limit, limits, sample):
                options.setdefault((limit.rule.id, limit.param), []).append((dtype, limit))
    return [
        InvalidCall(
            rule, f"{path}/{style}/{param}/contested", partial(_copy, menu, path, style, x), True
        )
        for (rule, param), x in options.items()
    ]


def _value(c: Choices, spans: list[range], most: int | None = None) -> int:
    span = c.pick(spans)
    if most is not None and span.step > 0:
        span = range(span.start, max(span.start, min(span[-1], most)) + 1, span.step)
    return span[c.edgy(0, (span[-1] - span[0]) // span.step)]


def _loop(menu: Capabilities, path: Direction, limit: Constraint, c: Choices) -> st.Step:
    valid = any_loop_setting(c, menu, path)
    spans = contested_spans(limit, menu.limits("SetLoopModePara", path), valid)
    return replace(valid, **{limit.param: _value(c, spans)})


def _further_path(menu: Capabilities, code: int, like: Direction, c: Choices) -> st.Step:
    """With a setting that suits the path that it is like, or one made for the other path."""
    if c.one_in(2):
        return replace(loop_setting(c, menu, like, "near"), type=code)
    return replace(any_loop_setting(c, menu, c.pick(list(PATHS))), type=code)


def _copy(
    menu: Capabilities,
    path: Direction,
    style: Style,
    options: list[tuple[DType, Constraint]],
    c: Choices,
) -> st.Step:
    dtype, limit = c.pick(options)
    length, most = SIZE[dtype] * c.edgy(1, menu.block), None
    if limit.param == "blockCount":  # as many as fit in both memories
        length = SIZE[dtype]
        most = min(menu.usable, menu.gm_bytes) // (length if style == "compact" else menu.block)
    valid = copy_call(path, style, menu.block, ub=0, gm=0, length=length, dtype=dtype, isPad=True)
    spans = contested_spans(limit, menu.limits(st.op_name(valid), path, dtype), valid)
    value = _value(c, spans, most)
    if value < 0:  # a gap that steps back needs a further block to show
        valid = replace(valid, blockCount=1 + c.below(3))
    return replace(valid, **{limit.param: value})
