"""Calls that break exactly one rule, each made from a valid call by changing one argument."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from msgspec.structs import replace

from ascert.conformance.programs import boundaries
from ascert.conformance.programs.calls import Style
from ascert.conformance.programs.choices import Choices
from ascert.conformance.programs.ctrl_calls import SETTERS, malformed_pairs
from ascert.fuzz.capabilities import COPY_OP, Capabilities
from ascert.fuzz.sampled import calls_that_break
from ascert.fuzz.transfers import loop_setting, valid_copy
from ascert.model.constraints import Constraint
from ascert.model.ctrl import layout_of
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType
from ascert.spec.fields import FLOAT_SATURATION
from ascert.spec.loader import load_spec
from ascert.spec.paths import CORE_PATHS, PATHS, Direction
from ascert.spec.schema import FieldRule, MultipleRule

_PAIRS_AN_AIM = 4
TypedLimits = list[tuple[DType, Constraint]]


class InvalidCall(NamedTuple):
    """One way to break `rule`, at power-on or with loop mode and atomics off.

    If it is `contested`, some reading of an open point accepts the call.
    """

    rule: str
    label: str
    make: Callable[[Choices], st.Step]
    contested: bool = False


@lru_cache(maxsize=8)
def invalid_calls_of(caps: Capabilities) -> list[InvalidCall]:
    found = [*_lacking_calls(caps), *_ctrl_calls(caps), *_loop_calls(caps)]
    for path, style in product(caps.paths, caps.styles):
        found += _copy_calls(caps, path, style)
    # The calls above assume the bundled rules. For a rule that a user added they might break
    # several rules at once, so such rules are handled below.
    found = [call for call in found if call.rule in load_spec().rules]
    for rule, op in caps.extra_limits.pairs:
        if calls := calls_that_break(caps, rule, op):
            found.append(InvalidCall(rule, op, partial(_one_of, calls)))
    return sorted(found, key=lambda call: (call.rule, call.label))


def copy_limits(
    caps: Capabilities, path: Direction, style: Style, wanted: Callable[..., object]
) -> dict[tuple[str, str], TypedLimits]:
    """The copy's limits for which `wanted(limit, all_limits, sample_copy)` holds.

    They are grouped by rule and parameter.
    """
    found: dict[tuple[str, str], TypedLimits] = {}
    for dtype in caps.copy_types[style]:
        sample = caps.copy(path, style, dtype, SIZE[dtype])
        limits = caps.limits(COPY_OP[style], path, dtype)
        for limit in limits:
            if not boundaries.is_unchecked(style, limit) and wanted(limit, limits, sample):
                found.setdefault((limit.rule.id, limit.param), []).append((dtype, limit))
    return found


def _lacking_calls(caps: Capabilities) -> Iterator[InvalidCall]:
    """Calls that the device lists although its product does not have them."""

    def loop_call(op: str, choices: Choices) -> st.Step:
        path = choices.pick(caps.paths or list(CORE_PATHS))
        if op == "SetLoopModePara":
            return loop_setting(choices, caps, path, "near")
        return st.ResetLoopModePara(path)

    for op in caps.refused_ops:
        rule, fields = caps.spec.lacking(caps.hello.product)[op], caps.fields
        if op == "SetCtrlSpr" and caps.hello.product in caps.spec.points["open.a2-a3"].products:
            make = partial(_set_one_of, [caps.spec.fields[FLOAT_SATURATION]])
            yield InvalidCall(rule, FLOAT_SATURATION, make, contested=True)
            fields = [field for field in fields if field.id != FLOAT_SATURATION]
        make = partial(_set_one_of, fields) if op == "SetCtrlSpr" else partial(loop_call, op)
        yield InvalidCall(rule, op, make)


def _ctrl_calls(caps: Capabilities) -> Iterator[InvalidCall]:
    layout = layout_of(caps.spec)
    every = combinations_with_replacement(range(layout.width), 2)
    wrong = [pair for pair in every if pair not in layout.whole and pair not in layout.partial]
    near = [
        (a, b)
        for a, b in wrong
        if a == b or any(abs(a - start) + abs(b - end) <= 2 for start, end in layout.whole)
    ]
    unreadable = {"malformed": malformed_pairs(layout.width, list(layout.whole))}
    unwritable = unreadable | {"partial": sorted(layout.partial), "any": wrong, "near": near}
    for op in sorted(caps.ops & {"SetCtrlSpr", "ResetCtrlSpr", "GetCtrlSpr"}):
        rule, kinds = ("ctrl.get", unreadable) if st.OPS[op].reply else ("ctrl.bits", unwritable)
        for kind, pairs in kinds.items():
            size = len(pairs) if kind == "any" else _PAIRS_AN_AIM
            for at in range(0, len(pairs), size):
                make = partial(_bad_pair, op, pairs[at : at + size])
                yield InvalidCall(rule, f"{op}/{kind}/{at}", make, contested=kind == "partial")
    for field in caps.fields if "SetCtrlSpr" in caps.ops else ():
        yield InvalidCall("ctrl.value", field.id, partial(_oversize, field), contested=True)
    for setter in SETTERS.values():
        calls = [setter(dtype) for dtype in caps.dtypes if dtype not in caps.atomic_types]
        if calls and st.OP_NAMES[setter] in caps.ops:
            yield InvalidCall("atomic.types", st.OP_NAMES[setter], partial(_one_of, calls))


def _loop_calls(caps: Capabilities) -> Iterator[InvalidCall]:
    def bad_path(op: str, codes: list[int], choices: Choices) -> st.Step:
        wanted = choices.near_edge(codes[0], codes[-1])
        code = next(code for code in codes if code >= wanted)
        if op == "ResetLoopModePara":
            return st.ResetLoopModePara(code)
        outer = 1 + choices.below(2)
        strides = [caps.unit * (1 + choices.below(4)) for _ in range(4)]
        return st.SetLoopModePara(code, 2, outer, *strides)

    def bad_setting(path: Direction, limit: Constraint, choices: Choices) -> st.Step:
        valid = loop_setting(choices, caps, path, choices.pick(("near", "near", "zero")))
        return _broken(choices, valid, limit, caps.limits("SetLoopModePara", path))

    for op in sorted(caps.ops & {"SetLoopModePara", "ResetLoopModePara"}):
        bad_codes = boundaries.bad_path_codes(caps.spec, op)
        if codes := [code for code in bad_codes if code not in caps.named_codes]:
            yield InvalidCall("loop.type", op, partial(bad_path, op, codes))
    for path in caps.paths if "SetLoopModePara" in caps.ops else ():
        limits = caps.limits("SetLoopModePara", path)
        for limit in limits:
            if _can_break(limit, limits, st.SetLoopModePara(path)):
                make = partial(bad_setting, path, limit)
                yield InvalidCall(limit.rule.id, f"{path}/{limit.param}", make)


def _copy_calls(caps: Capabilities, path: Direction, style: Style) -> Iterator[InvalidCall]:
    block, unit, usable = caps.block, caps.unit, caps.usable[path]

    def beyond_buffer(choices: Choices) -> st.Step:
        """A copy that runs past the end of its buffer.

        The cause is its address, its length, its gap, or a count times a pitch that would wrap to a
        small number in a narrow register.
        """
        capacity = caps.spec.amounts[caps.size_rule[path]]
        dtype, way = choices.pick(caps.copy_types[style]), choices.below(5)
        ub = choices.near_edge(0, usable - unit, unit)
        past = capacity - ub + choices.near_edge(block, capacity, block)
        length, count, gap = block, 2, past // block - 2
        if way in (1, 2):
            length, count, gap = -(-past // (way * block)) * block, way, 0
        elif way == 3:
            count, total = 1 << choices.near_edge(1, 11), 1 << choices.pick((32, 20, 21, 24))
            pitch = min(max(total, 2 * capacity) // count, 1 << 20)
            length, count, gap = block, count + 1, pitch // block - 1
            if style == "compact" or choices.one_in(2):
                length, count, gap = pitch, count - choices.below(2), 0
        if way == 0 or count * length > caps.gm_bytes or (gap and style == "compact"):
            ub, length, count, gap = choices.near_edge(capacity, (1 << 64) - 1, unit), block, 1, 0
        return caps.copy(path, style, dtype, length, ub=ub, count=count, ub_gap=gap)

    def bad_type(dtypes: list[DType], choices: Choices) -> st.Step:
        return valid_copy(choices, caps, path, style, choices.pick(dtypes))

    def bad_number(options: TypedLimits, choices: Choices) -> st.Step:
        dtype, limit = choices.pick(options)
        valid, most = valid_copy(choices, caps, path, style, dtype), None
        if limit.param == "blockCount":
            valid, most = caps.copy(path, style, dtype, SIZE[dtype]), usable // block
        return _broken(choices, valid, limit, caps.limits(COPY_OP[style], path, dtype), most)

    yield InvalidCall(caps.size_rule[path], f"{path}/{style}", beyond_buffer)
    foreign = [dtype for dtype in caps.dtypes if dtype not in caps.copy_types[style]]
    further = boundaries.further_types(caps.spec)
    for contested in () if PATHS[path].settled_only else (False, True):
        if dtypes := [t for t in foreign if (t in further) == contested]:
            label = f"{path}/{style}/{dtypes[0]}"
            yield InvalidCall("pad.types", label, partial(bad_type, dtypes), contested)
    for (rule, param), options in copy_limits(caps, path, style, _can_break).items():
        # A block that is too long would leave the buffer as well.
        if param != "blockLen" or isinstance(caps.spec.rules[rule], MultipleRule):
            yield InvalidCall(rule, f"{path}/{style}/{param}", partial(bad_number, options))


def _can_break(limit: Constraint, limits: tuple[Constraint, ...], step: st.Step) -> bool:
    """Whether the parameter's C type holds a value that every reading refuses."""
    widest = tuple(boundaries.widest(each, step) for each in limits)
    return any(boundaries.breaking_values(limit, widest, step))


