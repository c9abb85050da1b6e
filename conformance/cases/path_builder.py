"""Runs the core's families on an extension's path, without the calls that are unjudged there."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.programs.calls import settled_copy
from ascert.conformance.programs.case import Case
from ascert.conformance.results import Tier
from ascert.model.loops import SECOND_SET
from ascert.model.machine import Machine
from ascert.model.outcome import Outcome
from ascert.spec import steps as st
from ascert.spec.paths import CopyPath
from ascert.spec.rulebook import Spec

_BUFFER_SIDE = re.compile(r"(?<!to-)\bub\b(?!-to)")  # but not in the name of a path
_GAP_IN_COMPACT = re.compile(r"/compact/.*(ub-gap|ignored-gap|gaps-[1-9])")


class PathBuilder(CaseBuilder):
    """Keeps only the cases whose id names its path."""

    path: CopyPath

    def __init__(self, spec: Spec, tier: Tier, product: str, path: CopyPath, ranked: bool) -> None:
        super().__init__(spec, tier, product, [path.extension], ranked, path)

    def wants(self, prefix: str) -> bool:
        return self.path.slug in prefix and super().wants(self._own_id(prefix))

    def case(
        self, case_id: str, rule: str, *, smoke: bool = False, full: bool = False
    ) -> CaseScript | None:
        is_ours = self.path.slug in case_id or case_id.startswith("probe/")
        if not is_ours or rule == SECOND_SET or _GAP_IN_COMPACT.search(case_id):
            return None
        return super().case(self._own_id(case_id), rule, smoke=smoke, full=full)

    def cases(self) -> Iterator[Case]:
        for case in super().cases():
            if steps := self._judged(case.steps):
                rule = self.spec.rule_on(self.path.name, case.rule)
                yield replace(case, rule=rule, steps=steps, twin=self._judged(case.twin))

    def _own_id(self, case_id: str) -> str:
        return _BUFFER_SIDE.sub(self.path.buffer.lower(), case_id)

    def _judged(self, steps: list[st.Step]) -> list[st.Step]:
        """Replaces or drops each unjudged call. Returns no steps if too little is left to test."""
        machine, kept = Machine(self.spec, product=self.product, dry=True), []
        lost: set[type] = set()
        for step in steps:
            calls = [step]
            if (outcome := machine.step(step)).outside:
                calls = _replacement_for(machine, step, outcome)
                calls = [] if any(machine.step(call).outside for call in calls) else calls
            kept += calls
            if not calls:
                lost.add(type(step))
        left = Counter(type(step) for step in kept if st.extension_path_of(step))
        return kept if all(left[op] > 1 for op in lost) else []


def _replacement_for(machine: Machine, step: st.Step, outcome: Outcome) -> list[st.Step]:
    """Judged calls to put in place of an unjudged one. They write no byte that it would not."""
    if isinstance(step, st.SetLoopModePara) and not outcome.violations:
        return [st.ResetLoopModePara(step.type), step]
    if isinstance(step, st.Copy) and all(each.kind != "range" for each in outcome.violations):
        return [settled_copy(step, bool(machine.loops.state.settings(step.type)))]
    return []
