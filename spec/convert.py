"""Plain data to typed records, with errors that name place, cause and nearest spelling.

msgspec says what is wrong only in English prose. So when it refuses something, we walk the data
beside its type and ask msgspec about each part, until we reach the first one that does not fit.
"""

import difflib
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain, cycle
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec

from ascert.spec.language import Note, UserError, note

T = TypeVar("T")
Misfit = tuple[str, Note]  # a place, such as `.rules[2].id`, and what is wrong there

_TYPO_LIKENESS = 0.8
_SHOWN_CHOICES = 24
_JSON_TYPES: dict[Any, str] = {
    bool: "bool", int: "int", float: "float", str: "str",
    dict: "object", list: "array", tuple: "array", NoneType: "null",
}  # fmt: skip
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


def convert(data: Any, kind: type[T] | Any, where: object) -> T:
    """`data` as a `kind`, or a `UserError` that begins with `where`."""
    try:
        converted: T = msgspec.convert(data, kind, str_keys=True)
    except msgspec.ValidationError:
        place, cause = _first_misfit(data, kind)
        if place:
            raise UserError("input.at", cause, where=where, place=place.lstrip(".")) from None
        raise UserError("input.in", cause, where=where) from None
    except UnicodeError:
        raise UserError("input.encoding", path=where) from None
    return converted


def decode_versioned(
    content: bytes, kind: type[T], path: Path, version: tuple[str, int], damaged: str, **values: Any
) -> T:
    """JSON that ascert stored, as a `kind`. `version` is a field and the number it must hold.

    Another number is refused as such. Anything else that is wrong raises the message `damaged`,
    which is given `path`, `place` and `values`:

        decode_versioned(content, Report, path, ("report_version", 1), "run.not-a-report")
        decode_versioned(line, Started, path, ("journal_version", 1), "run.bad-journal", line=1)
    """
    field, known = version
    expected: Any = msgspec.defstruct("Versioned", [(field, int)])
    try:
        found = getattr(msgspec.json.decode(content, type=expected), field)
        if found != known:
            raise UserError("input.version", path=path, found=found, known=known)
        expected = kind
        return msgspec.json.decode(content, type=kind)
    except _UNREADABLE:
        place = ""
        with suppress(*_UNREADABLE):
            place, _ = _first_misfit(msgspec.json.decode(content), expected)
        raise UserError(damaged, path=path, place=f"`${place}`", **values) from None


def unknown_name(name: object, valid: Iterable[object], given: Collection[str] = ()) -> Note:
    """Says that `name` is not among `valid`, and suggests the nearest.

    A name that is `given` too is passed over, unless `name` is a plain misspelling of it.
    """
    names = {str(item).lower(): str(item) for item in valid}
    shown = ", ".join(list(names.values())[:_SHOWN_CHOICES])
    if len(names) > _SHOWN_CHOICES:
        shown += ", ..."
    name = str(name)[:80]
    near = difflib.get_close_matches(name.lower(), names, n=len(given) + 1, cutoff=0.5)
    # If the near names are all given, one that starts like them is next: `srcStride` for `srcGap`.
    for key in chain(near, (key for key in names if key.startswith(tuple(near)))):
        is_typo = difflib.SequenceMatcher(None, name.lower(), key).ratio() >= _TYPO_LIKENESS
        if is_typo or names[key] not in given:
            return note("input.unknown-near", name=name, nearest=names[key], valid=shown)
    return note("input.unknown", name=name, valid=shown)


def malformed(value: object) -> Note:
    return note("input.malformed", value=repr(value)[:60])


def _first_misfit(data: Any, hint: Any) -> Misfit:
    with suppress(*_UNREADABLE):
        for misfit in _misfits(data, hint, ""):
            return misfit
    return "", malformed(data)


def _misfits(data: Any, hint: Any, place: str) -> Iterator[Misfit]:
    """The parts of `data` that do not fit `hint`: innermost first, in the order of the data."""
    with suppress(msgspec.ValidationError, UnicodeError):
        msgspec.convert(data, hint, str_keys=True)
        return
    options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    # In a union that msgspec accepts, only tagged records can share a JSON type.
    alike = [option for option in options if _json_type(option) == _json_type(type(data))]
    origin, arguments = (get_origin(alike[0]), get_args(alike[0])) if alike else (None, ())
    if not alike:
        allowed = set(map(_json_type, options))
        expected = " | ".join(dict.fromkeys(n for n in _JSON_TYPES.values() if n in allowed))
        yield place, note("input.type", expected=expected, value=repr(data)[:60])
    elif origin is Literal:
        yield place, unknown_name(data, sorted(arguments))
    elif origin is Annotated:
        if (least := arguments[1].ge) is not None and data < least:
            yield place, note("input.bound", value=data, bound=f">= {least}")
        if (greatest := arguments[1].le) is not None and data > greatest:
            yield place, note("input.bound", value=data, bound=f"<= {greatest}")
    elif origin is dict:
        for key, value in data.items():
            with suppress(msgspec.ValidationError):  # as a key, the text "1" may be a number
                key = msgspec.convert(key, arguments[0], strict=False)
            yield from _misfits(key, arguments[0], place)
            yield from _misfits(value, arguments[1], f"{place}.{str(key)[:80]}")
    elif origin is list or (origin is tuple and (... in arguments or len(arguments) == len(data))):
        item_hints = cycle(argument for argument in arguments if argument is not ...)
        for index, item in enumerate(data):
            yield from _misfits(item, next(item_hints), f"{place}[{index}]")
    elif _is_record(alike[0]) and isinstance(data, dict):
        yield from _record_misfits(data, alike, place)
    yield place, malformed(data)


def _record_misfits(data: dict[Any, Any], records: list[Any], place: str) -> Iterator[Misfit]:
    """What does not fit in a record.

    If there are several `records`, the tag in `data` picks one.
    """
    record, tag_field = records[0], records[0].__struct_config__.tag_field
    if tag_field in data:
        by_tag = {each.__struct_config__.tag: each for each in records}
        yield from _misfits(data[tag_field], Literal[tuple(by_tag)], f"{place}.{tag_field}")
        record = by_tag[data[tag_field]]
    elif len(records) > 1:
        yield place, note("input.missing", name=tag_field)
    fields = {field.encode_name: field for field in msgspec.structs.fields(record)}
    for name, value in data.items():
        if name in fields:
            yield from _misfits(value, fields[name].type, f"{place}.{name}")
        elif name != tag_field and record.__struct_config__.forbid_unknown_fields:
            yield place, unknown_name(name, fields, given=data)
    for name, field in fields.items():
        if field.required and name not in data:
            yield place, note("input.missing", name=name)


def _is_record(hint: Any) -> bool:
    return hasattr(hint, "__struct_config__")


def _json_type(hint: Any) -> str | None:
    origin = get_origin(hint) or hint
    if origin is Annotated:
        return _json_type(get_args(hint)[0])
    if origin is Literal:
        return _json_type(type(get_args(hint)[0]))
    return "object" if _is_record(origin) else _JSON_TYPES.get(origin)
