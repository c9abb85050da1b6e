"""`ascert spec extract`: draft rules from the pages of other APIs."""

from pathlib import Path

import click

from ascert.cli import common, output
from ascert.spec.language import UserError


@common.command("extract")
@click.argument("source", type=common.PATH, metavar="PAGE_OR_FOLDER")
@common.out_option
@common.spec_option
def command(source: Path, out: Path | None, amendments: Path | None) -> int:
    from ascert.spec.loader import load_spec
    from ascert.spec.pages.drafts import draft_file, draft_rules, not_drafted
    from ascert.spec.pages.products import Products
    from ascert.spec.pages.reader import read_folder, read_page

    products = Products(load_spec(amendments).products.values())
    if source.is_dir():
        pages, problems = read_folder(source, products)
    else:
        pages, problems = {Path(source.name): read_page(source, products)}, []
    for problem in problems:
        output.complain(problem)
    drafts = {path: draft_rules(page) for path, page in pages.items()}
    lang = output.shown_languages()[0]
    files = {
        path: draft_file(page, drafts[path], str(path), lang)
        for path, page in pages.items()
        if drafts[path] or not_drafted(page)
    }
    if not files:
        raise UserError("pages.no-facts", path=source)
    if out is None:
        output.emit("---\n".join(files.values()))
    else:
        _write_new({out / f"{path}.yaml": text.encode() for path, text in files.items()})
        rules = sum(map(len, drafts.values()))
        unread = sum(len(not_drafted(page)) for page in pages.values())
        output.tell("pages.extracted", pages=len(pages), rules=rules, unread=unread)
        output.tell("pages.written", path=out)
    return 2 if problems else 0


def _write_new(files: dict[Path, bytes]) -> None:
    """Writes the drafts. The user may have edited one, so a file that differs is an error."""
    from ascert.spec.files import read_bytes, write_atomically

    for path, content in files.items():
        if path.exists() and read_bytes(path) != content:
            raise UserError("pages.draft-exists", path=path)
    for path, content in files.items():
        write_atomically(path, content)
