"""What a run of the fixed suite shows of each extension, and of the core beside them."""

from collections import defaultdict

from ascert.conformance.results import CaseResult, ExtensionState, Report, verdict_of
from ascert.spec.rulebook import Spec
from ascert.spec.steps import EXTENSIONS, OPS

CORE = ""


def cases_by_extension(report: Report) -> dict[str, list[CaseResult]]:
    """A case belongs to the extension that has one of its rules, or else to the `CORE`."""
    owners = {rule.id: owner for rule in report.spec.rules if (owner := rule.in_extension)}
    found = defaultdict(list)
    for case in report.cases:
        found[next(filter(None, map(owners.get, (case.rule, *case.rules))), CORE)].append(case)
    return found


def extension_states(report: Report) -> dict[str, ExtensionState]:
    """An extension is certified only with the core, and by a run that is itself a certificate."""
    if report.kind != "certify":
        return {}
    cases, spec = cases_by_extension(report), Spec(report.spec)
    is_certificate = not (report.scope.narrowed or report.amended_rules) and all(
        case.status == "pass" for case in cases[CORE]
    )

    def state(name: str) -> ExtensionState:
        if name not in report.device.extensions:
            return "missing" if name in report.scope.require else "not-offered"
        if not cases[name]:
            return "untested"
        if (verdict := verdict_of(cases[name])) != "conformant":
            return "failed" if verdict == "nonconformant" else "incomplete"
        if any(case.status == "waived" for case in cases[name]):
            return "waived"
        # Earlier rules held only some of an extension's ops.
        is_whole = all(spec.has_op(op.name) for op in OPS.values() if op.extension == name)
        return "certified" if is_certificate and is_whole else "passed"

    return {name: state(name) for name in EXTENSIONS}
