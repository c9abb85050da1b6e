"""Devices and short cuts for the tests of export, verify, audit, merge and the executors.

As a script it is a simulator on stdio: `offline_kit.py [OPTIONS_AS_JSON]`.
"""

import contextlib
import io
import json
import os
import shlex
import sys
import time
from pathlib import Path

from ascert.devices.faults import make
from ascert.devices.simple import Simple

FAULT = "loop-sizes-swapped"
SMOKE = ("--tier", "smoke")


class Sim:
    """The bundled simulator, or one of its faults, with another hello and ways to go wrong."""

    def __init__(self, fault=None, readings=None, crash_on=None, hang_on=None, log=None, **hello):
        self.inner = make(fault) if fault else Simple(readings=readings)
        self.crash_on, self.hang_on, self.log, self.claims = crash_on, hang_on, log, hello
        self.note("start")

    def note(self, event):
        if self.log:
            with Path(self.log).open("a") as file:
                file.write(f"{event} {os.getpid()} {os.getppid()}\n")

    def hello(self):
        claims = {key: os.getpid() if v == "PID" else v for key, v in self.claims.items()}
        return self.inner.hello() | claims

    def run(self, steps):
        ops = {step["op"] for step in steps}
        if self.hang_on in ops:
            self.note("hang")
            time.sleep(120)
        replies = self.inner.run(steps)
        refused = self.claims.get("aborts") and any("error" in reply for reply in replies)
        if refused or self.crash_on in ops:
            raise SystemExit(134)
        return replies


def sim_command(**options):
    return [sys.executable, __file__, json.dumps(options)]


def sim_target(**options):
    return "exec:" + shlex.join(sim_command(**options))


def ascert(*arguments):
    """The exit code, and all that was printed."""
    from ascert.cli.main import run

    printed = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        code = run([*map(str, arguments), *["--lang", "en"] * ("--lang" not in arguments)])
    return code, printed.buffer.getvalue().decode()


def live(device, out=None, waivers=(), progress=None, fail_fast=False, started=None, **scope):
    """A run on a device object, which is quick to "start again". Returns its report."""
    from ascert.conformance.certification import connect, run_suite
    from ascert.conformance.journal.entries import Origin
    from ascert.conformance.results import Scope
    from ascert.conformance.running.runner import Request
    from ascert.conformance.verdicts.record import conclude
    from ascert.spec.loader import load_spec

    spec, scope = load_spec(), Scope(**{"tier": "smoke"} | scope)
    origin = Origin(started=started) if started else Origin()
    request = Request("certify", spec, scope, origin, waivers)
    with connect(device, spec) as executor:
        record = conclude(run_suite(executor, request, None, progress, fail_fast, shrink=False))
    if out:
        import msgspec

        for name, content in (
            record.files | {"report.json": msgspec.json.encode(record.report)}
        ).items():
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (out / name).write_bytes(bytes(content))
    return record.report


def interrupt_after(cases):
    def progress(done, total):
        if done >= cases:
            raise KeyboardInterrupt

    return progress


def answer(device, bundle):
    """The lines of a results file for an export."""
    lines = [device.hello()]
    for line in (bundle / "cases.jsonl").read_text().splitlines()[1:]:
        request = json.loads(line)
        try:
            reply = {"msg": "result", "steps": device.run(request["steps"])}
        except SystemExit:
            reply = {"msg": "died"}
        lines.append({"id": request["id"]} | reply)
    return [json.dumps(line) for line in lines]


def findings(report):
    """What must not depend on the route or the split."""
    cases = [(c.id, c.status, c.level, c.rules, c.grade, c.reason) for c in report.cases]
    causes = [(cause.rule, cause.cases) for cause in report.causes]
    return report.verdict, report.levels, cases, causes, report.readings, report.waivers


def edit_json(path, change):
    document = json.loads(path.read_text())
    change(document)
    path.write_text(json.dumps(document))


if __name__ == "__main__":
    from ascert.devices.host import serve, take_stdio

    serve(lambda: Sim(**json.loads(sys.argv[1] if sys.argv[1:] else "{}")), *take_stdio())
