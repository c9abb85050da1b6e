"""The Ascend C format of an export: the same programs, and the same judge, as the plain one."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from ascert.conformance.offline.bundle import MANIFEST, Bundle, Manifest, check_unchanged
from ascert.conformance.offline.jsonl import requests_of
from ascert.conformance.suite import SILICON_GM_BYTES
from ascert.devices.ascendc.file_format import Index
from ascert.devices.ascendc.outputs import Output, output_file, read_output, route_hello
from ascert.devices.ascendc.project import write_project
from ascert.model.prediction import predictions, requirements_of
from ascert.spec.language import Language, UserError

FORMAT = "ascendc"
HELLO = route_hello(SILICON_GM_BYTES)


def ascendc_export(bundle: Bundle) -> tuple[Manifest, dict[str, bytes], int]:
    """The manifest, the project's files, and how many programs no kernel can express."""
    requests = requests_of(bundle)
    arena_bytes = max(
        requirements_of(predictions(request.steps, bundle.spec, {}, HELLO.product, dry=True)).gm_end
        for request in requests
    )
    index, files = write_project(requests, bundle.spec, arena_bytes)
    left_out = len([entry for entry in index.entries if entry.skipped])
    if left_out == len(requests):
        raise UserError("ascendc.nothing-to-run")
    ids, details = [request.id for request in requests], msgspec.to_builtins(index)
    return replace(bundle.manifest, format=FORMAT, requests=ids, details=details), files, left_out


def read_results(
    folder: Path, manifest: Manifest, results: Path, languages: tuple[Language, ...]
) -> Output:
    """Output for an edited kernel would be held against the original, so that is refused."""
    for name in manifest.files:
        if not name.endswith(("CMakeLists.txt", "run.sh")):  # a site may need to adapt its build
            check_unchanged(folder, manifest, name)
    try:
        index = msgspec.convert(manifest.details, Index)
    except msgspec.ValidationError:
        raise UserError(
            "offline.bad-manifest", path=folder / MANIFEST, place="`$.details`"
        ) from None
    return read_output(output_file(results), index, manifest.hello, languages)
