"""What `unmeasured` changes, in a test's own process and in its subprocesses alike."""

from dataclasses import replace


def measure_nothing(runner, assign):
    """`runner` is that module of ascert, and `assign` works as `setattr` does."""
    started = runner.Request.started

    def started_unmeasured(request, *hello):
        return started(replace(request, measures=False), *hello)

    assign(runner.Request, "started", started_unmeasured)
    assign(runner.Worker, "new_bins", lambda *_: [])
