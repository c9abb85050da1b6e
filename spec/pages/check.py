"""Compares a page with the rules, to find what either one says and the other does not."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from ascert.spec.language import UserError
from ascert.spec.pages.differences import Difference, differences, supported
from ascert.spec.pages.editions import Likeness, nearest_edition
from ascert.spec.pages.expected import Outline, Prose, edition_facts, expected_facts, outlines
from ascert.spec.pages.facts import Fact, Kind, Page
from ascert.spec.pages.reader import title_name
from ascert.spec.pages.terms import END, START, terms
from ascert.spec.rulebook import Spec


@dataclass(frozen=True)
class Check:
    """In each difference the page is on the left and the rules are on the right."""

    call: str
    facts: int
    differences: list[Difference]
    likeness: Likeness

    @property
    def agrees(self) -> bool:
        return all(difference.recorded for difference in self.differences)


def check_page(page: Page, spec: Spec, path: Path | str = "") -> Check:
    outline = outlines().get(page.api) or outlines().get(title_name(page.title))
    if not outline:
        key = "pages.other-api" if page.api else "pages.no-api"
        raise UserError(key, path=path, api=page.api, known=", ".join(outlines()))
    expected, recorded = _expected_of_edition(page, spec, outline)
    found = recorded + [_with_point(d, spec, outline) for d in differences(page.facts, expected)]
    for prose in outline.prose:
        found += _prose_differences(prose, page)
    found.sort(key=lambda difference: difference.left[0].line if difference.left else 1 << 30)
    return Check(outline.call, len(page.facts), found, nearest_edition(page, outline.call))


def _expected_of_edition(
    page: Page, spec: Spec, outline: Outline
) -> tuple[list[Fact], list[Difference]]:
    """The facts to expect, and the differences that an open point already accounts for.

    If a page marks all of an open point's products as supported, it is checked against the edition
    that does so.
    """
    expected = expected_facts(spec, outline)
    recorded: list[Difference] = []
    for edition in outline.editions:
        products, ours = set(spec.points[edition.point].products), supported(expected)
        if not products or not products <= supported(page.facts) - ours:
            continue
        marks = [f for f in expected if f.kind is Kind.SUPPORT and f.subject in products]
        said = [f for f in page.facts if f.kind is Kind.SUPPORT and f.subject in products]
        for difference in differences(said, marks):
            recorded.append(replace(difference, point=edition.point, recorded=True))
        registers = {f.subject.partition("[")[0] for f in expected if f.kind is Kind.FIELD}
        for index, fact in enumerate(expected):
            if fact in marks:
                expected[index] = replace(fact, value=True)
            elif fact.subject.partition("[")[0] in registers:
                expected[index] = replace(fact, products=tuple(sorted(ours)))
        expected += edition_facts(spec, outline, edition)
    return expected, recorded


def _with_point(difference: Difference, spec: Spec, outline: Outline) -> Difference:
    if not difference.left or not difference.right:
        return difference
    rule, point = difference.right[0].rule, ""
    if difference.kind is Kind.DEFAULT:
        point = outline.open_defaults.get(rule, "")
    elif difference.kind is Kind.SUPPORT:
        about = (p for p in spec.points.values() if p.about == rule)
        point = next((p.id for p in about if difference.subject in p.products), "")
    return replace(difference, point=point)


def _prose_differences(prose: Prose, page: Page) -> list[Difference]:
    """Checks a sentence on behaviour by its key terms, to notice if it was removed or negated."""
    wanted = terms(prose.words)
    said, agreed = [], False
    for unread in page.unread:
        meaning = dict(terms(unread.text).groups)
        if prose.names and re.search(rf"{START}{prose.names}{END}", unread.text):
            agrees = "need" not in meaning
        elif wanted.groups and all(group in meaning for group, _ in wanted.groups):
            agrees = all(meaning[group] == value for group, value in wanted.groups)
        else:
            continue
        agreed |= agrees
        if not agrees:
            said.append(Fact(Kind.PROSE, prose.rule, unread.text, line=unread.line))
    if not said and (agreed or prose.optional):
        return []
    rule = Fact(Kind.PROSE, prose.rule, prose.names or wanted, rule=prose.rule)
    return [Difference(Kind.PROSE, prose.rule, (), tuple(said), (rule,))]
