"""Probes and cases for the open points whose readings set limits, all derived from those limits.

A case is the same program for every device. The model says what each reading makes of it.
"""

from collections.abc import Iterator
from itertools import islice, product

from msgspec.structs import replace

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.programs.boundaries import (
    breaking_values,
    contested_spans,
    further_paths,
    further_types,
    is_unchecked,
    under_reading,
    valid_span,
)
from ascert.conformance.programs.calls import PAD_STYLES, STYLES, Style, one_loop, pad_value
from ascert.conformance.programs.script import STANDARD_BLOCKS
from ascert.model.constraints import Constraint, constraints
from ascert.model.prediction import predictions, requirements_of
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, short_name
from ascert.spec.paths import INBOUND, PATHS, Direction
from ascert.spec.protocol import DEFAULT_GM_BYTES
from ascert.spec.schema import OpenPoint

_ENDS = 128
_NARROW_AND_WIDE: tuple[DType, ...] = ("int8_t", "int64_t")
Call = st.SetLoopModePara | st.Copy
CallAndTwin = tuple[st.Step, st.Step]


def add_limit_probes(builder: CaseBuilder) -> None:
    """Adds a probe for each such point. If no call tells its readings apart, it gets none."""
    for point in builder.spec.limit_points:
        calls = _distinguishing_calls(builder, point)
        if not calls:
            continue
        first, twin = calls[0]
        area = "loop" if isinstance(first, st.SetLoopModePara | st.ResetLoopModePara) else "copy"
        s = builder.probe(area, point.id.removeprefix("open."))
        s.twin = [twin]
        for call, _ in calls:
            s.add(call)
            if isinstance(call, st.SetLoopModePara) and not isinstance(call.type, int):
                s.reset_loop(call.type)


def add_cases(builder: CaseBuilder) -> None:
    for slug, direction in builder.slugs.items():
        if PATHS[direction].settled_only:
            continue
        _loop_ranges(builder, slug, direction)
        for style in STYLES:
            _copy_ranges(builder, slug, direction, style)
            if style in PAD_STYLES:
                _types(builder, f"{slug}/limits/{style}", direction, style)
    for code, like in further_paths(builder.spec, "SetLoopModePara").items():
        _further_path(builder, code, like)


def _distinguishing_calls(builder: CaseBuilder, point: OpenPoint) -> list[CallAndTwin]:
    """A few calls that tell the readings apart.

    A device may stop at its first refusal, so those that more readings take come first.
    """
    found: dict[frozenset[str], CallAndTwin] = {}
    groups = 1
    for call, twin in _candidates(builder, point):
        runs = list(predictions([call], builder.spec, {}, builder.product, dry=True))
        needs = requirements_of(runs)
        if needs.points != {point.id} or needs.outside:
            continue
        accepting = [run for run in runs if not run.outcomes[0].violations]
        takers = frozenset(run.trace.consulted[point.id] for run in accepting)
        # Readings that answer all the calls alike still form one group.
        answers = {tuple(name in each for each in (*found, takers)) for name in point.readings}
        if len(answers) > groups:
            found[takers], groups = (call, twin), len(answers)
        if groups == len(point.readings):
            break
    return [found[takers] for takers in sorted(found, key=len, reverse=True)]


def _candidates(builder: CaseBuilder, point: OpenPoint) -> Iterator[CallAndTwin]:
    """Calls at the edges of the point's readings, each with a twin that all of them take."""
    for code, like in further_paths(builder.spec, "SetLoopModePara").items():
        yield replace(builder.small_loop(like), type=code), builder.small_loop(like)
    for code, like in further_paths(builder.spec, "ResetLoopModePara").items():
        yield st.ResetLoopModePara(code), st.ResetLoopModePara(like)
    for dtype in further_types(builder.spec):
        twin = _small_copy(builder, INBOUND, "normal")
        yield replace(twin, dtype=dtype, blockLen=SIZE[dtype]), twin
    for direction in builder.paths:
        copies = product(_NARROW_AND_WIDE, STYLES)
        bases: list[Call] = [builder.small_loop(direction)]
        bases += [_small_copy(builder, direction, style, dtype) for dtype, style in copies]
        for base in bases:
            limits = _limits_of(builder, base, direction)
            for limit in (limit for limit in limits if limit.point == point.id):
                for value in _edges(limit, limits, base).values():
                    yield replace(base, **{limit.param: value}), base


