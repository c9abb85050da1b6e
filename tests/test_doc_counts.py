"""The counts, limits and lists that the manual states are those of the product."""

import inspect
import pkgutil
import re
from pathlib import Path
from typing import get_args

import pytest

from ascert.conformance.coverage.bins import bins_of_spec
from ascert.conformance.journal.entries import Entry
from ascert.conformance.results import ExtensionState
from ascert.reports.constants import c_header
from ascert.spec import steps as st
from ascert.spec.dtypes import DType
from ascert.spec.intervals import parse_interval
from ascert.spec.loader import load_spec

ROOT = Path(__file__).parent.parent
SPEC = load_spec()


def source(page):
    return (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")


def text(page):
    """The page on one line, so that a phrase is found wherever it is wrapped."""
    return " ".join(source(page).split())


def table(page, first_header):
    """The cells of each row of the table whose first column has this header."""
    lines = source(page).split(f"\n| {first_header} |")[1].split("\n\n")[0].splitlines()[2:]
    return [[cell.strip() for cell in line.strip("|").split(" | ")] for line in lines]


def names_in(cell):
    return re.findall(r"`([^`]+)`", cell)


def number(value):
    return f"{value:,}"


def size(value):
    unit, shift = next(each for each in (("GiB", 30), ("MiB", 20), ("KiB", 10)) if value >> each[1])
    return f"{value / (1 << shift):g} {unit}"


def power(value):
    assert value.bit_count() == 1
    return f"2^{value.bit_length() - 1}"


def share(value):
    return {1 / 3: "a third", 0.1: "a tenth"}.get(value, f"{value:.0%}")


# A page, a phrase on it, the constant that fills the phrase's gap, and how the page writes it.
CONSTANTS = [
    ("ascendc", "more than {} of GM", "conformance.suite:SILICON_GM_BYTES", size),
    ("ascendc", "export needs, up to {}", "conformance.suite:SILICON_GM_BYTES", size),
    ("ascendc", "the bias table's {}", "devices.ascendc.calls:BIAS_BYTES", size),
    ("ascendc", "in parts of up to {}", "devices.ascendc.calls:BIAS_BYTES", size),
    ("ascendc", "L0B ({} each)", "devices.ascendc.calls:L0_OPERAND_BYTES", size),
    ("ascendc", "fit L0C ({})", "devices.ascendc.calls:L0C_BYTES", size),
    ("c-models", "`gmBytes` | {} |", "spec.protocol:DEFAULT_GM_BYTES", power),
    (
        "farm",
        "After {} minutes",
        "conformance.farm.dask:WORKER_WAIT_SECONDS",
        lambda s: f"{s / 60:g}",
    ),
    ("fuzzing", "stops at {} findings", "fuzz.campaign:MAX_FINDINGS", number),
    ("fuzzing", "up to {} more runs", "conformance.diagnosis.reducer:LEAST_RUNS", number),
    ("fuzzing", "| Up to {} |", "cli.fuzz:_MOST_RETRIED", number),
    ("fuzzing", "({} s by default)", "cli.fuzz:DEFAULT_SECONDS", "{:g}".format),
    ("fuzzing", "All, in at most {} of", "fuzz.campaign:_CORPUS_SHARE", share),
    ("fuzzing", "From {},", "fuzz.campaign:_EXAMPLES", "{0[0]} to {0[1]:,}".format),
    ("fuzzing", "length, in at most {} of", "fuzz.campaign:_HYPOTHESIS_SHARE", share),
    ("fuzzing", "at most {} of stage 5", "fuzz.campaign:_MEASURING_SHARE", share),
    ("fuzzing", "up to 2^{} bytes", "fuzz.layouts:_LARGEST", number),
    ("fuzzing", "2^{} blocks in a copy", "fuzz.layouts:_PRODUCT_BITS", max),
    ("fuzzing", "{} elements in a vector", "fuzz.corners:_MANY_ELEMENTS", power),
    ("fuzzing", "At most {} programs", "fuzz.corpus:MAX_PROGRAMS", number),
    ("fuzzing", "programs and {};", "fuzz.corpus:MAX_BYTES", size),
    ("fuzzing", "kept only up to {}", "fuzz.corpus:MAX_PROGRAM_BYTES", size),
    ("fuzzing", "mutated only up to {}", "fuzz.corpus:_PARENT_BYTES", size),
    ("resuming", "plus {} of the budget", "conformance.certification:_SHRINK_OVERTIME", share),
    ("resuming", "inputs: {} of them", "conformance.sweeps.chunks:HEX_CHUNK", number),
    ("resuming", "or {} for a device", "conformance.sweeps.chunks:ARRAY_CHUNK", power),
    ("resuming", "at most {} s or", "conformance.running.worker:TASK_SECONDS", number),
    ("resuming", "at most {} s of work", "conformance.running.worker:TASK_SECONDS", number),
    ("resuming", "or {} programs before", "fuzz.batch:ROUND", lambda count: count - 1),
    ("resuming", "up to {} tasks", "conformance.farm.remote:_TASKS_AHEAD", number),
    ("resuming", "one chunk, or {} with", "conformance.sweeps.runner:_ARRAY_CHUNKS_A_TASK", number),
    ("resuming", "`journal_version` ({})", "conformance.journal.entries:JOURNAL_VERSION", number),
    ("scoreboard", "steps and {} of data", "conformance.judging.scoreboard:_HISTORY_BYTES", size),
    ("traces", "up to {} long", "spec.traces:MAX_FILE_BYTES", size),
    ("vendor-pages", "may have up to {},", "spec.pages.reader:MAX_PAGE_BYTES", size),
    ("vendor-pages", ", {} products", "spec.pages.reader:MAX_PRODUCTS", number),
    ("vendor-pages", "and {} characters", "spec.pages.reader:MAX_TABLE_CHARACTERS", power),
]


def constant(name):
    return pkgutil.resolve_name(f"ascert.{name}")


@pytest.mark.parametrize(("page", "phrase", "name", "written"), CONSTANTS)
def test_a_stated_limit_is_the_constant(page, phrase, name, written):
    assert phrase.format(written(constant(name))) in text(page)


def test_the_share_of_mutants():
    mix = constant("fuzz.batch:Mix")()
    assert constant("fuzz.batch:ROUND") == 4 * mix.mutants
    assert f"After the first {mix.first}, one in four is a mutant" in text("fuzzing")


@pytest.mark.parametrize(
    ("page", "phrase", "module", "budget", "step"),
    [
        ("coverage", "about {:,} steps", "coverage.stimulus", "WINDOW_BYTES", "STEP_BYTES"),
        ("scoreboard", "last {:,} steps", "judging.scoreboard", "_HISTORY_BYTES", "_STEP_BYTES"),
    ],
)
def test_how_many_steps_are_remembered(page, phrase, module, budget, step):
    steps = constant(f"conformance.{module}:{budget}") // constant(f"conformance.{module}:{step}")
    assert phrase.format(round(steps, -3)) in text(page)


def test_the_number_of_bins_and_the_one_that_is_shown():
    names = bins_of_spec(SPEC, ()).names
    assert f"The core has {len(names):,} bins" in text("coverage")
    assert re.search(r"```\n(\S+)\n```", source("coverage"))[1] in names


def test_the_limits_of_l1():
    def past(rule):
        return SPEC.rules[rule].interval.high + 1

    for phrase in (
        f"all of its {size(SPEC.amounts['l1.memory'])} are usable",
        f"It must be below {power(past('l1.loop2-size.range'))}",
        f"a count above {past('l1.pad-count.range') - 1}",
        f"take {power(SPEC.amounts['pad.gm-pitch'])} bytes or more in GM",
        f"or {power(SPEC.amounts['l1.pitch'])} or more in L1",
    ):
        assert phrase in text("extensions")


def test_the_widest_calls_that_a_library_is_sent():
    def widest(rule, op, param):
        readings = SPEC.limits_by_reading(rule, op, param)[1].values()
        return max(parse_interval(x.range).high for x in readings if x.range)

    size_limit = widest("loop.size.range", "SetLoopModePara", "loop2Size") + 1
    count = widest("copy.count.range", "DataCopyPad", "blockCount")
    assert f"up to {power(size_limit)} - 1, a `blockCount` up to {count}" in text("c-models")


def test_the_table_of_vector_ops_has_each_op_with_its_operands_and_types():
    found = {}
    for ops, operands, types, _ in table("extensions", "Ops"):
        if types.startswith("As for"):
            dtypes = found[names_in(types)[0]][1]
        else:
            widths, _, named = types.rpartition("-bit integers, ")
            dtypes = {f"{sign}int{n}_t" for n in re.findall(r"\d+", widths) for sign in ("", "u")}
            dtypes.update(named.split(", "))
        found |= dict.fromkeys(names_in(ops), (names_in(operands), dtypes))
    ops = [op for op in st.OPS.values() if op.extension == "vector"]
    assert found == {op.name: (list(op.operands), set(SPEC.dtypes(op.name))) for op in ops}


def test_the_table_of_four_bit_casts_has_each_cast_with_its_modes():
    def types(cell):
        return names_in(cell) or ["fp4_e2m1_t", "fp4_e1m2_t"]

    found = {
        (src, dst): (tuple(names_in(modes)), "SAT" in names_in(sat_modes))
        for sources, results, modes, sat_modes, _ in table("extensions", "From")
        for src in types(sources)
        for dst in types(results)
    }
    assert SPEC.casts_with(()) | found == SPEC.casts_with(["four-bit"])


def test_every_extension_and_state_of_one_is_listed():
    assert [names_in(row[0])[0] for row in table("extensions", "Extension")] == [*st.EXTENSIONS]
    states = {names_in(row[0])[0] for row in table("extensions", "State in `report.json`")}
    assert states == set(get_args(ExtensionState))


def test_every_kind_of_journal_entry_is_listed():
    listed = {name for row in table("resuming", "`entry`") for name in names_in(row[0])}
    assert listed == {"started", "planned", *(e.__struct_config__.tag for e in get_args(Entry))}


def test_the_exported_constants_have_the_names_shown():
    defined = dict(re.findall(r"#define ASCERT_(\w+)(.*)", c_header(SPEC, ["en"])))
    for _, constants in table("c-models", "Kind of rule, with an example"):
        assert names_in(constants)[0] in defined
    pad_types = int(re.search(r"0x\w+", defined["PAD_TYPES"])[0], 16)
    assert not pad_types >> get_args(DType).index("bool") & 1
    assert "It leaves out `bool`" in text("c-models")


@pytest.mark.parametrize("module", ["model", "conformance", "fuzz"])
def test_the_python_functions_have_the_parameters_shown(module):
    for row in table("python", f"In `ascert.{module}`"):
        name, shown = re.fullmatch(r"`(\w+)\((.*)\)`", row[0]).groups()
        parameters = inspect.signature(constant(f"{module}:{name}")).parameters
        names = {part.partition("=")[0] for part in shown.split(", ")} - {"*"}
        assert names <= parameters.keys(), name


def test_every_planted_bug_of_the_stand_in_is_listed():
    files = [
        path for path in (ROOT / "examples/ascendc").rglob("*") if path.suffix in (".h", ".cpp")
    ]
    planted = re.findall(r'Planted\("(.*?)"', "".join(path.read_text("utf-8") for path in files))
    listed = re.search(r"plants a bug: (.*?)\. ", text("ascendc"))[1]
    assert set(names_in(listed)) == set(planted)


def test_lint_prints_what_its_page_shows(cli):
    trace = re.search(r"<<'END'\n(.*?)^END", source("traces"), re.S | re.M)[1]
    shown = re.search(r"```text\n(.*?)```", source("traces"), re.S)[1]
    Path("calls.jsonl").write_text(trace, encoding="utf-8")
    assert cli("lint", "calls.jsonl")[1].startswith(shown)