def _broken(
    choices: Choices,
    step: st.Step,
    limit: Constraint,
    limits: tuple[Constraint, ...],
    most: int | None = None,
) -> st.Step:
    span = boundaries.valid_span(limit, tuple(boundaries.widest(x, step) for x in limits), step)
    low, high = st.c_range(st.op_name(step), limit.param)
    valid, just_past = getattr(step, limit.param) or 0, span[-1] + span.step
    if isinstance(limit.rule, MultipleRule):
        off = choices.near_edge(1, limit.multiple - 1)
        if choices.one_in(2):  # a check may look at all the low bits but one
            off = 1 << choices.below((limit.multiple - 1).bit_length())
        value = min(valid, span[-1] - span.step) + off
    elif low < span[0] and (just_past > high or choices.one_in(3)):
        value = span[0] - choices.near_edge(span.step, span[0] - low, span.step)
    else:
        high = high if most is None else max(most, just_past)
        value = choices.near_edge(span[-1] + 1, high, span.step)
        if choices.one_in(3):
            value = just_past
        elif choices.one_in(2):  # a device that drops the high bits would see the valid call
            bit = 1 << choices.near_edge(span[-1].bit_length(), high.bit_length() - 1)
            value = min(bit + max(0, valid), high - high % span.step)
    return replace(step, **{limit.param: value})


