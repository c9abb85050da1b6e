"""The elementwise ops that an extension adds, after calls that may leave something behind."""

from itertools import combinations

import numpy as np
from msgspec.structs import replace

from ascert.conformance.cases.arithmetic import arithmetic_prefix
from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.cases.field_effects import add_restore_cases
from ascert.conformance.coverage.of_vector import SHARED_TYPES, ops_on
from ascert.conformance.programs.bit_patterns import bits_of
from ascert.conformance.programs.calls import cast_call
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.programs.computations import LEFT_BEHIND
from ascert.conformance.programs.ctrl_calls import ONE_BIT_FIELDS
from ascert.conformance.programs.histories import DECIDING
from ascert.conformance.programs.vector_operands import extension_ops, specimens
from ascert.model.compute import operands_of
from ascert.model.numerics.arithmetic import Arithmetic, arithmetic_rule
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType
from ascert.spec.fields import FLOAT_SATURATION, GLOBAL, INTEGER_SATURATION

_SHARED_SCALAR = 0x85  # fits every type, and is negative in the narrowest
_WALK_OF_ONE, _WALK_OF_ALL = 24, 300  # computations


def add_cases(builder: CaseBuilder) -> None:
    typed_ops = list(extension_ops(builder.spec, builder.extensions))
    for op, dtype in typed_ops:
        if dtype in SHARED_TYPES and builder.wants(arithmetic_prefix(op, dtype)):
            _after_other_calls(builder, op, dtype)
    for name in dict.fromkeys(op.name for op, _ in typed_ops):
        own = [(op, dtype) for op, dtype in typed_ops if op.name == name]
        if s := builder.case(f"arith/{name.lower()}/types-in-turn", "ctrl.set"):
            _types_in_turn(s, st.OPS[name])
        if s := builder.case(f"arith/walk/{name.lower()}", "ctrl.set"):
            _walk(s, own, _WALK_OF_ONE)
    if typed_ops and (s := builder.case("arith/walk/vector", "ctrl.set")):
        _walk(s, typed_ops, _WALK_OF_ALL)


def _call(s: CaseScript, op: st.Op, dtype: DType) -> st.Step:
    """A call that has one result of each class."""
    first = specimens(op.name, dtype)[0]
    return first.step(first.mixed((s.id, len(s.steps))))


def _saturate(s: CaseScript) -> None:
    for field in (FLOAT_SATURATION, INTEGER_SATURATION):
        s.set(field, "saturate")


def _cast(mode: st.RoundMode, sat: st.SatMode) -> st.Cast:
    return cast_call("float", "half", mode, sat, bits_of([1 / 3, 1e6, np.nan], "float"))


def _after_other_calls(builder: CaseBuilder, op: st.Op, dtype: DType) -> None:
    prefix, rule = arithmetic_prefix(op, dtype), arithmetic_rule(op.function, dtype)
    field, first = op.saturation_field(dtype), specimens(op.name, dtype)[0]
    step, ops = first.step(first.mixed(prefix)), ops_on(builder.spec, op, dtype)
    add_restore_cases(builder, prefix, field, lambda s: s.add(step))
    if s := builder.case(f"{prefix}/after-cast", GLOBAL):
        s.set(GLOBAL, "instruction")
        for code in s.spec.fields[field].codes:
            s.set(field, code)
            for mode, sat in LEFT_BEHIND:
                s.add(_cast(mode, sat), step)
    # Each pair of ops appears once, in the case of the later op.
    if s := builder.case(f"{prefix}/in-turn", rule):
        choices = SeededChoices(s.id)
        _saturate(s)
        s.add(step)
        for other in ops[: ops.index(op)]:
            if choices.one_in(2):  # so that one op may miss a change that another one saw
                s.set(field, choices.below(2))
            s.add(_call(s, other, dtype), _call(s, op, dtype))
    if dtype == "half" and (s := builder.case(f"{prefix}/forwarded", rule)):
        _saturate(s)  # a result that is passed on before it is saturated then differs
        for other in ops:
            for name in op.vectors:
                earlier = _call(s, other, dtype)
                result = Arithmetic(other.function, dtype, True).apply(*operands_of(earlier, {}))
                operands = list(first.mixed((s.id, len(s.steps)), result.size))
                operands[list(op.operands).index(name)] = result
                s.add(earlier, first.step(tuple(operands)))


def _types_in_turn(s: CaseScript, op: st.Op) -> None:
    """The op on each type in turn. The scalar keeps its bits, to show a stale conversion of it."""
    _saturate(s)
    last = None
    for one, other in combinations(s.spec.dtypes(op.name), 2):
        for dtype in (other, one) if last == one else (one, other, one):
            step = _call(s, op, dtype)
            s.add(replace(step, scalar=_SHARED_SCALAR) if "scalar" in op.operands else step)
        last = one


def _walk(s: CaseScript, typed_ops: list[tuple[st.Op, DType]], length: int) -> None:
    """Random computations, among the calls whose state they may share or miss."""
    choices, spec = SeededChoices(s.id), s.spec
    s.set(FLOAT_SATURATION, choices.below(2))  # its power-on value is open
    for _ in range(length):
        op, dtype = choices.pick(typed_ops)
        while choices.one_in(2):
            key = choices.pick(DECIDING["elementwise"])
            pad_value = choices.below(256 ** SIZE[dtype])
            between: list[st.Step] = [
                *[st.SetCtrlSpr(*spec.fields[key].bits, code) for code in (0, 1, 0, 1)],
                st.SetCtrlSpr(*spec.fields[choices.pick(ONE_BIT_FIELDS)].bits, choices.below(2)),
                st.ResetCtrlSpr(*spec.fields[key].bits),
                st.GetCtrlSpr(*spec.fields[key].bits),
                st.InitSocState(),
                st.SetPadValue(dtype, pad_value),
                _cast(*choices.pick(LEFT_BEHIND)),
            ]
            s.add(choices.pick(between))
        call = choices.pick(specimens(op.name, dtype))
        s.add(call.step(call.mixed((s.id, len(s.steps)), 1 + choices.below(9))))
