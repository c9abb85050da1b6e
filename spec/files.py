"""Reading the files that people write, and writing ours atomically."""

import json
import os
import re
from pathlib import Path
from typing import Any

import yaml

from ascert.spec.language import UserError

MAX_FILE_BYTES = 64 << 20
MAX_YAML_BYTES = 8 << 20
MAX_YAML_NODES = 500_000
MAX_NESTING = 32

_BYTE_FIELDS = {"data", "src0", "src1", "a", "b"}
_INTEGER = re.compile(r"[-+]?(0[xX][0-9a-fA-F_]{1,40}|0b[01_]{1,80}|0|[1-9][0-9_]{0,40})")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise os_error(error, path) from None
    if len(content) > limit:
        raise UserError("input.too-large", path=path, limit=limit >> 20)
    return content


def os_error(error: OSError, path: Path | str) -> UserError:
    """The user's view of a failed file operation."""
    causes: dict[type, str] = {
        FileNotFoundError: "input.not-found",
        IsADirectoryError: "input.is-folder",
        NotADirectoryError: "input.not-folder",
        FileExistsError: "input.not-folder",
        PermissionError: "input.no-permission",
    }
    return UserError(causes.get(type(error), "input.os-error"), path=path, detail=error.strerror)


def read_document(path: Path) -> Any:
    """The plain data of a `.json` file, or of any other file as YAML."""
    is_json = path.suffix.lower() in (".json", ".jsonl")
    content = read_bytes(path, MAX_FILE_BYTES if is_json else MAX_YAML_BYTES)
    try:
        if is_json:
            return json.loads(content, object_pairs_hook=lambda pairs: _unique(pairs, path))
        return _parse_yaml(content, path)
    except (UnicodeError, yaml.reader.ReaderError):
        raise UserError("input.encoding", path=path) from None
    except json.JSONDecodeError as error:
        line, column = error.lineno, error.colno
        raise UserError("input.syntax", path=path, kind="JSON", line=line, column=column) from None
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        line, column = (mark.line + 1, mark.column + 1) if mark else (1, 1)
        raise UserError("input.syntax", path=path, kind="YAML", line=line, column=column) from None
    except RecursionError:
        raise UserError("input.too-deep", path=path, limit=MAX_NESTING) from None
    except ValueError:
        raise UserError("input.number", path=path) from None


def _unique(pairs: list[tuple[Any, Any]], path: Path) -> dict[Any, Any]:
    mapping: dict[Any, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise UserError("input.duplicate-key", path=path, name=key)
        mapping[key] = value
    return mapping


def _parse_yaml(content: bytes, path: Path) -> Any:
    """YAML without its guesses: `data: 0011` stays hex text and `010` is not octal."""
    depth = 0
    # The composer recurses in C and builds everything, so the limits are checked before it runs.
    for count, event in enumerate(yaml.parse(content, yaml.CBaseLoader)):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING:
            raise RecursionError
        if count > MAX_YAML_NODES:
            raise UserError("input.too-many-nodes", path=path, limit=MAX_YAML_NODES)
    nodes = characters = 0

    def build(node: yaml.Node, as_text: bool = False) -> Any:
        nonlocal nodes, characters
        nodes += 1
        characters += len(node.value)
        if nodes > MAX_YAML_NODES or characters > MAX_FILE_BYTES:
            raise UserError("input.too-many-nodes", path=path, limit=MAX_YAML_NODES)
        if isinstance(node, yaml.SequenceNode):
            return [build(item) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return build_mapping([(str(key.value), value) for key, value in node.value])
        if as_text or getattr(node, "style", None):
            return node.value
        if _INTEGER.fullmatch(node.value):
            return int(node.value, 0)
        return _WORDS.get(node.value.lower(), node.value)

    def build_mapping(pairs: list[tuple[str, yaml.Node]]) -> dict[str, Any]:
        is_cast = any(key == "srcType" for key, _ in pairs)
        text_fields = {"src"} if is_cast else _BYTE_FIELDS
        own = _unique([(key, build(value, key in text_fields)) for key, value in pairs], path)
        return {**own.pop("<<"), **own} if isinstance(own.get("<<"), dict) else own

    root = yaml.compose(content, yaml.CBaseLoader)
    return None if root is None else build(root)


def write_atomically(path: Path, content: str | bytes) -> None:
    """A reader sees the old file or the whole new one, never a part."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content.encode() if isinstance(content, str) else content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise os_error(error, path) from None
