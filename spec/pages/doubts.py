"""Decides whether a limit was read with its whole condition, so that it is safe to draft.

Only known wordings are trusted. A limit that is in doubt is still a fact, and is still used to
compare pages.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ascert.spec.pages import sentences
from ascert.spec.pages.limits import Limit
from ascert.spec.pages.products import without_names
from ascert.spec.pages.sentences import Words
from ascert.spec.pages.terms import DTYPE, END, ENUMERATOR, NAME, START

Stated = tuple[Limit, Words, Words]  # with its subjects and its condition

_FILLER = re.compile(
    r"取值|有效|范围|参数|起始|首?地址|必须|需要?|要求?|应[该当]?|保证|确保|满足|按照?|并且|同时|对于|时候"
    r"|操作数|目的|(?:Local|Global)Tensor|[须为是在均都的该其值且和与及当时源内∈]"
    r"|\b(?i:the|an?|its?|must|shall|should|needs?|ha(?:s|ve)|to|be|is|are|in|within|of|and|both"
    r"|for|when|values?|valid|ranges?|parameter|start|address(?:es)?|source|destination|operands?)\b"
    r"|[ ,:;。.、•()]",
    re.ASCII,
)
_CASE = re.compile(rf"{ENUMERATOR.pattern}|{DTYPE.pattern}|{START}b\d++{END}")
_CASE_WORDS = re.compile(
    r"数据|类型|搬运|模式|场景|情况|针对|如果|若|[下/或]|\b(?:T|[Ii]f|data|types?|mode|or)\b",
    re.ASCII,
)
_QUALIFIES = re.compile(
    r"当(?!前)|若|如果|假[设如]|对于|针对|(?<!同)时(?![间钟])|场景|情况|模式下|[仅只][在当对]|默认情"
    r"|一般|通常|也可|还可|或者|[,(] ?或|(?:^|[,(]) ?(?:[对在以按]|使用|采用|[不未]?(?:开启|使能))"
    r"|\b(?:if|when(?:ever)?|while|where|provided|as long as|only (?:for|in|on|with)|in case"
    r"|usually|normally|also|until|once)\b|[,(] ?(?:or|for|on|with|under|in(?! bytes| elem))\b",
    re.I,
)
EXCEPTION = re.compile(
    r"除非|除了|除[^,。;]{0,40}外|可以?不|例外|否则|但|不过|然而|不限|不受|不[作做](?:限制|要求|约束)|放宽|任意|忽略"
    r"|(?:无|没有)[^,。;]{0,8}(?:限制|要求|约束)|不适用|不生效|无需|无须|不需要|不要求|不必|也可|还可|特殊"
    r"|[仅只][^,。;]{0,30}(?:生效|有效|适用)|(?:此|该|上述|以上)(?:限制|约束|要求|范围)"
    r"|\b(?:unless|except\w*|otherwise|but|however|other than|apart from|save|exempt|waived|lifted"
    r"|relaxed|ignored|unlimited|unrestricted|any value|need not|no need|also|appl(?:y|ies)"
    r"|only (?:for|in|on|with|if|when)|(?:is|are) (?:allowed|accepted|permitted)"
    r"|not (?:required|needed|limited|restricted)"
    r"|(?:no|this) (?:\w+ )?(?:limit|restrict|requ|constr)\w*)\b",
    re.I,
)
_INTRODUCES = re.compile(
    r"如下|以下|下列|具体|约束|限制|说明|注意|as follows|constraints?|note", re.I
)
_COMMA = re.compile(r"[,:]")
_AND = re.compile(r"且|同时|\band\b")


def is_filler(text: str, names: Iterable[str] = ()) -> bool:
    """Whether the text has only `names`, and the words that any limit is stated with."""
    known = {word for name in names for word in re.findall(rf"{NAME}|[*+]", name)}
    text = re.sub(rf"{NAME}|[*+]", lambda word: " " if word[0] in known else word[0], text)
    return not _FILLER.sub("", text)


def is_plain_lead(text: str, names: Iterable[str]) -> bool:
    """Whether a line that introduces others narrows them by no more than a list of cases."""
    return _is_plain_case(_INTRODUCES.sub(" ", without_names(text)), names)


def certain(sentence: str, stated: Sequence[Stated], given: Words) -> list[Limit]:
    """The limits of a sentence that are beyond doubt. `given` is the condition of its context."""
    if not stated or not _is_wholly_read(sentence, stated, given):
        return []
    found = [stated[0][0]]
    for (one, _, when), (other, _, same) in pairwise(stated):
        # After a bare comma, the first limit's condition may or may not hold for the second.
        if when == same != given and not _AND.search(sentence, one.end, other.start):
            break
        found.append(other)
    return found


def _is_wholly_read(sentence: str, stated: Sequence[Stated], given: Words) -> bool:
    names = [name for _, subjects, _ in stated for name in subjects]
    if not all(names):
        return False
    spans = [range(limit.start, limit.end) for limit, _, _ in stated]
    conditions = sentences.conditions_in(sentence)
    used = {when for _, _, when in stated}
    rest = sentence
    for span, when in conditions:
        if given or when not in used or not _is_plain_case(_part(sentence, span), names):
            return False
        rest = _blank(rest, span, " ")
    for span in spans:
        rest = _blank(rest, span, "\0")
    after_first = rest[spans[0].start :]
    if without_names(after_first) != after_first or _QUALIFIES.search(rest):
        return False
    # An unknown word next to a limit may name the thing that is really limited. One before a colon
    # may name a case.
    clauses = [clause for clause in _COMMA.split(without_names(rest)) if "\0" in clause]
    clauses += without_names(rest).partition("\0")[0].split(":")[-2:-1]
    return all(is_filler(_own_part(clause), names) for clause in clauses)


def _own_part(clause: str) -> str:
    return clause.rpartition(",")[2].replace("\0", " ")


def _is_plain_case(text: str, names: Iterable[str]) -> bool:
    """Whether the text is only a list of alternatives, such as `for half or float`."""
    if re.search(r"且|同时", text) or (ENUMERATOR.search(text) and DTYPE.search(text)):
        return False
    return is_filler(_CASE_WORDS.sub(" ", _CASE.sub(" ", text)), names)


def _part(text: str, span: range) -> str:
    return text[span.start : span.stop]


def _blank(text: str, span: range, fill: str) -> str:
    return text[: span.start] + fill * len(span) + text[span.stop :]
