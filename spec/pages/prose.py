"""Reads running text, in a section or a table cell, and lists the constraints it cannot read."""

import re
from dataclasses import replace

from ascert.spec.pages import declarations, registers, sentences, terms
from ascert.spec.pages.facts import VAGUE, Kind
from ascert.spec.pages.findings import Findings, source_of
from ascert.spec.pages.layout import CAPTION, Topic
from ascert.spec.pages.markup import Passage
from ascert.spec.pages.products import without_names
from ascert.spec.pages.sentences import Context

CONSTRAINT_LIKE = re.compile(
    r"须|(?<![不无的者所])需(?!要?(?:填充|补充|搬运|传入|的))|不能|不得|不可|不允许|禁止|[仅只]支持|[仅只]能|不支持|范围|对齐|倍数|整数倍"
    r"|超过|大于|小于|最[大小多少]|[奇偶]数|的幂|固定为|fixed to|[∈≤≥]|[<>!]=|\d'[bhd]"
    r"|\b(?:must|shall|should|cannot|only|range|align|multiple of|needs? to|exceed|power of"
    r"|at (?:most|least)|(?:less|greater) than|not (?:allowed|supported)|maximum|minimum)",
    re.I,
)
_NUMBER = re.compile(rf"{terms.START}\d")
_NAME_ONLY = re.compile(rf"[ /、]*+(?:{terms.NAME}|\[!\w++\].{{0,8}})?")
_UNIT_SIZE = re.compile(r"\(\d++ ?(?:B|[Bb]ytes?|字节)\)")
_SAYS_RANGE = re.compile(r"范围|range", re.I)


def read_prose(run: list[Passage], base: Context, topic: Topic, findings: Findings) -> None:
    """Read consecutive passages. One that ends in a colon leads in the items after it."""
    lead = base
    for passage, text in zip(run, _without_definitions(run, findings), strict=False):
        context = lead
        for sentence in sentences.split_sentences(text):
            if sentence.startswith("•"):
                context = lead
            if label := sentences.label_of(sentence, base.names):
                context = replace(context, subjects=(label,))
            if products := findings.products.named_in(sentence):
                context = replace(context, products=products)
            _read_sentence(passage._replace(text=sentence.lstrip("• ")), context, topic, findings)
            if sentence.endswith(":") and base.subjects:
                lead = context = replace(
                    context,
                    when=sentences.condition_of(sentence),
                    products=products,
                    expect_range=bool(_SAYS_RANGE.search(sentence)),
                )
            elif base.subjects and (when := sentences.condition_of(sentence)) not in ((), (VAGUE,)):
                context = replace(context, when=when)


def _without_definitions(run: list[Passage], findings: Findings) -> list[str]:
    """Each passage's text, less the structs and enums in it, which are read here."""
    source = source_of(run)
    if "{" in source:
        findings.declare(declarations.definitions(source), run)
        source = declarations.DEFINITION.sub(lambda match: "\n" * match[0].count("\n"), source)
    return source.split("\n")


def _read_sentence(where: Passage, context: Context, topic: Topic, findings: Findings) -> None:
    text = rest = where.text
    if topic is Topic.CONSTRAINTS and (fields := terms.bit_fields(text)):
        kind = Kind.WRITABLE if registers.ONLY.search(text) else Kind.RELATED
        register = fields[0].partition("[")[0]
        findings.add(kind, register, terms.listing(fields), where, (), context.products)
        if kind is Kind.RELATED:
            findings.leave(where)
        return
    worth_reading = (
        context.subjects or topic is Topic.CONSTRAINTS or "sizeof" in text or _NUMBER.search(text)
    )
    found = list(sentences.statements(text, context)) if worth_reading else []
    for limit, subjects, when in found:
        rest = rest[: limit.start].ljust(limit.end) + rest[limit.end :]
        for subject in subjects:
            findings.add(limit.kind, subject, limit.value, where, when, context.products)
    if CAPTION.match(text) or _NAME_ONLY.fullmatch(without_names(text)):
        return
    if any(statement.limit.kind in (Kind.RANGE, Kind.MULTIPLE) for statement in found):
        doubtful = _has_unread_clause(text, rest)
    else:
        doubtful = topic in (Topic.CONSTRAINTS, Topic.SUPPORT) or bool(
            CONSTRAINT_LIKE.search(rest) or (context.subjects and _NUMBER.search(_bare(rest)))
        )
    if doubtful:
        findings.leave(where)


def _has_unread_clause(text: str, rest: str) -> bool:
    """Whether a constraint is left in `rest`, which is `text` with what was read blanked out."""
    clauses = (match.span() for match in re.finditer(r"(?:(?!且| and )[^,])+", rest))
    untouched = (rest[start:end] for start, end in clauses if rest[start:end] == text[start:end])
    numbered = _NUMBER.search(sentences.without_conditions(_bare(rest)))
    return bool(numbered) or any(map(CONSTRAINT_LIKE.search, untouched))


def _bare(text: str) -> str:
    """Without the numbers that only name a table or a product, or explain a unit."""
    return _UNIT_SIZE.sub("", CAPTION.sub("", without_names(text)))
