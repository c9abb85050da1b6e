"""A dossier in any format, from its results alone."""

from typing import Literal

import msgspec

from ascert.reports.contents import compose
from ascert.reports.cover import inclusion_notes
from ascert.reports.dossier import Dossier
from ascert.reports.html import to_html
from ascert.reports.junit import to_junit
from ascert.reports.markdown import to_markdown
from ascert.reports.terminal import summary, table
from ascert.reports.words import Words
from ascert.spec.language import Language, LanguageChoice, UserError, languages

Format = Literal["html", "md", "junit", "json", "text"]

# In the order of writing: the others can be made again from the first.
FILE_NAMES: dict[Format, str] = {
    "json": "report.json",
    "html": "report.html",
    "md": "report.md",
    "junit": "junit.xml",
}


def render(dossier: Dossier, form: Format, lang: LanguageChoice = "en") -> str:
    shown = languages(lang)
    if form == "json":
        if dossier.included:
            raise UserError("report.json-include")
        return msgspec.json.encode(dossier.report).decode() + "\n"
    if form == "junit":
        return to_junit(dossier, shown)
    if form == "text":
        return "\n\n".join(_text(dossier, each) for each in shown) + "\n"
    documents = {each: compose(dossier, each) for each in shown}
    if form == "html":
        return to_html(dossier, documents)
    return "\n---\n\n".join(map(to_markdown, documents.values()))


def _text(dossier: Dossier, lang: Language) -> str:
    parts = [summary(report, lang) for report in dossier.reports]
    if dossier.included:
        words = Words(dossier.report, lang)
        rows = [(words("row-note"), text) for text in inclusion_notes(dossier, words)]
        rows.append(
            (words.phrase("joint-verdict"), words.verdict(dossier.verdict, dossier.qualifiers))
        )
        parts.append(table(rows))
    return "\n\n".join(parts)
