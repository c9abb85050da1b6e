"""The one judge: whether a device's replies are among those that the model allows."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ascert.conformance.judging.discarding import check_not_skipped
from ascert.conformance.judging.explain import explain
from ascert.conformance.results import Failure
from ascert.devices.transport.link import Crash, checked
from ascert.model.expected import RegisterBits
from ascert.model.outcome import Outcome
from ascert.model.prediction import Prediction, predictions, requirements_of
from ascert.spec import steps as st
from ascert.spec.convert import convert
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec
from ascert.spec.program import parse_steps, plain_values
from ascert.spec.protocol import MAIN_PRODUCT, Reply, Result
from ascert.spec.rulebook import Spec


class Mismatch(NamedTuple):
    step: int
    kind: str
    run: Prediction


def judge(
    program: Sequence[st.Step | dict[str, Any]],
    replies: Sequence[dict[str, Any]],
    readings: Mapping[str, str] | None = None,
    spec: Spec | None = None,
    product: str = MAIN_PRODUCT,
    edition: str | None = None,
) -> Failure | None:
    """Returns None if the replies are right. At a point not in `readings`, any one reading passes.

    Raises `UserError` for a program that is malformed or outside the suite.
    """
    check_not_skipped(replies)
    spec, steps = spec or load_spec(), parse_steps(program)
    required = spec.required_readings(edition, readings or {}, product)
    taken = {point: (reading,) for point, reading in required.items()}
    runs = list(predictions(steps, spec, taken, product))
    if outside := requirements_of(runs).outside:
        raise UserError(outside)
    listed: list[Any] = convert(replies, list, "replies")
    typed = [parse_reply(reply, f"replies[{index}]") for index, reply in enumerate(listed)]
    answer = checked(Result("", typed), "", len(steps))
    if isinstance(answer, Crash):
        return Failure(answer.problem, ["call.answered"])
    _, mismatch = compare(runs, typed)
    return explain(steps, typed, *mismatch) if mismatch else None


def parse_reply(reply: Mapping[str, Any], where: str) -> Reply:
    return convert(plain_values(reply), Reply, where)


def compare(
    runs: Iterable[Prediction], replies: Sequence[Reply]
) -> tuple[list[Prediction], Mismatch | None]:
    """The runs that the replies fit. If none does, the mismatch of the run that fits longest."""
    fitting, latest = [], None
    for run in runs:
        for index, (outcome, reply) in enumerate(zip(run.outcomes, replies, strict=False)):
            if kind := difference(outcome, reply):
                if latest is None or index > latest.step or _is_nearer(run, latest, index, reply):
                    latest = Mismatch(index, kind, run)
                break
        else:
            fitting.append(run)
    return fitting, None if fitting else latest


def _is_nearer(run: Prediction, best: Mismatch, index: int, reply: Reply) -> bool:
    """Whether this run has fewer wrong elements at the same step than the best so far.

    Under the wrong reading of an open point, right elements would be blamed too.
    """
    ours, theirs = run.outcomes[index], best.run.outcomes[index]
    if index < best.step or {best.kind, difference(ours, reply)} != {"wrong-data"}:
        return False
    return wrong_places(ours, reply).size < wrong_places(theirs, reply).size


def wrong_places(outcome: Outcome, reply: Reply) -> NDArray[np.intp]:
    """The wrong elements, bytes or bits of CTRL, in a reply of the right shape."""
    expected = outcome.expected
    if isinstance(expected, RegisterBits):
        wrong = expected.wrong_bits(reply.value or 0)
        return np.flatnonzero([wrong >> bit & 1 for bit in range(64)]) + expected.start
    assert expected
    return expected.wrong(bytes.fromhex(reply.data or ""))


def difference(outcome: Outcome, reply: Reply) -> str | None:
    """How the reply is wrong, as the name of a message in `judge.yaml`. None if it is right."""
    error, expected = reply.error, outcome.expected
    if outcome.violations:
        if error is None:
            return "accepted"
        named = [broken for broken in outcome.violations if error.kind in (None, broken.kind)]
        if not named:
            return "wrong-kind"
        if error.param is None or any(not v.params or error.param in v.params for v in named):
            return None
        return "wrong-param"
    if error is not None:
        return "refused"
    if expected is None:
        return None
    if isinstance(expected, RegisterBits):
        if reply.value is None:
            return "no-value"
        return "wrong-value" if expected.wrong_bits(reply.value) else None
    try:
        actual = bytes.fromhex(reply.data)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return "no-data"
    allowed = expected.data
    if len(actual) != len(allowed):
        return "wrong-length"
    return "wrong-data" if actual != allowed and expected.wrong(actual).size else None
