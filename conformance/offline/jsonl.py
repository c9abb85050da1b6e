"""The suite's side of the protocol as a file, and the ordinary runner over a file of replies."""

import json
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ascert.conformance.journal.entries import Origin
from ascert.conformance.journal.state import Journal
from ascert.conformance.judging.session import Session, starting_readings
from ascert.conformance.offline.bundle import Bundle, Manifest, make_bundle
from ascert.conformance.results import Waiver
from ascert.conformance.running.executor import InlineExecutor
from ascert.conformance.running.runner import Progress, Request, Run
from ascert.conformance.running.worker import Worker
from ascert.conformance.suite import SUITE_VERSION, Plan, scope_for
from ascert.conformance.verdicts.record import Record, conclude
from ascert.conformance.verdicts.stored import JOURNAL
from ascert.devices.transport.link import Link, parse_hello
from ascert.devices.transport.recorded import RecordedLink, read_messages
from ascert.spec import protocol
from ascert.spec.files import read_document
from ascert.spec.language import Note, UserError, note
from ascert.spec.protocol import GREETING, Hello

CASES = "cases.jsonl"
DRIVER = "drive.py"


def load_hello(path: Path) -> Hello:
    """From a device's output, or from a JSON or YAML file, which may omit `msg` and `protocol`."""
    _, first = next(read_messages(path), (0, b""))
    try:
        message = json.loads(first)
    except (ValueError, RecursionError):
        message = read_document(path)
    if not isinstance(message, dict):
        raise UserError("offline.empty", path=path)
    return parse_hello(GREETING | message, str(path))


def unconnected(hello: Hello) -> Link:
    """A device of which nothing but its hello is at hand."""
    link = Link()
    link.hello = hello
    return link


def requests_of(bundle: Bundle) -> list[protocol.Run]:
    """Every program that a run on the assumed device could send, under any of its readings."""
    hello = bundle.manifest.hello
    readings = starting_readings(bundle.spec, hello, bundle.manifest.scope)
    session = Session(unconnected(hello), bundle.spec, readings)
    requests = [
        protocol.Run(run_id, list(steps))
        for case in bundle.plan.in_order()
        for run_id, steps in session.requests(case)
    ]
    if not requests:
        raise UserError("offline.nothing-to-run")
    return requests


def jsonl_export(bundle: Bundle) -> tuple[Manifest, dict[str, bytes]]:
    """The manifest and the other files of the plain format."""
    requests = requests_of(bundle)
    files = {
        CASES: msgspec.json.Encoder().encode_lines([GREETING, *requests]),
        DRIVER: resources.files(__package__).joinpath("driver.py").read_bytes(),
    }
    return replace(bundle.manifest, requests=[request.id for request in requests]), files


def judge_recorded(
    link: RecordedLink, request: Request, plan: Plan, progress: Progress | None = None
) -> Journal:
    plan = plan.suited_to(link.hello)
    run = Run(InlineExecutor(Worker(link, request.spec)), request, lambda *_: plan)
    with run.to_its_end():
        run.judge_plan(progress=progress)
    return run.journal


def verify(
    bundle: Bundle,
    link: RecordedLink,
    origin: Origin,
    waivers: Sequence[Waiver] = (),
    progress: Progress | None = None,
) -> Record:
    """The hello in the results decides what is judged, as a live device's does."""
    manifest = bundle.manifest
    _check_results(bundle, link)
    request = Request("certify", bundle.spec, manifest.scope, origin, waivers, follows_hello=False)
    journal = judge_recorded(link, request, bundle.plan, progress)
    journal.started = replace(journal.started, resumable=False)
    if manifest.suite_version != SUITE_VERSION:  # its own release's rules are no amendment
        of_release = {
            "suite_version": manifest.suite_version,
            "amended_rules": list(bundle.spec.amended),
        }
        journal.started = replace(journal.started, **of_release)
    record = conclude(journal)
    record.files[JOURNAL] = journal.opening()
    return record


def remarks(manifest: Manifest, link: RecordedLink, record: Record) -> list[Note]:
    """Why replies are missing, where the files show it."""
    found = [note("offline.truncated", path=link.path, line=line) for line in link.truncated[:5]]
    if not any(case.reason and case.reason.key == "run.no-reply" for case in record.report.cases):
        return found
    unanswered = [run_id for run_id in manifest.requests if run_id not in link.replies]
    if unanswered:
        found.append(note("offline.unanswered", count=len(unanswered), id=unanswered[0]))
    if not unanswered or link.hello.aborts != manifest.hello.aborts:
        found.append(note("offline.export-again", path=link.path))
    return found


def _extension_ids(bundle: Bundle, hello: Hello) -> set[str]:
    """A live run's replies also answer the device's extensions, which the export may lack."""
    scope = bundle.manifest.scope
    if scope_for(scope, hello) == scope:
        return set()
    return {request.id for request in requests_of(make_bundle(bundle.spec, scope, hello))}


def _check_results(bundle: Bundle, link: RecordedLink) -> None:
    manifest = bundle.manifest
    if link.hello.product != manifest.hello.product:
        products = {"found": link.hello.product, "expected": manifest.hello.product}
        raise UserError("offline.other-product", path=link.path, **products)
    places = {run_id: place for place, run_id in enumerate(manifest.requests)}
    foreign = link.replies.keys() - places.keys()
    ignored = foreign & _extension_ids(bundle, link.hello) if foreign else set()
    last = -1
    for run_id, reply in link.replies.items():
        where = {"path": link.path, "line": reply.number, "id": run_id[:200]}
        if reply.kind == "run":
            raise UserError("offline.requests", **where)
        if run_id in ignored:
            continue
        if run_id in foreign:
            raise UserError("offline.foreign", **where)
        if places[run_id] < last:  # a case may rely on the run before it, so order matters
            raise UserError("offline.reordered", **where, other=manifest.requests[last])
        last = places[run_id]
