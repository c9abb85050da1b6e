"""A program that was not run is neither a pass nor a failure of a Hypothesis test."""

from ascert.spec.language import UserError


def check_not_skipped(answer: object) -> None:
    """Raises if a device's `run` returned a skip in place of replies."""
    if isinstance(answer, dict) and answer.get("msg") == "skip":
        discard_example()
        raise UserError("run.skipped", reason=str(answer.get("reason", ""))[:300])


def discard_example() -> None:
    """Inside a Hypothesis test, discards the example by raising. Otherwise does nothing."""
    import hypothesis  # slow to import

    if hypothesis.currently_in_test_context():
        hypothesis.reject()
