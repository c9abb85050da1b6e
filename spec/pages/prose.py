"""Reads running text, in a section or a table cell, and lists the constraints it cannot read."""

import re
from dataclasses import replace

from ascert.spec.pages import declarations, doubts, sentences, terms
from ascert.spec.pages.collector import Collector, source_of
from ascert.spec.pages.facts import VAGUE, Kind
from ascert.spec.pages.markup import Passage
from ascert.spec.pages.products import without_names
from ascert.spec.pages.sections import CAPTION, Topic
from ascert.spec.pages.sentences import Context

CONSTRAINT_LIKE = re.compile(
    r"须|(?<![不无的者所])需(?!要?(?:填充|补充|搬运|传入|的))|不能|不得|不可|不允许|禁止|[仅只]支持|[仅只]能|不支持|范围|对齐|倍数|整数倍"
    r"|超过|大于|小于|最[大小多少]|[奇偶]数|的幂|固定为|fixed to|[∈≤≥]|[<>!]=|\d'[bhd]"
    r"|\b(?:must|shall|should|cannot|only|range|align|multiple of|needs? to|exceed|power of"
    r"|at (?:most|least)|(?:less|greater) than|not (?:allowed|supported)|maximum|minimum)",
    re.I,
)
_ONLY = re.compile(
    r"[仅只]支持|[仅只]能|仅适用|仅对|仅限|支持的比特位|\bonly\b|(?:supported|writable) bits", re.I
)
_NUMBER = re.compile(rf"{terms.START}\d")
_NAME_ONLY = re.compile(rf"[ /、]*+(?:{terms.NAME}|\[!\w++\].{{0,8}})?")
_UNIT_SIZE = re.compile(r"\(\d++ ?(?:B|[Bb]ytes?|字节)\)")
_STOPS = ("。", ".", ";")
_SAYS_RANGE = re.compile(r"范围|range", re.I)


def read_prose(run: list[Passage], base: Context, topic: Topic, collector: Collector) -> None:
    """Read consecutive passages. One that ends in a colon sets the context of those after it."""
    texts = _without_definitions(run, collector)
    # An exception in a table cell may apply to any limit in that cell. In running text, it may
    # apply to the passage before it.
    excepts = [bool(doubts.EXCEPTION.search(text)) for text in texts]
    cell_excepts = bool(base.subjects) and any(excepts)
    lead = base
    for index, (passage, text) in enumerate(zip(run, texts, strict=False)):
        if index and lead.when and texts[index - 1].startswith("•") and not text.startswith("•"):
            lead = replace(lead, in_doubt=True)  # its list has ended
        context, excepted = lead, cell_excepts or any(excepts[index : index + 2])
        for sentence in sentences.split_sentences(text):
            if sentence.startswith("•"):
                context = lead
            if label := sentences.label_of(sentence, base.names):
                context = replace(context, subjects=(label,))
            if products := collector.products.named_in(sentence):
                context = replace(context, products=products)
            is_item = not base.subjects or (sentence.startswith("•") and not label)
            here = replace(context, in_doubt=True) if excepted else context
            where = passage._replace(text=sentence.lstrip("• "))
            _read_sentence(where, here, topic, collector, is_item)
            when = sentences.condition_of(sentence)
            if sentence.endswith(":") and base.subjects:
                is_plain = doubts.is_plain_lead(sentence, base.names) and not lead.when
                says_range = bool(_SAYS_RANGE.search(sentence))
                context = replace(context, when=when, products=products, expect_range=says_range)
                lead = context = replace(context, in_doubt=context.in_doubt or not is_plain)
            elif (when or not base.subjects) and not sentence.endswith(_STOPS):  # it heads a list
                is_plain = doubts.is_plain_lead(sentence, ()) and not (when or products)
                lead = context = replace(lead, in_doubt=lead.in_doubt or not is_plain)
            elif when or products:  # they may or may not reach the sentences that follow
                is_held = base.subjects and when not in ((), (VAGUE,))
                context = replace(context, when=when if is_held else context.when, in_doubt=True)


def _without_definitions(run: list[Passage], collector: Collector) -> list[str]:
    """Each passage's text, less the structs and enums in it, which are read here."""
    source = source_of(run)
    if "{" in source:
        collector.add_declared(declarations.definitions(source), run)
        source = declarations.DEFINITION.sub(lambda match: "\n" * match[0].count("\n"), source)
    return source.split("\n")


def _read_sentence(
    where: Passage, context: Context, topic: Topic, collector: Collector, is_item: bool
) -> None:
    text = rest = where.text
    if topic is Topic.CONSTRAINTS and (fields := terms.bit_fields(text)):
        kind = Kind.WRITABLE if _ONLY.search(text) else Kind.RELATED
        register = fields[0].partition("[")[0]
        collector.add(kind, register, terms.listing(fields), where, (), context.products)
        if kind is Kind.RELATED:
            collector.add_unread(where)
        return
    has_quantity = "sizeof" in text or _NUMBER.search(text)
    worth_reading = context.subjects or topic is Topic.CONSTRAINTS or has_quantity
    found = list(sentences.statements(text, context)) if worth_reading else []
    stated = [item for item in found if item[0].kind in (Kind.RANGE, Kind.MULTIPLE)]
    # A row may open by describing its parameter. What opens a list item is more likely a case.
    opening = text[: stated[0][0].start] if is_item and stated else ""
    is_case = bool(opening) and not doubts.is_plain_lead(opening, context.names)
    certain = [] if context.in_doubt or is_case else doubts.certain(text, stated, context.when)
    for limit, subjects, when in found:
        rest = rest[: limit.start].ljust(limit.end) + rest[limit.end :]
        in_doubt = limit not in certain
        for subject in subjects:
            collector.add(
                limit.kind, subject, limit.value, where, when, context.products, in_doubt=in_doubt
            )
    if CAPTION.match(text) or _NAME_ONLY.fullmatch(without_names(text)):
        return
    if stated:
        doubtful = _has_unread_clause(text, rest)
    else:
        doubtful = topic in (Topic.CONSTRAINTS, Topic.SUPPORT) or bool(
            CONSTRAINT_LIKE.search(rest) or (context.subjects and _NUMBER.search(_bare(rest)))
        )
    if doubtful:
        collector.add_unread(where)


def _has_unread_clause(text: str, rest: str) -> bool:
    """Whether a constraint is left in `rest`, which is `text` with what was read blanked out."""
    clauses = (match.span() for match in re.finditer(r"(?:(?!且| and )[^,])+", rest))
    untouched = (rest[start:end] for start, end in clauses if rest[start:end] == text[start:end])
    numbered = _NUMBER.search(sentences.CONDITION.sub(" ", _bare(rest)))
    return bool(numbered) or any(map(CONSTRAINT_LIKE.search, untouched))


def _bare(text: str) -> str:
    """Without the numbers that only name a table or a product, or explain a unit."""
    return _UNIT_SIZE.sub("", CAPTION.sub("", without_names(text)))
