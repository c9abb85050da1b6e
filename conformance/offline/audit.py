"""Judges the replies kept in a run's folder again, and lists where its report says otherwise."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from importlib import metadata
from itertools import islice
from typing import Any

import msgspec
from msgspec.structs import replace

from ascert.conformance.journal.entries import Ended, Origin
from ascert.conformance.journal.file import stored_lines
from ascert.conformance.journal.state import Journal, read_journal
from ascert.conformance.merging.join import join
from ascert.conformance.merging.shards import start_of
from ascert.conformance.offline.bundle import Bundle
from ascert.conformance.offline.jsonl import judge_recorded
from ascert.conformance.programs.case import Case
from ascert.conformance.results import CaseResult, Cause, Report
from ascert.conformance.running.runner import Request
from ascert.conformance.suite import SUITE_VERSION, Plan, plan_run, plan_stored, shard_of
from ascert.conformance.verdicts.bins_file import stored_bins
from ascert.conformance.verdicts.record import conclude, judged_cases, record_of, suite_results
from ascert.conformance.verdicts.stored import JOURNAL, StoredRun
from ascert.devices.transport.recorded import MAX_RESULTS_BYTES, RecordedLink
from ascert.spec.language import Note, UserError, note
from ascert.spec.rulebook import Spec
from ascert.spec.schema import SpecDocument

_SHOWN_CHARACTERS = 160
# Another release may word, blame and group the same failures differently, or record less.
_OF_ONE_RELEASE = (
    "causes",
    "amended_rules",
    "qualifiers",
    "extensions",
    "edition",
    "skips",
    "unconfirmed",
    "digests.spec",
)


@dataclass
class Audit:
    """`on_trust` says where the cases and rules came from, if they are not this release's."""

    differences: list[Note] = field(default_factory=list)
    on_trust: Note | None = None


def audit(run: StoredRun, spec: Spec, bundle: Bundle | None = None) -> Audit:
    """Raises `UserError` if the run cannot be judged again, which is no mark against it."""
    report = run.report
    if report.kind != "certify":
        raise UserError("offline.audit-kind", path=run.folder, kind=report.kind)
    replies = {name: _replies(run, f"{name}.jsonl") for name in _reply_files(report)}
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in replies.items()}
    found, stored = Audit(), _opening(run)
    if stored:
        versions = {
            key: getattr(stored.started, key) for key in ("suite_version", "ascert_version")
        }
        found.differences += _differences("", msgspec.structs.asdict(report), versions, versions)
        if found.differences:
            return found
    plan, rules = None, spec.document
    if report.suite_version != SUITE_VERSION:
        found.on_trust, rules, spec, plan = _other_suite(run, stored, bundle)
    found.differences += _foundations(report, rules)
    try:
        links = [RecordedLink(run.folder / f"{key}.jsonl", text) for key, text in replies.items()]
        plan = plan or plan_run(spec, report.scope, links[0].hello.product)
        fresh, unused = _judge_again(run, links, plan, spec)
    except UserError as error:  # an honest run leaves nothing that cannot be judged
        found.differences += [
            *_differences("digests.", report.digests, digests, digests),
            error.note,
        ]
        return found
    fresh = replace(fresh, digests=fresh.digests | digests)
    ours, theirs = _overview(fresh), _overview(report)
    in_detail = is_of_this_release(report)
    if not in_detail:
        ours, theirs = (
            {key: value for key, value in side.items() if not key.startswith(_OF_ONE_RELEASE)}
            for side in (ours, theirs)
        )
    found.differences += _differences("", theirs, ours)
    if report.ascert_version == metadata.version("ascert"):  # another release has other bins
        found.differences += _coverage_differences(run, fresh)
    found.differences += [*_case_differences(report.cases, fresh.cases, in_detail), *unused]
    return found


def bins_judged_again(run: StoredRun, spec: Spec) -> set[str] | None:
    """What its programs and replies hit under `spec`. None if the folder lacks either."""
    report, stored = run.report, _opening(run)
    names = [f"{name}.jsonl" for name in _reply_files(report)]
    contents = [run.file(name, MAX_RESULTS_BYTES) for name in names]
    if stored is None or None in contents or stored.plan.digest != report.digests.get("cases"):
        return None
    listed = stored.plan
    plan = plan_stored(spec, listed.cases, listed.probes, report.device.product, listed.digest)
    request = Request("certify", spec, report.scope, Origin(), follows_hello=False)
    hit: set[str] = set()
    for name, content in zip(names, contents, strict=True):
        journal = judge_recorded(RecordedLink(run.folder / name, content), request, plan)
        if journal.ended_early:
            raise KeyboardInterrupt  # nothing else ends a run over a file
        hit |= journal.bins
    return hit


