"""The model as a testbench's scoreboard: it is given one step at a time, and keeps its state."""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ascert.conformance.judging.explain import explain
from ascert.conformance.judging.judge import compare, difference, parse_reply
from ascert.conformance.results import Failure
from ascert.model.advice import advice_on, other_readings
from ascert.model.device import reply_to
from ascert.model.expected import RegisterBits
from ascert.model.lockstep import Alternative, Lockstep
from ascert.model.outcome import Outcome, Violation
from ascert.model.prediction import Prediction
from ascert.model.trace import WorkLimitError
from ascert.spec import steps as st
from ascert.spec.language import Note, UserError
from ascert.spec.loader import load_spec
from ascert.spec.paths import PATHS
from ascert.spec.program import parse_step
from ascert.spec.protocol import MAIN_PRODUCT, Reply
from ascert.spec.rulebook import Spec

# The latest steps are kept, to explain a failure. Each counts as its data plus `_STEP_BYTES`.
_HISTORY_BYTES = 32 << 20
_STEP_BYTES = 4096
_NO_REPLY = Reply()


class Expectation:
    """What the model says of one step. Each part is worked out when it is asked for."""

    __slots__ = ("_alternatives", "_outcome", "_spec", "_step", "index")

    def __init__(self, index: int, step: st.Step, found: list[Alternative], spec: Spec) -> None:
        self.index, self._step, self._alternatives, self._spec = index, step, found, spec
        self._outcome = found[0].outcome

    @property
    def reply(self) -> dict[str, Any]:
        """The expected reply, in the form that the protocol uses."""
        return reply_to(self._outcome)

    @property
    def unjudged(self) -> Note | None:
        """Why no source gives the call's result, if none does."""
        return _outside(self._alternatives)

    @property
    def known(self) -> NDArray[np.bool_]:
        """For each byte of the reply's data, whether every right device gives that very byte."""
        expected = self._outcome.expected
        if expected is None or isinstance(expected, RegisterBits):
            return np.zeros(0, bool)
        known = expected.known()
        if self.unjudged:
            return np.zeros_like(known)
        for other in (each.outcome.expected for each in self._alternatives[1:]):
            if not isinstance(other, type(expected)):
                return np.zeros_like(known)
            ours, theirs = (np.frombuffer(each.data, np.uint8) for each in (expected, other))
            known &= other.known() & (ours == theirs)
        return known

    @property
    def value_mask(self) -> int:
        """The bits of the reply's `value` that every right device gives."""
        registers = [each.outcome.expected for each in self._alternatives]
        if not isinstance(first := registers[0], RegisterBits):
            return 0
        mask = (1 << 64) - 1
        for register in registers:
            if isinstance(register, RegisterBits):
                mask &= ~(register.unjudged | register.value ^ first.value)
        return mask

    @property
    def transfers(self) -> NDArray[np.uint64]:
        """A row for each block of a copy: its source address, destination address and length."""
        transfer = self._outcome.transfer
        return transfer.blocks() if transfer else np.zeros((0, 3), np.uint64)

    @property
    def transfers_known(self) -> bool:
        """Whether every right device that accepts the call moves those very blocks."""
        copies = [each.outcome for each in self._alternatives if each.outcome.transfer]
        ways = {(each.loop, each.transfer and each.transfer.moves) for each in copies}
        return len(ways) <= 1 and not self.unjudged

    @property
    def violations(self) -> list[Violation]:
        return [each._replace(step=self.index) for each in self._outcome.violations]

    @property
    def warnings(self) -> list[Note]:
        outcome, (first, *rest) = self._outcome, self._alternatives
        found = [*outcome.cautions, *advice_on(self._step, outcome, self._spec)]
        if not rest:
            return found
        taken, others = _readings_behind(first), defaultdict[str, dict[str, None]](dict)
        for each in (each for each in rest if each.outcome.answer != outcome.answer):
            differing = [(k, v) for k, v in _readings_behind(each).items() if v != taken[k]]
            if len(differing) == 1:
                others[differing[0][0]][differing[0][1]] = None
        return found + [other_readings(key, taken[key], x, outcome) for key, x in others.items()]


def _readings_behind(alternative: Alternative) -> dict[str, str]:
    firsts = {point: names[0] for point, names in alternative.allowed.items()}
    return firsts | dict(alternative.readings)


