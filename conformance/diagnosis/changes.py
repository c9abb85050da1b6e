"""The simple changes to a program, or to the model, that may explain a device's answers."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ascert.conformance.diagnosis.misreadings import Edit, miscalculations, misreadings
from ascert.conformance.diagnosis.recomputing import Recompute, other_results
from ascert.conformance.diagnosis.trials import Row, Trial
from ascert.conformance.diagnosis.wiring import miswirings
from ascert.model.ctrl import Ctrl
from ascert.model.expected import Elements, RegisterBits
from ascert.model.features import Call
from ascert.model.machine import Machine
from ascert.model.numerics.formats import as_bits
from ascert.model.outcome import Outcome
from ascert.spec.language import Note, note
from ascert.spec.schema import FieldRule

Run = Callable[[Machine, Call], Outcome]
Code = tuple[FieldRule, int]


class Kind(NamedTuple):
    """Of calls: those of one op, or only those on one path or field."""

    op: str
    which: str = ""
    is_refused: bool = False

    def __str__(self) -> str:
        return f"{self.op}({self.which})" if self.which else self.op

    def has(self, call: Call) -> bool:
        is_of_op = call.op.name == self.op and call.is_refused == self.is_refused
        return is_of_op and (not self.which or self.which == _which(call))


class Confusion(NamedTuple):
    """The calls in which a field or argument has either of two values. It goes wrong both ways."""

    value_in: Callable[[Call], object]
    values: tuple[object, object]

    def has(self, call: Call) -> bool:
        return self.value_in(call) in self.values


class Defaults(NamedTuple):
    """The first call, which meets the power-on state, and those of the ops that restore it."""

    ops: tuple[str, ...]

    def has(self, call: Call) -> bool:
        return call.number == 0 or call.op.name in self.ops


class Change(NamedTuple):
    """`run` takes the place of each failing call, or of each call of `kind` if it has one.

    Changes that are `about` the same thing exclude each other.
    """

    words: Note
    about: str
    run: Run = lambda *_: Outcome()
    kind: Kind | Confusion | Defaults | None = None
    recompute: Callable[[Call], Outcome] | None = None  # in place of `run`, if it needs no state
    is_of_computations: bool = False  # no other call sees the change
    is_detailed: bool = False  # one to the failing call says more, if it does as well


def other_codes(trial: Trial, row: Row) -> Iterator[Code]:
    """What the CTRL fields behind this row could have held instead."""
    call = trial.examined.calls[trial.step]
    if isinstance(expected := call.outcome.expected, RegisterBits):
        given = (trial.examined.attempt.replies[row.step].value or 0) << expected.start
        for field in call.spec.fields.values():
            if field.mask >> row.place & 1 and not field.mask & ~expected.mask:
                yield field, (given & field.mask) >> field.bits[0]
        return
    for key, taken in reversed(dict(call.outcome.ctrl).items()):  # the most specific is read last
        field = call.spec.fields[key]
        yield from ((field, code) for code in field.codes if code != taken)


def with_code(field: FieldRule, code: int) -> Change:
    words = note("as-if.value", name=field.label, value=code)
    return Change(words, field.label, reading_as(field, lambda _: code))


def reading_as(field: FieldRule, code_in: Callable[[Ctrl], int]) -> Run:
    """The call sees another code, and the register keeps its own."""

    def run(machine: Machine, call: Call) -> Outcome:
        held = machine.ctrl.code(field.id)
        _put(machine, field, code_in(machine.ctrl))
        outcome = machine.step(call.step)
        _put(machine, field, held)
        return outcome

    return run


def changes_to_state(call: Call, codes: Sequence[Code]) -> Iterator[Change]:
    """Those to earlier calls that could have made this one wrong, as each of `codes` would."""
    kinds = _earlier_kinds(call) if codes or call.outcome.transfer else []
    accepted = sorted((kind for kind in kinds if not kind.is_refused), key=lambda x: x.which > "")
    for kind in accepted:
        yield Change(
            note("as-if.omitted", call=str(kind)),
            str(kind),
            kind=kind,
            is_detailed=bool(kind.which),
        )
        if codes and kind == Kind("SetCtrlSpr"):
            yield Change(note("as-if.only-sets"), "only-sets", _only_setting, kind)
        if codes and call.op.result_type and not kind.which:
            words = note("as-if.unseen", call=str(kind))
            yield Change(words, f"{kind} unseen", kind=kind, is_of_computations=True)
    for field, code in codes:
        yield from _other_defaults(field, code)
        yield from _other_writes(kinds, field, code)


def changes_to_call(trial: Trial, row: Row, codes: Sequence[Code]) -> Iterator[Change]:
    """Those to the failing call itself. The more telling come first."""
    call = trial.examined.calls[trial.step]
    if call.op.follows_ctrl:
        yield from (with_code(*each) for each in codes)
    if call.outcome.transfer:
        yield Change(note("as-if.unwritten"), "copy")
    if isinstance(call.outcome.expected, Elements):
        got = trial.examined.given(row.step, row.place)
        for words, about, recompute in other_results(call.outcome.expected, got):
            yield Change(words, about, recompute=partial(_recomputed, recompute))
    if call.op.family in ("copy", "elementwise"):
        for words, about, edit in misreadings(call.step):
            yield Change(words, about, _with_step(type(call.step), edit))
    if call.outcome.loop and call.step.type in call.outcome.looped:
        once = _with_loop(lambda loop: replace(loop, loop1Size=1, loop2Size=1))
        yield Change(note("as-if.unlooped"), "looped", once)
        for words, about, edit in misreadings(call.outcome.loop):
            yield Change(words, about, _with_loop(edit))


def changes_to_wiring(failures: Sequence[tuple[Trial, Row]]) -> Iterator[Change]:
    """Those that would give the first failure, in the lanes that all the failures lie in."""
    trial, row = failures[0]
    expected = trial.examined.calls[trial.step].outcome.expected
    if isinstance(expected, Elements):
        data = bytes.fromhex(trial.examined.attempt.replies[row.step].data or "")
        got = as_bits(data, expected.operation.result_type)
        wrong = [each.examined.wrong[own.step].places for each, own in failures]
        for words, about, recompute in miswirings(expected, got, wrong[0], np.concatenate(wrong)):
            yield Change(words, about, recompute=partial(_recomputed, recompute))


def changes_to_numbers(call: Call) -> Iterator[Change]:
    """Those to the counts and distances of a failing copy, and of its loop."""
    if call.op.family == "copy":
        for words, about, edit in miscalculations(call.step):
            yield Change(words, about, _with_step(type(call.step), edit))
    if call.outcome.loop and call.step.type in call.outcome.looped:
        for words, about, edit in miscalculations(call.outcome.loop):
            yield Change(words, about, _with_loop(edit))


def _earlier_kinds(call: Call) -> list[Kind]:
    """Of the calls that are there to change state, the latest first."""
    kinds, earlier = list[Kind](), call.previous
    while earlier:
        if earlier.op.family in ("state", "atomic-setter") and not earlier.op.reply:
            kinds += [Kind(earlier.op.name, x, earlier.is_refused) for x in ("", _which(earlier))]
        earlier = earlier.previous
    return list(dict.fromkeys(kinds))


def _which(call: Call) -> str:
    return str(call["path"] or (call["bits"] if call["bits"].startswith("CTRL") else ""))


def _other_defaults(field: FieldRule, code: int) -> Iterator[Change]:
    """The field starts with this code, and is perhaps also restored to it."""

    def run(ops: tuple[str, ...], machine: Machine, call: Call) -> Outcome:
        if call.number == 0:
            _put(machine, field, code)
        outcome = machine.step(call.step)
        if call.op.name in ops and outcome.ctrl_written & field.mask:
            _put(machine, field, code)
        return outcome

    if code != field.default:
        for key, ops in (("default", ("ResetCtrlSpr", "InitSocState")), ("at-power-on", ())):
            words = note(f"as-if.{key}", name=field.label, value=code)
            yield Change(words, f"{field.label} {key}", partial(run, ops), Defaults(ops))


def _other_writes(kinds: Sequence[Kind], field: FieldRule, code: int) -> Iterator[Change]:
    """A call leaves the field alone, or puts the code in it."""

    def run(new: int | None, machine: Machine, call: Call) -> Outcome:
        held = machine.ctrl.code(field.id)
        outcome = machine.step(call.step)
        _put(machine, field, held if new is None else new)
        return outcome

    for kind in kinds:
        names = {"call": str(kind), "name": field.label}
        if not kind.is_refused:
            yield Change(
                note("as-if.leaves", **names),
                f"{kind} leaves",
                partial(run, None),
                kind,
                is_detailed=True,
            )
        key = "as-if.refused-writes" if kind.is_refused else "as-if.writes"
        yield Change(
            note(key, **names, value=code),
            f"{kind} writes",
            partial(run, code),
            kind,
            is_detailed=True,
        )


def _only_setting(machine: Machine, call: Call) -> Outcome:
    held = sum(machine.ctrl.code(key) << f.bits[0] for key, f in call.spec.fields.items())
    outcome = machine.step(call.step)
    machine.ctrl.bits |= held
    return outcome


def _put(machine: Machine, field: FieldRule, code: int) -> None:
    machine.ctrl.bits = machine.ctrl.bits & ~field.mask | code << field.bits[0]


def _recomputed(recompute: Recompute, call: Call) -> Outcome:
    old = call.outcome.expected
    return Outcome(expected=recompute(old) if isinstance(old, Elements) else old)


def _with_step(kind: type, edit: Edit) -> Run:
    return lambda machine, call: machine.step(
        edit(call.step) if isinstance(call.step, kind) else call.step
    )


def _with_loop(edit: Edit) -> Run:
    def run(machine: Machine, call: Call) -> Outcome:
        settings = machine.loops.state.settings(getattr(call.step, "type", -1))
        if not settings:
            return machine.step(call.step)
        settings.append(edit(settings[-1]))
        outcome = machine.step(call.step)
        settings.pop()
        return outcome

    return run
