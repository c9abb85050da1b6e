"""`ascert run`: a program on the model, with its results, broken rules and warnings."""

from pathlib import Path

import click

from ascert.cli import common, output


@common.command("run")
@click.argument("file", type=common.PATH)
@click.option("--json", "as_json", is_flag=True)
@common.reading_options
@common.product_option
@common.spec_option
def command(
    file: Path,
    as_json: bool,
    pinned: dict[str, str],
    edition: str | None,
    product: str,
    amendments: Path | None,
) -> int:
    import msgspec

    from ascert import model
    from ascert.model.listing import listing
    from ascert.spec.language import UserError
    from ascert.spec.loader import load_spec
    from ascert.spec.program import load_program

    spec, steps = load_spec(amendments), load_program(file).steps
    try:
        execution = model.run(steps, pinned, spec, product, edition=edition)
    except model.WorkLimitError as error:
        raise UserError(error.reason) from None
    if as_json:
        warnings = [
            item.in_(lang) for item in execution.warnings for lang in output.shown_languages()
        ]
        violations = [violation._asdict() for violation in execution.violations]
        found = {"steps": execution.replies, "violations": violations, "warnings": warnings}
        output.emit(msgspec.json.encode(found) + b"\n")
    else:
        output.show(lambda lang: listing(execution, lang))
    return 1 if execution.violations else 0
