"""Runs the model a step at a time, under every choice of readings that is still open.

Readings that leave the same state share one machine, so most steps run once, and none is run again
later. A step that consults an open point is tried under each reading, on overlays of the memories.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ascert.model.machine import Machine, Registers
from ascert.model.memory import Memory
from ascert.model.outcome import Outcome
from ascert.model.prediction import Readings
from ascert.model.trace import UndecidedError
from ascert.spec import steps as st
from ascert.spec.paths import Mem
from ascert.spec.rulebook import Spec

_MERGE_EVERY = 64  # steps; comparing two machines costs more than running them


class Alternative(NamedTuple):
    """The outcome of a step under one choice of `readings` for the points that it consults."""

    outcome: Outcome
    readings: Mapping[str, str]
    branch: "Branch"
    allowed: Readings  # by the branch, before the step
    # None if the step ran on the machine itself.
    state: "tuple[Registers, dict[Mem, dict[int, bytes]]] | None" = None


@dataclass(eq=False)
class Branch:
    """A machine, and the readings that are consistent with its present state."""

    machine: Machine
    allowed: Readings

    def __post_init__(self) -> None:
        self.allow(self.allowed)

    def allow(self, allowed: Readings, tried: Mapping[str, str] = {}) -> None:
        trace, self.allowed = self.machine.trace, allowed
        trace.chosen = {point: names[0] for point, names in allowed.items()} | dict(tried)
        trace.undecided = {point for point, names in allowed.items() if names[1:]} - tried.keys()

    def step(self, step: st.Step) -> Outcome:
        self.machine.trace.work.clear()  # the limits are on each step, since there is no program
        return self.machine.step(step)

    def alternatives(self, step: st.Step) -> list[Alternative]:
        try:
            return [Alternative(self.step(step), {}, self, self.allowed)]
        except UndecidedError as error:
            # The model consults a point before it changes anything that depends on the reading.
            dma, registers, point = self.machine.dma, self.machine.registers(), error.point
        memories = dma.memories
        try:
            return list(self._trials(step, {}, point, registers, memories))
        finally:
            dma.memories = memories
            self.machine.load(registers)
            self.allow(self.allowed)

    def _trials(
        self,
        step: st.Step,
        tried: dict[str, str],
        point: str,
        registers: Registers,
        memories: dict[Mem, Memory],
    ) -> Iterator[Alternative]:
        machine = self.machine
        for readings in (tried | {point: name} for name in self.allowed[point]):
            self.allow(self.allowed, readings)
            machine.load(registers)
            overlays = machine.dma.memories = {name: Memory(m) for name, m in memories.items()}
            try:
                outcome = self.step(step)
            except UndecidedError as error:
                yield from self._trials(step, readings, error.point, registers, memories)
            else:
                changes = {name: overlay.changed_pages() for name, overlay in overlays.items()}
                state = machine.registers(), changes
                yield Alternative(outcome, readings, self, self.allowed, state)


class Lockstep:
    def __init__(self, spec: Spec, required: Mapping[str, str], product: str) -> None:
        self._spec, self._product, self._steps = spec, product, 0
        allowed = {key: tuple(point.readings) for key, point in spec.points.items()}
        allowed |= {point: (name,) for point, name in required.items()}
        self.branches = [Branch(Machine(spec, product=product), allowed)]

    @property
    def readings(self) -> dict[str, tuple[str, ...]]:
        """For each open point, the readings that are still possible."""
        return self._union([branch.allowed for branch in self.branches])

    def power_on(self) -> None:
        self.branches = [Branch(Machine(self._spec, product=self._product), self.readings)]

    def forget(self, memory: Mem) -> None:
        for branch in self.branches:
            branch.machine.dma.memories[memory] = Memory()

    def step(
        self, step: st.Step, choose: Callable[[list[Alternative]], list[Alternative]]
    ) -> list[Alternative]:
        """Runs a step, and goes on with the alternatives that `choose` keeps (at least one).

        `choose` is given the alternative with the most favoured readings first.
        """
        if len(self.branches) == 1:
            found = self.branches[0].alternatives(step)
        else:
            found = [each for branch in self.branches for each in branch.alternatives(step)]
        kept = choose(found)
        if len(found) > 1 or found[0].state:
            self.branches = [new for old in self.branches for new in self._advance(old, kept)]
            self._steps += 1
            if self._steps % _MERGE_EVERY == 0:
                self._merge()
        return kept

    def _advance(self, branch: Branch, kept: list[Alternative]) -> list[Branch]:
        """Returns a branch for each distinct state that the branch's kept alternatives lead to."""
        own = [each for each in kept if each.branch is branch]
        states = [x.state for at, x in enumerate(own) if all(x.state != y.state for y in own[:at])]
        if states == [None]:
            return [branch]
        before = branch.allowed
        branches = [branch, *(self._copy(branch) for _ in states[1:])][: len(states)]
        for new, state in zip(branches, states, strict=True):
            assert state
            new.machine.load(state[0])
            for name, pages in state[1].items():
                new.machine.dma.memories[name].write_pages(pages)
            tried = [each.readings for each in own if each.state == state]
            new.allow(self._narrowed(before, tried))
        return branches

    def _copy(self, branch: Branch) -> Branch:
        machine = Machine(self._spec, product=self._product)
        for name, memory in branch.machine.dma.memories.items():
            machine.dma.memories[name].write_pages(memory.changed_pages())
        return Branch(machine, branch.allowed)

    def _narrowed(self, allowed: Readings, tried: list[Mapping[str, str]]) -> Readings:
        """Keeps each point's readings that occur in `tried`. It forgets how they were combined."""
        return dict(allowed) | {
            point: tuple(name for name in allowed[point] if any(x[point] == name for x in tried))
            for point in set.intersection(*map(set, tried))
        }

    def _merge(self) -> None:
        """Merges branches that later steps have brought to the same state."""
        distinct: list[Branch] = []
        for branch in self.branches:
            if same := next((x for x in distinct if x.machine.is_like(branch.machine)), None):
                same.allow(self._union([same.allowed, branch.allowed]))
            else:
                distinct.append(branch)
        self.branches = distinct

    def _union(self, choices: list[Readings]) -> dict[str, tuple[str, ...]]:
        return {
            key: tuple(name for name in point.readings if any(name in x[key] for x in choices))
            for key, point in self._spec.points.items()
        }