def _small_copy(
    builder: CaseBuilder, path: Direction, style: Style, dtype: DType = "int8_t"
) -> st.Copy:
    return builder.copy(path, style, dtype=dtype, length=SIZE[dtype], isPad=True)


def _limits_of(builder: CaseBuilder, call: Call, direction: Direction) -> tuple[Constraint, ...]:
    return constraints(builder.spec, st.op_name(call), direction, getattr(call, "dtype", None))


def _edges(limit: Constraint, limits: tuple[Constraint, ...], base: Call) -> dict[str, int]:
    """Values by label: the first that not all readings accept, and both sides of each end."""
    found: dict[str, int] = {}
    for span in contested_spans(limit, limits, base):
        side = "above" if span.step > 0 else "below"
        found |= {f"{side}-shared-{n + 1}": value for n, value in enumerate(span[:2])}
    own = valid_span(limit, limits, base)  # its ends have their cases already
    for reading in limit.readings:
        span = valid_span(limit, under_reading(limits, limit.point, reading), base)
        if span and span[-1] not in own[-1:]:
            found |= {f"{reading}/max": span[-1], f"{reading}/above-max": span[-1] + span.step}
        if span and span[0] not in own[:1]:
            found |= {f"{reading}/min": span[0], f"{reading}/below-min": span[0] - span.step}
    low, high = st.c_range(st.op_name(base), limit.param)
    return {label: value for label, value in found.items() if low <= value <= high}


