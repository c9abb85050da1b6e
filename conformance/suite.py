"""Which of the fixed cases a run covers. What a device lacks stays in, unless it is excluded."""

import dataclasses
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from ascert.conformance.cases import Family, build_cases, every_id, families, rank_of, ranked_ids
from ascert.conformance.cases.sweeps import ALWAYS_SWEPT, every_sweep, input_count
from ascert.conformance.needs import Needs
from ascert.conformance.programs.case import Case
from ascert.conformance.programs.case_list import CaseList, encode_case
from ascert.conformance.programs.spool import Spool
from ascert.conformance.reach import reach_of
from ascert.conformance.results import TIERS, Level, Profile, Scope, Tier
from ascert.conformance.selection import (
    UNDECLARED,
    Exclusion,
    areas_named,
    check_patterns,
    id_patterns,
    matches,
    names_in,
    unmatched,
)
from ascert.spec.convert import unknown_name
from ascert.spec.language import UserError
from ascert.spec.protocol import MAIN_PRODUCT, Hello
from ascert.spec.rulebook import Spec
from ascert.spec.steps import EXTENSIONS

SUITE_VERSION = "1.3"
SILICON_GM_BYTES = 1 << 30

# A case's area is the first part of its id; a probe's is the second.
_PROFILE_AREAS: dict[Profile, tuple[str, ...]] = {
    "loop": ("loop", "copy"),
    "ctrl": ("ctrl", "atomic", "cast", "arith", "mmad"),
    "cast": ("cast",),
}


@dataclass(frozen=True)
class Plan:
    """`probes` run first: those in scope, and any other that a case in scope needs."""

    cases: CaseList
    probes: list[Case]
    needs: Needs
    points: set[str]  # the open points that bear on the cases
    digest: str  # of the whole scope, so the same for each of its shards
    inputs: dict[str, tuple[int, int]] = field(default_factory=dict)  # see `shard_of_inputs`

    def level_of(self, case: Case) -> Level:
        return "diagnostic" if self.needs(case).diagnostic else "functional"

    def in_order(self) -> CaseList:
        return self.cases.after_probes(self.probes)

    def suited_to(self, hello: Hello) -> "Plan":
        """Without the cases that its extensions rule out, for a scope that was fixed without it."""

        def suits(case: Case) -> bool:
            return not self.needs.rules_out(case, hello.extensions)

        cases = self.cases.only(case.id for case in self.cases if suits(case))
        if len(cases) == len(self.cases) and all(map(suits, self.probes)):
            return self
        points = self.needs.points_of(cases, self.points & self.needs.points_with(EXTENSIONS))
        return Plan(cases, list(filter(suits, self.probes)), self.needs, points, self.digest)


class Chosen(NamedTuple):
    """What a scope takes from some of the fixed cases."""

    cases: list[tuple[str, Tier, bytes]]  # each as its id, its tier and its JSON
    probes: list[Case]  # those that are not excluded, whether or not they are in scope
    ids: list[str]  # of all that were on offer


# Builds families and chooses from each, in order. An executor does that on all of its workers.
ChooseEach = Callable[[Iterable[tuple[Scope, Family]]], Iterable[Chosen]]


def scope_for(scope: Scope, hello: Hello) -> Scope:
    """An extension is in scope only if the device lists it or the certifier requires it."""
    for name in set(scope.require).difference(EXTENSIONS):
        raise UserError("input.in", unknown_name(name, EXTENSIONS), where="--require")
    wanted = {*hello.extensions, *scope.require}
    extensions = tuple(name for name in EXTENSIONS if name in wanted)
    declared = hello if UNDECLARED in names_in(scope.exclude) else None
    return replace(scope, extensions=extensions, declared=declared)


