# The terms of a cause's condition, by `feature=value`, `feature:last part of the value` or `feature`.
# N stands for a number, which is {n}. {a}, {b} and {c} are the parts of the value as they are,
# and {A}, {B} and {C} the same in the words of word.yaml.
op: {en: "{a}", zh: "{a}"}
family=atomic-setter: {en: "a call that sets up atomics", zh: "设置原子操作的调用"}
family=back-door: {en: "a back-door step", zh: "后门步骤"}
family=cast: {en: "a conversion", zh: "类型转换"}
family=copy: {en: "a copy", zh: "搬运"}
family=elementwise: {en: "vector arithmetic", zh: "矢量运算"}
family=matrix: {en: "a matrix product", zh: "矩阵乘"}
family=state: {en: "a call on CTRL, loop mode or other state", zh: "读写 CTRL、循环模式等状态的调用"}
from: {en: "from {a}", zh: "源类型为 {a}"}
to: {en: "to {a}", zh: "目的类型为 {a}"}
dtype: {en: "type {a}", zh: "类型为 {a}"}
operand: {en: "an operand of type {a}", zh: "有操作数的类型为 {a}"}
path: {en: "path {a}", zh: "通路为 {a}"}
style=compact: {en: "Compact mode", zh: "Compact 模式"}
style=normal: {en: "Normal mode", zh: "Normal 模式"}
style=data-copy: {en: "whole blocks only", zh: "仅整块搬运"}
style=l0c: {en: "from L0C", zh: "源为 L0C"}
style=l1: {en: "from L1", zh: "源为 L1"}
function: {en: "{A}", zh: "{A}"}
result=float: {en: "floating-point result", zh: "结果为浮点数"}
result=integer: {en: "integer result", zh: "结果为整数"}
round-mode: {en: "roundMode {a}", zh: "roundMode 为 {a}"}
sat-mode: {en: "satMode {a}", zh: "satMode 为 {a}"}
conversion: {en: "{A}", zh: "{A}"}
saturates=yes: {en: "saturating", zh: "饱和模式"}
saturates=no: {en: "not saturating", zh: "非饱和模式"}
bits: {en: "on {a}", zh: "作用于 {a}"}
bits=negative: {en: "a negative bit number", zh: "位号为负"}
bits=too-high: {en: "a bit past the register", zh: "位号超出寄存器"}
bits=reversed: {en: "startBit above endBit", zh: "startBit 大于 endBit"}
bits=whole-register: {en: "the whole register", zh: "整个寄存器"}
bits=no-field: {en: "bits of no field", zh: "不属于任何字段的位"}
bits=part-of-field: {en: "part of a field", zh: "字段的一部分"}
bits=past-field: {en: "a field and bits beside it", zh: "一个字段及其相邻的位"}
bits=several-fields: {en: "several fields at once", zh: "同时涉及多个字段"}
spans-words=yes: {en: "bits on both sides of bit 32", zh: "位区间跨越第 32 位"}
code: {en: "writing {a}", zh: "写入 {a}"}
code=negative: {en: "a negative value", zh: "写入值为负"}
code=next-bit: {en: "a value too wide for the bits", zh: "写入值超出位宽"}
code=past-8-bits: {en: "a value of more than 8 bits", zh: "写入值超过 8 位"}
code=past-32-bits: {en: "a value of more than 32 bits", zh: "写入值超过 32 位"}
field: {en: "reading {a}", zh: "读取 {a}"}
field=none: {en: "the bits outside every field", zh: "各字段之外的位"}
ctrl: {en: "{a} = {b}", zh: "{a} = {b}"}
other-ctrl: {en: "{a} = {b}", zh: "{a} = {b}"}
unwritten: {en: "{A} as at power-on", zh: "{A}保持上电值"}
writer: {en: "{A} last written by {b}", zh: "{A}最近由 {b} 写入"}
written-by: {en: "state last written by {a}", zh: "相关状态最近由 {a} 写入"}
written-by=power-on: {en: "state as at power-on", zh: "相关状态保持上电值"}
changed-by: {en: "a field last changed by {a}", zh: "相关字段最近由 {a} 改变"}
cleared-by: {en: "a bit cleared by {a}", zh: "相关位由 {a} 清零"}
since: {en: "{a} since the state was written", zh: "写入相关状态后调用过 {a}"}
"since:refused": {en: "a refused {a} since the state was written", zh: "写入相关状态后有 {a} 被拒绝"}
"since=call:refused": {en: "a refused call since the state was written", zh: "写入相关状态后有调用被拒绝"}
after: {en: "just after {a}", zh: "紧接在 {a} 之后"}
"after:refused": {en: "just after a refused {a}", zh: "紧接在被拒绝的 {a} 之后"}
"after=call:refused": {en: "just after a refused call", zh: "紧接在被拒绝的调用之后"}
earlier: {en: "some time after {a}", zh: "此前调用过 {a}"}
"earlier:refused": {en: "some time after a refused {a}", zh: "此前有 {a} 被拒绝"}
"earlier=call:refused": {en: "some time after a refused call", zh: "此前有调用被拒绝"}
repeats: {en: "after more than {n} such calls", zh: "同类调用已超过 {n} 次"}
calls-between: {en: "a multiple of {a} calls since the last such call", zh: "距上次同类调用恰为 {a} 次调用的整数倍"}
inherits: {en: "the run before changed {A}", zh: "上一次运行改变过{A}"}
"inherits=loop:OUT_TO_UB": {en: "the run before left loop mode on for OUT_TO_UB", zh: "上一次运行未关闭 OUT_TO_UB 的循环模式"}
"inherits=loop:OUT_TO_L1": {en: "the run before left loop mode on for OUT_TO_L1", zh: "上一次运行未关闭 OUT_TO_L1 的循环模式"}
"inherits=loop:UB_TO_OUT": {en: "the run before left loop mode on for UB_TO_OUT", zh: "上一次运行未关闭 UB_TO_OUT 的循环模式"}
differs-from-last: {en: "only {A} differs from the last such call", zh: "与上次同类调用仅{A}不同"}
differs-from-last=nothing: {en: "the same as the last such call", zh: "与上次同类调用完全相同"}
changed-how: {en: "an argument differs from the last such call only from bit {n} up", zh: "有参数与上次同类调用仅在第 {n} 位及以上不同"}
changed-how=swapped: {en: "two arguments exchanged since the last such call", zh: "与上次同类调用相比有两个参数互换"}
returns=yes: {en: "the same as the last such call but one", zh: "与上上次同类调用完全相同"}
restores=yes: {en: "state written back by a repeated call", zh: "相关状态由重复的调用写回"}
forwarded: {en: "{a} is the result of the call before", zh: "{a} 为上一次调用的结果"}
reused: {en: "an operand of the call before again ({a})", zh: "沿用上一次调用的操作数（{a}）"}
last-round-mode: {en: "just after a Cast with roundMode {a}", zh: "紧接在 roundMode 为 {a} 的 Cast 之后"}
last-sat-mode: {en: "just after a Cast with satMode {a}", zh: "紧接在 satMode 为 {a} 的 Cast 之后"}
last-differs-in: {en: "only {a} differs from the last valid call", zh: "与上次合法调用仅 {a} 不同"}
last-differs-in=nothing: {en: "the same as the last valid call", zh: "与上次合法调用完全相同"}
broken: {en: "an argument that {a} bears on", zh: "参数涉及 {a}"}
param: {en: "{a} invalid", zh: "{a} 不合法"}
error: {en: "an error of kind {a}", zh: "错误类别为 {a}"}
"limit:max": {en: "{b} at its greatest", zh: "{b} 取最大值"}
"limit:widest": {en: "{b} at the greatest that any edition allows", zh: "{b} 取各版本中最宽的上限"}
"limit:min": {en: "{b} at its least", zh: "{b} 取最小值"}
"limit:above-max": {en: "{b} just past its greatest", zh: "{b} 刚超出最大值"}
"limit:above-widest": {en: "{b} just past the greatest that any edition allows", zh: "{b} 刚超出各版本中最宽的上限"}
"limit:below-min": {en: "{b} just below its least", zh: "{b} 刚低于最小值"}
limit:minus-bit-N: {en: "{b} = -2^{n}", zh: "{b} = -2^{n}"}
limit:below-minus-bit-N: {en: "{b} just below -2^{n}", zh: "{b} 刚低于 -2^{n}"}
"limit:bit-N": {en: "{b} in range but for bit {n}", zh: "{b} 仅因第 {n} 位而超出范围"}
"limit:off-by-N": {en: "{b} misaligned by {n}", zh: "{b} 偏离对齐位置 {n}"}
at-least: {en: "{a} ≥ {b}", zh: "{a} ≥ {b}"}
any-at-least: {en: "an argument ≥ {a}", zh: "有参数 ≥ {a}"}
loop-sizes: {en: "loop sizes {a} (n is 2 or more)", zh: "循环次数为 {a}（n 表示不小于 2）"}
"overrun:just": {en: "just past the end of UB, by {A}", zh: "因{A}而刚超出 UB 末尾"}
overrun:nested: {en: "just past the end of UB, by nested steps", zh: "嵌套的各级步进相加后刚超出 UB 末尾"}
overrun:interleaved: {en: "just past the end of UB, by steps that interleave", zh: "交错的各级步进相加后刚超出 UB 末尾"}
"overrun:wraps-N": {en: "past the end of UB by {A}, but inside it modulo {n}", zh: "因{A}而超出 UB 末尾，但对 {n} 取模后在界内"}
looped=yes: {en: "loop mode on", zh: "循环模式开启"}
looped=no: {en: "loop mode off", zh: "循环模式关闭"}
loops=none: {en: "one iteration", zh: "仅一次迭代"}
loops=inner: {en: "only loop1 repeats", zh: "仅 loop1 多次迭代"}
loops=outer: {en: "only loop2 repeats", zh: "仅 loop2 多次迭代"}
loops=both: {en: "both loops repeat", zh: "两层循环均多次迭代"}
iteration=first: {en: "the first iteration", zh: "首次迭代"}
iteration=later: {en: "iterations after the first", zh: "首次之后的迭代"}
loop1=later: {en: "loop1 iterations after the first", zh: "loop1 首次之后的迭代"}
loop2=later: {en: "loop2 iterations after the first", zh: "loop2 首次之后的迭代"}
block=first: {en: "the first block", zh: "首个数据块"}
block=later: {en: "blocks after the first", zh: "首个之后的数据块"}
blocks=one: {en: "one block", zh: "单个数据块"}
blocks=several: {en: "several blocks", zh: "多个数据块"}
part=data: {en: "the bytes that it copies", zh: "所搬运的字节"}
part=fill: {en: "the fill", zh: "填充部分"}
part=outside: {en: "bytes that it must leave alone", zh: "不应改动的字节"}
length=whole: {en: "a length that is a multiple of 32 bytes", zh: "长度为 32 字节的整数倍"}
length=ragged: {en: "a length that is no multiple of 32 bytes", zh: "长度不是 32 字节的整数倍"}
element-bytes: {en: "{a}-byte elements", zh: "元素为 {a} 字节"}
atomics=on: {en: "atomics on", zh: "原子操作开启"}
atomics=off: {en: "atomics off", zh: "原子操作关闭"}
is-pad=yes: {en: "isPad true", zh: "isPad 为 true"}
fill=none: {en: "no fill", zh: "无填充"}
fill=value: {en: "fill from paddingValue", zh: "以 paddingValue 填充"}
fill=set-value: {en: "fill from SetPadValue", zh: "以 SetPadValue 的值填充"}
fill=first-element: {en: "fill from the first element", zh: "以首元素填充"}
fill=undefined: {en: "undefined fill", zh: "填充值未定义"}
fill-value=zero: {en: "a fill of zero", zh: "填充值为零"}
fill-value=sign-bit: {en: "a fill with only the sign bit set", zh: "填充值仅符号位为 1"}
fill-value=all-ones: {en: "a fill of all ones", zh: "填充值各位全为 1"}
side-padding=left: {en: "padding on the left only", zh: "仅左侧填充"}
side-padding=right: {en: "padding on the right only", zh: "仅右侧填充"}
side-padding=both: {en: "padding on both sides", zh: "两侧均填充"}
content=zeros: {en: "a source of zeros", zh: "源数据全为零"}
content=constant: {en: "a source of one repeated element", zh: "源数据为同一元素的重复"}
at-end=yes: {en: "up to the end of usable UB", zh: "到达 UB 可用范围的末尾"}
layout=broadcast: {en: "a source stride of 0", zh: "源步长为 0"}
layout=interleave: {en: "iterations that interleave", zh: "各次迭代交错写入"}
layout=overlap: {en: "iterations that overlap", zh: "各次迭代重叠写入"}
layout=steps-back: {en: "blocks that overlap in GM", zh: "数据块在 GM 中相互重叠"}
layout=rereads: {en: "the same GM block each time", zh: "每次都是 GM 中的同一数据块"}
layout=unaligned-start: {en: "an unaligned GM address", zh: "GM 地址未对齐"}
layout=unaligned-stride: {en: "an unaligned GM stride", zh: "GM 步长未对齐"}
layout=ragged-blocks-make-whole: {en: "unaligned blocks whose total is aligned", zh: "各数据块未对齐而总长对齐"}
layout=many-short-blocks: {en: "many short blocks", zh: "大量短数据块"}
layout=same-address: {en: "the same address in GM and UB", zh: "GM 与 UB 地址相同"}
layout=slides: {en: "iterations whose sources overlap", zh: "各次迭代的源数据相互重叠"}
layout=transposes: {en: "loops that transpose", zh: "两层循环构成转置"}
layout=revisits-pages: {en: "an outer step back to an earlier GM page", zh: "外层循环回到先前的 GM 页"}
layout=ignored-gap-past-ub: {en: "an ignored UB gap larger than UB", zh: "被忽略的 UB 间隔大于 UB 容量"}
dense-blocks: {en: "blocks adjoin {A}", zh: "数据块{A}首尾相接"}
dense-loop1: {en: "loop1 iterations adjoin {A}", zh: "loop1 各次迭代{A}首尾相接"}
dense-loop2: {en: "loop2 iterations adjoin {A}", zh: "loop2 各次迭代{A}首尾相接"}
stride-equals: {en: "{A} = {B}", zh: "{A}等于{B}"}
carry: {en: "a carry into bit {b} of an address {A}, from {C}", zh: "{A}的地址因{C}向第 {b} 位进位"}
reaches: {en: "{A} ≥ {b}", zh: "{A} ≥ {b}"}
"reaches=gm:N": {en: "GM address ≥ {b}", zh: "GM 地址 ≥ {b}"}
"reaches=ub:N": {en: "UB address ≥ {b}", zh: "UB 地址 ≥ {b}"}
"wraps:N": {en: "{A} = {n}", zh: "{A} = {n}"}
"wraps:past-N": {en: "{A} just past {n}", zh: "{A}刚超过 {n}"}
rewritten: {en: "{A} written by {B} since the last such copy", zh: "上次同类搬运后{A}被{B}改写"}
hazard: {en: "it {A} bytes that one of the last two copies {B}", zh: "所{A}的字节刚被前两次搬运之一{B}"}
counts: {en: "{A} = {b}", zh: "{A} = {b}"}
"page:starts-on": {en: "the {B} block starts on a 4 KiB boundary {A}", zh: "{B}数据块{A}起始于 4 KiB 边界"}
"page:ends-on": {en: "the {B} block ends on a 4 KiB boundary {A}", zh: "{B}数据块{A}结束于 4 KiB 边界"}
"page:crosses": {en: "the {B} block crosses a 4 KiB boundary {A}", zh: "{B}数据块{A}跨越 4 KiB 边界"}
"page:crosses-unaligned": {en: "a 4 KiB boundary {A} cuts the {B} block at an unaligned place", zh: "{B}数据块{A}于非对齐位置跨越 4 KiB 边界"}
pattern: {en: "a source that repeats every {n} bytes", zh: "源数据每 {n} 字节重复一次"}
pattern=zero-run: {en: "a long run of zeros in the source", zh: "源数据中有一长段零"}
rule=loop.reset: {en: "after ResetLoopModePara", zh: "在 ResetLoopModePara 之后"}
rule=loop.init: {en: "loop mode cleared by InitSocState", zh: "循环模式已由 InitSocState 清除"}
rule=loop.paths: {en: "loop mode used on the other path", zh: "另一通路用过循环模式"}
rule=loop.persists: {en: "not the first copy under its loop setting", zh: "不是该循环设置下的首次搬运"}
rule=loop.zero-size: {en: "a loop size of 0", zh: "循环次数为 0"}
rule=open.second-set: {en: "a second Set with no Reset", zh: "未复位即再次设置循环模式"}
rule=atomic.disable: {en: "after DisableDmaAtomic", zh: "在 DisableDmaAtomic 之后"}
rule=atomic.gm-only: {en: "into UB with atomics on", zh: "原子操作开启时搬入 UB"}
rule=l1.own-registers: {en: "loop mode used on another path", zh: "其他通路用过循环模式"}
rule=l1.no-atomics: {en: "into L1 with atomics on", zh: "原子操作开启时搬入 L1"}
rule=l1.any-gm-start: {en: "into L1 from an unaligned GM address", zh: "从未对齐的 GM 地址搬入 L1"}
rule=open.l1-init: {en: "InitSocState since the Set", zh: "设置循环参数后调用过 InitSocState"}
past-ub: {en: "in the upper half of L1 by {A}", zh: "因{A}而到达 L1 的高半部分"}
past-ub=carry: {en: "a block across the middle of L1", zh: "数据块跨越 L1 的中点"}
rule=copy.gaps: {en: "gaps between blocks", zh: "数据块之间有间隔"}
rule=copy.empty: {en: "nothing to move", zh: "搬运量为零"}
rule=memory.ub-usable: {en: "in the upper half of UB", zh: "位于 UB 的高半部分"}
value=zero: {en: "the exact result is zero", zh: "精确结果为零"}
value=tiny: {en: "the exact result is below the least normal value", zh: "精确结果小于最小规格化值"}
value=ordinary: {en: "the exact result is in range", zh: "精确结果在范围内"}
value=overflow: {en: "the result overflows", zh: "结果溢出"}
value=inf: {en: "the exact result is Inf", zh: "精确结果为 Inf"}
value=nan: {en: "the exact result is NaN", zh: "精确结果为 NaN"}
input=zero: {en: "zero input", zh: "输入为零"}
input=tiny: {en: "input below the result's least normal value", zh: "输入小于目的类型的最小规格化值"}
input=ordinary: {en: "input in range", zh: "输入在范围内"}
input=overflow: {en: "input out of range", zh: "输入超出范围"}
input=inf: {en: "Inf input", zh: "输入为 Inf"}
input=nan: {en: "NaN input", zh: "输入为 NaN"}
source: {en: "{A} input", zh: "输入为{A}"}
left: {en: "{A} first operand", zh: "第一个操作数为{A}"}
right: {en: "{A} second operand", zh: "第二个操作数为{A}"}
sign=+: {en: "positive", zh: "符号为正"}
sign=-: {en: "negative", zh: "符号为负"}
result-sign=-: {en: "the right result is negative", zh: "正确结果为负"}
inexact=yes: {en: "rounding needed", zh: "需要舍入"}
moved=exact: {en: "no rounding needed", zh: "无需舍入"}
moved=toward-zero: {en: "to be rounded toward zero", zh: "应向零舍入"}
moved=away-from-zero: {en: "to be rounded away from zero", zh: "应远离零舍入"}
dropped=half: {en: "a tie", zh: "恰在两值正中"}
dropped=below-half: {en: "well below a tie", zh: "明显低于中点"}
dropped=just-below-half: {en: "just below a tie", zh: "略低于中点"}
dropped=just-above-half: {en: "just above a tie", zh: "略高于中点"}
dropped=above-half: {en: "well above a tie", zh: "明显高于中点"}
place=first-vector: {en: "in the first vector", zh: "位于首个矢量"}
place=later: {en: "after the first vector", zh: "位于首个矢量之后"}
"place:past-N": {en: "past element {n}", zh: "位于第 {n} 个元素之后"}
place=past-255-vectors: {en: "past 255 vectors", zh: "位于 255 个矢量之后"}
in-tail=yes: {en: "in a last vector that is not full", zh: "位于不满的末尾矢量"}
in-tail=no: {en: "in a full vector", zh: "位于完整的矢量"}
tail=full: {en: "whole vectors only", zh: "元素恰好填满各矢量"}
tail=one: {en: "one element in the last vector", zh: "末尾矢量只有一个元素"}
tail=one-pair: {en: "two elements in the last vector", zh: "末尾矢量只有两个元素"}
tail=all-but-one-pair: {en: "a last vector that lacks two elements", zh: "末尾矢量差两个元素填满"}
nibble=low: {en: "the first element of a pair", zh: "为一对元素中的第一个"}
nibble=high: {en: "the second element of a pair", zh: "为一对元素中的第二个"}
tail=all-but-one: {en: "a last vector that lacks one element", zh: "末尾矢量差一个元素填满"}
tail=some: {en: "a last vector that is partly filled", zh: "末尾矢量部分填满"}
tail=single: {en: "a single element", zh: "只有一个元素"}
elements: {en: "more than {n} elements", zh: "元素多于 {n} 个"}
uniform=equal: {en: "equal operands", zh: "两个操作数相同"}
"uniform=left:zeros": {en: "a first operand of zeros", zh: "第一个操作数全为零"}
"uniform=right:zeros": {en: "a second operand of zeros", zh: "第二个操作数全为零"}
"uniform=left:constant": {en: "a constant first operand", zh: "第一个操作数为常量"}
"uniform=right:constant": {en: "a constant second operand", zh: "第二个操作数为常量"}
"uniform=addend:zeros": {en: "an addend of zeros", zh: "加数全为零"}
"uniform=addend:constant": {en: "a constant addend", zh: "加数为常量"}
uniform=addend-equal: {en: "an addend equal to a factor", zh: "加数与一个乘数相同"}
uniform:ones: {en: "{A} all 1", zh: "{A}全为 1"}
uniform:minus-ones: {en: "{A} all -1", zh: "{A}全为 -1"}
uniform:twos: {en: "{A} all 2", zh: "{A}全为 2"}
uniform:halves: {en: "{A} all 0.5", zh: "{A}全为 0.5"}
structure: {en: "{A} is {B}", zh: "{A}为{B}"}
structure=same-bytes: {en: "the same bytes in both matrices", zh: "两个矩阵的字节相同"}
sums=extremes: {en: "sums of the largest products", zh: "多个极大的乘积相加"}
sums=cancels: {en: "sums that cancel", zh: "求和时正负相消"}
sums=full-product: {en: "products that need every bit", zh: "乘积用到全部有效位"}
sums=widest-first: {en: "sums that need every bit, the large term first", zh: "和用到全部有效位且大项在前"}
sums=widest-last: {en: "sums that need every bit, the large term last", zh: "和用到全部有效位且大项在后"}
sums=zero-row: {en: "a row of zeros", zh: "有全零的行"}
sums=zero-column: {en: "a column of zeros", zh: "有全零的列"}
sums=sparse: {en: "a row that starts with a tile of zeros", zh: "有一行的首个分形全为零"}
sums=subnormal: {en: "subnormal operands", zh: "操作数含非规格化数"}
leaves-out: {en: "a smaller {a} than the product before", zh: "{a} 小于上一次矩阵乘"}
leaves-out=first-tile: {en: "a first tile of zeros after another product", zh: "在另一次矩阵乘之后且首个分形全为零"}
leaves-out=last-tile: {en: "a last tile of zeros after another product", zh: "在另一次矩阵乘之后且末个分形全为零"}
"dimensions:longest": {en: "{a} > 1000", zh: "{a} > 1000"}
"dimensions:whole": {en: "{a} a multiple of 16, {B}", zh: "{a} 为 16 的整数倍且{B}"}
"dimensions:ragged": {en: "{a} no multiple of 16, {B}", zh: "{a} 不是 16 的整数倍且{B}"}
"dimensions=all:whole": {en: "m, n and k multiples of 16", zh: "m、n、k 均为 16 的整数倍"}
"dimensions=all:ragged": {en: "m, n and k above 32 and no multiples of 16", zh: "m、n、k 均大于 32 且不是 16 的整数倍"}
dimensions=all:four-tiles: {en: "m, n and k of 64 or more", zh: "m、n、k 均不小于 64"}
"dimensions=result:past-2^13": {en: "more than 2^13 results", zh: "结果多于 2^13 个"}