def is_of_this_release(report: Report) -> bool:
    ours = metadata.version("ascert"), SUITE_VERSION
    return (report.ascert_version, report.suite_version) == ours


def _reply_files(report: Report) -> list[str]:
    """Their stems. A merge keeps its shards' replies apart if their probes went differently."""
    count = sum(name.startswith("replies-") for name in report.digests)
    return [f"replies-{number}" for number in range(1, count + 1)] or ["replies"]


def _replies(run: StoredRun, name: str) -> bytes:
    content = run.file(name, MAX_RESULTS_BYTES)
    if content is None:
        raise UserError("input.not-found", path=run.folder / name)
    return content


def _opening(run: StoredRun) -> Journal | None:
    """The rules and the cases at the head of the run's journal."""
    path = run.folder / JOURNAL
    if not path.is_file():
        return None
    with stored_lines(path) as lines:
        return read_journal(islice(lines, 2), path)


def _other_suite(
    run: StoredRun, stored: Journal | None, bundle: Bundle | None
) -> tuple[Note, SpecDocument, Spec, Plan]:
    """Where they came from, then the rules as stated and as loaded, and the cases."""
    report, version = run.report, run.report.suite_version
    product = report.device.product
    if bundle and bundle.manifest.suite_version == version:
        plan = _plan_in_bundle(report, bundle.spec, bundle.manifest.cases)
        return (
            note("offline.trusted-bundle", suite=version),
            bundle.manifest.spec,
            bundle.spec,
            plan,
        )
    if stored and not bundle:
        listed = stored.plan
        plan = plan_stored(stored.spec, listed.cases, listed.probes, product, listed.digest)
        return (
            note("offline.trusted-journal", suite=version),
            stored.started.spec,
            stored.spec,
            plan,
        )
    raise UserError("offline.audit-needs-bundle", found=version, ours=SUITE_VERSION)


def _plan_in_bundle(report: Report, spec: Spec, cases: list[Case]) -> Plan:
    try:
        plan = plan_run(spec, report.scope, report.device.product, cases)
    except UserError as error:
        raise UserError("offline.bundle-lacks-cases") from error
    if plan.digest != report.digests.get("cases"):
        raise UserError("offline.bundle-lacks-cases")
    return plan


def _foundations(report: Report, rules: SpecDocument) -> Iterator[Note]:
    if report.spec != rules:
        theirs, ours = Spec(report.spec).rules, Spec(rules).rules
        keys = [key for key in theirs | ours if theirs.get(key) != ours.get(key)]
        yield note("offline.audit-spec", rules=_brief(keys or "spec"))
    if report.scope.profile == "silicon":
        yield from _differences("scope.", {"level": report.scope.level}, {"level": "functional"})


def _judge_again(
    run: StoredRun, links: list[RecordedLink], plan: Plan, spec: Spec
) -> tuple[Report, list[Note]]:
    """Also says which replies no case asked for: those of cases that left the scope."""
    report, parts, unused = run.report, [], []
    origin = Origin(started=start_of(report, run.folder))
    waivers = [result.waiver for result in report.waivers]
    request = Request("certify", spec, report.scope, origin, waivers, follows_hello=False)
    for number, link in enumerate(links, 1):
        own = shard_of(plan, replace(report.scope, shard=(number, len(links))))
        journal = judge_recorded(link, request, own if len(links) > 1 else plan)
        if journal.ended_early:
            raise KeyboardInterrupt  # nothing else ends a run over a file
        parts.append(journal)
        asked = {line for piece in journal.replies() for line in bytes(piece).split(b"\n")}
        spare = [reply.number for reply in link.replies.values() if reply.line not in asked]
        if spare := sorted(spare + link.truncated):
            unused.append(note("offline.unused", path=link.path, count=len(spare), line=spare[0]))
        if link.hello != links[0].hello:
            unused.append(note("offline.second-device", path=link.path, line=1))
    if len(parts) > 1:
        journal, cases = join([conclude(part).report for part in parts], request, plan)
        journal.bins = {name for part in parts for name in part.bins}
    else:
        cases = judged_cases(journal)
    journal.ended = Ended(report.ended_early)
    results = suite_results(journal, _as_far_as_it_got(report, cases), links)
    return record_of(journal, results).report, unused


