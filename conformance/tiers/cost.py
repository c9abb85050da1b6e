"""What a case asks of a device, and what each tier may ask."""

from typing import NamedTuple

import msgspec

from ascert.conformance.programs.case import Case
from ascert.model.device import reply_to
from ascert.model.prediction import Prediction

_ENVELOPE = 100  # bytes of a request and its result, beside the id and the steps


class Cost(NamedTuple):
    """`wire` counts the bytes of the request and of the reply."""

    steps: int = 0
    blocks: int = 0
    wire: int = 0

    def plus(self, other: "Cost", times: int = 1) -> "Cost":
        return Cost(*(own + times * more for own, more in zip(self, other, strict=True)))

    def share_of(self, budget: "Budget") -> float:
        """The weighted share of the budget that this takes. Power-on counts as one more step."""
        parts = zip(self._replace(steps=self.steps + 1), budget.most, budget.weights, strict=True)
        return sum(weight * own / most for own, most, weight in parts)

    def fits(self, budget: "Budget") -> bool:
        return all(own <= most for own, most in zip(self, budget.most, strict=True))


class Budget(NamedTuple):
    """The most that a tier may cost. The part that tends to run out first has most weight."""

    most: Cost
    weights: tuple[float, float, float]


def _budgets(smoke: Cost, standard: Cost) -> tuple[Budget, Budget]:
    return Budget(smoke, (1, 0.05, 1)), Budget(standard, (0.3, 0.1, 1))


# The budgets of the smoke and standard tiers. Each extension has its own, so it displaces no core
# case.
BUDGETS = {
    "core": _budgets(Cost(5_000, 50_000, 18_000_000), Cost(200_000, 1_050_000, 49_000_000)),
    "vector": _budgets(Cost(400, 1_000, 1_000_000), Cost(20_000, 10_000, 4_500_000)),
    "four-bit": _budgets(Cost(120, 1_000, 400_000), Cost(5_000, 10_000, 2_500_000)),
    "l1": _budgets(Cost(500, 5_000, 500_000), Cost(30_000, 200_000, 3_000_000)),
    "cube": _budgets(Cost(120, 1_000, 200_000), Cost(5_000, 10_000, 1_000_000)),
}


def cost_of(case: Case, run: Prediction, dry_runs: list[Prediction]) -> Cost:
    """The cost of a case. Blocks are counted under the reading that moves the most."""
    blocks = max(each.trace.work.get("limit.blocks", 0) for each in dry_runs)
    messages = case.before, case.steps, [reply_to(outcome) for outcome in run.outcomes]
    wire = len(msgspec.json.encode(messages)) + 2 * len(case.run_id(())) + _ENVELOPE
    return Cost(len(case.before) + len(case.steps), blocks, wire)
