"""Where two sets of facts disagree. One side may be what the rules expect."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ascert.spec.pages.facts import VAGUE, Fact, Kind
from ascert.spec.pages.numbers import Range
from ascert.spec.pages.terms import Terms

# A page may leave these unsaid, so they are compared only where both sides have them.
_INCIDENTAL = {Kind.ORDER, Kind.DIRECTION, Kind.UNIT, Kind.MEANING, Kind.ARITHMETIC, Kind.REFERENCE}

_MAX_ENUMERATORS = 32
_Key = tuple[Kind, str, tuple[str, ...], str]  # the last is a product


@dataclass(frozen=True)
class Difference:
    """What each side says of one thing; a side that says nothing is empty."""

    kind: Kind
    subject: str
    when: tuple[str, ...]
    left: tuple[Fact, ...]
    right: tuple[Fact, ...]
    products: tuple[str, ...] = ()  # empty: every product that both sides support
    point: str = ""  # the open point that it touches
    # The open point already allows for this edition, so no rule needs to change.
    recorded: bool = False


def differences(left: Sequence[Fact], right: Sequence[Fact]) -> list[Difference]:
    shared = sorted(supported(left) & supported(right) or supported([*left, *right])) or [""]
    cases = _condition_names(left) | _condition_names(right)
    ours, theirs = _index(left, shared, cases), _index(right, shared, cases)
    products: dict[Difference, list[str]] = defaultdict(list)
    for key in ours | theirs:
        kind, subject, when, product = key
        a, b = ours.get(key, []), theirs.get(key, [])
        if not _same(a, b) and ((a and b) or kind not in _INCIDENTAL):
            unconditional = all(fact.when in ((), (VAGUE,)) for fact in (*a, *b))
            found = Difference(kind, subject, () if unconditional else when, tuple(a), tuple(b))
            products[found].append(product)
    return [
        replace(found, products=() if set(ids) in ({""}, set(shared)) else tuple(sorted(set(ids))))
        for found, ids in products.items()
    ]


def supported(facts: Iterable[Fact]) -> set[str]:
    return {fact.subject for fact in facts if fact.kind is Kind.SUPPORT and fact.value}


def _condition_names(facts: Sequence[Fact]) -> set[str]:
    """The enumerators of a page, if its conditions name any of them."""
    names = {fact.subject for fact in facts if fact.kind is Kind.ENUMERATOR}
    used = any(names.intersection(fact.when) for fact in facts)
    return names if used and len(names) <= _MAX_ENUMERATORS else set()


def _index(facts: Sequence[Fact], products: list[str], cases: set[str]) -> dict[_Key, list[Fact]]:
    """Lists each fact under every product and case that it covers.

    Two pages then agree even if they group the same limits differently.
    """
    index: dict[_Key, list[Fact]] = defaultdict(list)
    for fact in facts:
        stated = () if fact.when == (VAGUE,) else fact.when
        whens = [stated]
        if cases and fact.kind in (Kind.RANGE, Kind.MULTIPLE) and cases.issuperset(stated):
            whens = [(case,) for case in stated or sorted(cases)]
        scope = [""] if fact.kind is Kind.SUPPORT else fact.products or products
        for when in whens:
            for product in scope:
                index[fact.kind, fact.subject, when, product].append(fact)
    return index


def _same(left: list[Fact], right: list[Fact]) -> bool:
    ours, theirs = {fact.value for fact in left}, {fact.value for fact in right}
    return all(
        value in others or any(_is_implied(value, other) for other in others)
        for values, others in ((ours, theirs), (theirs, ours))
        for value in values
    )


def _is_implied(value: object, other: object) -> bool:
    if isinstance(value, Terms) and isinstance(other, Terms):
        return value.agrees(other)
    # A page may repeat just one end of the range.
    if isinstance(value, Range) and isinstance(other, Range):
        return value in (other._replace(low=None), other._replace(high=None))
    return False
