import json

import jsonschema
import pytest

from ascert.conformance import certify
from ascert.devices.simple import Simple
from ascert.model import ModelDevice, run
from ascert.spec import steps as st
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec


def amend(folder, *rules):
    (folder / "chip.yaml").write_text(
        "format: 1\nrules:\n" + "".join(f"  - {rule}\n" for rule in rules)
    )
    return folder


def test_every_statement_of_the_pages_has_rules_or_a_reason():
    spec = load_spec()
    assert all(bool(item.rules) != bool(item.no_rule) for item in spec.document.statements)
    mapped = {rule for item in spec.document.statements for rule in item.rules}
    assert set(spec.fields) <= mapped


@pytest.mark.parametrize(
    ("change", "rule", "call", "shown"),
    [
        (
            "multiple_of: 64",
            "loop.ub-stride.aligned",
            st.SetLoopModePara(st.INBOUND, 2, 1, 0, 32),
            "64",
        ),
        ('range: "[0, 2^20)"', "loop.size.range", st.SetLoopModePara(st.INBOUND, 2**20, 1), "2^20"),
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
