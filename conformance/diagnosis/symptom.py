"""What stays the same while a program shrinks, so that it goes on showing the same bug."""

import re
from typing import NamedTuple

from ascert.conformance.judging.explain_register import NO_EFFECT
from ascert.conformance.judging.session import Attempt
from ascert.conformance.programs.case import Case
from ascert.conformance.results import Failure
from ascert.model.expected import Elements
from ascert.spec import steps as st


class Symptom(NamedTuple):
    """`kind` holds for every smaller program, and `address` for as long as no argument changes."""

    kind: tuple[object, ...]
    address: int | None = None  # of the wrong byte


def symptom_of(case: Case, attempt: Attempt, failure: Failure) -> Symptom:
    kind: tuple[object, ...] = attempt.status, failure.problem.key
    if failure.step is None:
        return Symptom((*kind, last_words(failure) if attempt.status == "crash" else ""))
    step, outcome = case.steps[failure.step], attempt.runs[0].outcomes[failure.step]
    error, kind = attempt.replies[failure.step].error, (*kind, *variant_of(step))
    if error or outcome.violations:
        broken = failure.rules[0] if outcome.violations else ""
        params = outcome.violations[0].params if outcome.violations else ()
        return Symptom((*kind, broken, params, error and (error.kind, error.param)))
    if register := failure.register:
        lowest = register.wrong & -register.wrong
        return Symptom((*kind, lowest, register.actual & lowest))
    if failure.element is None:
        return Symptom(kind)
    if isinstance(step, st.Read):
        # If the report can say where the wrong bytes came from, it still must after shrinking.
        traced = failure.actual and failure.actual.key
        stray = failure.at and failure.at.key == "judge.at-untouched"
        return Symptom((*kind, traced, stray, _is_fill(failure)), step.addr + failure.element)
    if isinstance(outcome.expected, Elements) and outcome.expected.operands:
        return Symptom((*kind, failure.input, failure.expected, failure.actual))
    return Symptom(kind)


def rule_to_keep(attempt: Attempt, failure: Failure) -> str:
    """The other elements and calls of a program are the evidence for the blame of an element.

    That of any other failure only gets surer as calls are dropped, so it may change.
    """
    if failure.step is None or failure.rules[0] == NO_EFFECT:
        return ""
    is_computed = isinstance(attempt.runs[0].outcomes[failure.step].expected, Elements)
    return failure.rules[0] if is_computed else ""


def variant_of(step: st.Step) -> tuple[str, ...]:
    """Its op and types, and the other arguments that are names."""
    op = st.op_of(step)
    names = (name for name in step.__struct_fields__ if name not in (*op.operands, "data", "mode"))
    return op.name, *(value for name in names if isinstance(value := getattr(step, name), str))


def last_words(failure: Failure) -> str:
    """The last line that a dying device printed, without its numbers."""
    return re.sub(r"0x\w+|\d+", "", "".join(failure.log.strip().splitlines()[-1:]))[:80]


def _is_fill(failure: Failure) -> bool:
    return failure.expected is not None and failure.expected.key == "judge.fill"
