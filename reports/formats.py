"""A report in any format, from its results alone."""

from functools import partial
from typing import Literal

import msgspec

from ascert.reports.contents import build_document
from ascert.reports.html import to_html
from ascert.reports.junit import to_junit
from ascert.reports.markdown import to_markdown
from ascert.reports.replay import replay_command
from ascert.reports.report_set import ReportSet
from ascert.reports.terminal import summary, table
from ascert.reports.title_page import inclusion_notes
from ascert.reports.view import ReportView
from ascert.spec.language import Language, LanguageChoice, UserError, languages

Format = Literal["html", "md", "junit", "json", "text"]

# In the order in which they are written. report.json is first, since the rest can be made from it.
# JUnit comes before the HTML, because the peak of memory is lower that way.
FILE_NAMES: dict[Format, str] = {
    "json": "report.json",
    "junit": "junit.xml",
    "html": "report.html",
    "md": "report.md",
}


def render(report_set: ReportSet, form: Format, lang: LanguageChoice = "en") -> str:
    shown = languages(lang)
    if form == "json":
        if report_set.included:
            raise UserError("report.json-include")
        return file_content(report_set, form, lang).decode()
    if form == "junit":
        return to_junit(report_set, shown)
    if form == "text":
        return "\n\n".join(_text(report_set, each) for each in shown) + "\n"
    documents = {each: build_document(report_set, each) for each in shown}
    if form == "html":
        return to_html(report_set, documents)
    return "\n---\n\n".join(map(to_markdown, documents.values()))


def file_content(report_set: ReportSet, form: Format, lang: LanguageChoice) -> bytearray:
    """The JSON is many megabytes long, so it is neither copied nor made into text."""
    if form != "json":
        return bytearray(render(report_set, form, lang), "utf-8")
    msgspec.json.Encoder().encode_into(report_set.report, content := bytearray())
    content += b"\n"
    return content


def _text(report_set: ReportSet, lang: Language) -> str:
    parts = [summary(run, lang, partial(replay_command, run)) for run in report_set.reports]
    if report_set.included:
        view = ReportView(report_set.report, lang)
        rows = [(view.text("row-note"), text) for text in inclusion_notes(report_set, view)]
        verdict = view.verdict(report_set.verdict, report_set.qualifiers)
        parts.append(table([*rows, (view.phrase("joint-verdict"), verdict)]))
    return "\n\n".join(parts)
