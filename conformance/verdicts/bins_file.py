"""A run's coverage: its figures, for the report, and the names of its bins, in a file beside it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

import msgspec

from ascert.conformance.coverage.bins import rule_of
from ascert.conformance.programs.spool import Pieces, Spool, digest_of, in_long_pieces
from ascert.conformance.results import MAX_REPORT_BYTES, BinCount, Coverage
from ascert.conformance.verdicts.stored import StoredRun
from ascert.spec.convert import decode_versioned
from ascert.spec.language import UserError

BINS = "bins.json"
BINS_VERSION = 1


class _BinsFile(msgspec.Struct):
    bins_version: int
    hit: list[str]


def count_by_rule(names: Collection[str]) -> dict[str, int]:
    return dict(sorted(Counter(map(rule_of, names)).items()))


def coverage_of(
    hit: Collection[str], totals: Mapping[str, int], file: str | None = None
) -> Coverage:
    """`totals` are the numbers of reachable bins, by rule."""
    hits = count_by_rule(hit)
    rules = {rule: BinCount(hits.get(rule, 0), total) for rule, total in totals.items()}
    return Coverage(len(hit), sum(totals.values()), rules, file)


def bins_digest(hit: Collection[str]) -> str:
    return digest_of(_separated(b"\n", map(str.encode, sorted(hit))))


def encode_bins(hit: Collection[str]) -> Pieces:
    """One name a line, so that two runs' files can be compared."""
    names = _separated(b",\n  ", map(msgspec.json.encode, sorted(hit)))
    opening = b'{\n "bins_version": %d,\n "hit": [\n  ' % BINS_VERSION
    return Pieces([opening, *map(Spool().keep, in_long_pieces(names)), b"\n ]\n}\n"])


def _separated(separator: bytes, parts: Iterable[bytes]) -> Iterator[bytes]:
    """As `separator.join`, without holding the result: all the names take 9 MB."""
    return (separator + part if place else part for place, part in enumerate(parts))


def stored_bins(run: StoredRun) -> set[str] | None:
    """None if the run measured none, or its report came without them."""
    name = run.report.coverage and run.report.coverage.file
    content = run.file(name, MAX_REPORT_BYTES) if name and re.fullmatch(r"\w[^/]*", name) else None
    if not name or content is None:
        return None
    path, version = run.folder / name, ("bins_version", BINS_VERSION)
    hit = set(decode_versioned(content, _BinsFile, path, version, "cover.bad-bins").hit)
    if bins_digest(hit) != run.report.digests.get("bins"):
        raise UserError("cover.other-bins", path=path)
    return hit
