"""Messages as data. Results hold a `Note`, which becomes English or Chinese only when shown."""

import os
import re
from functools import cache
from importlib import resources
from typing import Any, Literal

import msgspec
import yaml

Language = Literal["en", "zh"]
LanguageChoice = Literal["en", "zh", "both"]

_CONTROL = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


class Text(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The same words in both languages."""

    en: str
    zh: str

    def in_(self, lang: Language) -> str:
        return self.zh if lang == "zh" else self.en


class Note(msgspec.Struct, frozen=True, omit_defaults=True):
    """A message key and its values. `cause` fills the message's `{cause}` in the same language."""

    key: str
    values: dict[str, str | int] = {}
    cause: "Note | None" = None

    def in_(self, lang: Language, typeset: bool = False) -> str:
        values = self.values | ({"cause": self.cause.in_(lang, typeset)} if self.cause else {})
        try:
            return message(self.key, lang, typeset).format(**values)
        # A stored note may name a message that no longer exists.
        except (KeyError, OSError, ValueError):
            return " ".join([self.key, *(f"{name}={value}" for name, value in values.items())])


class UserError(Exception):
    """Something the user can put right: shown without a traceback, with exit code 2."""

    def __init__(self, key: str | Note, cause: Note | None = None, /, **values: Any) -> None:
        self.note = key if isinstance(key, Note) else note(key, cause, **values)
        super().__init__(self.note)

    def __str__(self) -> str:
        return self.note.in_("en")


def note(key: str, cause: Note | None = None, /, **values: Any) -> Note:
    return Note(key, {k: v if type(v) is int else str(v) for k, v in values.items()}, cause)


@cache
def catalog(area: str) -> dict[str, Text]:
    """The messages of `messages/<area>.yaml`."""
    source = resources.files("ascert.spec").joinpath("messages", f"{area}.yaml").read_bytes()
    return msgspec.convert(yaml.load(source, yaml.CBaseLoader), dict[str, Text])


def say(key: str, lang: Language, /, **values: object) -> str:
    """The message `area.name` with its values filled in."""
    return message(key, lang).format(**values)


@cache
def message(key: str, lang: Language, typeset: bool = False) -> str:
    """A message with its placeholders unfilled. `typeset` turns backticks into curly quotes."""
    area, _, name = key.partition(".")
    text = catalog(area)[name].in_(lang)
    return re.sub("`([^`]*)`", r"“\1”", text) if typeset else text


def languages(choice: LanguageChoice) -> tuple[Language, ...]:
    return ("en", "zh") if choice == "both" else (choice,)


def locale_language() -> Language:
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    return "zh" if next(filter(None, names), "").startswith("zh") else "en"


def printable(text: str) -> str:
    """Spell out escape codes and other control characters, but for tab and newline."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
