"""Both sides of each range or multiple-of rule that a user states, or that no other family tests.

The model sorts calls near the boundary into valid and invalid, so any call will do.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from math import lcm
from typing import Any

from msgspec.structs import replace

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.programs.boundaries import valid_span
from ascert.conformance.programs.calls import Style
from ascert.conformance.programs.case import Case
from ascert.model.constraints import constraints
from ascert.model.prediction import Requirements, predictions, requirements_of
from ascert.spec import steps as st
from ascert.spec.dtypes import CORE_DTYPES
from ascert.spec.language import UserError
from ascert.spec.paths import PATHS, Direction
from ascert.spec.program import parse_steps
from ascert.spec.protocol import DEFAULT_GM_BYTES
from ascert.spec.schema import ParameterRule

_HAVE_CASES = ("SetLoopModePara", "DataCopyPad", "DataCopy")  # for their bundled rules
_AREAS = {"SetLoopModePara": "loop", "SetPadValue": "copy"}  # by op, or else by family
_AREAS |= {"state": "ctrl", "copy": "copy", "elementwise": "arith", "matrix": "mmad"}


def add_cases(builder: CaseBuilder) -> None:
    spec = builder.spec
    for op in (st.OPS[name] for name in spec.parameter_rules):
        paths = list(builder.paths) if "type" in op.step.__struct_fields__ else [None]
        for rule, path in product(spec.parameter_rules[op.name], paths):
            has_cases = op.name in _HAVE_CASES and rule.id not in spec.amended
            if not has_cases and op.comes_with(builder.extensions):
                for param in spec.params_on(path, rule):
                    _boundary_cases(builder, op, path, rule, param)


def useful_cases(builder: CaseBuilder) -> Iterator[Case]:
    """The builder's cases, without those that an amendment has made useless."""
    return (c for c in builder.cases() if not builder.spec.amended or _is_still_useful(builder, c))


def _is_still_useful(builder: CaseBuilder, case: Case) -> bool:
    """Whether the case still tests something under amended rules.

    A probe must still reach its point. And a call that is now refused must not leave the rest
    unjudged, as a refused atomic setter does for a copy from L1.
    """
    for program in filter(None, (case.steps, case.before)):
        runs = list(predictions(program, builder.spec, {}, builder.product, dry=not case.is_probe))
        if case.is_probe and not all(case.rule in run.trace.consulted for run in runs):
            return False
        broken = {v.rule for run in runs for outcome in run.outcomes for v in outcome.violations}
        if broken.intersection(builder.spec.amended) and not _can_be_judged(requirements_of(runs)):
            return False
    return True


def _can_be_judged(needs: Requirements) -> bool:
    return not needs.outside and needs.gm_end <= DEFAULT_GM_BYTES


def _boundary_cases(
    builder: CaseBuilder, op: st.Op, path: Direction | None, rule: ParameterRule, param: str
) -> None:
    valid: dict[int, st.Step] = {}  # by the parameter's value
    invalid: list[tuple[int, int, st.Step]] = []  # how many rules it breaks, the value, the call
    for call in _candidates(builder, op, path, param):
        runs = list(predictions([call], builder.spec, {}, builder.product, dry=True))
        needs, broken = requirements_of(runs), runs[0].outcomes[0].violations
        if not _can_be_judged(needs):
            continue
        if not needs.diagnostic:
            valid.setdefault(getattr(call, param), call)
        elif any((each.rule, each.params) == (rule.id, (param,)) for each in broken):
            invalid.append((len(broken), getattr(call, param), call))
    lowest = min(valid, default=0)
    chosen = {"min": valid[lowest], "max": valid[max(valid)]} if valid else {}
    # A call that breaks no other rule comes first, since a device may refuse it for that one.
    for _, value, call in sorted(invalid, key=lambda each: (each[0], abs(each[1] - lowest))):
        chosen.setdefault("below" if value < lowest else "above", call)
    where = f"{op.name}/{PATHS[path].slug}" if path else op.name
    prefix = f"{_AREAS.get(op.name) or _AREAS[op.family]}/stated/{where}/{param}/{rule.id}"
    for label, call in chosen.items():
        if s := builder.case(f"{prefix}/{label}", rule.id, smoke=True):
            s.invalid(call, None if label in ("min", "max") else chosen.get("min"))
            if isinstance(call, st.SetLoopModePara):
                s.add(st.ResetLoopModePara(call.type))


def _candidates(
    builder: CaseBuilder, op: st.Op, path: Direction | None, param: str
) -> Iterator[st.Step]:
    """Ordinary calls, and the same with the parameter at and just past each of its limits."""
    for call in _ordinary_calls(builder, op, path):
        yield call
        limits = constraints(builder.spec, op.name, path, getattr(call, "dtype", None))
        values: set[int] = set()
        for limit in limits:
            span, value = valid_span(limit, limits, call), getattr(call, limit.param)
            if span:  # move to the next valid value, so that only the parameter under test is wrong
                value = (span[max(0, -((span.start - value) // span.step)) :] or span[-1:])[0]
                call = _with(call, limit.param, value)
            if limit.param == param:
                values |= {value + offset for offset in (0, 1, span.step // 2, builder.unit)}
                # An address must be aligned too, so also step by the unit of alignment.
                for step in (
                    (span.step, lcm(span.step, builder.unit)) if limit.multiple == 1 else ()
                ):
                    low, high = -(-span.start // step) * step, (span.stop - 1) // step * step
                    values |= {low - step, low, high, high + step}
        for value in sorted(values):
            with suppress(UserError):  # the value does not fit the C type or the element
                yield from parse_steps([_with(call, param, value)])


def _with(call: st.Step, param: str, value: int) -> st.Step:
    call = replace(call, **{param: value})
    if isinstance(call, st.Mmad):
        return replace(call, a="01" * call.m * call.k, b="01" * call.k * call.n)
    return call


def _ordinary_calls(builder: CaseBuilder, op: st.Op, path: Direction | None) -> list[st.Step]:
    fields, dtypes = builder.spec.fields.values(), builder.spec.dtypes(op.name) or CORE_DTYPES
    data = "01" * builder.block
    make: Any = op.step
    if op.name == "SetCtrlSpr":
        return [make(*field.bits, code) for field in fields for code in field.codes]
    if op.name in ("GetCtrlSpr", "ResetCtrlSpr"):
        return [make(*field.bits) for field in fields]
    if op.name == "CopyOut":
        return [st.CopyOut("L0C", dtype, builder.gm, data) for dtype in dtypes]
    if op.name == "Mmad":
        return [st.Mmad("int8_t", "int8_t", 1, 1, 1, "01", "01")]
    if path and op.name == "SetLoopModePara":
        return [builder.small_loop(path)]
    if path:
        style: Style = "data-copy" if op.name == "DataCopy" else "normal"
        return [builder.copy(path, style, dtype=dtype, isPad=True) for dtype in dtypes]
    operands = {name: data if name in op.vectors else 0 for name in op.operands}
    return [make(dtype=dtype, **operands) for dtype in dtypes]
