"""`ascert sweep`: every input of a conversion."""

from pathlib import Path
from typing import Any

import click

from ascert.cli import common, output

CHECKPOINT = ".ascert-sweep.json"


@common.command("sweep")
@common.device_options
@common.only_option
@click.option("--list", "list_only", is_flag=True)
@click.option("--fresh", is_flag=True)
@common.farm_options
@common.shard_option
@common.out_option
def command(
    target: str,
    timeout: float | None,
    amendments: Path | None,
    list_only: bool,
    fresh: bool,
    jobs: int,
    scheduler: str | None,
    out: Path | None,
    **chosen: Any,
) -> int:
    import msgspec

    from ascert.cli.folder import check_folder, finish, lasting_folder
    from ascert.conformance.sweep import input_count, sweep_cases
    from ascert.conformance.sweeping import Checkpoint, sweep
    from ascert.devices.targets import target_stamp
    from ascert.spec.files import read_bytes, write_atomically
    from ascert.spec.language import UserError
    from ascert.spec.loader import load_spec

    scope, origin = common.make_scope(level="functional", **chosen), common.origin(target)
    if list_only:
        cases = sweep_cases(load_spec(amendments), scope.only or ("*",))
        output.emit("".join(f"{case.id}\t{input_count(case)}\n" for case in cases))
        return 0
    folder = out or lasting_folder("sweep", f"{target} {scope.shard or ''}")
    check_folder(folder)
    checkpoint, earlier = folder / CHECKPOINT, None
    if checkpoint.exists() and not fresh:
        try:
            earlier = msgspec.json.decode(read_bytes(checkpoint), type=Checkpoint)
        except msgspec.DecodeError:
            raise UserError("fuzz.bad-checkpoint", path=checkpoint) from None
        output.tell("fuzz.resuming", path=checkpoint)

    def save(state: Checkpoint) -> None:
        write_atomically(checkpoint, msgspec.json.encode(state))

    with (
        common.open_device(target, timeout, amendments, jobs, scheduler) as (executor, spec),
        output.progress() as progress,
    ):
        record = sweep(executor, spec, scope, origin, target_stamp(target), earlier, save, progress)
    code = finish(record, folder)
    if not record.report.ended_early:
        checkpoint.unlink(missing_ok=True)
    return code
