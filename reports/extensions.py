"""Which of a report's rules and ops belong to an optional extension."""

from ascert.conformance.results import Report


def covered_ops(report: Report, extension: str) -> list[str]:
    """Those that a judged case called, as shown by a rule that names that op alone.

    Only the fixed suite records every rule, so for other runs these are all that it could call.
    """
    rules = [r for r in report.spec.rules if r.in_extension == extension]
    if report.kind == "certify":
        judged = {key for case in report.cases if case.status != "not-run" for key in case.rules}
        rules = [rule for rule in rules if rule.id in judged and len(rule.calls) == 1]
    return list(dict.fromkeys(call for rule in rules for call in rule.calls))
