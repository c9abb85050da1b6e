"""Every message exists in both languages, and every key that the source names has a message."""

import ast
import re
from collections import Counter
from importlib import resources
from pathlib import Path
from string import Formatter
from typing import get_args

import click
import pytest
import yaml

from ascert.cli.main import root
from ascert.conformance import results
from ascert.conformance.verdicts import diff
from ascert.reports.rule_states import RULE_STATES
from ascert.spec.language import catalog
from ascert.spec.schema import GRADES

MESSAGES = Path(str(resources.files("ascert.spec"))) / "messages"
AREAS = sorted(path.stem for path in MESSAGES.glob("*.yaml"))
PACKAGES = ("cli", "conformance", "devices", "fuzz", "model", "reports", "spec")
TAKE_A_KEY = {"note", "say", "tell", "Note", "UserError", "Stop"}
CHINESE = re.compile("[\u4e00-\u9fff]")
# Placeholders, code in backticks, options and commands are the same in both languages.
NOT_PROSE = re.compile(r"\{[^{}]*\}|`[^`]*`|--[\w-]+|\b(ascert|pip|make|python)\b( [!-~]+)*")
ENGLISH = re.compile(r"\b[a-z]{2,} +[a-z]{2,}\b|\b(the|of|and|is|not|with|for)\b(?![-_])")


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def exists(key):
    area, _, name = key.partition(".")
    return area in AREAS and name in catalog(area)


def sources(pattern):
    for package in PACKAGES:
        yield from Path(str(resources.files(f"ascert.{package}"))).rglob(pattern)


def literals(node):
    """The strings that an expression is known to stand for."""
    if isinstance(node, ast.IfExp):
        return literals(node.body) + literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def uses():
    """Each call with a literal key: where it is, the key, and the names of its values."""
    for path in sources("*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call) and call.args:
                name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
                area = {"text": "summary.", "phrase": "report."}.get(name, "")
                area = area if "reports" in path.parts else ""
                given = {keyword.arg for keyword in call.keywords}
                given |= {"cause"} if len(call.args) > 1 else set()
                given |= {None} if name == "Note" else set()
                for key in literals(call.args[0]) if area or name in TAKE_A_KEY else ():
                    if area or "." in key:
                        yield f"{path.name}:{call.lineno}", area + key, given


@pytest.mark.parametrize("area", AREAS)
def test_both_languages_have_the_same_placeholders_and_columns(area):
    for key, text in catalog(area).items():
        assert text.en.strip() and text.zh.strip(), key
        assert placeholders(text.en) == placeholders(text.zh), key
        assert text.en.count("|") == text.zh.count("|"), key


@pytest.mark.parametrize("area", AREAS)
def test_no_key_is_given_twice(area):
    document = yaml.compose((MESSAGES / f"{area}.yaml").read_bytes(), yaml.CBaseLoader)
    assert not [key for key, n in Counter(k.value for k, _ in document.value).items() if n > 1]


@pytest.mark.parametrize("area", AREAS)
def test_neither_language_strays_into_the_other(area):
    for key, text in catalog(area).items():
        english, chinese = NOT_PROSE.sub("#", text.en), NOT_PROSE.sub("#", text.zh)
        assert not ENGLISH.search(chinese), key
        assert not CHINESE.search(english), key
        assert CHINESE.search(chinese) or not re.search(r"\b[A-Z]?[a-z]{3,}\b", english), key


def test_every_key_in_the_source_has_a_message_and_its_values():
    found = list(uses())
    assert len(found) > 200
    assert not [(place, key) for place, key, _ in found if not exists(key)]
    for place, key, given in found:
        area, _, name = key.partition(".")
        if None not in given:  # with `**values` the names are not known here
            assert placeholders(catalog(area)[name].en) <= given, (place, key)


def test_every_key_in_the_template_has_a_message():
    [template] = sources("report.html")
    keys = re.findall(r"""phrase\(["']([\w-]+)""", template.read_text("utf-8"))
    assert keys and all(exists(f"report.{key}") for key in keys)


@pytest.mark.parametrize(
    ("prefix", "names"),
    [
        ("summary.status-", results.STATUSES),
        ("summary.level-", results.LEVELS),
        ("summary.verdict-", get_args(results.Verdict)),
        ("summary.waiver-", get_args(results.WaiverState)),
        ("summary.qualifier-", get_args(results.Qualifier)),
        ("summary.rule-state-", RULE_STATES),
        ("summary.kind-", get_args(results.Report.__annotations__["kind"])),
        ("report.title-", get_args(results.Report.__annotations__["kind"])),
        ("report.point-", get_args(results.PointResult.__annotations__["state"])),
        ("report.means-", RULE_STATES),
        ("tables.grade-", GRADES),
        ("diff.", diff.KINDS),
    ],
)
def test_every_value_that_names_a_key_has_a_message(prefix, names):
    assert names and all(exists(prefix + name) for name in names)


def test_every_command_and_option_has_help():
    def check(command, key):
        assert exists(f"help.{key or 'ascert'}"), key
        for flag in (p.opts[-1] for p in command.params if isinstance(p, click.Option)):
            assert exists(f"help.{key}{flag}") or exists(f"help.{flag}"), (key, flag)
        for name in command.list_commands(None) if isinstance(command, click.Group) else ():
            check(command.get_command(None, name), f"{key}-{name}".lstrip("-"))

    check(root, "")
