import json

import jsonschema
import pytest

from ascert.conformance import certify
from ascert.devices.simple import Simple
from ascert.model import ModelDevice, run
from ascert.spec import steps as st
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec
from ascert.spec.paths import INBOUND

pytestmark = pytest.mark.unmeasured


def amend(folder, *rules):
    (folder / "chip.yaml").write_text(
        "format: 1\nrules:\n" + "".join(f"  - {rule}\n" for rule in rules)
    )
    return folder


def further_reading(limit):
    return (
        f"{{id: open.pad-count, readings: {{new: {{en: a, zh: b, says: c, limits: [{limit}]}}}}}}"
    )


def test_no_required_rule_rests_on_our_own_decision_or_on_production_code():
    weak = [r for r in load_spec().rules.values() if r.source.grade in ("decision", "field")]
    assert {rule.source.page for rule in weak} == {"ascert"}


def test_an_edition_and_further_readings_are_required_together():
    required = load_spec().required_readings("2026-11", {"open.gm-start": "copied"})
    assert required == {
        "open.loop2-size": "22-bits",
        "open.l1-path": "accepted",
        "open.pad-count": "to-65535",
        "open.a2-a3": "bit-48-only",
        "open.gm-start": "copied",
    }
    with pytest.raises(UserError, match="original, 2026-11"):
        load_spec().required_readings("2027", {})
    with pytest.raises(UserError, match="`22-bits` cannot be required"):
        load_spec().required_readings("original", {"open.loop2-size": "22-bits"})


def test_no_default_and_no_editions_reading_is_less_favoured():
    spec = load_spec()
    taken = [(key, next(iter(point.readings))) for key, point in spec.points.items()]
    taken += [pair for edition in spec.editions.values() for pair in edition.readings.items()]
    assert not any(spec.points[key].readings[name].less_favoured for key, name in taken)
    assert spec.points["open.mul-overflow"].readings["never"].less_favoured


def test_an_edition_that_names_no_reading_is_refused(tmp_path):
    edition = "{id: next, en: a, zh: b, readings: {open.pad-count: to-65536}}"
    (tmp_path / "next.yaml").write_text(f"format: 1\neditions: [{edition}]")
    with pytest.raises(UserError, match=r"next\.yaml: next.*Did you mean `to-65535`"):
        load_spec(tmp_path)


def test_every_statement_of_the_pages_has_rules_or_a_reason():
    spec = load_spec()
    assert all(bool(item.rules) != bool(item.no_rule) for item in spec.document.statements)
    mapped = {rule for item in spec.document.statements for rule in item.rules}
    assert set(spec.fields) <= mapped


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "rule", "call", "shown"),
    [
        (
            "multiple_of: 64",
            "loop.ub-stride.aligned",
            st.SetLoopModePara(INBOUND, 2, 1, 0, 32),
            "64",
        ),
        ('range: "[0, 2^20)"', "loop.size.range", st.SetLoopModePara(INBOUND, 2**20, 1), "2^20"),
    ],
)
def test_one_changed_limit_changes_validation_cases_and_messages(
    tmp_path, change, rule, call, shown
):
    spec = load_spec(amend(tmp_path, f"{{id: {rule}, {change}}}"))
    assert not run([call]).violations
    assert [violation.rule for violation in run([call], spec=spec).violations] == [rule]
    assert all(shown in spec.rules[rule].statement(lang) for lang in ("en", "zh"))
    report = certify(Simple(), spec=spec, profile="loop", tier="smoke")
    assert [cause.rule for cause in report.causes] == [rule]
    assert report.amended_rules == [rule]
    assert certify(ModelDevice(tmp_path), spec=spec, only="loop").verdict == "conformant"


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ('{id: loop.size.range, range: "[0, lots)"}', "is not a range"),
        ('{id: loop.size.range, rnage: "[0, 4]"}', "Did you mean `range`"),
        ("{id: loop.size.range, params: [loopSize]}", "Did you mean `loop"),
        ("{id: loop.size.rnage, calls: []}", "Did you mean `loop.size.range`"),
        ("{id: loop.ub-stride.aligned, multiple_of: 0}", "must be >= 1"),
        ('{id: loop.reset, en: "{oops}"}', "unknown value in braces"),
        ("{id: ctrl.field.global, bits: [59, 60]}", "overlaps"),
        ("{id: ctrl.field.global, default: 2}", "default"),
        ("{id: ctrl.support, products: {ascend95: true}}", "Did you mean `ascend950`"),
        ("{id: memory.ub, amount: 196608}", "amend that too"),
        ("{id: atomic.types, dtypes: [float, uint32_t]}", "`uint32_t` is unknown"),
        ("{id: loop.reset, draft: true}", "draft"),
        ("{id: open.gm-start, readings: {new: {en: a, zh: b, says: c}}}", "cannot be amended"),
        ("{id: open.pad-count, readings: {new: {en: a, zh: b, says: c}}}", "same `limits`"),
        (further_reading("{rule: copy.count.rnage, range: '[0, 9]'}"), "Did you mean"),
        (further_reading("{rule: copy.count.range, range: lots}"), "is not a range"),
        (further_reading("{rule: copy.count.range, dtypes: [half]}"), "does not suit"),
        (further_reading("{rule: loop.reset, range: '[0, 9]'}"), "does not suit"),
        (further_reading("{rule: copy.count.range, calls: [Add], range: '[0, 9]'}"), "`Add`"),
        (further_reading("{rule: copy.count.range, params: [src], range: '[0, 9]'}"), "`src`"),
        (further_reading("{rule: loop.type, codes: {1: OUT_TO_UB}}"), "[2, 255]"),
        (further_reading("{rule: loop.size.range, range: '[0, 9]'}"), "open.loop2-size already"),
    ],
)
def test_a_malformed_rule_is_refused_with_its_file_and_id(tmp_path, rule, cause):
    with pytest.raises(UserError) as refused:
        load_spec(amend(tmp_path, rule))
    text = str(refused.value)
    assert cause in text
    assert "chip.yaml" in text or "overlaps" in text
    assert rule[5:].partition(",")[0] in text


def test_the_exported_rules_fit_the_exported_schema_and_load_again(cli, tmp_path):
    rules, schema = (cli("spec", "export", "--format", form)[1] for form in ("json", "schema"))
    jsonschema.validate(json.loads(rules), json.loads(schema))
    (tmp_path / "all.json").write_text(rules, encoding="utf-8")
    assert load_spec(tmp_path).digest == load_spec().digest


def test_show_prints_either_language(cli):
    assert "multiple of 32" in cli("spec", "show", "loop")[1]
    assert "32 的整数倍" in cli("spec", "show", "--lang", "zh")[1]
