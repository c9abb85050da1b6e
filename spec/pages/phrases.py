"""How Chinese and English word a range or an alignment. Every repeat is bounded or possessive."""

import re

from ascert.spec.pages.terms import END, NAME, START

_POWER = r"(?:\^(?:\d++|\{[\d -]++\}|\([\d -]++\)))?"
_ATOM = rf"(?:0[xX][\da-fA-F]++|\d{{1,3}}(?:,\d{{3}})++(?!\d)|\d++(?:\.\d++)?{_POWER})"
_SIMPLE = rf"(?<![A-Za-z0-9_.^])-?{_ATOM}"
_NUMBER = rf"{_SIMPLE}(?: ?[-+*×] ?{_ATOM}){{0,4}}+"
_FACTOR = rf"(?:sizeof ?\([\w ]++\)|\d++{_POWER}|[A-Za-z_][\w.]*+)"
_FORMULA = rf"{START}\(?{_FACTOR}(?: ?[*/] ?{_FACTOR}){{0,4}}\)?"
_UNIT = (
    r"(?: ?-? ?(?P<unit>[Bb]ytes?|[KMG]B?|B|个?字节|个?元素|elements?|bits?|比特|位)(?![A-Za-z]))?"
)
_MEMBER = rf"{NAME}(?:\.{NAME})*+"
UNITS = {"元素": "elements", "element": "elements", "bit": "bits", "比特": "bits", "位": "bits"}
SCALES = {"K": 1 << 10, "M": 1 << 20, "G": 1 << 30}

