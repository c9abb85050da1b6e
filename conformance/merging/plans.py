"""What a run that was split should hold: as a whole, and in each of its shards."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from ascert.conformance.journal.file import stored_lines
from ascert.conformance.journal.planned import Planned
from ascert.conformance.journal.state import read_journal
from ascert.conformance.programs.case import Case
from ascert.conformance.programs.case_list import CaseList
from ascert.conformance.suite import (
    SUITE_VERSION,
    Plan,
    plan_run,
    plan_search,
    plan_stored,
    plan_sweeps,
    shard_of,
    shard_of_inputs,
)
from ascert.conformance.verdicts.stored import JOURNAL, StoredRun
from ascert.spec.language import UserError
from ascert.spec.rulebook import Spec


class Plans(NamedTuple):
    whole: Plan
    of_shards: Sequence[Plan | Planned]


def plans_of(shards: Sequence[StoredRun], spec: Spec) -> Plans:
    first = shards[0].report
    scope, product = replace(first.scope, shard=None), first.device.product
    if first.suite_version != SUITE_VERSION:
        return _stored_plans(shards, spec)
    if first.kind == "fuzz":
        whole = plan_search(spec, scope, product)
        return Plans(whole, [whole] * len(shards))
    is_sweep = first.kind == "sweep"
    whole = (plan_sweeps if is_sweep else plan_run)(spec, scope, product)
    split = shard_of_inputs if is_sweep else shard_of
    return Plans(whole, [split(whole, shard.report.scope) for shard in shards])


def _stored_plans(shards: Sequence[StoredRun], spec: Spec) -> Plans:
    """Another suite has other cases, so they are taken from the shards' journals."""
    own = [_planned(shard) for shard in shards]
    for shard, plan in zip(shards, own, strict=True):
        if plan.digest != own[0].digest:
            raise UserError("offline.merge-cases", path=shard.path)
    cases, probes = _dealt([plan.cases for plan in own]), _dealt([plan.probes for plan in own])
    product = shards[0].report.device.product
    return Plans(plan_stored(spec, CaseList.of(cases), probes, product, own[0].digest), own)


def _planned(shard: StoredRun) -> Planned:
    path = shard.folder / JOURNAL
    if path.is_file():
        with stored_lines(path) as lines:
            if journal := read_journal(islice(lines, 2), path):
                return journal.plan
    versions = {"found": shard.report.suite_version, "ours": SUITE_VERSION}
    raise UserError("offline.merge-suite", path=shard.path, **versions)


def _dealt(hands: Iterable[Iterable[Case]]) -> list[Case]:
    """Each case once, in the order in which they were dealt to the shards."""
    in_turn = filter(None, chain.from_iterable(zip_longest(*hands)))
    return list({case.id: case for case in in_turn}.values())
