"""Real reports of small runs, and ways to vary them, for the tests of reports."""

from functools import cache

from msgspec.structs import replace
from short_smoke import short_smoke

from ascert.cli.main import run
from ascert.conformance.certification import certify
from ascert.conformance.diagnosis.causes import Diagnosis
from ascert.conformance.results import FAILING, CaseResult, Effort, Failure, Waiver, WaiverResult
from ascert.conformance.verdicts.record import verdicts
from ascert.devices.faults import FAULTS
from ascert.devices.simple import Simple
from ascert.spec.language import note


@cache
@short_smoke()
def smoke(fault=None):
    """The short smoke tier on a simulator, perhaps with this fault."""
    device = type("Sim", (FAULTS[fault].device if fault else Simple,), {"name": "sim"})
    return certify(device(), tier="smoke")


@cache
@short_smoke()
def faulty():
    """With a CTRL fault and a loop fault. Two faults' classes would mix their settings."""
    loop_fault = FAULTS["loop-strides-are-gaps"].device()

    class Sim(FAULTS["reset-writes-zero"].device):
        name = "sim"

        def loop_for(self, step):
            return loop_fault.uses(super().loop_for(step), step)

    return certify(Sim(), tier="smoke")


def case(case_id, status="pass", rule="loop.addressing", **fields):
    if status in (*FAILING, "waived"):
        fields.setdefault("failure", Failure(note("judge.wrong-data"), [rule]))
    if status == "not-run":
        fields.setdefault("reason", note("run.needs-checks"))
    return CaseResult(case_id, fields.pop("level", "functional"), status, rule, [rule], **fields)


def report_of(*cases, waivers=(), **fields):
    """A report of just these cases, with the verdict and causes that follow from them."""
    found = {
        "cases": list(cases),
        "causes": Diagnosis(cases).causes(cases),
        "waivers": list(waivers),
    }
    return replace(smoke(), **(found | verdicts(cases, waivers) | fields))


@cache
def eventful():
    """Every status, large counts, and failures blamed on rules that the model did not record."""
    crash = Failure(note("judge.no-data"), ["call.answered"], log="x" * 300)
    mixed = Failure(note("judge.wrong-data"), ["open.power-on-48"])
    cases = [
        *faulty().cases,
        case("loop/crash", "crash", failure=crash),
        case("loop/mixed", "fail", failure=mixed),
        case("loop/waived", "waived"),
        *(case(f"loop/skipped/{number}", "not-run") for number in range(178)),
    ]
    waivers = [WaiverResult(Waiver("Known.", rule="loop.addressing"), "used", ["loop/waived"])]
    return report_of(*cases, waivers=waivers, target="simple")


def shown(page, selector):
    """The texts of what a browser's page shows of these elements."""
    return page.locator(selector).locator("visible=true").all_inner_texts()


def fuzz_report(*cases):
    effort = Effort(programs=1234, steps=56789, seed=7)
    return report_of(*cases or [case("fuzz/programs")], kind="fuzz", effort=effort)


def sweep_report(*cases):
    return report_of(*cases, kind="sweep", effort=Effort(inputs=65536))


def ascert(capsys, *arguments):
    """The exit code, stdout and stderr of a command, in English unless it says otherwise."""
    words = [str(argument) for argument in arguments]
    code = run(words if "--lang" in words else [*words, "--lang", "en"])
    return code, *capsys.readouterr()
