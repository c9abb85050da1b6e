"""Which of the fixed cases a run covers. What a device lacks stays in, unless it is excluded."""

import dataclasses
import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from ascert.conformance.cases import build_cases
from ascert.conformance.cases.sweeps import ALWAYS_SWEPT, every_sweep, input_count
from ascert.conformance.programs.case import Case, run_order
from ascert.conformance.reach import reach_of
from ascert.conformance.results import TIERS, Level, Profile, Scope
from ascert.conformance.selection import (
    UNDECLARED,
    Exclusion,
    check_patterns,
    id_patterns,
    matches,
    names_in,
    unmatched,
)
from ascert.model.prediction import Requirements, predictions, requirements_of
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

    cases: list[Case]
    probes: list[Case]
    needs: dict[str, Requirements]
    digest: str  # of the whole scope, so the same for each of its shards
    inputs: dict[str, tuple[int, int]] = field(default_factory=dict)  # see `shard_of_inputs`

    def level_of(self, case: Case) -> Level:
        return "diagnostic" if self.needs[case.id].diagnostic else "functional"

    def in_order(self) -> list[Case]:
        return run_order(self.probes, self.cases)

    def suited_to(self, hello: Hello) -> "Plan":
        """Without the cases that its extensions rule out, for a scope that was fixed without it."""

        def suited(cases: list[Case]) -> list[Case]:
            return [c for c in cases if self.needs[c.id].ruled_out_by.isdisjoint(hello.extensions)]

        return Plan(suited(self.cases), suited(self.probes), self.needs, self.digest)


def scope_for(scope: Scope, hello: Hello) -> Scope:
    """An extension is in scope only if the device lists it or the certifier requires it."""
    for name in set(scope.require).difference(EXTENSIONS):
        raise UserError("input.in", unknown_name(name, EXTENSIONS), where="--require")
    wanted = {*hello.extensions, *scope.require}
    extensions = tuple(name for name in EXTENSIONS if name in wanted)
    declared = hello if UNDECLARED in names_in(scope.exclude) else None
    return replace(scope, extensions=extensions, declared=declared)


def plan_run(spec: Spec, scope: Scope, product: str, suite: list[Case] | None = None) -> Plan:
    """`suite` stands in for the built-in cases, as those of an exported bundle do."""
    spec.check_choice(scope.pinned, product)
    is_built_in = suite is None
    if suite is None:
        suite = build_cases(spec, scope.tier, product, _areas(scope), scope.extensions)
    tiers = TIERS[: TIERS.index(scope.tier) + 1]
    wanted = [case for case in suite if case.tier in tiers and _is_wanted(case, scope)]
    probes = [case for case in suite if case.is_probe]
    needs = _needs(spec, wanted + probes, product)
    if is_built_in:
        _check_exclusions(spec, scope, suite)
    cases, probes = (_not_excluded(spec, scope, each, needs) for each in (wanted, probes))
    cases = [case for case in cases if _is_in_scope(case, needs[case.id], scope)]
    if not cases:
        raise UserError("run.no-cases")
    if is_built_in and (idle := unmatched(scope.only, cases)):
        check_patterns(idle, build_cases(spec, "full", MAIN_PRODUCT, None, EXTENSIONS) + suite)
        raise UserError("run.idle-pattern", pattern=idle[0])
    for name in scope.require if is_built_in else ():
        if not any(name in needs[case.id].extensions for case in cases):
            raise UserError("run.idle-requirement", extension=name)
    return shard_of(plan_for(cases, probes, needs, scope, digest_of(cases)), scope)


def _not_excluded(
    spec: Spec, scope: Scope, cases: list[Case], needs: dict[str, Requirements]
) -> list[Case]:
    exclusion = Exclusion(spec, scope)
    return [case for case in cases if not exclusion.covers(case, needs[case.id])]


def shard_of(whole: Plan, scope: Scope) -> Plan:
    if not scope.shard:
        return whole
    index, count = scope.shard
    if not 1 <= index <= count:
        raise UserError("cli.shard", text=f"{index}/{count}")
    if count > len(whole.cases):
        raise UserError("offline.too-many-shards", shards=count, cases=len(whole.cases))
    return plan_for(whole.cases[index - 1 :: count], whole.probes, whole.needs, scope, whole.digest)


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
    cases = [case for case in whole.cases if case.id in inputs]
    return dataclasses.replace(
        plan_for(cases, whole.probes, whole.needs, scope, whole.digest), inputs=inputs
    )


def plan_for(
    cases: list[Case], probes: list[Case], needs: dict[str, Requirements], scope: Scope, digest: str
) -> Plan:
    points = {point for case in cases for point in needs[case.id].points}
    needed = [p for p in probes if p.rule in points and _is_in_scope(p, needs[p.id], scope)]
    return Plan(cases, needed, needs, digest)


