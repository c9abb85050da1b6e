"""Probes and cases for the open points whose readings set limits, all derived from those limits.

A case is the same program for every device. The model says what each reading makes of it.
"""

from collections.abc import Iterator
from itertools import islice, product

from msgspec.structs import replace

from ascert.conformance.cases.builder import PATH_SLUGS, CaseBuilder, probe
from ascert.conformance.cases.copies import pad_value
from ascert.conformance.programs.boundaries import (
    breaking_values,
    contested_spans,
    further_paths,
    further_types,
    is_unchecked,
    under_reading,
    valid_span,
)
from ascert.conformance.programs.calls import STYLES, Style, one_loop
from ascert.conformance.programs.script import STANDARD_BLOCKS
from ascert.model.constraints import Constraint, constraints
from ascert.model.prediction import predictions, requirements_of
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, short_name
from ascert.spec.paths import INBOUND, OUTBOUND, PATHS, Direction
from ascert.spec.protocol import DEFAULT_GM_BYTES
from ascert.spec.schema import OpenPoint

_ENDS = 128
_LOOP_OPS = ("SetLoopModePara", "ResetLoopModePara")
_NARROW_AND_WIDE: tuple[DType, ...] = ("int8_t", "int64_t")
Call = st.SetLoopModePara | st.Copy


def add_limit_probes(kit: CaseBuilder) -> None:
    """A point whose readings no call tells apart gets no probe, and stays open."""
    for point in kit.spec.limit_points:
        telling = _telling_calls(kit, point)
        if not telling:
            continue
        area = "loop" if st.op_name(telling[0][0]) in _LOOP_OPS else "copy"
        s = probe(kit, area, point.id.removeprefix("open."))
        s.twin = [telling[0][1]]
        for call, _ in telling:
            s.add(call)
            if isinstance(call, st.SetLoopModePara) and not isinstance(call.type, int):
                s.reset_loop(call.type)


def add_cases(kit: CaseBuilder) -> None:
    for path, direction in PATH_SLUGS.items():
        _loop_ranges(kit, path, direction)
        for style in STYLES if kit.has("standard") else ():
            _copy_ranges(kit, path, direction, style)
            if style != "data-copy":
                _types(kit, f"{path}/limits/{style}", direction, style)
    for code, like in further_paths(kit.spec, "SetLoopModePara").items():
        _further_path(kit, code, like)


def _telling_calls(kit: CaseBuilder, point: OpenPoint) -> list[tuple[st.Step, st.Step]]:
    """A few calls that tell the readings apart. A device may stop at its first refusal, so those
    that more readings take come first."""
    found: dict[frozenset[str], tuple[st.Step, st.Step]] = {}
    groups = 1
    for call, twin in _candidates(kit, point):
        runs = list(predictions([call], kit.spec, {}, kit.product, dry=True))
        needs = requirements_of(runs)
        if needs.points != {point.id} or needs.outside:
            continue
        takers = frozenset(
            r.trace.consulted[point.id] for r in runs if not r.outcomes[0].violations
        )
        answers = {tuple(name in each for each in (*found, takers)) for name in point.readings}
        if len(answers) > groups:
            found[takers], groups = (call, twin), len(answers)
        if groups == len(point.readings):
            break
    return [found[takers] for takers in sorted(found, key=len, reverse=True)]


def _candidates(kit: CaseBuilder, point: OpenPoint) -> Iterator[tuple[st.Step, st.Step]]:
    """Calls at the edges of the point's readings, each with a twin that all of them take."""
    for code, like in further_paths(kit.spec, "SetLoopModePara").items():
        yield replace(kit.small_loop(like), type=code), kit.small_loop(like)
    for code, like in further_paths(kit.spec, "ResetLoopModePara").items():
        yield st.ResetLoopModePara(code), st.ResetLoopModePara(like)
    for dtype in further_types(kit.spec):
        yield _small_copy(kit, INBOUND, "normal", dtype), _small_copy(kit, INBOUND, "normal")
    for direction in PATHS:
        copies = product(_NARROW_AND_WIDE, STYLES)
        bases: list[Call] = [kit.small_loop(direction)]
        bases += [_small_copy(kit, direction, style, dtype) for dtype, style in copies]
        for base in bases:
            limits = _limits_of(kit, base, direction)
            for limit in (limit for limit in limits if limit.point == point.id):
                for value in _edges(limit, limits, base).values():
                    yield replace(base, **{limit.param: value}), base


