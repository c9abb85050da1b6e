"""`ascert serve`: the model as a device on stdio."""

import sys
from pathlib import Path

from ascert.cli import common


@common.command("serve")
@common.reading_options
@common.product_option
@common.spec_option
def command(
    pinned: dict[str, str], edition: str | None, product: str, amendments: Path | None
) -> int:
    from ascert.devices.host import serve
    from ascert.model import ModelDevice

    device = ModelDevice(amendments, pinned, product, edition=edition)
    serve(lambda: device, sys.stdin.buffer, sys.stdout.buffer)
    return 0
