"""Measures program files, traces, runs and exports together."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import metadata
from itertools import islice
from pathlib import Path

from ascert.conformance.coverage.bins import bins_of_spec
from ascert.conformance.coverage.stimulus import StimulusMeter
from ascert.conformance.judging.fixed_ctrl import without_writes
from ascert.conformance.judging.session import starting_readings
from ascert.conformance.offline.audit import bins_judged_again
from ascert.conformance.offline.bundle import MANIFEST, load_bundle
from ascert.conformance.results import Coverage
from ascert.conformance.verdicts.bins_file import count_by_rule, coverage_of, stored_bins
from ascert.conformance.verdicts.stored import EARLIER, JOURNAL, REPORT, StoredRun, load_run
from ascert.spec.files import os_error
from ascert.spec.language import Note, UserError, note
from ascert.spec.program import load_program
from ascert.spec.protocol import MAIN_PRODUCT
from ascert.spec.rulebook import Spec
from ascert.spec.steps import EXTENSIONS
from ascert.spec.traces import TraceReader, is_trace, text_lines

_SUFFIXES = (".json", ".yaml", ".yml", ".jsonl", ".ndjson")  # of the files taken from a folder
_REPORT_HEAD = re.compile(r'\{\s*"report_version"')


@dataclass(frozen=True)
class Measurement:
    """`calls` and `unread` count those in programs, traces and exports. Runs keep no such count."""

    coverage: Coverage
    extensions: list[str]
    hit: list[str]
    holes: list[str]
    left_out: dict[str, list[str]]  # the unreachable bins, by the message key of the reason
    calls: int
    unread: int
    remarks: list[Note]


def cover(paths: Iterable[Path], spec: Spec) -> Measurement:
    inputs = _Inputs(spec)
    for path in paths:
        try:
            inputs.add(path)
        except OSError as error:
            raise os_error(error, error.filename or path) from None
    meter = inputs.meter
    extensions = [name for name in EXTENSIONS if name in inputs.in_scope | meter.extensions_used]
    bins, reached = bins_of_spec(spec, extensions), inputs.of_runs | meter.hit
    hit = [name for name in bins.names if name in reached]
    holes = [name for name in bins.names if name not in reached]
    left_out: dict[str, list[str]] = {}
    for name, reason in bins.left_out.items():
        left_out.setdefault(reason, []).append(name)
    coverage = coverage_of(hit, count_by_rule(bins.names))
    return Measurement(
        coverage, extensions, hit, holes, left_out, meter.calls, meter.unread, inputs.remarks
    )


class _Inputs:
    def __init__(self, spec: Spec) -> None:
        self._spec, self.meter = spec, StimulusMeter(spec)
        self.of_runs: set[str] = set()
        self.in_scope: set[str] = set()  # extensions
        self.remarks: list[Note] = []
        self._seen: set[tuple[int, int]] = set()

    def add(self, path: Path) -> None:
        if path.name in (REPORT, JOURNAL):  # a killed run's report is made from its journal
            self._add_run(load_run(path.with_name(REPORT)))
            return
        status = path.stat()
        if (status.st_dev, status.st_ino) in self._seen:
            return
        self._seen.add((status.st_dev, status.st_ino))
        if path.is_dir():
            self._add_folder(path)
        elif path.name == MANIFEST:
            self._add_bundle(path.parent)
        elif is_trace(path):
            self._add_trace(path)
        elif _is_report(path):
            self._add_run(load_run(path))
        else:
            self._add_program(path)

    def _add_folder(self, folder: Path) -> None:
        found = list(_inputs_in(folder, set()))
        if not found:
            raise UserError("cover.empty-folder", path=folder)
        for path in found:
            self.add(path)

    def _add_program(self, path: Path) -> None:
        program = load_program(path)
        if not program.steps:
            raise UserError("input.no-steps", path=path)
        self.meter.add_program(program.steps, program.before, path)

    def _add_trace(self, path: Path) -> None:
        reader = TraceReader(path)
        if not self.meter.add_trace(reader, path):
            raise UserError("cover.empty-trace", path=path)
        self.remarks += reader.remarks

    def _add_bundle(self, folder: Path) -> None:
        bundle = load_bundle(folder)
        manifest = bundle.manifest
        _check_product(manifest.hello.product, folder)
        readings = starting_readings(bundle.spec, manifest.hello, manifest.scope)
        exported = {run_id.rpartition("@")[0] for run_id in manifest.requests}
        is_fixed = manifest.hello.fixedCtrl is not None
        for case in bundle.plan.in_order():
            # The meter starts from power-on, so it cannot follow a case that lost its CTRL steps.
            if case.id in exported and not (is_fixed and without_writes(case.steps) != case.steps):
                self.meter.add_program(case.steps, case.before, f"{folder}: {case.id}", readings)
        self.in_scope.update(manifest.scope.extensions)
        self._check_rules(bundle.spec.amended, folder)

    def _add_run(self, run: StoredRun) -> None:
        """Bins differ between releases and between rules, so such a run is measured again."""
        report, folder = run.report, run.folder
        _check_product(report.device.product, folder)
        if report.kind not in ("certify", "fuzz"):
            raise UserError("cover.sweep", path=folder)
        is_alike = report.ascert_version == metadata.version("ascert")
        is_alike &= report.spec == self._spec.document
        hit = stored_bins(run)
        if report.kind == "certify" and (hit is None or not is_alike):
            again = bins_judged_again(run, self._spec)
            hit, is_alike = (hit, is_alike) if again is None else (again, True)
        # The journal of a merged or verified run holds no results.
        if hit is None or (not hit and run.unwritten is not None):
            raise UserError(f"cover.too-little-{report.kind}", path=folder)
        if not is_alike:
            known = hit.intersection(bins_of_spec(self._spec, EXTENSIONS).names)
            self.remarks.append(note("cover.by-name", path=folder, kept=len(known), count=len(hit)))
        if not hit:
            self.remarks.append(note("cover.nothing-judged", path=folder))
        self.of_runs |= hit
        self.in_scope.update(report.scope.extensions)
        self._check_rules(report.amended_rules, folder)

    def _check_rules(self, amended: Iterable[str], path: Path) -> None:
        if lacking := sorted(set(amended).difference(self._spec.amended)):
            self.remarks.append(note("cover.amended", path=path, rules=", ".join(lacking[:10])))


def _inputs_in(folder: Path, entered: set[Path]) -> Iterable[Path]:
    """A run or an export stands for its whole folder. Any other folder is searched."""
    if folder.resolve() in entered:  # links may form a loop
        return
    entered.add(folder.resolve())
    if any((folder / name).exists() for name in (REPORT, JOURNAL, EARLIER)):
        yield folder / REPORT
    elif (folder / MANIFEST).exists():
        yield folder / MANIFEST
    else:
        for path in sorted(folder.iterdir()):
            if path.name.startswith("."):
                continue
            if path.is_dir():
                yield from _inputs_in(path, entered)
            elif path.suffix.lower() in _SUFFIXES:
                yield path


def _is_report(path: Path) -> bool:
    """Under another name than its own, such as `monday.json`."""
    return bool(_REPORT_HEAD.match("".join(islice(text_lines(path), 2))))


def _check_product(product: str, path: Path) -> None:
    if product != MAIN_PRODUCT:
        raise UserError("cover.other-product", path=path, product=product)
