"""Joins the shards of the fixed suite into the record that one unsplit run would have made."""

import hashlib
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ascert.conformance.merging.join import join_shards
from ascert.conformance.merging.plans import Plans, plans_of
from ascert.conformance.merging.shards import failure_file, replies_of
from ascert.conformance.results import Cause
from ascert.conformance.verdicts.record import Record, Results, record_of, suite_results
from ascert.conformance.verdicts.stored import JOURNAL, StoredRun
from ascert.devices.transport.recorded import RecordedLink
from ascert.spec.rulebook import Spec


def merge_suite(shards: Sequence[StoredRun], spec: Spec, command: str) -> Record:
    plans = plans_of(shards, spec)
    journal, cases = join_shards(shards, plans, spec, command)
    contents = [(shard, content) for shard in shards if (content := replies_of(shard))]
    links = [RecordedLink(shard.path, content) for shard, content in contents]
    results = suite_results(journal, cases, links)
    _take_shrunk_examples(results, shards)
    for name, content in _joined_replies(
        shards, [text for _, text in contents], links, plans
    ).items():
        results.digests[name] = hashlib.sha256(content).hexdigest()
        results.files[f"{name}.jsonl"] = content
    record = record_of(journal, results)
    record.files[JOURNAL] = journal.opening()
    return record


def _take_shrunk_examples(results: Results, shards: Iterable[StoredRun]) -> None:
    """Only the shards had the device, so a cause takes over an example that one of them shrank."""
    offers = [(shard, cause) for shard in shards for cause in shard.report.causes]
    for index, cause in enumerate(results.causes):
        fitting = [(s, theirs) for s, theirs in offers if _only_cause(theirs, results) is cause]
        fitting.sort(key=lambda offer: offer[1].example != cause.example)
        for shard, theirs in fitting:
            if cause.file and (content := failure_file(shard, theirs.file)):
                results.files[cause.file] = content
                taken = {name: getattr(theirs, name) for name in ("example", "failure", "unstable")}
                results.causes[index] = replace(cause, **taken)
                if theirs.example != cause.example:
                    files = {cause.example: None, theirs.example: cause.file}
                    results.cases = [
                        replace(c, file=files.get(c.id, c.file)) for c in results.cases
                    ]
                break


def _only_cause(theirs: Cause, results: Results) -> Cause | None:
    """The cause of the whole run that a shard's example shows, unless that is in doubt."""
    alike = [
        cause
        for cause in results.causes
        if (cause.rule, cause.failure.problem.key) == (theirs.rule, theirs.failure.problem.key)
        and theirs.example in cause.cases
    ]
    return alike[0] if len(alike) == 1 else None


def _joined_replies(
    shards: Sequence[StoredRun], contents: list[bytes], links: list[RecordedLink], plans: Plans
) -> dict[str, bytes]:
    """By file stem. One transcript can stand for all only if the shards' probes went alike."""
    if len(contents) < len(shards):
        return {}
    by_case: dict[str, list[bytes]] = {}
    alike = not any(shard.report.ended_early for shard in shards)
    for plan, link in zip(plans.of_shards, links, strict=True):
        own: dict[str, list[bytes]] = {key: [] for key in plan.in_order().ids}
        for run_id, reply in link.replies.items():
            own.setdefault(run_id.rpartition("@")[0].partition("#")[0], []).append(reply.line)
        for key, lines in own.items():
            if by_case.setdefault(key, lines) != lines:
                alike = False
    if not alike:
        return {f"replies-{number}": content for number, content in enumerate(contents, 1)}
    lines = [line for key in plans.whole.in_order().ids for line in by_case[key]]
    return {"replies": b"\n".join([links[0].hello_line, *lines, b""])}