def _values_to_copy_with(
    limit: Constraint, limits: tuple[Constraint, ...], base: Call
) -> list[int]:
    """Contested values whose copied data shows a device that keeps too few bits, or no sign."""
    found = []
    for span in contested_spans(limit, limits, base):
        powers = [(1 << bit) + abs(span.step) for bit in range(span[-1].bit_length())]
        found += [span[0], *(value for value in powers if value in span), span[-1]]
        if span.step < 0:
            found.append(span[len(span) // 2])
    return list(dict.fromkeys(found))


def _copy_case(
    builder: CaseBuilder,
    case_id: str,
    rule: str,
    copy: st.Copy,
    twin: st.Step,
    loop: st.SetLoopModePara | None = None,
) -> None:
    """Adds a copy that is read back, if it can be judged. A costly one goes in the full tier."""
    if not builder.wants(case_id):
        return
    calls: list[st.Step] = [loop, copy] if loop else [copy]
    runs = list(predictions(calls, builder.spec, {}, builder.product, dry=True))
    needs = requirements_of(runs)
    if needs.outside or needs.gm_end > DEFAULT_GM_BYTES:
        return
    # A copy that must be refused, as one that leaves UB is, moves no blocks however large it is.
    full = any(run.trace.work.get("limit.blocks", 0) > STANDARD_BLOCKS for run in runs)
    if s := builder.case(case_id, rule, full=full):
        s.twin = [twin]
        if loop:
            s.loop(loop)
        s.copy(copy, ends=_ENDS)


def _loop_ranges(builder: CaseBuilder, slug: str, direction: Direction) -> None:
    base = builder.small_loop(direction)
    limits = _limits_of(builder, base, direction)
    writes_gm = PATHS[direction].destination == "GM"
    for limit in (limit for limit in limits if limit.point):
        prefix = f"loop/{slug}/limits/{limit.param}/{limit.rule.id}"
        for label, value in _edges(limit, limits, base).items():
            for sizes in ((2, 2), (1, 1), (0, 0)):
                name = f"{prefix}/{label}/under-{sizes[0]}x{sizes[1]}"
                if s := builder.case(name, limit.rule.id):
                    sized = builder.small_loop(direction, *sizes)
                    s.invalid(replace(sized, **{limit.param: value}), base)
                    s.reset_loop(direction)
        # When UB is the source, every iteration can read the same block, so that any size fits.
        ub = 0 if writes_gm and limit.param.endswith("Size") else builder.unit
        simple = one_loop(direction, 0 if limit.param.startswith("loop1") else 1, 2, ub, 1)
        for value in _values_to_copy_with(limit, limits, base):
            setting = replace(simple, **{limit.param: value})
            for style in PAD_STYLES:
                copy = _small_copy(builder, direction, style)
                name = f"{prefix}/moves/{style}/{value:#x}"
                _copy_case(builder, name, limit.rule.id, copy, simple, setting)


def _copy_ranges(builder: CaseBuilder, slug: str, direction: Direction, style: Style) -> None:
    small = _small_copy(builder, direction, style)
    limits = _limits_of(builder, small, direction)
    for limit in (each for each in limits if each.point and not is_unchecked(style, each)):
        prefix = f"copy/{slug}/limits/{style}/int8/{limit.param}/{limit.rule.id}"
        for label, value in _edges(limit, limits, small).items():
            call = replace(small, **{limit.param: value})
            _copy_case(builder, f"{prefix}/{label}", limit.rule.id, call, small)
    for dtype in builder.spec.dtypes("DataCopyPad"):
        small = _small_copy(builder, direction, style, dtype)
        limits = _limits_of(builder, small, direction)
        shape = {"count": 3, "length": builder.block + 8, "gm_gap": 8}
        blocks = builder.copy(direction, style, dtype=dtype, isPad=True, **shape)
        for limit in (each for each in limits if each.point and not is_unchecked(style, each)):
            base = small if limit.param in ("blockCount", "blockLen") else blocks
            values = _values_to_copy_with(limit, limits, base)
            name = f"{slug}/limits/{style}/{short_name(dtype)}/{limit.param}/{limit.rule.id}/moves"
            for value in values if dtype == "int8_t" else values[:1]:
                call = replace(base, **{limit.param: value})
                _copy_case(builder, f"copy/{name}/{value:#x}", limit.rule.id, call, base)
            if values and dtype == "int8_t":
                call = replace(base, **{limit.param: values[0]})
                ub = 0 if PATHS[direction].destination == "GM" else builder.half_ub
                loop = one_loop(direction, 0, 2, ub, 1 << 18)
                _copy_case(builder, f"loop/{name}/{values[0]:#x}", limit.rule.id, call, base, loop)


def _types(builder: CaseBuilder, prefix: str, direction: Direction, style: Style) -> None:
    twin = _small_copy(builder, direction, style)
    for dtype in further_types(builder.spec):
        name, size = f"{prefix}/{short_name(dtype)}", SIZE[dtype]
        shape = {"dtype": dtype, "count": 2, "length": builder.block + 3 * size, "gm_gap": 3}
        fill = {"isPad": True, "paddingValue": pad_value(builder.spec, dtype)}
        padded = builder.copy(direction, style, **shape, **fill, leftPadding=1, rightPadding=2)
        _copy_case(builder, f"copy/{name}/moves", "pad.types", padded, twin)
        loop = one_loop(direction, 0, 2, 8 * builder.unit, 5 * builder.unit + 1)
        plain = builder.copy(direction, style, **shape, **fill)
        _copy_case(builder, f"loop/{name}/moves", "pad.types", plain, twin, loop)
        if s := builder.case(f"copy/{name}/unaligned", "copy.ub-start.aligned"):
            s.invalid(builder.copy(direction, style, dtype=dtype, ub=builder.ub + 1), twin)


def _further_path(builder: CaseBuilder, code: int, like: Direction) -> None:
    """Cases for a path that only some readings have.

    It has the limits of `like`, but not its state.
    """
    twin, prefix = builder.small_loop(like), f"loop/type/set/{code}"
    base, limits = replace(twin, type=code), _limits_of(builder, twin, like)
    for limit in limits:
        nearest = islice(breaking_values(limit, limits, base), 2)
        values = {label: value for label, value, _ in nearest}
        if span := valid_span(limit, limits, base):
            values["max"] = span[-1]
        for label, value in (values | _edges(limit, limits, base)).items():
            if s := builder.case(f"{prefix}/{limit.param}/{limit.rule.id}/{label}", limit.rule.id):
                s.invalid(replace(base, **{limit.param: value}), twin)
    for order in ("before", "after"):
        if s := builder.case(f"{prefix}/{order}-both-paths", "loop.paths"):
            if order == "before":
                s.invalid(base, twin)
            s.loop_each_path(3, 1)
            if order == "after":
                s.invalid(base, st.ResetLoopModePara(like))
            s.copy_on_each_path(builder.loop_reach)
