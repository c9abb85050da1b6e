"""A Hypothesis state machine with a rule for each call. It judges the whole program at teardown."""

from collections.abc import Callable
from functools import partial
from typing import Any

from hypothesis import strategies as hs
from hypothesis import target
from hypothesis.stateful import RuleBasedStateMachine, rule

from ascert.conformance.coverage.meter import Meter
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.running.tester import Tester
from ascert.conformance.running.worker import Worker
from ascert.devices.transport.inprocess import InProcessLink
from ascert.devices.transport.link import Device
from ascert.fuzz import history, refusals
from ascert.fuzz.aims import light_aims
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.contested import contested_calls
from ascert.fuzz.generate import moves
from ascert.fuzz.generator import Move, ProgramGenerator
from ascert.fuzz.invalid import invalid_calls_of
from ascert.fuzz.layouts import solved_copy
from ascert.fuzz.strategies import DrawnChoices, capabilities_for
from ascert.fuzz.valid import moves_by_op
from ascert.model.prediction import predictions
from ascert.spec import steps as st
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec
from ascert.spec.rulebook import Spec

Judge = Callable[[list[st.Step]], int]  # says how many new bins the program hit


def state_machine(device: Device | Tester, spec: Spec | None = None) -> type[RuleBasedStateMachine]:
    """A Hypothesis state machine for the device.

    Use it as `TestMine = state_machine(sim).TestCase`.
    """
    if not isinstance(device, Tester):
        device = Tester(Worker(InProcessLink(device), spec or load_spec()))
    tester, caps = device, capabilities_for(device.hello, spec)
    if not moves(caps):
        raise UserError("fuzz.nothing-to-send")
    meter = Meter(caps.spec, [name for name in st.EXTENSIONS if name in caps.hello.extensions])

    def judge(steps: list[st.Step]) -> int:
        tester.check(steps)  # discards the example if the device skips it
        # This only steers the search, so the default readings will do.
        run = next(predictions(steps, caps.spec, {}, caps.hello.product))
        return len(meter.measure(steps, run.outcomes))

    return machine_for(caps, judge)


def machine_for(caps: Capabilities, judge: Judge) -> type[RuleBasedStateMachine]:
    class Appending(RuleBasedStateMachine):
        def __init__(self) -> None:
            super().__init__()
            self.generator = ProgramGenerator(caps, SeededChoices(0))
            self.is_in_a_move = False

        def teardown(self) -> None:
            # Hypothesis gives up an example in the middle of a move if it grows too long.
            if self.generator.script.steps != caps.fixed_setting and not self.is_in_a_move:
                target(judge(self.generator.finish()), label="new bins")

    rules = {name: _rule(name, move) for name, move in rules_of(caps).items()}
    return type("DeviceMachine", (Appending,), rules)


def rules_of(caps: Capabilities) -> dict[str, Move]:
    """One rule for each call that the device has, and some more that make several calls."""
    by_op = moves_by_op(caps)
    left_out = ("back-door",) if caps.has_memory else ("back-door", "copy")
    rules = {op: move for op, move in by_op.items() if st.OPS[op].family not in left_out}
    invalid, contested = invalid_calls_of(caps), contested_calls(caps)
    further: dict[str, tuple[object, Move]] = {
        "invalid_call": (caps.hello.checks and invalid, partial(refusals.send_one_of, invalid)),
        "contested_call": (
            caps.hello.checks and contested,
            partial(refusals.send_one_of, contested),
        ),
        "solved_copy": (caps.styles, solved_copy),
        "revisit": (any(st.OPS[op].follows_ctrl for op in rules), history.revisit),
        "aim": (light_aims(caps), _any_aim),
    }
    return rules | {name: move for name, (available, move) in further.items() if available}


def _any_aim(generator: ProgramGenerator) -> None:
    for move in generator.choices.pick(light_aims(generator.caps)).moves:
        generator.make(move)


def _rule(name: str, move: Move) -> Any:
    def append(self: Any, data: hs.DataObject) -> None:
        self.generator.choices, self.is_in_a_move = DrawnChoices(data.draw), True
        self.generator.make(move)
        self.is_in_a_move = False

    append.__name__ = append.__qualname__ = name
    return rule(data=hs.data())(append)
