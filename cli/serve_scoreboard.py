"""Answers the scoreboard's messages for `ascert serve`, with text in the chosen languages."""

from collections.abc import Sequence
from typing import Any

from ascert.conformance.judging import scoreboard_messages as messages
from ascert.conformance.judging.scoreboard import Expectation, Scoreboard
from ascert.model.device import violation_note
from ascert.reports.terminal import failure_text
from ascert.reports.view import SpecView
from ascert.spec.language import Language, Note, UserError, note, printable

_KNOWN_AS_FF = bytes.maketrans(b"\x01", b"\xff")


class ScoreboardServer:
    def __init__(self, board: Scoreboard, langs: Sequence[Language]) -> None:
        self._board, self._langs = board, langs
        self.stray_line: Note | None = None  # about the first line that was not a request

    def answer(self, request: dict[str, Any], line: int) -> messages.Answer:
        try:
            match request.get("msg"):
                case "step":
                    return self._step(_field(request, "step"))
                case "check":
                    return self._check(_field(request, "step"), _field(request, "reply"))
                case "power-on":
                    warnings = [self._said(each) for each in self._board.left_on]
                    self._board.power_on()
                    return messages.PoweredOn(warnings)
            problem = note("scoreboard.bad-request", line=line)
            self.stray_line = self.stray_line or problem
        except UserError as error:
            problem = error.note
        return messages.Unjudged(self._said(problem), problem)

    def _step(self, step: Any) -> messages.Expected:
        expected = self._board.step(step)
        if problem := expected.unjudged:
            raise UserError(problem)
        reply, violations = expected.reply, expected.violations
        return messages.Expected(
            *self._taken(expected),
            text="\n".join([self._said(violation_note(each)) for each in violations]),
            known=expected.known.tobytes().translate(_KNOWN_AS_FF).hex(),
            value_mask=expected.value_mask,
            reply=reply,
            violations=[
                messages.BrokenRule(each.rule, each.kind, each.params, each.value, each.allowed)
                for each in violations
            ],
        )

    def _check(self, step: Any, reply: Any) -> messages.Passed | messages.Failed:
        board = self._board
        failure = board.check(step, reply)
        assert board.latest
        if failure is None:
            return messages.Passed(*self._taken(board.latest))
        texts = [failure_text(SpecView(board.spec, lang), failure) for lang in self._langs]
        return messages.Failed(*self._taken(board.latest), "\n".join(texts), failure)

    def _taken(self, expected: Expectation) -> tuple[int, list[Any], bool, list[str]]:
        warnings = [self._said(each) for each in expected.warnings]
        return expected.index, expected.transfers.tolist(), expected.transfers_known, warnings

    def _said(self, message: Note) -> str:
        return "\n".join(printable(message.in_(lang)) for lang in self._langs)


def _field(request: dict[str, Any], name: str) -> Any:
    if name not in request:
        raise UserError("input.in", note("input.missing", name=name), where=request["msg"])
    return request[name]