def plan_programs(spec: Spec, cases: list[Case] | None, scope: Scope, product: str) -> Plan:
    """A plan for programs from elsewhere, with the probes that they need; None for every probe."""
    spec.check_choice(scope.pinned, product)
    probes = probe_cases(spec, product, scope.extensions)
    needs = _needs(spec, probes + (cases or []), product)
    probes = _not_excluded(spec, scope, probes, needs)
    cases = probes if cases is None else cases
    return plan_for(cases, probes, needs, scope, digest_of(cases))


def plan_sweeps(spec: Spec, scope: Scope, product: str) -> Plan:
    return shard_of_inputs(plan_programs(spec, sweep_cases(spec, scope), scope, product), scope)


def plan_search(spec: Spec, scope: Scope, product: str) -> Plan:
    """The probes of a fuzz campaign: those within its reach."""
    reach, probes = reach_of(spec, scope), probe_cases(spec, product, scope.extensions)
    within = [probe for probe in probes if not reach or all(map(reach.allows, probe.steps))]
    # A pattern names an area here, and so no probe.
    return plan_programs(spec, within, replace(scope, exclude=(), declared=None), product)


def plan_stored(
    spec: Spec, cases: list[Case], probes: list[Case], product: str, digest: str
) -> Plan:
    """Exactly what a journal lists, whichever release chose it."""
    return Plan(cases, probes, _needs(spec, probes + cases, product), digest)


def _needs(spec: Spec, cases: list[Case], product: str) -> dict[str, Requirements]:
    by_id = {case.id: case for case in cases}
    return {
        key: requirements_of(predictions(case.steps, spec, {}, product, dry=True))
        for key, case in by_id.items()
    }


def probe_cases(spec: Spec, product: str, extensions: Collection[str] = ()) -> list[Case]:
    return [case for case in build_cases(spec, "smoke", product, (), extensions) if case.is_probe]


def digest_of(cases: Iterable[Case]) -> str:
    digest = hashlib.sha256()
    for case in cases:
        digest.update(msgspec.json.encode(case))
    return digest.hexdigest()


def _check_exclusions(spec: Spec, scope: Scope, at_hand: list[Case]) -> None:
    """One that matches only outside this scope is let be, since it then takes nothing away."""
    if idle := unmatched(id_patterns(scope.exclude), at_hand):
        every = build_cases(spec, "full", MAIN_PRODUCT, None, EXTENSIONS)
        check_patterns(idle, [*at_hand, *every, *every_sweep(spec, EXTENSIONS)], "--exclude")


def _areas(scope: Scope) -> tuple[str, ...] | None:
    """The areas worth building; None for all."""
    first_parts = tuple(pattern.partition("/")[0] for pattern in scope.only)
    if first_parts and all(part.isalpha() for part in first_parts):
        return first_parts
    return _PROFILE_AREAS.get(scope.profile)


def _is_wanted(case: Case, scope: Scope) -> bool:
    area = case.id.removeprefix("probe/").partition("/")[0]
    in_profile = area in _PROFILE_AREAS.get(scope.profile, (area,))
    return in_profile and (not scope.only or any(matches(case.id, glob) for glob in scope.only))


def _is_in_scope(case: Case, needs: Requirements, scope: Scope) -> bool:
    if needs.ruled_out_by.intersection(scope.extensions):
        return False
    if scope.profile == "silicon":
        power_on = case.power_on or needs.needs_power_on
        too_far = needs.wide_pitch or needs.gm_end > SILICON_GM_BYTES
        return not (needs.diagnostic or power_on or too_far or needs.doubtful_fill)
    return scope.level == "diagnostic" or not needs.diagnostic


def sweep_cases(spec: Spec, scope: Scope) -> list[Case]:
    """Each ends with a compute step that has no operands yet."""
    cases, only = list(every_sweep(spec, scope.extensions)), scope.only
    check_patterns(only, cases)
    _check_exclusions(spec, scope, cases)
    if only:
        cases = [case for case in cases if any(matches(case.id, glob) for glob in only)]
    if scope.exclude:
        cases = _not_excluded(spec, scope, cases, _needs(spec, cases, MAIN_PRODUCT))
    if not cases:
        raise UserError("run.no-sweeps")
    if idle := unmatched(only, cases):
        raise UserError("run.idle-pattern", pattern=idle[0])
    small = [case for case in cases if only or input_count(case) <= ALWAYS_SWEPT]
    if not small:
        raise UserError("run.only-large-sweeps", example=cases[0].id)
    return small