def _small_copy(
    kit: CaseBuilder, path: Direction, style: Style, dtype: DType = "int8_t"
) -> st.Copy:
    return kit.copy(path, style, dtype=dtype, length=SIZE[dtype], isPad=True)


def _limits_of(kit: CaseBuilder, call: Call, direction: Direction) -> tuple[Constraint, ...]:
    return constraints(kit.spec, st.op_name(call), direction, getattr(call, "dtype", None))


def _edges(limit: Constraint, limits: tuple[Constraint, ...], base: Call) -> dict[str, int]:
    """By label: the first values that not all readings take, and both sides of each one's ends."""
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


def _moving_values(limit: Constraint, limits: tuple[Constraint, ...], base: Call) -> list[int]:
    """Values whose data shows a device that takes them but keeps too few bits, or no sign."""
    found = []
    for span in contested_spans(limit, limits, base):
        powers = [(1 << bit) + abs(span.step) for bit in range(span[-1].bit_length())]
        found += [span[0], *(value for value in powers if value in span), span[-1]]
        if span.step < 0:
            found.append(span[len(span) // 2])
    return list(dict.fromkeys(found))


def _moving_case(
    kit: CaseBuilder,
    case_id: str,
    rule: str,
    copy: st.Copy,
    twin: st.Step,
    loop: st.SetLoopModePara | None = None,
) -> None:
    """A copy whose data is read back, in the tier that its work allows, if it can be judged."""
    if not kit.has("standard"):
        return
    calls: list[st.Step] = [loop, copy] if loop else [copy]
    runs = list(predictions(calls, kit.spec, {}, kit.product, dry=True))
    needs = requirements_of(runs)
    if needs.outside or needs.gm_end > DEFAULT_GM_BYTES:
        return
    # A copy that must be refused, as one that leaves UB is, moves no blocks however large it is.
    full = any(run.trace.work.get("limit.blocks", 0) > STANDARD_BLOCKS for run in runs)
    if s := kit.case(case_id, rule, full=full):
        s.twin = [twin]
        if loop:
            s.loop(loop)
        s.copy(copy, ends=_ENDS)


def _loop_ranges(kit: CaseBuilder, path: str, direction: Direction) -> None:
    base = kit.small_loop(direction)
    limits = _limits_of(kit, base, direction)
    for limit in (limit for limit in limits if limit.point):
        prefix = f"loop/{path}/limits/{limit.param}/{limit.rule.id}"
        for label, value in _edges(limit, limits, base).items():
            for sizes in ((2, 2), (1, 1), (0, 0)):
                smoke = direction == OUTBOUND and sizes == (2, 2) and label.endswith("above-max")
                name = f"{prefix}/{label}/under-{sizes[0]}x{sizes[1]}"
                if s := kit.case(name, limit.rule.id, smoke):
                    s.invalid(
                        replace(kit.small_loop(direction, *sizes), **{limit.param: value}), base
                    )
                    s.reset_loop(direction)
        # Outbound, every iteration can read the same block, so that any size fits in UB.
        is_size = limit.param.endswith("Size")
        ub = 0 if is_size and direction == OUTBOUND else kit.unit
        simple = one_loop(direction, 0 if limit.param.startswith("loop1") else 1, 2, ub, 1)
        for value in _moving_values(limit, limits, base):
            setting = replace(simple, **{limit.param: value})
            for style in STYLES[:2]:
                copy = _small_copy(kit, direction, style)
                name = f"{prefix}/moves/{style}/{value:#x}"
                _moving_case(kit, name, limit.rule.id, copy, simple, setting)


def _copy_ranges(kit: CaseBuilder, path: str, direction: Direction, style: Style) -> None:
    small = _small_copy(kit, direction, style)
    limits = _limits_of(kit, small, direction)
    for limit in (each for each in limits if each.point and not is_unchecked(style, each)):
        prefix = f"copy/{path}/limits/{style}/int8/{limit.param}/{limit.rule.id}"
        for label, value in _edges(limit, limits, small).items():
            call = replace(small, **{limit.param: value})
            _moving_case(kit, f"{prefix}/{label}", limit.rule.id, call, small)
    for dtype in kit.spec.dtypes("DataCopyPad"):
        small = _small_copy(kit, direction, style, dtype)
        limits = _limits_of(kit, small, direction)
        blocks = kit.copy(
            direction, style, dtype=dtype, count=3, length=kit.block + 8, gm_gap=8, isPad=True
        )
        for limit in (each for each in limits if each.point and not is_unchecked(style, each)):
            base = small if limit.param in ("blockCount", "blockLen") else blocks
            values = _moving_values(limit, limits, base)
            name = f"{path}/limits/{style}/{short_name(dtype)}/{limit.param}/{limit.rule.id}/moves"
            for value in values if dtype == "int8_t" else values[:1]:
                call = replace(base, **{limit.param: value})
                _moving_case(kit, f"copy/{name}/{value:#x}", limit.rule.id, call, base)
            for value in values[:1] if dtype == "int8_t" else ():
                call = replace(base, **{limit.param: value})
                half = kit.usable // 2 // kit.unit * kit.unit
                loop = one_loop(direction, 0, 2, half if direction == INBOUND else 0, 1 << 18)
                _moving_case(kit, f"loop/{name}/{value:#x}", limit.rule.id, call, base, loop)


def _types(kit: CaseBuilder, prefix: str, direction: Direction, style: Style) -> None:
    twin = _small_copy(kit, direction, style)
    for dtype in further_types(kit.spec):
        name, size = f"{prefix}/{short_name(dtype)}", SIZE[dtype]
        shape = {"dtype": dtype, "count": 2, "length": kit.block + 3 * size, "gm_gap": 3}
        fill = {"isPad": True, "paddingValue": pad_value(kit, dtype)}
        padded = kit.copy(direction, style, **shape, **fill, leftPadding=1, rightPadding=2)
        _moving_case(kit, f"copy/{name}/moves", "pad.types", padded, twin)
        loop = one_loop(direction, 0, 2, 8 * kit.unit, 5 * kit.unit + 1)
        plain = kit.copy(direction, style, **shape, **fill)
        _moving_case(kit, f"loop/{name}/moves", "pad.types", plain, twin, loop)
        if s := kit.case(f"copy/{name}/unaligned", "copy.ub-start.aligned"):
            s.invalid(kit.copy(direction, style, dtype=dtype, ub=kit.ub + 1), twin)


def _further_path(kit: CaseBuilder, code: int, like: Direction) -> None:
    """It has the limits of the path that it is like, and leaves both real paths alone."""
    twin, prefix = kit.small_loop(like), f"loop/type/set/{code}"
    base, limits = replace(twin, type=code), _limits_of(kit, twin, like)
    for limit in limits if kit.has("standard") else ():
        values = {
            label: value for label, value, _ in islice(breaking_values(limit, limits, base), 2)
        }
        if span := valid_span(limit, limits, base):
            values["max"] = span[-1]
        for label, value in (values | _edges(limit, limits, base)).items():
            if s := kit.case(f"{prefix}/{limit.param}/{limit.rule.id}/{label}", limit.rule.id):
                s.invalid(replace(base, **{limit.param: value}), twin)
    for order in ("before", "after"):
        if s := kit.case(f"{prefix}/{order}-both-paths", "loop.paths"):
            if order == "before":
                s.invalid(base, twin)
            for direction in PATHS:
                s.loop(kit.small_loop(direction, 3, 1))
            if order == "after":
                s.invalid(base, st.ResetLoopModePara(like))
            for direction in PATHS:
                s.copy(kit.copy(direction), kit.loop_reach)
