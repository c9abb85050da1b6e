"""Joins the shards of the fixed suite into the record that one unsplit run would have made."""

import hashlib
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ascert.conformance.merging.join import join_shards
from ascert.conformance.merging.shards import failure_file, replies_of
from ascert.conformance.suite import Plan, plan_run, shard_of
from ascert.conformance.verdicts.record import Record, Results, record_of, suite_results
from ascert.conformance.verdicts.stored import JOURNAL, StoredRun
from ascert.devices.transport.recorded import RecordedLink
from ascert.spec.rulebook import Spec


def merge_suite(shards: Sequence[StoredRun], spec: Spec, command: str) -> Record:
    first = shards[0].report
    plan = plan_run(spec, replace(first.scope, shard=None), first.device.product)
    journal, cases = join_shards(shards, plan, spec, command)
    results = suite_results(journal, cases)
    _take_shrunk_examples(results, shards)
    for name, content in _joined_replies(shards, plan).items():
        results.digests[name] = hashlib.sha256(content).hexdigest()
        results.files[f"{name}.jsonl"] = content
    results.files[JOURNAL] = journal.opening()
    return record_of(journal, results)


def _take_shrunk_examples(results: Results, shards: Iterable[StoredRun]) -> None:
    """Only the shards had the device, so a cause takes over an example that one of them shrank."""
    files = {case.id: case.file for case in results.cases}
    offers = [(shard, cause) for shard in shards for cause in shard.report.causes]
    for index, cause in enumerate(results.causes):
        members = set(cause.cases)
        fitting = [offer for offer in offers if offer[1].example in members]
        fitting.sort(key=lambda o: (o[1].rule != cause.rule, o[1].example != cause.example))
        for shard, theirs in fitting:
            name = files[theirs.example] or cause.file
            if name and (content := failure_file(shard, theirs.file)):
                results.files[name] = content
                files[cause.example] = None if name == cause.file else cause.file
                files[theirs.example] = name
                results.causes[index] = replace(
                    theirs, rule=cause.rule, cases=cause.cases, file=name
                )
                break
    results.cases = [replace(case, file=files[case.id]) for case in results.cases]


def _joined_replies(shards: Sequence[StoredRun], plan: Plan) -> dict[str, bytes]:
    """By file stem. One transcript can stand for all only if the shards' probes went alike."""
    contents = [content for shard in shards if (content := replies_of(shard))]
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
            if by_case.setdefault(key, lines) != lines:
                alike = False
    if not alike:
        return {f"replies-{number}": content for number, content in enumerate(contents, 1)}
    lines = [line for case in plan.in_order() for line in by_case[case.id]]
    return {"replies": b"\n".join([links[0].hello_line, *lines, b""])}