def _as_far_as_it_got(report: Report, results: list[CaseResult]) -> list[CaseResult]:
    """Why a run ended early is not in its replies, so an unreached case keeps its reason."""
    if not report.ended_early:
        return results
    reasons = {case.id: case.reason for case in report.cases if case.status == "not-run"}
    return [
        replace(r, reason=reasons[r.id]) if r.status == "not-run" and r.id in reasons else r
        for r in results
    ]


def _overview(report: Report) -> dict[str, Any]:
    """All but the cases, by place in report.json."""
    device = msgspec.structs.asdict(report.device)
    return {
        "verdict": report.verdict,
        "qualifiers": report.qualifiers,
        "extensions": [f"{name}={state}" for name, state in report.extensions.items()],
        "edition": report.edition,
        "skips": report.skips,
        **{f"levels.{level}": verdict for level, verdict in report.levels.items()},
        **{f"device.{name}": value for name, value in device.items()},
        "amended_rules": sorted(report.amended_rules),
        **{f"digests.{name}": digest for name, digest in report.digests.items() if name != "bins"},
        "readings": [result.point for result in report.readings],
        **{f"readings[{r.point}]": [r.state, *r.readings] for r in report.readings},
        "unconfirmed": [result.point for result in report.readings if result.unconfirmed],
        **{f"waivers[{index}]": [w.state, *w.cases] for index, w in enumerate(report.waivers)},
        "causes": [cause.rule for cause in report.causes],
        **{f"causes[{n}].cases": cause.cases for n, cause in enumerate(report.causes)},
        **{f"causes[{n}].conditions": _diagnosis(cause) for n, cause in enumerate(report.causes)},
    }


def _diagnosis(cause: Cause) -> list[object]:
    return [*cause.conditions, cause.as_if, cause.elsewhere]


def _coverage_differences(run: StoredRun, fresh: Report) -> Iterator[Note]:
    """A report may have no figure, as after a merge of bare reports. One that it has must hold."""
    if run.report.coverage is None:
        return
    yield from _differences("", _coverage_fields(run.report), _coverage_fields(fresh))
    try:
        stored_bins(run)
    except UserError as error:
        yield error.note


def _coverage_fields(report: Report) -> dict[str, Any]:
    coverage = report.coverage
    if coverage is None:
        return {}
    return {
        "coverage.hit": coverage.hit,
        "coverage.total": coverage.total,
        **{f"coverage.rules[{rule}]": count for rule, count in coverage.rules.items()},
        "digests.bins": report.digests.get("bins"),
    }


def _case_differences(
    stated: list[CaseResult], fresh: list[CaseResult], in_detail: bool
) -> Iterator[Note]:
    counts = Counter(case.id for case in stated)
    yield from (note("offline.case-twice", id=key) for key, count in counts.items() if count > 1)
    by_id = {case.id: case for case in stated}
    for case in fresh:
        theirs = by_id.pop(case.id, None)
        if theirs is None:
            yield note("offline.case-missing", id=case.id, status=case.status)
        else:
            sides = _fields(theirs, in_detail), _fields(case, in_detail)
            yield from islice(_differences(f"{case.id}: ", *sides), 1)
    yield from (note("offline.case-extra", id=key) for key in by_id)


def _fields(case: CaseResult, in_detail: bool) -> dict[str, Any]:
    """What the replies decide, status first. The device's log is not among them."""
    if not in_detail:
        return {"status": case.status}
    failure = case.failure and replace(case.failure, log="")
    fields = msgspec.structs.asdict(replace(case, file=None, failure=failure))
    return {"status": case.status} | fields


def _differences(
    prefix: str, stated: Mapping[str, Any], fresh: Mapping[str, Any], only: Mapping[str, Any] = {}
) -> Iterator[Note]:
    for key in only or {**fresh, **stated}:
        if stated.get(key) != fresh.get(key):
            values = {"stated": _brief(stated.get(key)), "found": _brief(fresh.get(key))}
            yield note("offline.differs", name=prefix + key, **values)


def _brief(value: object) -> str:
    text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "..."
