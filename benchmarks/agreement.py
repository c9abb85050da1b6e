"""Whether `certify`, `fuzz`, `sweep`, `replay` and pytest name the same rule for a seeded fault.

Run: python benchmarks/run.py agreement
"""

import json
import random
from collections import Counter
from pathlib import Path

from diagnosis import half

from ascert.conformance.cases.casts import cast_prefix
from ascert.conformance.certification import connect, replay, run_suite
from ascert.conformance.journal.entries import Origin
from ascert.conformance.programs.case import Case
from ascert.conformance.results import Cause, RunKind, Scope
from ascert.conformance.running.runner import Request
from ascert.conformance.running.tester import Nonconformance, Tester
from ascert.conformance.running.worker import Worker
from ascert.conformance.sweeps.runner import sweep
from ascert.conformance.verdicts.failure_files import focus_of
from ascert.conformance.verdicts.record import Record, conclude
from ascert.devices.faults import FAULTS, make
from ascert.devices.transport.inprocess import InProcessLink
from ascert.fuzz.campaign import Budget, fuzz
from ascert.spec.dtypes import SIZE
from ascert.spec.loader import load_spec
from ascert.spec.program import parse_program

SAMPLE = 30
PROGRAMS = 400


def request(kind: RunKind, **scope: object) -> Request:
    return Request(kind, load_spec(), Scope(**scope), Origin(), seed=1, measures=kind == "fuzz")


def records(name: str) -> dict[str, Record]:
    """A fault is swept if its witness has a Cast from at most 16 bits."""
    casts = [s for s in FAULTS[name].witness if s["op"] == "Cast" and SIZE[s["srcType"]] <= 2]
    only = tuple(cast_prefix(s["srcType"], s["dstType"], s["roundMode"]) for s in casts[:1])
    with connect(make(name), load_spec()) as executor:
        journals = {
            "certify": run_suite(executor, request("certify", tier="smoke")),
            "fuzz": fuzz(executor, request("fuzz"), Budget(600, PROGRAMS, hypothesis_examples=0)),
        }
        if only:
            journals["sweep"] = sweep(executor, request("sweep", only=only))
    return {route: conclude(journal) for route, journal in journals.items()}


def file_counts(name: str, record: Record, cause: Cause, tester: Tester) -> Counter[str]:
    """pytest is given the file's program without its rule and its condition."""
    document = json.loads(record.files[cause.file or ""])
    case = Case.from_file("file", parse_program(document, Path()))
    with connect(make(name), load_spec()) as executor:
        again = replay(executor, request("replay"), [(case, focus_of(document))]).report
    replayed = [each.failure.rules[0] for each in again.cases if each.id == "file" and each.failure]
    try:
        tester.check_case(case)
        tested = ""
    except Nonconformance as error:
        tested = str(error).partition(":")[0]
    return Counter(files=1, replay=replayed == [cause.rule], pytest=tested == cause.rule)


def counts_of(name: str) -> Counter[str]:
    found = {route: each for route, each in records(name).items() if each.report.causes}
    counts, tester = Counter[str](), Tester(Worker(InProcessLink(make(name)), load_spec()))
    for route, record in found.items():
        causes = record.report.causes
        for cause in causes:
            counts += file_counts(name, record, cause, tester)
        counts.update({f"{route}-found": 1, f"{route}-one": len(causes) == 1})
        if route != "certify" and "certify" in found:
            is_same = causes[0].rule == found["certify"].report.causes[0].rule
            counts.update({"both": 1, "same": is_same})
    if "certify" in found:  # pytest gives each case the failure that the report lists for it
        report = found["certify"].report
        rules = Counter(case.failure.rules[0] for case in report.cases if case.failure)
        counts["commonest"] += rules[report.causes[0].rule] == max(rules.values())
    return counts


ROWS = {
    "Causes whose file `replay` blames on the cause's rule": ("replay", "files"),
    "Causes whose file's program pytest blames on that rule": ("pytest", "files"),
    "Faults for which pytest names the rule of `certify`'s first cause most often": (
        "commonest",
        "certify-found",
    ),
    "Runs of `fuzz` or `sweep` whose first cause has that rule": ("same", "both"),
    "Faults that `fuzz` gives one cause": ("fuzz-one", "fuzz-found"),
}


def held_out() -> list[str]:
    return random.Random(0).sample(half(1), SAMPLE)


def agreement() -> list[list[str]]:
    counts = sum(map(counts_of, held_out()), Counter())
    return [["", "Held out"], *([k, f"{counts[a]} of {counts[b]}"] for k, (a, b) in ROWS.items())]