BRACKETS = re.compile(
    r"[\[(](?:[^\[\](),]|\([^\[\](),]{0,40}+\)){1,80}+(?:,\d{3}(?=,))*+,"
    r"(?:[^\[\]()]|\((?:[^\[\]()]|\(\)){0,80}+\)){1,80}+[\])]"
)
RANGE_CUE = re.compile(
    r"范围|∈|取值|区间|值域|介于|range|within|interval|between|values?\b|\bin $", re.I
)
LOOP_INDEX = re.compile(rf"=.*{START}[ijk] ?∈ ?$")
OUTSIDE = re.compile(r"(?:当|若|如果|\b(?:[Ww]hen|[Ii]f)\b).*(?:超出|不在|outside|beyond|exceeds)")
ALLOWED = re.compile(r"支持|限制|取值|support|limited|valid")
LEADS_IN = re.compile(r"(?:[:,为是在和或、]|或者|\b(?:is|are|in|of|and|or|within)) ?$")
RANGE_AFTER = re.compile(r" ?的?(?:取值)?(?:范围|区间|之间|之?内)")
SHAPE_CUE = re.compile(
    r"到$|(?:shape|形状|维度|大小为|size of|例如|比如|such as)[^,;∈]{0,12}$", re.I
)
SPAN = re.compile(
    rf"(?:范围|取值|∈|介于|range[sd]?|values?|between)(?:[ :为是在从\[]|is|are|from|of){{0,6}}+"
    rf"(?P<low>{_SIMPLE}) ?(?:~|-|到|至|to|and|\.\.) ?"
    rf"(?P<high>{_NUMBER}|{_MEMBER}(?: ?- ?\d++)?|[\u4e00-\u9fff]{{2,10}}+)\]?"
)
CHAIN = re.compile(
    rf"(?P<low>{_NUMBER}) ?(?P<left><=|≤|<) ?{_MEMBER} ?(?P<right><=|≤|<) ?"
    rf"(?P<high>{_NUMBER}|{_MEMBER})"
)
# One letter, as in `x < 0`, heads a row of results more often than it states a limit.
INEQUALITY = re.compile(
    rf"•? ?[A-Za-z_][A-Za-z0-9_.* ]++(?<!^. )(?P<sign>[<>]=?|[≤≥]) ?(?P<n>{_NUMBER})[。;.]?"
)
_MUST = r"(?:必须|需要?|须|应该?|应当|要求?|且|但|取值|满足:?)(?:满足|保证)?"
_NOT = r"不(?:能|得|可以?|应该?|允许|要)?"
_BE = r"(?:must|should|needs? to|has to) be "
_NEVER = r"(?:must not|cannot|can't|should not|may not|does not|not) (?:be )?"
_SET = r"(?:设置|配置|取值?)"
_RELATIONS = {
    "most": (
        rf"{_NOT}(?:超过|超出|大于|高于)|(?:{_MUST})?小于或?等于|上限[为是]|支持最大(?:长度)?",
        r"最[大多](?:取?值|长度)?(?:要求)?(?:为|是|[只能]?支持(?:定义|配置)?|可?以?取|设置)",
        r"最多(?=\d++[KMG]?B)|at most|no (?:more|greater) than|maximum(?: value)? is",
        rf"{_NEVER}(?:exceed|(?:greater|larger|more) than)|{_BE}less than or equal to",
    ),
    "least": (
        rf"{_NOT}(?:小于|低于|少于)|(?:{_MUST})?大于或?等于|最小取?值?(?:要求)?[为是]|下限[为是]",
        r"at least|no (?:less|smaller) than|minimum(?: value)? is",
        rf"{_NEVER}(?:less|smaller) than|{_BE}greater than or equal to",
    ),
    "exactly": (
        rf"[只仅](?:能|支持)(?:[^,;]{{0,16}}{_SET}(?:{NAME})?)?为|必须{_SET}为",
        r"(?:can only be|must be) set to",
    ),
    "below": (rf"{_MUST}小于|{_NOT}大于或?等于|{_BE}(?:less|smaller) than",),
    "above": (rf"{_MUST}大于|{_NOT}小于或?等于|{_BE}(?:greater|larger) than",),
}
_RELATION = "|".join(f"(?P<{name}>{'|'.join(words)})" for name, words in _RELATIONS.items())
BOUND = re.compile(
    rf"(?:{_RELATION}) ?(?P<n>{_NUMBER}){_UNIT}(?![A-Za-z0-9_]| ?[*/倍]|(?:或者?|、| or )\d)"
)
MULTIPLES = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        rf"(?P<n>{_SIMPLE}){_UNIT}\)? ?(?:地址|的|边界)?对齐",
        rf"(?P<n>{_FORMULA}){_UNIT} ?的?(?:正?整数倍|整?倍数)",
        rf"% ?(?P<n>{_FORMULA}){_UNIT} ?== ?0",
        rf"(?P<n>{_SIMPLE}){_UNIT}的(?P<even>偶)数倍",
        rf"(?:以|按照?) ?(?P<n>{_FORMULA}){_UNIT} ?对齐",
        rf"(?P<even>(?<=[为是])偶数|(?<=be )even\b)(?!倍)(?P<n>){_UNIT}",
        rf"被 ?(?P<n>{_FORMULA}){_UNIT} ?整除",
        rf"(?P<n>{_SIMPLE}){_UNIT}[ -]align(?:ed|ment)",
        rf"aligned (?:to|with|on|by|at) (?:an? )?(?P<n>{_SIMPLE}){_UNIT}",
        rf"(?:multiples? of|divisible by) (?P<n>{_FORMULA}){_UNIT}",
    )
]
HAS_MULTIPLE = re.compile(r"对齐|倍|整除|偶数|even|%|align|multiple|divisible")
DEMAND = re.compile(
    r"需|须|要求?|(?<![对相])应|保证|确保|[只仅]能|[只仅]支持"
    r"|must|should|need|requir|ha(?:s|ve) to|ensure",
    re.I,
)
# Padding, rounding and cases ("when it is not aligned") speak of alignment and demand none.
NO_DEMAND = re.compile(
    r"(?:非|不是|不为|不满足|不足|未|不|[未不]按照?|已经?|是否(?:满足|为|是)?) ?$"
    r"|(?:non-|not (?:be )?(?:an? )?)$|无需|不需要|不要求|对齐到|pad到|使其|以满足|即可"
    r"|(?:补齐|填充|补[0零]|(?<!方)向[上下]|取整)(?!.*(?:必须|需要?[是为满]))"
    r"|\bpad(?:s|ded|ding)?\b|round(?:s|ed)? (?:up|down)|no need|need not|not (?:need|required)",
)
UNALIGNED_CASE = re.compile(
    r"(?:当|[Ww]hen )[^,]*(?:不满足|not (?:meet|satisfy))[^,]*(?:对齐|align)"
)
ADVICE = re.compile(r"建议|推荐|recommend|advis", re.I)
CASE_AFTER = re.compile(r" ?的?(?:时|场景|情况|前|后)| scenario")
IF = re.compile(r" ?(?:当(?!前)|若|如果|假设|(?:when|if|whether)\b)", re.I)
CLAUSE_END = re.compile(r"$|[,。;.)]|且|并且| and\b")
TERSE = re.compile(r"(?:^|[,:(]|且|地址|长度|为|是|按照?|\b(?:is|are|and|an?)) ?$|[A-Za-z0-9_]$")
CLAUSE = re.compile(rf"[,;:]|{START}otherwise{END}")
