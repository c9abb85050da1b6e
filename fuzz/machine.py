"""A Hypothesis state machine that appends steps, and judges the whole program at teardown."""

from contextlib import suppress

from hypothesis import strategies as hs
from hypothesis.stateful import RuleBasedStateMachine, rule

from ascert.conformance.running.tester import NotJudged, Tester
from ascert.conformance.running.worker import Worker
from ascert.devices.transport.inprocess import InProcessLink
from ascert.devices.transport.link import Device
from ascert.fuzz.aims import aims
from ascert.fuzz.choices import SeededChoices
from ascert.fuzz.generate import moves
from ascert.fuzz.generator import ProgramGenerator
from ascert.fuzz.strategies import DrawnChoices, capabilities_for
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec
from ascert.spec.rulebook import Spec


def state_machine(device: Device | Tester, spec: Spec | None = None) -> type[RuleBasedStateMachine]:
    """Use it as any other: `TestMine = state_machine(MySimulator()).TestCase`."""
    if not isinstance(device, Tester):
        device = Tester(Worker(InProcessLink(device), spec or load_spec()))
    tester, caps = device, capabilities_for(device.hello, spec)
    if not moves(caps):
        raise UserError("fuzz.nothing-to-send")

    class DeviceMachine(RuleBasedStateMachine):
        def __init__(self) -> None:
            super().__init__()
            self.generator = ProgramGenerator(caps, SeededChoices(0))

        @rule(data=hs.data(), aimed=hs.booleans())
        def append(self, data: hs.DataObject, aimed: bool) -> None:
            self.generator.choices = choices = DrawnChoices(data.draw)
            aim = choices.pick(aims(caps)) if aimed and aims(caps) else None
            for move in aim.moves if aim else [choices.pick(moves(caps))]:
                self.generator.make(move)

        def teardown(self) -> None:
            if self.generator.script.steps:
                with suppress(NotJudged):  # the device skipped it, or it grew past a work limit
                    tester.check(self.generator.finish())

    return DeviceMachine
