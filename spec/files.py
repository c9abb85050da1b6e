"""Reading the files that people write, and writing ours atomically."""

import errno
import json
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import yaml

from ascert.spec.language import UserError, note
from ascert.spec.steps import OPS, wire_types

MAX_FILE_BYTES = 64 << 20
MAX_YAML_BYTES = 8 << 20
MAX_YAML_NODES = 500_000
MAX_NESTING = 32

_OWN_DATA = Path(__file__).parent
_INTEGER = re.compile(r"[-+]?(0[xX][0-9a-fA-F_]{1,40}|0b[01_]{1,80}|0|[1-9][0-9_]{0,40})")
_KEYWORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
# What pasting and Chinese input methods leave in a file, with the message that names it.
_TYPOS = {
    "input.slip-fence": r"^```",
    "input.slip-tab": r"^ *\t",
    "input.slip-space": r"(^\s*|[:=,-] *)[\xa0\u3000]",
    "input.slip-full-width": r"^[\t -~]*[：，＝“”]",
}
_MERGER = yaml.constructor.SafeConstructor()


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise os_error(error, path) from None
    if len(content) > limit:
        raise UserError("input.too-large", path=path, limit=limit >> 20)
    return content


def read_utf8(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """A user's text file as UTF-8, which is what the parsers take."""
    return to_utf8(read_bytes(path, limit))


def to_utf8(content: bytes, unmarked: Sequence[str] = ("utf-8", "gb18030")) -> bytes:
    """Text is in the encoding of its byte order mark, else in the first of `unmarked` that fits.

    Content that fits none comes back as it is, for its parser to refuse.
    """
    # Imported here because it takes 40 ms, and many commands read no user's file.
    import logging

    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns about an empty file
    # Latin-1 takes any bytes and gives them back, so the library never goes on to guess.
    text = UnicodeDammit(content, user_encodings=[*unmarked, "latin-1"])
    if text.original_encoding in ("utf-8", "latin-1") or not content:
        return text.detector.markup
    return str(text.unicode_markup).encode()


def os_error(error: OSError, path: Path | str) -> UserError:
    """The user's view of a failed file operation."""
    causes: dict[type, str] = {
        FileNotFoundError: "input.not-found",
        IsADirectoryError: "input.is-folder",
        NotADirectoryError: "input.not-folder",
        FileExistsError: "input.not-folder",
        PermissionError: "input.no-permission",
    }
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return UserError("input.disk-full", path=path)
    return UserError(causes.get(type(error), "input.os-error"), path=path, detail=error.strerror)


def read_document(path: Path) -> Any:
    """The plain data of a `.json` file, or of any other file as YAML."""
    is_json = path.suffix.lower() in (".json", ".jsonl")
    read = read_bytes if path.is_relative_to(_OWN_DATA) else read_utf8
    content = read(path, MAX_FILE_BYTES if is_json else MAX_YAML_BYTES)
    try:
        if is_json:
            return json.loads(content, object_pairs_hook=lambda pairs: unique_keys(pairs, path))
        return _parse_yaml(content, path)
    except (UnicodeError, yaml.reader.ReaderError):
        raise UserError("input.encoding", path=path) from None
    except json.JSONDecodeError as error:
        raise syntax_error(path, "JSON", content, error.lineno, error.colno) from None
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        line, column = (mark.line + 1, mark.column + 1) if mark else (1, 1)
        raise syntax_error(path, "YAML", content, line, column) from None
    except RecursionError:
        raise UserError("input.too-deep", path=path, limit=MAX_NESTING) from None
    except ValueError:
        raise UserError("input.number", path=path) from None


def syntax_error(path: Path, kind: str, content: bytes, line: int, column: int) -> UserError:
    """A syntax error that also names any hard-to-see stray character that may have caused it.

    A parser may report the line after that character, so two lines are searched.
    """
    problem = note("input.syntax", path=path, kind=kind, line=line, column=column)
    lines = content.splitlines()[:line]
    for number, text in reversed(list(enumerate(lines[-2:], max(1, len(lines) - 1)))):
        for key, pattern in _TYPOS.items():
            if key == "input.slip-tab" and kind != "YAML":
                continue
            if re.search(pattern, text[:1000].decode(errors="replace")):
                return UserError(key, problem, line=number)
    return UserError(problem)


def unique_keys(pairs: Iterable[tuple[Any, Any]], path: Path | str) -> dict[Any, Any]:
    mapping: dict[Any, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise UserError("input.duplicate-key", path=path, name=key)
        mapping[key] = value
    return mapping


class _Loader(yaml.CBaseLoader):
    """Gives no scalar a type, except that `<<` is the merge key."""


_Loader.add_implicit_resolver("tag:yaml.org,2002:merge", re.compile("<<$"), ["<"])


def _parse_yaml(content: bytes, path: Path) -> Any:
    depth = 0
    # The composer recurses in C and builds everything, so the limits are checked before it runs.
    for count, event in enumerate(yaml.parse(content, _Loader)):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > MAX_NESTING:
            raise RecursionError
        if count > MAX_YAML_NODES:
            raise UserError("input.too-many-nodes", path=path, limit=MAX_YAML_NODES)
    root = yaml.compose(content, _Loader)
    if root is None:
        return None
    _check_nodes(root, path)
    return _build(root)


def _check_nodes(root: yaml.Node, path: Path) -> None:
    """Checks size and keys before merging, which would expand aliases and hide duplicate keys."""
    nodes = characters = 0

    def visit(node: yaml.Node) -> None:
        nonlocal nodes, characters
        nodes += 1
        characters += len(node.value)
        if nodes > MAX_YAML_NODES or characters > MAX_FILE_BYTES:
            raise UserError("input.too-many-nodes", path=path, limit=MAX_YAML_NODES)
        if isinstance(node, yaml.SequenceNode):
            for item in node.value:
                visit(item)
        elif isinstance(node, yaml.MappingNode):
            for value in unique_keys(
                ((_key(key), value) for key, value in node.value), path
            ).values():
                visit(value)

    visit(root)


def _key(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise yaml.MarkedYAMLError(problem_mark=node.start_mark)
    return str(node.value)


def _build(node: yaml.Node, is_hex: bool = False) -> Any:
    """YAML without its guesses: `data: 0011` stays hex text and `010` is not octal."""
    if isinstance(node, yaml.SequenceNode):
        return [_build(item) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        _MERGER.flatten_mapping(node)
        fields = {key.value: value for key, value in node.value}
        op = fields["op"].value if isinstance(fields.get("op"), yaml.ScalarNode) else None
        types = wire_types(op) if op in OPS else {}
        return {key: _build(value, types.get(key) == "hex") for key, value in fields.items()}
    if is_hex or getattr(node, "style", None):
        return node.value
    if _INTEGER.fullmatch(node.value):
        return int(node.value, 0)
    return _KEYWORDS.get(node.value.lower(), node.value)


def write_atomically(path: Path, content: str | bytes | bytearray | Iterable[bytes]) -> None:
    """A reader sees the old file or the whole new one, never a part."""
    content = content.encode() if isinstance(content, str) else content
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.writelines([content] if isinstance(content, bytes | bytearray) else content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise os_error(error, path) from None
