"""Makes a mutant from corpus programs: it edits their calls, and adds new writes and reads."""

from collections.abc import Callable
from functools import partial

from ascert.conformance.programs.choices import Choices
from ascert.fuzz import history, runs
from ascert.fuzz.actions import Action, actions_of
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.generate import moves
from ascert.fuzz.generator import Move, ProgramGenerator
from ascert.fuzz.offers import offer
from ascert.fuzz.variants import changeable, changed_action, changed_bytes
from ascert.spec import steps as st

_MOST_CALLS = 20  # taken from one parent, so that mutants of mutants do not grow
_MOST_BLOCKS = 1 << 11
_MOST_EDITS = 4
_LONGEST_SPLICE = 6


def parent_of(steps: st.Program) -> list[Action]:
    """The program's actions, without the final GetCtrlSpr, which every program gets anyway."""
    actions = actions_of(steps)
    while actions[1:] and isinstance(actions[-1].call, st.GetCtrlSpr):
        actions.pop()
    return actions


def mutant(
    caps: Capabilities, choices: Choices, parent: list[Action], other: list[Action]
) -> list[st.Step]:
    """Edits `parent`, perhaps splicing in calls from `other`.

    A call that cannot be judged in its new place is dropped. That check looks at one call at a
    time, so the whole mutant may still be outside the suite.
    """
    start = choices.below(max(1, len(parent) - _MOST_CALLS + 1))
    draft = _Draft(caps, choices, parent[start : start + _MOST_CALLS], other)
    for _ in range(1 + choices.below(_MOST_EDITS)):
        choices.pick(_EDITS)(draft)
    chosen = [partial(_offer, part) if isinstance(part, Action) else part for part in draft.parts]
    if choices.one_in(10):
        chosen = [partial(runs.back_to_back, chosen)]
    generator = ProgramGenerator(caps, choices)
    generator.blocks_left = _MOST_BLOCKS
    for move in chosen:
        generator.make(move)
    return generator.finish()


def _offer(action: Action, generator: ProgramGenerator) -> None:
    offer(generator, action)


class _Draft:
    """A mutant under construction. Each public method makes one edit."""

    def __init__(
        self, caps: Capabilities, choices: Choices, own: list[Action], other: list[Action]
    ) -> None:
        self._caps, self._choices, self._other = caps, choices, other
        self.parts: list[Action | Move] = [*own]

    def change_field(self) -> None:
        if found := self._any_action():
            self.parts[found[0]] = self._changed(found[1])

    def change_data(self) -> None:
        if found := self._any_action():
            at, (call, new, old) = found
            new, old = changed_bytes(self._choices, new), changed_bytes(self._choices, old)
            self.parts[at] = Action(call, new, old) if new or old else self._changed(found[1])

    def revisit(self) -> None:
        if found := self._any_action():
            self.parts.insert(found[0] + 1, history.revisit)

    def repeat(self) -> None:
        """Repeats a call, right after it or anywhere else, perhaps with one field changed."""
        if found := self._any_action():
            at, action = found
            again = self._changed(action) if self._choices.one_in(2) else action
            self.parts.insert(self._choices.pick((at + 1, self._any_place())), again)

    def splice(self) -> None:
        start, at = self._choices.below(len(self._other) + 1), self._any_place()
        self.parts[at:at] = self._other[start : start + 1 + self._choices.below(_LONGEST_SPLICE)]

    def insert_move(self) -> None:
        self.parts.insert(self._any_place(), self._choices.pick(moves(self._caps)))

    def move_call(self) -> None:
        if self.parts:
            part = self.parts.pop(self._choices.below(len(self.parts)))
            self.parts.insert(self._any_place(), part)

    def drop_call(self) -> None:
        if self.parts[1:]:
            del self.parts[self._choices.below(len(self.parts))]

    def _any_place(self) -> int:
        return self._choices.below(len(self.parts) + 1)

    def _any_action(self) -> tuple[int, Action] | None:
        """Picks a call to edit, weighted by its number of fields."""
        found = [
            (at, part)
            for at, part in enumerate(self.parts)
            if isinstance(part, Action) and not isinstance(part.call, st.GetCtrlSpr)
            for _ in part.call.__struct_fields__
        ]
        return self._choices.pick(found) if found else None

    def _changed(self, action: Action) -> Action:
        name = self._choices.pick(changeable(action.call))
        return changed_action(self._caps, self._choices, action, name)


_WEIGHTS: dict[Callable[[_Draft], None], int] = {
    _Draft.change_field: 8,
    _Draft.insert_move: 3,
    _Draft.splice: 2,
    _Draft.repeat: 2,
    _Draft.revisit: 1,
    _Draft.change_data: 1,
    _Draft.move_call: 1,
    _Draft.drop_call: 1,
}
_EDITS = [edit for edit, weight in _WEIGHTS.items() for _ in range(weight)]