def plan_run(
    spec: Spec,
    scope: Scope,
    product: str,
    suite: list[Case] | None = None,
    choose_each: ChooseEach | None = None,
) -> Plan:
    """`suite` stands in for the built-in cases, as those of an exported bundle do."""
    spec.check_choice(scope.pinned, product)
    is_built_in, needs = suite is None, Needs(spec, product)
    if suite is None:
        wanted = families(spec, scope.tier, product, _areas(scope), scope.extensions)
        choose_each = choose_each or partial(map, partial(choose_from_family, spec))
        parts = choose_each((scope, family) for family in wanted)
    else:
        parts = [_choose(spec, scope, product, suite)]
    cases, probes, offered = _gather(parts, by_rank=is_built_in)
    if is_built_in:
        _check_exclusions(spec, scope, offered)
    if not cases:
        raise UserError("run.no-cases")
    if is_built_in and (idle := unmatched(scope.only, cases.ids)):
        _check_in_any_tier(spec, idle, offered, "--only")
        raise UserError("run.idle-pattern", pattern=idle[0])
    for name in scope.require if is_built_in else ():
        if not any(name in needs(case).extensions for case in cases):
            raise UserError("run.idle-requirement", extension=name)
    return shard_of(plan_for(cases, probes, needs, scope, cases.digest()), scope)


def choose_from_family(spec: Spec, task: tuple[Scope, Family]) -> Chosen:
    scope, family = task
    return _choose(spec, scope, family.product, family.build(spec))


def _choose(spec: Spec, scope: Scope, product: str, offered: Iterable[Case]) -> Chosen:
    needs, exclusion = Needs(spec, product), Exclusion(spec, scope)
    chosen = Chosen([], [], [])
    for case in offered:
        chosen.ids.append(case.id)
        is_wanted = _is_wanted(case, scope)
        if (is_wanted or case.is_probe) and not exclusion.covers(case, needs):
            if case.is_probe:
                chosen.probes.append(case)
            if is_wanted and _is_in_scope(case, needs, scope):
                chosen.cases.append((case.id, case.tier, encode_case(case)))
    return chosen


def _gather(parts: Iterable[Chosen], by_rank: bool) -> tuple[CaseList, list[Case], list[str]]:
    """Only one part is in memory at a time."""
    spool, kept, ranks, probes, offered = Spool(), {}, {}, [], []
    for part in parts:
        for case_id, tier, encoded in part.cases:
            kept[case_id], ranks[case_id] = spool.keep(encoded), rank_of(case_id, tier)
        probes += part.probes
        offered += part.ids
        del part  # before the next is built
    cases = CaseList(kept)
    return cases.only(sorted(kept, key=ranks.__getitem__)) if by_rank else cases, probes, offered


def _not_excluded(spec: Spec, scope: Scope, cases: list[Case], needs: Needs) -> list[Case]:
    exclusion = Exclusion(spec, scope)
    return [case for case in cases if not exclusion.covers(case, needs)]


def shard_of(whole: Plan, scope: Scope) -> Plan:
    if not scope.shard:
        return whole
    index, count = scope.shard
    if not 1 <= index <= count:
        raise UserError("cli.shard", text=f"{index}/{count}")
    if count > len(whole.cases):
        raise UserError("offline.too-many-shards", shards=count, cases=len(whole.cases))
    cases = whole.cases.only(list(whole.cases.ids)[index - 1 :: count])
    return plan_for(cases, whole.probes, whole.needs, scope, whole.digest)


