import pytest
from msgspec.structs import replace
from report_samples import case, faulty, fuzz_report, report_of, smoke

from ascert.conformance.results import PointResult, Scope
from ascert.conformance.verdicts.diff import compare
from ascert.spec.language import UserError


def run(status, level="functional", **scope):
    cases = [case("loop/1", status, level=level)] if status else []
    return report_of(case("cast/steady"), *cases, scope=Scope(**scope))


def kinds(diff):
    return [kind for kind, changes in diff.cases.items() if changes]


@pytest.mark.parametrize(
    ("old", "new", "kind", "is_worse"),
    [
        ("pass", "pass", None, False),
        ("fail", "fail", None, False),
        ("pass", "fail", "regressed", True),
        ("pass", "timeout", "regressed", True),
        ("pass", "waived", "regressed", True),
        ("waived", "crash", "regressed", True),
        ("fail", "crash", "regressed", True),
        ("pass", "not-run", "lost", True),
        ("pass", None, "lost", True),
        (None, "fail", "new-failure", True),
        ("not-run", "crash", "new-failure", True),
        ("crash", "pass", "fixed", False),
        ("waived", "pass", "fixed", False),
        ("fail", "waived", "changed", False),
        ("fail", "not-run", "changed", False),
        ("not-run", "pass", "changed", False),
        (None, "pass", "added", False),
        ("fail", None, "removed", False),
    ],
)
def test_each_change_of_status(old, new, kind, is_worse):
    diff = compare(run(old), run(new))
    assert kinds(diff) == [kind] * bool(kind)
    assert diff.is_worse == is_worse


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ({"tier": "smoke"}, {}, "lost"),
        ({}, {"tier": "smoke"}, "removed"),
        ({"profile": "loop"}, {}, "lost"),
        ({}, {"profile": "cast"}, "removed"),
        ({}, {"only": ("loop", "cast")}, "lost"),
        ({}, {"only": ("cast",)}, "removed"),
        ({}, {"level": "functional"}, "lost"),
        ({"shard": (1, 2)}, {"shard": (1, 2)}, "lost"),
        ({"shard": (1, 2)}, {}, "lost"),
        ({}, {"shard": (1, 2)}, "removed"),
    ],
)
def test_a_missing_case_is_lost_unless_the_scope_explains_it(old, new, kind):
    assert kinds(compare(run("pass", **old), run(None, **new))) == [kind]


def test_a_diagnostic_case_is_not_due_at_the_functional_level():
    old, new = run("pass", "diagnostic"), report_of(case("cast/steady"))
    assert kinds(compare(old, replace(new, scope=Scope(level="functional")))) == ["removed"]


def test_real_runs():
    failed = {case.id for case in faulty().cases if case.status == "fail"}
    assert {c.id for c in compare(smoke(), faulty()).cases["regressed"]} == failed != set()
    assert {c.id for c in compare(faulty(), smoke()).cases["fixed"]} == failed
    assert not kinds(compare(smoke(), replace(smoke(), cases=smoke().cases[::-1])))


def test_a_changed_reading_is_listed_but_is_no_regression():
    old, new = (
        replace(smoke(), readings=[PointResult("open.power-on-48", "probed", [reading])])
        for reading in ("zero", "one")
    )
    diff = compare(old, new)
    assert [(change.old, change.new) for change in diff.readings] == [(["zero"], ["one"])]
    assert not diff.is_worse


def test_runs_that_cannot_be_compared_are_refused():
    with pytest.raises(UserError, match="cannot be compared"):
        compare(smoke(), fuzz_report())
    with pytest.raises(UserError, match="no case in common"):
        compare(report_of(case("a/1")), report_of(case("b/1"), scope=Scope(only=("b",))))
