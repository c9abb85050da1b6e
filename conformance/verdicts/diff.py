"""Two runs compared by case id."""

from dataclasses import dataclass
from typing import Literal, get_args

from ascert.conformance.results import FAILING, LEVELS, TIERS, CaseResult, Report, Scope, Status
from ascert.conformance.selection import USES, matches
from ascert.spec.language import UserError

Kind = Literal["regressed", "lost", "new-failure", "fixed", "changed", "added", "removed"]
KINDS: tuple[Kind, ...] = get_args(Kind)
WORSE: tuple[Kind, ...] = ("regressed", "lost", "new-failure")


@dataclass(frozen=True)
class CaseChange:
    """A status is None in the run that does not have the case."""

    id: str
    old: Status | None
    new: Status | None


@dataclass(frozen=True)
class ReadingChange:
    point: str
    old: list[str]
    new: list[str]


@dataclass(frozen=True)
class Diff:
    old: Report
    new: Report
    cases: dict[Kind, list[CaseChange]]
    readings: list[ReadingChange]
    common: int

    @property
    def is_worse(self) -> bool:
        return any(self.cases[kind] for kind in WORSE)


def compare(old: Report, new: Report) -> Diff:
    """Raises `UserError` where nothing can be compared, rather than find no regression."""
    if old.kind != new.kind:
        raise UserError("diff.kinds", old=old.kind, new=new.kind)
    before = {case.id: case for case in old.cases}
    after = {case.id: case.status for case in new.cases}
    cases: dict[Kind, list[CaseChange]] = {kind: [] for kind in KINDS}
    # Another suite version may have moved a case to another tier or level.
    has_same_cases = new.kind != "fuzz" and old.suite_version == new.suite_version
    for key in before | after:
        case = before.get(key)
        change = CaseChange(key, case.status if case else None, after.get(key))
        if change.old != change.new:
            is_due = case is not None and has_same_cases and _is_due(case, old.scope, new.scope)
            cases[classify(change.old, change.new, is_due)].append(change)
    common = len(before.keys() & after.keys())
    if not common and not cases["lost"] and new.kind != "fuzz":
        raise UserError("diff.nothing-in-common")
    taken = {result.point: result.readings for result in old.readings}
    readings = [
        ReadingChange(result.point, taken[result.point], result.readings)
        for result in new.readings
        if result.point in taken and set(taken[result.point]) != set(result.readings)
    ]
    return Diff(old, new, cases, readings, common)


def classify(old: Status | None, new: Status | None, is_due: bool) -> Kind:
    """For two statuses that differ. `is_due`: the new run's scope should still hold the case."""
    if new is None:
        return "lost" if old == "pass" and is_due else "removed"
    if old == "pass":
        return "lost" if new == "not-run" else "regressed"  # a waiver does not hide that it broke
    if new in FAILING and old in (None, "not-run"):
        return "new-failure"
    if old is None:
        return "added"
    if new == "pass" and old != "not-run":
        return "fixed"
    return "regressed" if old in ("fail", "waived") and new in ("crash", "timeout") else "changed"


def _is_due(case: CaseResult, old: Scope, new: Scope) -> bool:
    """Whether a case of the old scope is certain to be in the new one too."""
    same_plan = all(
        getattr(old, a) == getattr(new, a)
        for a in ("level", "tier", "profile", "only", "exclude", "declared")
    )
    return (
        TIERS.index(new.tier) >= TIERS.index(old.tier)
        and set(new.extensions) >= set(old.extensions)
        and LEVELS.index(case.level) <= LEVELS.index(new.level)
        and new.profile in ("full", old.profile)
        and (new.only in ((), old.only) or any(matches(case.id, pattern) for pattern in new.only))
        and not any(_may_exclude(each, case) for each in new.exclude if each not in old.exclude)
        and (new.shard is None or (new.shard == old.shard and same_plan))
    )


def _may_exclude(pattern: str, case: CaseResult) -> bool:
    """A report does not say what a case uses."""
    return pattern.startswith(USES) or matches(case.id, pattern)