class Scoreboard:
    """Starts from power-on. Give every step, in order, to either `step` or `check`."""

    def __init__(
        self,
        readings: Mapping[str, str] | None = None,
        spec: Spec | None = None,
        product: str = MAIN_PRODUCT,
        edition: str | None = None,
    ) -> None:
        self.spec = spec or load_spec()
        required = self.spec.required_readings(edition, readings or {}, product)
        self._model = Lockstep(self.spec, required, product)
        self._history: deque[tuple[st.Step, Outcome, Reply, int]] = deque()
        self._history_bytes = 0
        self.steps = 0
        self.latest: Expectation | None = None  # of the last step, also if it went to `check`

    def power_on(self) -> None:
        """The device has been reset. It is still held to the readings that it has shown."""
        self._model.power_on()
        self._history.clear()
        self._history_bytes = 0

    @property
    def readings(self) -> dict[str, tuple[str, ...]]:
        """For each open point, the readings that fit the device's replies so far."""
        return self._model.readings

    @property
    def left_on(self) -> list[Note]:
        """Warnings for what the next kernel would inherit."""
        return self._model.branches[0].machine.state_left_on()

    def step(self, step: st.Step | Mapping[str, Any]) -> Expectation:
        """Runs a step. If only some readings refuse it, the most favoured one decides."""
        typed, offered = self._parse(step), []

        def choose(found: list[Alternative]) -> list[Alternative]:
            offered.extend(found)
            return _like_the_first(found)

        self._advance(typed, _NO_REPLY, choose)
        self.latest = Expectation(self.steps - 1, typed, offered, self.spec)
        return self.latest

    def check(self, step: st.Step | Mapping[str, Any], reply: Mapping[str, Any]) -> Failure | None:
        """None if the reply is right. After a failure it goes on as if the reply had been right.

        Raises `UserError` for a step that is malformed or whose result no source gives.
        """
        typed, answer = self._parse(step), parse_reply(reply, f"replies[{self.steps}]")
        misfits: list[Alternative] = []

        def choose(found: list[Alternative]) -> list[Alternative]:
            if _outside(found):
                return found
            fitting = [each for each in found if not difference(each.outcome, answer)]
            misfits.extend(() if fitting else found)
            return fitting or _like_the_first(found)

        kept = self._advance(typed, answer, choose)
        self.latest = Expectation(self.steps - 1, typed, kept, self.spec)
        if unjudged := _outside(kept):
            raise UserError(unjudged)
        return self._explain(misfits) if misfits else None

    def _parse(self, step: st.Step | Mapping[str, Any]) -> st.Step:
        return parse_step(step, f"steps[{self.steps}]")

    def _advance(
        self, step: st.Step, reply: Reply, choose: Callable[[list[Alternative]], list[Alternative]]
    ) -> list[Alternative]:
        try:
            kept = self._model.step(step, choose)
        except WorkLimitError as error:
            self._forget_destination(step)
            raise UserError(error.reason) from None
        if _outside(kept) and st.op_of(step).family == "copy":
            self._forget_destination(step)
        first = kept[0]
        self.steps += 1
        weight = _STEP_BYTES + first.branch.machine.trace.work.get("limit.bytes", 0)
        weight += len(getattr(first.outcome.expected, "bits", ()))
        self._history.append((step, first.outcome, reply, weight))
        self._history_bytes += weight
        while self._history_bytes - weight > _HISTORY_BYTES:
            self._history_bytes -= self._history.popleft()[3]
        return kept

    def _forget_destination(self, step: st.Step) -> None:
        """After a step that the model cannot follow, makes the memory that it wrote unknown."""
        if isinstance(step, st.Copy):
            self._model.forget(PATHS[step.type].destination)
        elif isinstance(step, st.CopyOut):
            self._model.forget("GM")
        elif isinstance(step, st.Write | st.Fill):
            self._model.forget(step.mem)

    def _explain(self, misfits: list[Alternative]) -> Failure:
        steps, outcomes, replies, _ = zip(*self._history, strict=True)
        latest = [Prediction([x.outcome], x.branch.machine.trace) for x in misfits]
        nearest = compare(latest, replies[-1:])[1]
        assert nearest
        run = Prediction([*outcomes[:-1], *nearest.run.outcomes], nearest.run.trace)
        failure = explain(steps, replies, len(steps) - 1, nearest.kind, run)
        return replace(failure, step=self.steps - 1)


def _outside(found: list[Alternative]) -> Note | None:
    for each in found:
        if each.outcome.outside:
            return each.outcome.outside
    return None


def _like_the_first(found: list[Alternative]) -> list[Alternative]:
    is_refused = bool(found[0].outcome.violations)
    return [each for each in found if bool(each.outcome.violations) == is_refused]