def _bad_pair(op: str, pairs: list[tuple[int, int]], choices: Choices) -> st.Step:
    start, end = choices.pick(pairs)
    if op == "SetCtrlSpr":
        return st.SetCtrlSpr(start, end, choices.below(2))
    return st.GetCtrlSpr(start, end) if op == "GetCtrlSpr" else st.ResetCtrlSpr(start, end)


def _oversize(field: FieldRule, choices: Choices) -> st.Step:
    """A write of a value that is too large for the field.

    Under one reading the excess spills into the next field. The bits just above a wide field are
    therefore kept clear, so that the spill cannot form a reserved code.
    """
    lowest = field.width + 3 if field.width > 1 else field.width
    positive, negative = 1 << choices.near_edge(lowest, 62), -(1 << choices.near_edge(lowest, 63))
    excess = choices.pick((1 << field.width, positive, negative))
    return st.SetCtrlSpr(*field.bits, excess + choices.pick(list(field.codes)))


def _set_one_of(fields: list[FieldRule], choices: Choices) -> st.Step:
    field = choices.pick(fields)
    return st.SetCtrlSpr(*field.bits, choices.pick(list(field.codes)))


def _one_of(calls: Sequence[st.Step], choices: Choices) -> st.Step:
    return choices.pick(calls)
