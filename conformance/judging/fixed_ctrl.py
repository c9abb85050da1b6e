"""A device with no SetCtrlSpr, which always behaves as one value of CTRL: the hello's `fixedCtrl`.

It is sent programs without their CTRL writes, and judged on what the model gives under that value.
"""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, cast

import numpy as np

from ascert.conformance.programs.case import Case
from ascert.model.expected import Elements
from ascert.model.outcome import Outcome
from ascert.model.prediction import Prediction, Readings, predictions
from ascert.spec import steps as st
from ascert.spec.fields import ATOMIC_TYPE, FLOAT_SATURATION
from ascert.spec.language import Note, UserError, note
from ascert.spec.protocol import Hello, Reply
from ascert.spec.rulebook import Spec

_POWER_ON = "open.power-on-48"
_WRITES = (st.SetCtrlSpr, st.ResetCtrlSpr)
CTRL_CALLS = frozenset(("SetCtrlSpr", "ResetCtrlSpr", "GetCtrlSpr"))
# In the cases of these areas a CTRL write is what is tested, and not a way to choose a mode.
_AREAS_OF_WRITES = ("ctrl/", "state/")


def fixed_ctrl_of(spec: Spec, hello: Hello) -> "FixedCtrl | None":
    """Raises `UserError` for a value that no device can behave as."""
    if hello.fixedCtrl is None or "SetCtrlSpr" in spec.lacking(hello.product):
        return None
    if "SetCtrlSpr" in hello.ops:
        raise UserError("run.fixed-and-settable")
    return _fixed_ctrl(spec, hello.fixedCtrl, hello.product)


def without_writes(program: st.Program) -> list[st.Step]:
    return [step for step in program if not isinstance(step, _WRITES)]


def outcomes_of_sent(program: st.Program, outcomes: Sequence[Outcome]) -> list[Outcome]:
    pairs = zip(program, outcomes, strict=False)
    return [outcome for step, outcome in pairs if not isinstance(step, _WRITES)]


def in_step_with(program: st.Program, replies: Sequence[Reply]) -> list[Reply]:
    """Lines the replies up with the whole program, by adding an empty one for each CTRL write."""
    left, aligned = list(reversed(replies)), []
    for step in program:
        if isinstance(step, _WRITES):
            aligned.append(Reply())
        elif left:
            aligned.append(left.pop())
        else:  # the device stopped at a refusal
            while aligned and aligned[-1].error is None:
                aligned.pop()
            break
    return aligned


class FixedCtrl:
    """`rules` are the rules on CTRL's calls and fields, which such a device cannot be tested on."""

    def __init__(self, spec: Spec, value: int, product: str) -> None:
        self._spec, self._product = spec, product
        self.rules = frozenset(
            r.id for r in spec.rules.values() if CTRL_CALLS.intersection(r.calls)
        )
        self._rules_of_calls = self.rules - {*spec.fields, _POWER_ON}
        self.setting: list[st.Step] = []  # the calls that lead from the defaults to the value
        for field in spec.fields.values():
            code = (value & field.mask) >> field.bits[0]
            if code not in field.codes:
                raise UserError("run.fixed-reserved", field=field.label, code=code)
            if code != field.default:
                self.setting.append(st.SetCtrlSpr(*field.bits, code))
        starts_set = value & spec.fields[FLOAT_SATURATION].mask
        self.readings = {_POWER_ON: ("one" if starts_set else "zero",)}

    def why_not(self, case: Case) -> Note | None:
        """Why the case cannot be run, or None if the fixed value gives the case's own results.

        That must hold under every reading. The probes are ignored here, so that an export holds the
        same cases as a live run.
        """
        sent = without_writes(case.steps)
        has_writes = len(sent) < len(case.steps)
        if (
            case.rule in self._rules_of_calls
            or (has_writes and case.id.startswith(_AREAS_OF_WRITES))
            or any(isinstance(step, st.GetCtrlSpr) for step in sent)
        ):
            return note("run.fixed-tests-calls")
        if sent and case.steps == self._as_it_behaves(sent):
            return None
        for run in predictions(case.steps, self._spec, self.readings, self._product):
            if has_writes and _tests_writes(case.steps, run):
                return note("run.fixed-tests-calls")
            taken = {point: (name,) for point, name in run.trace.consulted.items()}
            for own in self.predictions(case.steps, self.readings | taken):
                if not all(map(self._decided_alike, case.steps, run.outcomes, own.outcomes)):
                    return note("run.fixed-differs")
        return None

    def predictions(
        self, program: st.Program, readings: Readings, dry: bool = False
    ) -> Iterator[Prediction]:
        """What the device may answer. A write has an outcome too, in which nothing happens."""
        behaviour = self._as_it_behaves(without_writes(program))
        for run in predictions(behaviour, self._spec, readings, self._product, dry):
            kept = iter(outcomes_of_sent(behaviour, run.outcomes))
            last = run.outcomes[len(self.setting) - 1] if self.setting else Outcome()
            outcomes = []
            for step in program:
                if isinstance(step, _WRITES):
                    last = Outcome(register=last.register, looped=last.looped)
                elif found := next(kept, None):
                    last = found
                else:  # past a work limit
                    break
                outcomes.append(last)
            yield Prediction(outcomes, run.trace)

    def _decided_alike(self, step: st.Step, one: Outcome, other: Outcome) -> bool:
        """Whether two outcomes agree. A plain copy never stands in for an atomic one."""
        atomics_differ = (one.register ^ other.register) & self._spec.fields[ATOMIC_TYPE].mask
        if atomics_differ and st.op_of(step).family == "copy":
            return False
        return _allow_the_same(one, other)

    def _as_it_behaves(self, sent: st.Program) -> list[st.Step]:
        """The program that makes a device with SetCtrlSpr behave as this one does on `sent`."""
        program = list(self.setting)
        for step in sent:
            program += [step, *self.setting] if isinstance(step, st.InitSocState) else [step]
        return program


_fixed_ctrl = lru_cache(maxsize=8)(FixedCtrl)


def _tests_writes(program: st.Program, run: Prediction) -> bool:
    """Whether the program tests CTRL writes: one may be refused, or nothing else is judged."""
    pairs = zip(program, run.outcomes, strict=False)
    writes = [outcome for step, outcome in pairs if isinstance(step, _WRITES)]
    if any(outcome.violations or outcome.contested for outcome in writes):
        return True
    return not any(outcome.expected or outcome.violations for outcome in run.outcomes)


def _allow_the_same(one: Outcome, other: Outcome) -> bool:
    if one.violations != other.violations or bool(one.outside) != bool(other.outside):
        return False
    ours, theirs = one.expected, other.expected
    if not isinstance(ours, Elements) or not isinstance(theirs, Elements):
        return ours == theirs
    if ours.bits.size:
        return np.array_equal(ours.bits, theirs.bits)
    # A sweep's step has no operands yet, so it must be the same function.
    first, second = (
        dataclasses.replace(cast(Any, each.operation), deciding=()) for each in (ours, theirs)
    )
    return bool(first == second)
