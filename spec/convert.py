"""Plain data to typed records, with errors that name place, cause and nearest spelling."""

import difflib
import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from ascert.spec.language import Note, UserError, note

T = TypeVar("T")
_SHOWN_CHOICES = 24


def convert(data: Any, kind: type[T] | Any, where: object) -> T:
    """`data` as a `kind`, or a `UserError` that begins with `where`."""
    try:
        converted: T = msgspec.convert(data, kind, str_keys=True)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `")
        place = place.rstrip("`").partition("$")[2]
        cause = _explain(problem, place, data, kind)
        if place:
            raise UserError("input.at", cause, where=where, place=place.lstrip(".")) from None
        raise UserError("input.in", cause, where=where) from None
    except UnicodeError:
        raise UserError("input.encoding", path=where) from None
    return converted


def unknown_name(name: object, valid: Iterable[object]) -> Note:
    """Says that `name` is not among `valid`, and which one is nearest."""
    names = {str(item).lower(): str(item) for item in valid}
    shown = ", ".join(list(names.values())[:_SHOWN_CHOICES])
    if len(names) > _SHOWN_CHOICES:
        shown += ", ..."
    name = str(name)[:80]
    if nearest := difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.5):
        return note("input.unknown-near", name=name, nearest=names[nearest[0]], valid=shown)
    return note("input.unknown", name=name, valid=shown)


def _explain(problem: str, place: str, data: Any, kind: Any) -> Note:
    quoted = re.findall(r"`([^`]*)`", problem)
    value, types = _follow(place, data, kind)
    if problem.startswith("Object contains unknown field"):
        fields = [f.encode_name for t in types for f in getattr(t, "fields", ())]
        return unknown_name(problem.partition("`")[2][:-1], fields)
    if problem.startswith("Object missing required field"):
        return note("input.missing", name=quoted[0])
    if problem.startswith(("Invalid enum value", "Invalid value")):
        valid = [item for t in types for item in getattr(t, "values", ())]
        return unknown_name(problem.rpartition("value ")[2].strip("'"), valid)
    if bound := re.fullmatch(r"Expected `(?:int|float)` ([<>]=? \S+)", problem):
        return note("input.bound", value=value, bound=bound[1])
    if problem.startswith("Expected") and len(quoted) == 2:
        return note("input.type", expected=quoted[0], value=repr(value)[:60])
    return note("input.malformed", value=repr(value)[:60])


def _follow(place: str, data: Any, kind: Any) -> tuple[Any, list[inspect.Type]]:
    """The value at `place`, and the types that it could have had."""
    types = list(_options(inspect.type_info(kind), data))
    for name, index in re.findall(r"\.([^.\[]+)|\[(\d+|\.\.\.)\]", place):
        if name:
            data = data.get(name) if isinstance(data, dict) else None
            if tags := [t.tag for t in types if _is_tagged(t) and t.tag_field == name]:  # type: ignore[attr-defined]
                return data, [inspect.LiteralType(tuple(tags))]
            inner = [
                f.type for t in types for f in getattr(t, "fields", ()) if f.encode_name == name
            ]
        else:
            data = data[int(index)] if isinstance(data, list) else data
            inner = [getattr(t, "item_type", None) or getattr(t, "value_type", t) for t in types]
        types = [option for t in inner for option in _options(t, data)]
    return data, types


def _is_tagged(kind: inspect.Type) -> bool:
    return isinstance(kind, inspect.StructType) and kind.tag_field is not None


def _options(kind: inspect.Type, data: Any) -> Iterator[inspect.Type]:
    if isinstance(kind, inspect.Metadata):
        yield from _options(kind.type, data)
    elif isinstance(kind, inspect.UnionType):
        given = data if isinstance(data, dict) else {}
        chosen = [t for t in kind.types if _is_tagged(t) and given.get(t.tag_field) == t.tag]  # type: ignore[attr-defined]
        yield from chosen or kind.types
    else:
        yield kind
