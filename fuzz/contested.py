"""Contested calls: those that some readings accept and others refuse, going by their limits."""

from functools import lru_cache, partial

from msgspec.structs import replace

from ascert.conformance.programs.boundaries import contested_spans, further_paths
from ascert.conformance.programs.calls import Style
from ascert.conformance.programs.choices import Choices
from ascert.fuzz.capabilities import COPY_OP, Capabilities
from ascert.fuzz.invalid import InvalidCall, TypedLimits, copy_limits
from ascert.fuzz.transfers import any_loop_setting, loop_setting
from ascert.model.constraints import Constraint
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE
from ascert.spec.paths import CORE_PATHS, Direction


@lru_cache(maxsize=8)
def contested_calls(caps: Capabilities) -> list[InvalidCall]:
    found, call = [], partial(InvalidCall, contested=True)
    # The device may have accepted a contested Set, so a Reset always follows. It needs both calls.
    has_loops = caps.ops >= {"SetLoopModePara", "ResetLoopModePara"}
    for code, like in further_paths(caps.spec, "SetLoopModePara").items() if has_loops else ():
        if code not in caps.named_codes:
            found.append(call("loop.type", str(code), partial(_further_path, caps, code, like)))
    for path in caps.paths:
        limits = caps.limits("SetLoopModePara", path) if has_loops else ()
        for limit in limits:
            if contested_spans(limit, limits, st.SetLoopModePara(path)):
                label = f"{path}/{limit.param}/contested"
                found.append(call(limit.rule.id, label, partial(_loop, caps, path, limit)))
        for style in caps.styles:
            for (rule, param), options in copy_limits(caps, path, style, contested_spans).items():
                if param != "blockLen" and any(limit.point for _, limit in options):
                    label = f"{path}/{style}/{param}/contested"
                    found.append(call(rule, label, partial(_copy, caps, path, style, options)))
    return found


def _value(choices: Choices, spans: list[range], most: int | None = None) -> int:
    span = choices.pick(spans)
    if most is not None and span.step > 0:
        span = range(span.start, max(span.start, min(span[-1], most)) + 1, span.step)
    return span[choices.near_edge(0, (span[-1] - span[0]) // span.step)]


def _loop(caps: Capabilities, path: Direction, limit: Constraint, choices: Choices) -> st.Step:
    valid = any_loop_setting(choices, caps, path)
    spans = contested_spans(limit, caps.limits("SetLoopModePara", path), valid)
    return replace(valid, **{limit.param: _value(choices, spans)})


def _further_path(caps: Capabilities, code: int, like: Direction, choices: Choices) -> st.Step:
    """A Set on a path code that only some readings know.

    That code has the limits of the path `like`. The other arguments are valid on that path, or
    contested on it, or valid on some other path.
    """
    limits = caps.limits("SetLoopModePara", like)
    contested = [x for x in limits if contested_spans(x, limits, st.SetLoopModePara(like))]
    if contested and choices.one_in(3):
        return replace(_loop(caps, like, choices.pick(contested), choices), type=code)
    if choices.one_in(2):
        return replace(loop_setting(choices, caps, like, "near"), type=code)
    return replace(any_loop_setting(choices, caps, choices.pick(list(CORE_PATHS))), type=code)


def _copy(
    caps: Capabilities, path: Direction, style: Style, options: TypedLimits, choices: Choices
) -> st.Step:
    dtype, limit = choices.pick(options)
    length, most = SIZE[dtype] * choices.near_edge(1, caps.block), None
    if limit.param == "blockCount":  # as many as fit in both memories
        length, room = SIZE[dtype], min(caps.usable[path], caps.gm_bytes)
        most = room // (length if style == "compact" else caps.block)
    valid = caps.copy(path, style, dtype, length, isPad=True)
    spans = contested_spans(limit, caps.limits(COPY_OP[style], path, dtype), valid)
    value = _value(choices, spans, most)
    if value < 0:  # a negative gap has an effect only if another block follows
        valid = replace(valid, blockCount=1 + choices.below(3))
    return replace(valid, **{limit.param: value})
