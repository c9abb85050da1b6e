"""Which failures diagnosis examines."""

from ascert.conformance.diagnosis.sample import failures_to_examine, kind_of
from ascert.conformance.programs.case import Case
from ascert.conformance.results import CaseResult, Failure
from ascert.spec import steps as st
from ascert.spec.language import note


def test_a_rare_kind_of_failure_is_examined_among_thousands_under_the_same_rule():
    failure = Failure(note("judge.wrong-data"), ["cast.exact"], 0)
    types = {f"cast/common/{number}": "half" for number in range(5000)} | {"cast/rare": "int32_t"}
    cases = {
        key: Case(key, "", [st.Cast(srcType=dtype, dstType="float", src="00000000")])
        for key, dtype in types.items()
    }
    results = (CaseResult(key, "functional", "fail", "", failure=failure) for key in cases)
    chosen = failures_to_examine({x.id: kind_of(x, cases[x.id]) for x in results}, cases)
    assert len(chosen) < len(cases) / 2
    assert "cast/rare" in chosen[:2]


def test_long_programs_of_many_kinds_leave_room_for_short_ones():
    step = st.SetCtrlSpr(48, 48, 1)
    cases = {f"short/{n}": Case(f"short/{n}", "", [step] * 5) for n in range(1000)}
    cases |= {f"long/{n}": Case(f"long/{n}", "", [step] * 100) for n in range(100)}
    rules = {key: key if key.startswith("long") else "ctrl.set" for key in cases}
    failures = {key: Failure(note("judge.wrong-value"), [rules[key]], 0) for key in cases}
    results = (CaseResult(key, "functional", "fail", "", failure=failures[key]) for key in cases)
    chosen = failures_to_examine({x.id: kind_of(x, cases[x.id]) for x in results}, cases)
    assert 5 < sum(key.startswith("long") for key in chosen) < 20 < 500 < len(chosen)