def shard_of_inputs(whole: Plan, scope: Scope) -> Plan:
    """A shard of sweeps has one stretch of the inputs of each: the first, and past the last."""
    if not scope.shard:
        return whole
    index, count = scope.shard
    pairs = {case.id: input_count(case) // 2 for case in whole.cases}  # 4-bit inputs go in pairs
    if not 1 <= index <= count:
        raise UserError("cli.shard", text=f"{index}/{count}")
    if count > max(pairs.values()):
        raise UserError("offline.too-many-sweep-shards", shards=count, most=max(pairs.values()))
    ends = {key: (n * (index - 1) // count * 2, n * index // count * 2) for key, n in pairs.items()}
    inputs = {key: (first, past) for key, (first, past) in ends.items() if first < past}
    cases = whole.cases.only(inputs)
    return dataclasses.replace(
        plan_for(cases, whole.probes, whole.needs, scope, whole.digest), inputs=inputs
    )


def plan_for(cases: CaseList, probes: list[Case], needs: Needs, scope: Scope, digest: str) -> Plan:
    points = needs.points_of(cases, needs.points_with(scope.extensions))
    needed = [p for p in probes if p.rule in points and _is_in_scope(p, needs, scope)]
    return Plan(cases, needed, needs, points, digest)


def plan_programs(spec: Spec, cases: list[Case] | None, scope: Scope, product: str) -> Plan:
    """A plan for programs from elsewhere, with the probes that they need; None for every probe."""
    spec.check_choice(scope.pinned, product)
    needs = Needs(spec, product)
    probes = _not_excluded(spec, scope, probe_cases(spec, product, scope.extensions), needs)
    listed = CaseList.of(probes if cases is None else cases)
    return plan_for(listed, probes, needs, scope, listed.digest())


def plan_sweeps(spec: Spec, scope: Scope, product: str) -> Plan:
    return shard_of_inputs(plan_programs(spec, sweep_cases(spec, scope), scope, product), scope)


def plan_search(spec: Spec, scope: Scope, product: str) -> Plan:
    """The probes of a fuzz campaign: those within its reach."""
    reach, probes = reach_of(spec, scope), probe_cases(spec, product, scope.extensions)
    within = [probe for probe in probes if not reach or all(map(reach.allows, probe.steps))]
    # A pattern names an area here, and so no probe.
    return plan_programs(spec, within, replace(scope, exclude=(), declared=None), product)


def plan_stored(spec: Spec, cases: CaseList, probes: list[Case], product: str, digest: str) -> Plan:
    """Exactly what a journal lists, whichever release chose it."""
    needs = Needs(spec, product)
    return Plan(cases, probes, needs, needs.points_of(cases, set(spec.points)), digest)


def probe_cases(spec: Spec, product: str, extensions: Collection[str] = ()) -> list[Case]:
    return [case for case in build_cases(spec, "smoke", product, (), extensions) if case.is_probe]


def _check_exclusions(spec: Spec, scope: Scope, at_hand: list[str]) -> None:
    """One that matches only outside this scope is let be, since it then takes nothing away."""
    if idle := unmatched(id_patterns(scope.exclude), at_hand):
        sweeps = [case.id for case in every_sweep(spec, EXTENSIONS)]
        _check_in_any_tier(spec, idle, at_hand + sweeps, "--exclude")


def _check_in_any_tier(spec: Spec, patterns: list[str], at_hand: list[str], option: str) -> None:
    known = at_hand + ranked_ids(spec, MAIN_PRODUCT)
    if idle := unmatched(patterns, known):
        check_patterns(idle, known + every_id(spec, MAIN_PRODUCT, areas_named(idle)), option)


def _areas(scope: Scope) -> tuple[str, ...] | None:
    """The areas worth building; None for all."""
    return areas_named(scope.only) or _PROFILE_AREAS.get(scope.profile)


def _is_wanted(case: Case, scope: Scope) -> bool:
    if TIERS.index(case.tier) > TIERS.index(scope.tier):
        return False
    area = case.id.removeprefix("probe/").partition("/")[0]
    in_profile = area in _PROFILE_AREAS.get(scope.profile, (area,))
    return in_profile and (not scope.only or any(matches(case.id, glob) for glob in scope.only))


def _is_in_scope(case: Case, needs: Needs, scope: Scope) -> bool:
    if needs.rules_out(case, scope.extensions):
        return False
    if scope.profile == "silicon":
        own = needs(case)
        power_on = case.power_on or own.needs_power_on
        too_far = own.wide_pitch or own.gm_end > SILICON_GM_BYTES
        return not (own.diagnostic or power_on or too_far or own.doubtful_fill)
    return scope.level == "diagnostic" or not needs(case).diagnostic


def sweep_cases(spec: Spec, scope: Scope) -> list[Case]:
    """Each ends with a compute step that has no operands yet."""
    cases, only = list(every_sweep(spec, scope.extensions)), scope.only
    offered = [case.id for case in cases]
    check_patterns(only, offered)
    _check_exclusions(spec, scope, offered)
    if only:
        cases = [case for case in cases if any(matches(case.id, glob) for glob in only)]
    if scope.exclude:
        cases = _not_excluded(spec, scope, cases, Needs(spec, MAIN_PRODUCT))
    if not cases:
        raise UserError("run.no-sweeps")
    if idle := unmatched(only, [case.id for case in cases]):
        raise UserError("run.idle-pattern", pattern=idle[0])
    small = [case for case in cases if only or input_count(case) <= ALWAYS_SWEPT]
    if not small:
        raise UserError("run.only-large-sweeps", example=cases[0].id)
    return small
