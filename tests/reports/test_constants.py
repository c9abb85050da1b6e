import json
import subprocess

import pytest
from toolchains import needs_gcc, needs_iverilog

from ascert.cli.main import run

# From the two vendor pages, not from the rules.
DOCUMENTED = {
    "LOOP_TYPE_UB_TO_OUT": 0,
    "LOOP_TYPE_OUT_TO_UB": 1,
    "LOOP_SIZE_MAX": 2**21 - 1,
    "LOOP_GM_STRIDE_MAX": 2**40 - 1,
    "LOOP_UB_STRIDE_MULTIPLE": 32,
    "CTRL_ATOMIC_TYPE_LOW": 6,
    "CTRL_ATOMIC_TYPE_HIGH": 8,
    "CTRL_ATOMIC_TYPE_BFLOAT16_T": 0b110,
    "CTRL_ATOMIC_OP_MASK": 0b11 << 9,
    "CTRL_ATOMIC_OP_MIN": 0b10,
    "CTRL_DEFAULT": 1 << 60,
    "CTRL_MASK": sum(1 << bit for bit in (6, 7, 8, 9, 10, 45, 48, 50, 53, 59, 60)),
}
AWKWARD = "*/ #error /* `define X \\\n??/\nendpackage */*/ \x00\\"


def new_range(rule_id, interval, text="A limit."):
    return {
        "id": rule_id, "kind": "range", "calls": ["DataCopyPad"], "params": ["srcStride"],
        "range": interval, "en": text, "zh": text, "source": {"page": "x", "grade": "doc"},
    }  # fmt: skip


@pytest.fixture
def export(tmp_path, capsys):
    def export(form, *rules, version=""):
        arguments = ["spec", "export", "--format", form, "--lang", "both"]
        if rules:
            (tmp_path / "a.json").write_text(
                json.dumps({"format": 1, "version": version, "rules": rules})
            )
            arguments += ["--spec", str(tmp_path)]
        return run(arguments), capsys.readouterr()

    return export


def compiled(form, text, names, folder):
    """The values as a compiler sees them."""
    if form == "c":
        show = 'printf("%s%llu\\n", N < 1 && N ? "-" : "", N < 1 ? 0ull - N : 0ull + N);'
        body = "".join(show.replace("N", f"ASCERT_{name}") for name in names)
        text += f"#include <stdio.h>\nint main(void) {{ {body} }}\n"
        build, start = ["gcc", "-std=c99", "-Wall", "-Wpedantic", "-Werror"], []
    else:
        body = "".join(f'$display("%0d", {name});' for name in names)
        text += f"module top; import ascert_spec::*; initial begin {body} end endmodule\n"
        build, start = ["iverilog", "-g2012"], ["vvp"]
    (folder / f"top.{form}").write_text(text, "utf-8")
    subprocess.run([*build, "-o", "top", f"top.{form}"], cwd=folder, check=True)
    shown = subprocess.check_output([*start, "./top"], cwd=folder).split()
    return dict(zip(names, map(int, shown), strict=True))


both_forms = pytest.mark.parametrize(
    "form", [pytest.param("c", marks=needs_gcc), pytest.param("sv", marks=needs_iverilog)]
)


@both_forms
def test_a_compiler_sees_the_documented_values(form, export, tmp_path):
    _, output = export(form)
    assert compiled(form, output.out, DOCUMENTED, tmp_path) == DOCUMENTED


@both_forms
def test_amendments_carry_over_and_their_text_stays_text(form, export, tmp_path):
    _, output = export(
        form,
        {"id": "loop.ub-stride.aligned", "multiple_of": 64, "en": AWKWARD},
        new_range("7.wide", f"[{-(2**63)}, 2^64)", AWKWARD),
        new_range("small", "[-5, 2^31]"),
        version=AWKWARD,
    )
    expected = {
        "LOOP_UB_STRIDE_MULTIPLE": 64,
        "RULE_7_WIDE_MIN": -(2**63),
        "RULE_7_WIDE_MAX": 2**64 - 1,
        "SMALL_MIN": -5,
        "SMALL_MAX": 2**31,
    }
    assert compiled(form, output.out, expected, tmp_path) == expected
    assert "Amended: loop.ub-stride.aligned" in output.out


@pytest.mark.parametrize(
    ("rule", "problem"),
    [
        (new_range("loop-size", "[0, 1]"), "already taken"),
        (new_range("huge", "[0, 2^64]"), "does not fit 64 bits"),
    ],
)
def test_a_rule_that_has_no_constant_is_refused(rule, problem, export):
    code, output = export("c", rule)
    assert (code, output.out) == (2, "")
    assert problem in output.err
    assert rule["id"] in output.err
