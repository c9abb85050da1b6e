"""Extra limits: `range` and `multiple` rules that the generators do not know, such as a user's."""

import numpy as np
from msgspec.structs import replace

from ascert.conformance.programs.boundaries import spans_by_agreement
from ascert.model.constraints import Constraint, constraints
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE
from ascert.spec.paths import PATHS
from ascert.spec.rulebook import Spec

# `transfers` already builds these calls to fit the bundled rules.
_BUILT_TO_FIT = {"SetLoopModePara", "DataCopyPad", "DataCopy"}


class ExtraLimits:
    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self.pairs = [
            (rule.id, op)
            for op, rules in spec.parameter_rules.items()
            for rule in rules
            if rule.id in spec.amended or op not in _BUILT_TO_FIT
        ]

    def on(self, step: st.Step) -> tuple[Constraint, ...]:
        if not self.pairs:
            return ()
        op, path = st.op_name(step), getattr(step, "type", None)
        path = path if path in PATHS else None
        limits = constraints(self._spec, op, path, getattr(step, "dtype", None))
        return tuple(limit for limit in limits if (limit.rule.id, op) in self.pairs)

    def broken_by(self, step: st.Step) -> set[str]:
        """The ids of the rules that the step breaks under some reading."""
        return {
            limit.rule.id
            for limit in self.on(step)
            if getattr(step, limit.param) not in spans_by_agreement(limit, (limit,), step)[0]
        }

    def fit(self, step: st.Step) -> st.Step:
        """Moves each parameter that breaks a rule to a near value that does not, if it can."""
        limits = self.on(step)
        for limit in limits:
            value, span = getattr(step, limit.param), spans_by_agreement(limit, limits, step)[0]
            if span and value not in span:
                rounded = value - value % span.step or span.step  # a size of 0 would test nothing
                value = min(max(rounded, span[0]), span[-1])
                type_field = st.op_of(step).operands.get(limit.param)
                if not type_field or value < 256 ** SIZE[getattr(step, type_field)]:
                    step = with_value(step, limit.param, value)
        return step


def with_value(step: st.Step, param: str, value: int) -> st.Step:
    """The step with one parameter changed. An Mmad's matrices are cut or zero-padded to match."""
    changed = replace(step, **{param: value})
    if isinstance(step, st.Mmad) and isinstance(changed, st.Mmad):
        a = _resized(step.a, SIZE[step.aType], (step.m, step.k), (changed.m, changed.k))
        b = _resized(step.b, SIZE[step.bType], (step.k, step.n), (changed.k, changed.n))
        return replace(changed, a=a, b=b)
    return changed


def _resized(matrix: str, size: int, old: tuple[int, int], new: tuple[int, int]) -> str:
    kept = np.frombuffer(bytes.fromhex(matrix), f"u{size}").reshape(old)[: new[0], : new[1]]
    padded = np.pad(kept, [(0, new[0] - kept.shape[0]), (0, new[1] - kept.shape[1])])
    return padded.tobytes().hex()
