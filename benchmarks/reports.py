"""How long report.html, report.md and junit.xml take to render, and how large they are.

Run: python benchmarks/reports.py
Each figure is the least CPU time of five fresh processes. It includes the imports and message
files that the documents need beyond those of the terminal summary.
"""

import importlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ascert.conformance import load_report
from ascert.conformance.results import Report
from ascert.reports.terminal import summary, table

REPEATS = 5
MANY = 10_000


def render_once(path: str, lang: str) -> None:
    report = load_report(Path(path))
    summary(report, "en")
    start = time.process_time()
    formats = importlib.import_module("ascert.reports.formats")
    report_set = formats.ReportSet(report)
    sizes = [
        len(formats.render(report_set, form, lang).encode()) for form in ("html", "md", "junit")
    ]
    print(time.process_time() - start, *sizes)


def with_many_failures(report: Report) -> Report:
    from ascert.conformance.diagnosis.causes import Diagnosis

    failed = [case for case in report.cases if case.failure]
    copies = (failed[number % len(failed)] for number in range(MANY - len(failed)))
    cases = report.cases + [replace(case, id=f"{case.id}/{n}") for n, case in enumerate(copies)]
    return replace(report, cases=cases, causes=Diagnosis(cases).causes(cases))


def main() -> None:
    from ascert.conformance.certification import certify

    reports = {
        "smoke": certify(tier="smoke"),
        "standard": certify(),
        f"{MANY} failures": with_many_failures(certify("fault:loop-strides-are-gaps")),
    }
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.json")
        for name, report in reports.items():
            path.write_bytes(msgspec.json.encode(report))
            for lang in ("en", "zh", "both"):
                command = [sys.executable, __file__, str(path), lang]
                runs = [subprocess.check_output(command).split() for _ in range(REPEATS)]
                seconds = min(float(run[0]) for run in runs)
                sizes = [int(size) // 1000 for size in runs[0][1:]]
                rows.append([name, len(report.cases), lang, f"{seconds:.2f}", *sizes])
    print(table(rows, ["run", "cases", "lang", "seconds", "HTML kB", "Markdown kB", "JUnit kB"]))


if __name__ == "__main__":
    render_once(*sys.argv[1:]) if sys.argv[1:] else main()
