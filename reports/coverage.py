"""Measured coverage in words and rows, for reports and for `ascert cover`."""

from ascert.conformance.results import BinCount, Coverage
from ascert.spec.language import Language, say


def bins_hit(coverage: Coverage, lang: Language) -> str:
    hit, total = coverage.hit, coverage.total
    return say("summary.bins-hit", lang, hit=hit, total=total, share=_share(hit, total))


def bin_headers(lang: Language) -> list[str]:
    return say("summary.bin-headers", lang).split("|")


def bin_rows(coverage: Coverage, lang: Language) -> list[tuple[str, int, int, int, str]]:
    """One for each rule, and their total."""
    total = say("summary.total", lang), BinCount(coverage.hit, coverage.total)
    return [
        (name, count.hit, count.total, count.total - count.hit, _share(count.hit, count.total))
        for name, count in (*coverage.rules.items(), total)
    ]


def _share(hit: int, total: int) -> str:
    """Rounded down, so that 100% means every one."""
    if total <= 0:
        return "-"
    whole, tenths = divmod(1000 * hit // total, 10)
    return f"{whole}.{tenths}%"
