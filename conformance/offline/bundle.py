"""An export's folder. Its manifest holds all that is needed to judge replies in a later release."""

import hashlib
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from ascert.conformance.programs.case import Case
from ascert.conformance.results import Scope
from ascert.conformance.suite import SUITE_VERSION, Plan, plan_run, scope_for, shard_of
from ascert.spec.convert import decode_versioned
from ascert.spec.files import os_error, read_bytes, read_utf8, to_utf8, write_atomically
from ascert.spec.language import UserError
from ascert.spec.loader import embedded_spec
from ascert.spec.protocol import Hello
from ascert.spec.rulebook import Spec
from ascert.spec.schema import SpecDocument

BUNDLE_VERSION = 1
MANIFEST = "manifest.json"
MAX_BUNDLE_BYTES = 1 << 30


class _Head(msgspec.Struct, frozen=True, kw_only=True):
    bundle_version: int
    files: dict[str, str] = {}  # the digest of each other file that the export wrote


class Manifest(_Head, frozen=True, kw_only=True):
    """`hello` is the device that was assumed. `cases` is the whole scope, with its probes.

    `requests` are the ids that were exported, in order. `details` belongs to the `format`.
    """

    format: str = "jsonl"
    ascert_version: str
    suite_version: str
    scope: Scope
    hello: Hello
    amended_rules: list[str]
    details: dict[str, Any] = {}
    requests: list[str] = []
    spec: SpecDocument
    cases: list[Case]


class Bundle(msgspec.Struct, frozen=True):
    """A manifest, with the rules and the plan that it stands for."""

    manifest: Manifest
    spec: Spec
    plan: Plan


def make_bundle(spec: Spec, scope: Scope, hello: Hello) -> Bundle:
    scope = scope_for(scope, hello)
    whole = plan_run(spec, replace(scope, shard=None), hello.product)
    manifest = Manifest(
        bundle_version=BUNDLE_VERSION,
        ascert_version=metadata.version("ascert"),
        suite_version=SUITE_VERSION,
        scope=scope,
        hello=hello,
        amended_rules=list(spec.amended),
        spec=spec.document,
        cases=list(whole.in_order()),
    )
    return Bundle(manifest, spec, shard_of(whole, scope))


def write_bundle(folder: Path, manifest: Manifest, files: Mapping[str, bytes]) -> None:
    """Replaces an earlier export in `folder`, but no file that someone else wrote or changed."""
    earlier = _earlier_files(folder)
    digests = {name: _digest(content) for name, content in files.items()}
    for name, digest in digests.items():
        path = folder / name
        if _is_taken(path) and not _holds(path, digest, earlier.get(name)):
            raise UserError("offline.foreign-file", path=path)
    for name, content in files.items():
        write_atomically(folder / name, content)
    for name in earlier.keys() - files.keys():
        path = folder / name
        if path.resolve().is_relative_to(folder.resolve()) and _holds(path, earlier[name]):
            try:
                path.unlink()
            except OSError as error:
                raise os_error(error, path) from None
    content = msgspec.json.encode(replace(manifest, files=digests))
    write_atomically(folder / MANIFEST, content + b"\n")


def load_bundle(folder: Path) -> Bundle:
    """Under this release's suite version, the cases must be exactly this release's."""
    path = folder / MANIFEST
    if folder.is_dir() and not path.exists():
        raise UserError("offline.no-manifest", path=folder)
    version = ("bundle_version", BUNDLE_VERSION)
    manifest = decode_versioned(_read(path), Manifest, path, version, "offline.bad-manifest")
    spec = embedded_spec(manifest.spec, path)
    if manifest.suite_version == SUITE_VERSION:
        ours = make_bundle(spec, manifest.scope, manifest.hello)
        if msgspec.json.encode(ours.manifest.cases) != msgspec.json.encode(manifest.cases):
            raise UserError("offline.edited-cases", path=path, version=SUITE_VERSION)
        return Bundle(manifest, spec, ours.plan)
    if any(case.rule not in spec.rules for case in manifest.cases):
        raise UserError("offline.bad-manifest", path=path, place="`$.cases`")
    plan = plan_run(spec, manifest.scope, manifest.hello.product, manifest.cases)
    return Bundle(manifest, spec, plan)


def check_unchanged(folder: Path, manifest: Manifest, name: str) -> None:
    """Replies to an edited program would be held against the original. The file may be absent."""
    if (folder / name).exists() and not _holds(folder / name, manifest.files.get(name)):
        raise UserError("offline.edited-file", path=folder / name)


def _earlier_files(folder: Path) -> dict[str, str]:
    path = folder / MANIFEST
    if not _is_taken(path):
        return {}
    try:
        return msgspec.json.decode(_read(path), type=_Head).files
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise UserError("offline.foreign-file", path=path) from None


def _is_taken(path: Path) -> bool:
    try:
        return path.is_symlink() or path.exists()
    except OSError as error:
        raise os_error(error, path) from None


def _holds(path: Path, *digests: str | None) -> bool:
    return path.is_file() and _digest(read_bytes(path, MAX_BUNDLE_BYTES)) in digests


def _read(path: Path) -> bytes:
    return read_utf8(path, MAX_BUNDLE_BYTES)


def _digest(content: bytes) -> str:
    """Blind to a BOM and to line ends, which a bundle's way through Windows may change."""
    plain = to_utf8(content, unmarked=()).replace(b"\r\n", b"\n")
    return hashlib.sha256(plain).hexdigest()
