"""Half-open ranges of numbers, such as addresses."""

from collections.abc import Iterable


def join_spans(spans: Iterable[tuple[int, int]], gap: int = 0) -> list[tuple[int, int]]:
    """Sorts the spans, and joins those that overlap or lie at most `gap` apart."""
    joined: list[tuple[int, int]] = []
    for first, past in sorted(spans):
        if joined and first <= joined[-1][1] + gap:
            joined[-1] = (joined[-1][0], max(past, joined[-1][1]))
        else:
            joined.append((first, past))
    return joined
