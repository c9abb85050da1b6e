"""`ascert serve`: the model on stdio, as a device and as a scoreboard."""

import sys
from functools import partial
from pathlib import Path

from ascert.cli import common, output
from ascert.spec.language import UserError


@common.command("serve")
@common.reading_options
@common.product_option
@common.spec_option
def command(
    pinned: dict[str, str], edition: str | None, product: str, amendments: Path | None
) -> int:
    from ascert.cli.serve_scoreboard import ScoreboardServer
    from ascert.conformance import Scoreboard
    from ascert.devices.host import serve
    from ascert.model import ModelDevice
    from ascert.spec.loader import load_spec

    board = Scoreboard(pinned, load_spec(amendments), product, edition)
    server = ScoreboardServer(board, output.shown_languages())
    # The device loads the rules again, so it is made only if a request needs it.
    make_device = partial(ModelDevice, amendments, pinned, product, edition=edition)
    serve(make_device, sys.stdin.buffer, sys.stdout.buffer, server.answer)
    if server.stray_line:
        raise UserError(server.stray_line)
    return 0
