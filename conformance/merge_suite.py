"""Joins the shards of the fixed suite into the record that one unsplit run would have made."""

import hashlib
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ascert.conformance.merge import Shard
from ascert.conformance.merge_results import join_shards
from ascert.conformance.offline import replace_report
from ascert.conformance.record import Record, record_run
from ascert.conformance.suite import Plan, plan_run, shard_of
from ascert.devices.recorded import MAX_RESULTS_BYTES, RecordedLink
from ascert.spec.rulebook import Spec


def merge_suite(shards: Sequence[Shard], spec: Spec, command: str) -> Record:
    first = shards[0].report
    plan = plan_run(spec, replace(first.scope, shard=None), first.device.product)
    run, results, origin = join_shards(shards, plan, spec, command)
    waivers = [result.waiver for result in first.waivers]
    record = _with_shrunk_examples(record_run(run, plan, results, origin, waivers, False), shards)
    replies = _joined_replies(shards, plan)
    digests = {key: value for key, value in record.report.digests.items() if key != "replies"}
    digests |= {name: hashlib.sha256(content).hexdigest() for name, content in replies.items()}
    del record.files["replies.jsonl"]
    record.files.update({f"{name}.jsonl": content for name, content in replies.items()})
    return replace_report(record, digests=digests)


def _with_shrunk_examples(record: Record, shards: Iterable[Shard]) -> Record:
    """Only the shards had the device, so a cause takes over an example that one of them shrank."""
    files = {case.id: case.file for case in record.report.cases}
    offers = [(shard, cause) for shard in shards for cause in shard.report.causes]
    causes = []
    for cause in record.report.causes:
        members = set(cause.cases)
        fitting = [offer for offer in offers if offer[1].example in members]
        fitting.sort(key=lambda o: (o[1].rule != cause.rule, o[1].example != cause.example))
        for shard, theirs in fitting:
            name = files[theirs.example] or cause.file
            if name and (content := shard.failure_file(theirs.file)):
                record.files[name] = content
                files[cause.example] = None if name == cause.file else cause.file
                files[theirs.example] = name
                cause = replace(theirs, rule=cause.rule, cases=cause.cases, file=name)
                break
        causes.append(cause)
    cases = [replace(case, file=files[case.id]) for case in record.report.cases]
    return replace_report(record, causes=causes, cases=cases)


def _joined_replies(shards: Sequence[Shard], plan: Plan) -> dict[str, bytes]:
    """By file stem. One transcript can stand for all only if the shards' probes went alike."""
    contents = [content for shard in shards if (content := shard.replies(MAX_RESULTS_BYTES))]
    if len(contents) < len(shards):
        return {}
    links = [RecordedLink(s.path, text) for s, text in zip(shards, contents, strict=True)]
    by_case: dict[str, list[bytes]] = {}
    alike = not any(shard.report.ended_early for shard in shards)
    for shard, link in zip(shards, links, strict=True):
        own: dict[str, list[bytes]] = {
            case.id: [] for case in shard_of(plan, shard.report.scope).in_order()
        }
        for run_id, reply in link.replies.items():
            own.setdefault(run_id.rpartition("@")[0].partition("#")[0], []).append(reply.line)
        for key, lines in own.items():
            alike &= by_case.setdefault(key, lines) == lines
    if not alike:
        return {f"replies-{number}": content for number, content in enumerate(contents, 1)}
    lines = [line for case in plan.in_order() for line in by_case[case.id]]
    return {"replies": b"\n".join([links[0].hello_line, *lines, b""])}
