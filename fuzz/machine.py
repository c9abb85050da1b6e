"""A Hypothesis state machine that appends steps, and judges the whole program at teardown."""

from contextlib import suppress

from hypothesis import strategies as hs
from hypothesis.stateful import RuleBasedStateMachine, rule

from ascert.conformance.running.tester import NotJudged, Tester
from ascert.conformance.running.worker import Worker
from ascert.devices.transport.inprocess import InProcessLink
from ascert.devices.transport.link import Device
from ascert.fuzz.choices import SeededChoices
from ascert.fuzz.generate import bins, moves
from ascert.fuzz.generator import ProgramGenerator
from ascert.fuzz.strategies import DrawnChoices, menu_for
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec
from ascert.spec.rulebook import Spec


def state_machine(device: Device | Tester, spec: Spec | None = None) -> type[RuleBasedStateMachine]:
    """Use it as any other: `TestMine = state_machine(MySimulator()).TestCase`."""
    tester = (
        device
        if isinstance(device, Tester)
        else Tester(Worker(InProcessLink(device), spec or load_spec()))
    )
    menu = menu_for(tester.hello, spec)
    options = [(move,) for move in moves(menu)]
    if not options:
        raise UserError("fuzz.nothing-to-send")

    class DeviceMachine(RuleBasedStateMachine):
        def __init__(self) -> None:
            super().__init__()
            self.author = ProgramGenerator(menu, SeededChoices(0))

        @rule(data=hs.data(), aimed=hs.booleans())
        def append(self, data: hs.DataObject, aimed: bool) -> None:
            self.author.c = c = DrawnChoices(data.draw)
            for move in c.pick(bins(menu)).moves if aimed and bins(menu) else c.pick(options):
                move(self.author)

        def teardown(self) -> None:
            if self.author.script.steps:
                with suppress(NotJudged):  # the device skipped it, or it grew past a work limit
                    tester.check(self.author.finish())

    return DeviceMachine
