"""`ascert spec check-doc`: vendor pages against the rules."""

from functools import partial
from pathlib import Path

import click

from ascert.cli import common, output
from ascert.spec.language import UserError

# The page agrees, has a new clause, differs, or cannot be read.
_CODES_BEST_FIRST = (0, 3, 1, 2)


@common.command("check-doc")
@click.argument("pages", nargs=-1, required=True, type=common.PATH, metavar="PAGE...")
@common.spec_option
def command(pages: tuple[Path, ...], amendments: Path | None) -> int:
    from ascert.spec.loader import load_spec
    from ascert.spec.pages.check import check_page
    from ascert.spec.pages.products import Products
    from ascert.spec.pages.reader import read_page
    from ascert.spec.pages.wording import check_text

    spec = load_spec(amendments)
    products = Products(spec.products.values())
    if spec.amended:
        output.tell("pages.amended", rules=", ".join(spec.amended))
    codes = {0}
    for path in pages:
        try:
            check = check_page(read_page(path, products), spec, path)
        except UserError as error:
            output.complain(error.note)
            codes.add(2)
            continue
        output.show(partial(check_text, path, check, spec))
        codes.add(1 if not check.agrees else 3 if check.likeness.new else 0)
    return max(codes, key=_CODES_BEST_FIRST.index)
