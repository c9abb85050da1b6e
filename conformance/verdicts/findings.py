"""A campaign's findings, grouped into causes by the programs that it kept as samples."""

from collections.abc import Iterator, Sequence
from itertools import count, starmap
from typing import NamedTuple

from msgspec.structs import replace

from ascert.conformance.diagnosis.sampled import Judged, SampledDiagnosis
from ascert.conformance.journal.entries import Shrunk
from ascert.conformance.journal.state import Journal
from ascert.conformance.judging.samples import Sample
from ascert.conformance.judging.session import Session
from ascert.conformance.results import CaseResult, Cause
from ascert.conformance.verdicts.diagnosing import diagnose_samples
from ascert.conformance.verdicts.failure_files import add_failure_file


class Found(NamedTuple):
    """A spare has the name of an earlier finding, and is listed only as a cause's example."""

    result: CaseResult
    shrunk: Shrunk
    is_spare: bool


def diagnose_findings(journals: Sequence[Journal]) -> tuple[dict[str, Found], SampledDiagnosis]:
    """The journals are those of a campaign's shards. The findings are by their samples' ids."""
    found, names = dict[str, Found](), set[str]()
    kept: list[tuple[str, Sample, Session]] = []
    for number, journal in enumerate(journals):
        session, search = journal.session(), journal.search
        for place, (result, shrunk) in enumerate([*search.found, *search.spares]):
            key = f"finding-{number}-{place}"
            found[key] = Found(result, shrunk, result.id in names)
            names.add(result.id)
            for near, sample in enumerate(shrunk.samples):
                kept.append((f"near/{key}/{near}" if near else key, sample, session))
        for place, entry in enumerate(journal.samples):
            kept.append((f"{entry.kind}/{number}-{place}", entry.sample, session))
    return found, diagnose_samples(journals, starmap(Judged.of, kept))


def finding_results(
    journals: Sequence[Journal], files: dict[str, bytes]
) -> tuple[list[CaseResult], list[Cause]]:
    """Each finding is under one cause. Failing samples only lend it their conditions."""
    left, diagnosis = diagnose_findings(journals)
    groups: list[tuple[list[Found], Cause | None]] = []
    for cause in diagnosis.causes:
        if keys := [key for key in left if key in cause.cases]:
            # The example blames the cause's rule if it can, and else is the first that was found.
            keys.sort(key=lambda key: (left[key].result.rule != cause.rule, left[key].is_spare))
            meeting = (
                (k, diagnosis.judged[k].as_example(cause, left[k].result.rule)) for k in keys
            )
            best, own = next((each for each in meeting if each[1]), (keys[0], None))
            keys.sort(key=lambda key: key != best)
            groups.append(([left.pop(key) for key in keys], own))
    groups += [([found], None) for found in left.values() if not found.is_spare]
    taken = {found.result.id for members, _ in groups for found in members if not found.is_spare}
    cases, causes = list[CaseResult](), list[Cause]()
    for members, own in groups:
        listed = list(_listed(members, own, taken, files))
        example, shrunk = listed[0], members[0].shrunk
        failure = replace(own.failure, log=shrunk.failure.log) if own else shrunk.failure
        keys = [result.id for result in listed]
        cause = Cause(example.rule, keys, example.id, failure, example.file, shrunk.unstable)
        causes.append(replace(cause, conditions=own.conditions, as_if=own.as_if) if own else cause)
        cases += listed
    return cases, causes


def _listed(
    members: list[Found], cause: Cause | None, taken: set[str], files: dict[str, bytes]
) -> Iterator[CaseResult]:
    """The first is the example. It stands for any other of its name."""
    first = members[0].result.id
    is_own_name = any(found.result.id == first and not found.is_spare for found in members)
    for place, (result, shrunk, is_spare) in enumerate(members):
        if place and (is_spare or result.id == first):
            continue
        name = result.id
        if not place and not is_own_name:
            name = next(each for n in count(2) if (each := f"{first}/{n}") not in taken)
            taken.add(name)
        case, terms = replace(shrunk.case, id=name), cause.terms if cause and not place else ()
        file = add_failure_file(files, case, shrunk.failure, result.rule, terms)
        yield replace(result, id=name, file=file)
