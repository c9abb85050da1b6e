"""One device under the judge: decides whether a case may be sent, sends it and judges it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from ascert.conformance.judging.admission import why_unfit
from ascert.conformance.judging.explain import SHOWN_CALLS, explain
from ascert.conformance.judging.fixed_ctrl import fixed_ctrl_of, in_step_with, without_writes
from ascert.conformance.judging.judge import compare
from ascert.conformance.programs.case import Case
from ascert.conformance.results import CaseResult, Failure, Scope, Status
from ascert.devices.transport.link import Answer, Crash, Link
from ascert.devices.transport.recorded import RecordedLink, ReplyNotRecorded
from ascert.model.loops import SECOND_SET
from ascert.model.prediction import Prediction, Readings, Requirements, predictions, requirements_of
from ascert.spec import steps as st
from ascert.spec.language import Note, UserError, note
from ascert.spec.program import describe
from ascert.spec.protocol import Hello, Refusal, Reply, Result, Skip
from ascert.spec.rulebook import Spec

_PROTOCOL_SOURCE = "ascert"
Meanwhile = Callable[[Prediction], object]


@dataclass(slots=True)
class Attempt:
    """What came of sending one case.

    `runs` are the model's runs that the replies fit, or else the one that they fit longest.
    """

    status: Status
    needs: Requirements
    runs: list[Prediction] = field(default_factory=list)
    failure: Failure | None = None
    reason: Note | None = None
    judged: int = 0  # steps
    replies: Sequence[Reply] = ()
    other_runs: Sequence[Prediction] = ()  # after a failure, the runs under the other readings


def starting_readings(spec: Spec, hello: Hello, scope: Scope) -> dict[str, tuple[str, ...]]:
    """Raises `UserError` if a required reading is one that the device says it cannot take."""
    required = spec.required_readings(scope.edition, scope.pinned, hello.product)
    readings: dict[str, tuple[str, ...]] = {point: (name,) for point, name in required.items()}
    # An edition binds a device only outside the extensions that it lists.
    for point, implied in spec.readings_implied_by(hello.extensions).items():
        if (name := scope.pinned.get(point, implied)) != implied:
            clash = {"point": point, "reading": name, "implied": implied}
            raise UserError("run.reading-against-extension", **clash)
        readings[point] = (implied,)
    if not hello.checks:
        for point, name in scope.pinned.items():
            if spec.points[point].readings[name].refuses:
                raise UserError("run.reading-needs-checks", point=point, reading=name)
        readings.setdefault(SECOND_SET, ("replaces",))
    fixed = fixed_ctrl_of(spec, hello)
    return fixed.readings | readings if fixed else readings


class Session:
    def __init__(self, link: Link, spec: Spec, readings: Readings) -> None:
        self.link, self.spec, self.readings = link, spec, readings
        self.hello, self.fixed = link.hello, fixed_ctrl_of(spec, link.hello)
        self.previous: list[st.Step] = []  # the last program that the device answered

    def attempt(self, case: Case, meanwhile: Meanwhile | None = None) -> Attempt:
        """Sends and judges a case.

        While the device runs a valid program, `meanwhile` may be called with the model's first run.
        """
        runs, needs, reason = self._admit(case)
        if reason:
            return Attempt("not-run", needs, runs[:1], reason=reason)
        try:
            answer = self._exchange(case, runs, needs, None if needs.refusable else meanwhile)
        except ReplyNotRecorded:
            return Attempt("not-run", needs, runs[:1], reason=note("run.no-reply"))
        if isinstance(answer, Skip):
            reason = note("run.skipped", reason=answer.reason[:300])
            return Attempt("not-run", needs, runs[:1], reason=reason)
        if isinstance(answer, Result):
            is_refusable = needs.refusable and self.hello.aborts
            self.previous = [] if is_refusable else self.as_sent(case.steps)
        return self.judge(case, runs, needs, answer)

    def judge(
        self, case: Case, runs: list[Prediction], needs: Requirements, answer: Result | Crash
    ) -> Attempt:
        if isinstance(answer, Crash):
            sent = self.as_sent(case.steps)
            calls = [describe(step) for step in sent if st.op_of(step).family != "back-door"]
            failure = Failure(
                answer.problem, ["call.answered"], calls=calls[-SHOWN_CALLS:], log=answer.log
            )
            return Attempt(
                "timeout" if answer.how == "timeout" else "crash", needs, runs[:1], failure
            )
        fitting, mismatch = compare(runs, answer.steps)
        if mismatch is None:
            return Attempt("pass", needs, fitting, judged=len(answer.steps), replies=answer.steps)
        failure = replace(
            explain(case.steps, answer.steps, *mismatch, case.rule), log=self.link.log()
        )
        others = [run for run in runs if run is not mismatch.run]
        judged = mismatch.step + 1
        return Attempt("fail", needs, [mismatch.run], failure, None, judged, answer.steps, others)

    def result(self, case: Case, attempt: Attempt) -> CaseResult:
        result = case_result(self.spec, case, attempt, self.readings)
        if self.fixed and attempt.status != "not-run":
            return replace(result, rules=[r for r in result.rules if r not in self.fixed.rules])
        return result

    def as_sent(self, steps: list[st.Step]) -> list[st.Step]:
        return without_writes(steps) if self.fixed else steps

    def predictions(self, steps: st.Program, dry: bool = False) -> list[Prediction]:
        """What this device may answer."""
        if self.fixed:
            return list(self.fixed.predictions(steps, self.readings, dry))
        return list(predictions(steps, self.spec, self.readings, self.hello.product, dry))

    def requests(self, case: Case) -> Iterator[tuple[str, st.Program]]:
        """The id and steps of every program that `attempt` might send for this case, in order."""
        runs, needs, reason = self._admit(case, dry=True)
        if reason:
            return
        cuts = self._cuts(runs, needs)
        programs = [case.before] if case.before else []
        programs += [case.steps[: end + 1] for end in cuts]
        if not cuts or not (_all_refuse(runs, cuts[-1]) or cuts[-1] + 1 == len(case.steps)):
            programs.append(case.steps)
        yield from ((case.run_id(steps), self.as_sent(steps)) for steps in programs)
        for lead_in in (_lead_in(case, end) for end in cuts if end):
            yield lead_in.run_id(lead_in.steps), self.as_sent(lead_in.steps)
        twin_requests = list(self.requests(_twin(case))) if cuts and case.twin else []
        yield from twin_requests
        if 0 in cuts and not twin_requests:
            alive = _sign_of_life(case, self.hello)
            yield alive.run_id(alive.steps), alive.steps

    def _admit(
        self, case: Case, dry: bool = False
    ) -> tuple[list[Prediction], Requirements, Note | None]:
        runs = list(predictions(case.steps, self.spec, self.readings, self.hello.product, dry))
        needs = requirements_of(runs)
        reason = why_unfit(case, needs, self.spec, self.hello, self.readings)
        if self.fixed and not reason:
            runs = self.predictions(case.steps, dry)
            reason = requirements_of(runs).outside
        return runs, needs, reason

    def _cuts(self, runs: list[Prediction], needs: Requirements) -> list[int]:
        """The steps after which to cut the program, for a device that refuses a call by crashing.

        A crash does not say which step caused it, so each program sent ends at a refusable call.
        """
        cuts = []
        for end in sorted(needs.refusable) if self.hello.aborts else ():
            cuts.append(end)
            if _all_refuse(runs, end):
                break
        return cuts

    def _send(
        self, case: Case, steps: list[st.Step], meanwhile: Callable[[], object] = lambda: None
    ) -> Answer:
        answer = self.link.exchange_during(meanwhile, case.run_id(steps), self.as_sent(steps))
        if self.fixed and isinstance(answer, Result):
            return replace(answer, steps=in_step_with(steps, answer.steps))
        return answer

    def _exchange(
        self, case: Case, runs: list[Prediction], needs: Requirements, meanwhile: Meanwhile | None
    ) -> Answer:
        if case.before and not isinstance(answer := self._send(case, case.before), Result):
            return answer
        for end in self._cuts(runs, needs):
            answer = self._send(case, case.steps[: end + 1])
            if isinstance(answer, Crash) and answer.how == "exit":
                return self._refusal_by_crash(case, end, answer)
            if not isinstance(answer, Result) or end + 1 == len(case.steps):
                return answer
            if any(reply.error for reply in answer.steps) or compare(runs, answer.steps)[1]:
                return answer
        return self._send(case, case.steps, lambda: meanwhile and meanwhile(runs[0]))

    def _refusal_by_crash(self, case: Case, end: int, crash: Crash) -> Answer:
        """Counts a crash as a refusal, if the device survives the earlier steps and the valid twin.

        If the case has neither, the device must answer some other valid program.
        """
        replies: Sequence[Reply] = []
        if end:
            lead_in = self._send(cut := _lead_in(case, end), cut.steps)
            if not isinstance(lead_in, Result):
                return lead_in
            replies = lead_in.steps
        twin = self.attempt(_twin(case)) if case.twin else None
        if twin and twin.failure:
            return replace(crash, problem=note("judge.twin-failed", twin.failure.problem))
        if twin and twin.reason and twin.reason.key in ("run.no-reply", "run.skipped"):
            raise ReplyNotRecorded
        has_answered = end > 0 or (twin is not None and twin.status == "pass")
        if not has_answered and (instead := self._check_alive(case, crash)):
            return instead
        return Result(crash.id, [*replies, Reply(error=Refusal())])

    def _check_alive(self, case: Case, crash: Crash) -> Answer | None:
        """None if the device answers a valid program, or else the answer to give the case."""
        alive = _sign_of_life(case, self.hello)
        try:
            answer = self._send(alive, alive.steps)
        except ReplyNotRecorded:
            # An export of suite 1.0 has no such program, so any other valid answer will do.
            if isinstance(self.link, RecordedLink) and self.link.has_valid_answer():
                return None
            raise
        if isinstance(answer, Skip):
            return answer
        if isinstance(answer, Result) and not any(reply.error for reply in answer.steps):
            return None
        return replace(crash, problem=note("device.answers-nothing", crash.problem))


def case_result(spec: Spec, case: Case, attempt: Attempt, readings: Readings) -> CaseResult:
    run = attempt.runs[0]
    rules = run.rules()
    # What the protocol itself demands is no evidence about the hardware.
    evidence = [r for r in rules if r == case.rule or spec.rules[r].source.page != _PROTOCOL_SOURCE]
    is_pass = attempt.status == "pass"
    unseen = is_pass and any(o.expected for o in run.outcomes[attempt.judged :])
    failure = attempt.failure
    if failure and case.is_probe and attempt.status == "fail":
        failure = replace(failure, rules=list(dict.fromkeys([*failure.rules, case.rule])))
    return CaseResult(
        case.id,
        "diagnostic" if attempt.needs.diagnostic else "functional",
        attempt.status,
        case.rule or (failure.rules[0] if failure else "call.answered"),
        sorted(rules),
        spec.weakest_grade(evidence),
        attempt.reason,
        failure,
        unseen,
        less_favoured=less_favoured(spec, attempt.runs, readings) if is_pass else [],
    )


def less_favoured(
    spec: Spec, fitting: list[Prediction], readings: Readings
) -> list[tuple[str, str]]:
    """The unsettled points, with their reading, at which only a less favoured reading fits."""
    found = []
    for point, reading in fitting[0].trace.consulted.items():
        options = spec.points[point].readings
        if options[reading].less_favoured and len(readings.get(point) or options) > 1:
            taken = [run.trace.consulted.get(point) for run in fitting]
            if all(name and options[name].less_favoured for name in taken):
                found.append((point, reading))
    return found


def unreached_result(
    spec: Spec, case: Case, readings: Readings, product: str, reason: Note | None
) -> CaseResult:
    """The result of a case that was never sent. The model gives its level, rules and grade."""
    runs = list(predictions(case.steps, spec, readings, product))
    return case_result(
        spec, case, Attempt("not-run", requirements_of(runs), runs, reason=reason), readings
    )


def _all_refuse(runs: list[Prediction], step: int) -> bool:
    return all(run.outcomes[step].violations for run in runs)


def _lead_in(case: Case, end: int) -> Case:
    return Case(f"{case.id}#lead-in", case.rule, case.steps[:end])


def _twin(case: Case) -> Case:
    return Case(f"{case.id}#twin", case.rule, case.twin)


def _sign_of_life(case: Case, hello: Hello) -> Case:
    """A program that is valid on every product. It is empty if the device has no back door."""
    steps: list[st.Step] = [st.Write("UB", 0, "00" * 32), st.Fill("UB", 0, 32, 0)]
    return Case(f"{case.id}#alive", case.rule, [s for s in steps if st.op_name(s) in hello.ops])


def readings_shown(case: Case, attempt: Attempt) -> tuple[str, ...]:
    """The readings that a probe's replies fit; none if it failed or could not run."""
    if attempt.status != "pass":
        return ()
    return tuple(
        dict.fromkeys(filter(None, (run.trace.consulted.get(case.rule) for run in attempt.runs)))
    )
