"""What a run showed of the open points, and so of the edition that the device follows."""

from ascert.conformance.journal.state import Journal
from ascert.conformance.results import MIXED_EDITIONS, CaseResult, PointResult
from ascert.spec.rulebook import Spec


def point_results(journal: Journal) -> list[PointResult]:
    """For each point that bears on a case in scope, or whose reading is required."""
    spec, scope, readings = journal.spec, journal.started.scope, journal.readings
    required = spec.required_readings(scope.edition, scope.pinned)
    results, implied = [], spec.readings_implied_by(journal.started.hello.extensions)
    for point, rule in spec.points.items():
        concerns_product = not rule.products or journal.started.hello.product in rule.products
        if point in implied:
            results.append(PointResult(point, "declared", [implied[point]]))
        elif point in journal.plan.points or (point in required and concerns_product):
            left = list(readings.get(point) or spec.points[point].readings)
            if point in required:
                results.append(PointResult(point, "pinned", left, point not in journal.shown))
            else:
                results.append(PointResult(point, "probed" if len(left) == 1 else "open", left))
    return results


def edition_followed(spec: Spec, results: list[PointResult], cases: list[CaseResult]) -> str | None:
    """By the points that were probed. None if they do not tell, or if a case about one failed."""
    editions = spec.editions.values()
    points = {point for edition in editions for point in edition.readings}
    taken = {r.point: r.taken for r in results if r.point in points and r.taken}
    if not taken or any(case.failure and case.rule in points for case in cases):
        return None
    fitting = [
        edition.id
        for edition in editions
        if all(edition.readings.get(point, name) == name for point, name in taken.items())
    ]
    if not fitting:
        return MIXED_EDITIONS
    return fitting[0] if len(fitting) == 1 else None
