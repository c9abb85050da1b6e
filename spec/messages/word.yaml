# The parts of terms.
add: {en: "addition", zh: "加法"}
sub: {en: "subtraction", zh: "减法"}
mul: {en: "multiplication", zh: "乘法"}
max: {en: "maximum", zh: "取最大值"}
min: {en: "minimum", zh: "取最小值"}
maximum: {en: "maximum", zh: "取最大值"}
minimum: {en: "minimum", zh: "取最小值"}
abs: {en: "absolute value", zh: "取绝对值"}
neg: {en: "negation", zh: "取相反数"}
relu: {en: "rectification", zh: "线性整流"}
abs-sub: {en: "absolute difference", zh: "求差的绝对值"}
mul-add: {en: "fused multiply-add", zh: "融合乘加"}
div: {en: "division", zh: "除法"}
exp: {en: "exponential", zh: "自然指数"}
ln: {en: "logarithm", zh: "自然对数"}
sqrt: {en: "square root", zh: "平方根"}
zero: {en: "zero", zh: "零"}
subnormal: {en: "subnormal", zh: "非规格化数"}
normal: {en: "normal", zh: "规格化数"}
inf: {en: "Inf", zh: " Inf"}
nan: {en: "NaN", zh: " NaN"}
gm: {en: "in GM", zh: "在 GM 中"}
ub: {en: "in UB", zh: "在 UB 中"}
both: {en: "on both sides", zh: "在两侧均"}
neither: {en: "on neither side", zh: "在两侧均不"}
op: {en: "the call", zh: "调用名"}
pad-value: {en: "the pad value", zh: "填充值"}
shape: {en: "the shape", zh: "形状"}
address: {en: "the start address", zh: "起始地址"}
length: {en: "the length", zh: "长度"}
count: {en: "blockCount", zh: "数据块个数"}
size1: {en: "loop1Size", zh: "loop1 次数"}
size2: {en: "loop2Size", zh: "loop2 次数"}
blocks: {en: "the blocks' extent", zh: "各数据块的跨度"}
bytes: {en: "the bytes of a block", zh: "块内字节"}
sum: {en: "all steps together", zh: "各步长之和"}
padding: {en: "the padding", zh: "填充"}
loop1: {en: "the steps of loop1", zh: " loop1 的步进"}
loop2: {en: "the steps of loop2", zh: " loop2 的步进"}
blocks-product: {en: "block number × pitch", zh: "块号与块距之积"}
loop1-product: {en: "loop1 index × stride", zh: " loop1 序号与步长之积"}
loop2-product: {en: "loop2 index × stride", zh: " loop2 序号与步长之积"}
gm-gap: {en: "the GM gap", zh: "GM 侧间隔"}
ub-gap: {en: "the UB gap", zh: "UB 侧间隔"}
gm-stride1: {en: "the GM stride of loop1", zh: "loop1 的 GM 侧步长"}
gm-stride2: {en: "the GM stride of loop2", zh: "loop2 的 GM 侧步长"}
ub-stride1: {en: "the UB stride of loop1", zh: "loop1 的 UB 侧步长"}
ub-stride2: {en: "the UB stride of loop2", zh: "loop2 的 UB 侧步长"}
both-stride1: {en: "each stride of loop1", zh: "loop1 两侧的步长均"}
both-stride2: {en: "each stride of loop2", zh: "loop2 两侧的步长均"}
other-side: {en: "the other side's stride", zh: "另一侧的步长"}
follows: {en: "the extent of one iteration", zh: "一次迭代的跨度"}
other-side-follows: {en: "the other side's extent of one iteration", zh: "另一侧一次迭代的跨度"}
span: {en: "the span of one iteration's bytes", zh: "一次迭代首尾字节的距离"}
payload: {en: "the bytes of one iteration", zh: "一次迭代的字节数"}
pitch: {en: "the pitch of the blocks", zh: "块距"}
outer: {en: "loop2Size × the stride of loop2", zh: " loop2 次数与步长之积"}
inner: {en: "the stride of loop1", zh: " loop1 的步长"}
swapped: {en: "loop2Size × the stride of loop1", zh: " loop2 次数与 loop1 步长之积"}
source: {en: "the source", zh: "源数据"}
destination: {en: "the destination", zh: "目的区域"}
write: {en: "a back-door write", zh: "后门写入"}
fill: {en: "a back-door fill", zh: "后门填充"}
copy: {en: "a copy", zh: "搬运"}
atomic-copy: {en: "an atomic copy", zh: "原子搬运"}
atomic-CopyOut: {en: "an atomic CopyOut", zh: "原子 CopyOut 写入"}
reads: {en: "reads", zh: "读取"}
writes: {en: "writes", zh: "写入"}
combines: {en: "updates atomically", zh: "原子更新"}
first: {en: "first", zh: "首个"}
last: {en: "last", zh: "末个"}
identity: {en: "the identity", zh: "单位矩阵"}
unit-upper: {en: "unit upper triangular", zh: "单位上三角矩阵"}
unit-lower: {en: "unit lower triangular", zh: "单位下三角矩阵"}
diagonal: {en: "diagonal", zh: "对角矩阵"}
permutation: {en: "a permutation", zh: "置换矩阵"}
symmetric: {en: "symmetric", zh: "对称矩阵"}
constant: {en: "constant", zh: "常量"}
rows-alike: {en: "made of rows that differ only at the end", zh: "各行仅末尾不同的矩阵"}
columns-alike: {en: "made of columns that differ only at the end", zh: "各列仅末尾不同的矩阵"}
least-or-zero: {en: "made of zeros and one negative value", zh: "仅含零与同一负值的矩阵"}
half-sparse: {en: "zero in its first four columns", zh: "前四列全为零的矩阵"}
coarse-first-tile: {en: "all ones in its first tile", zh: "首个分形全为 1 的矩阵"}
most-codes: {en: "made of nearly every code of its type", zh: "几乎含该类型全部编码的矩阵"}
whole-to-N: {en: "made of whole numbers up to {n}", zh: "最大值为 {n} 的整数矩阵"}
past-N: {en: "above {n}", zh: "大于 {n}"}
loop(OUT_TO_UB): {en: "the loop setting of OUT_TO_UB", zh: "OUT_TO_UB 的循环设置"}
loop(OUT_TO_L1): {en: "the loop setting of OUT_TO_L1", zh: "OUT_TO_L1 的循环设置"}
loop(UB_TO_OUT): {en: "the loop setting of UB_TO_OUT", zh: "UB_TO_OUT 的循环设置"}
float-to-narrower-float: {en: "float to narrower float", zh: "浮点数转更窄的浮点数"}
float-to-same-size-float: {en: "float to same-size float", zh: "浮点数转等宽的浮点数"}
float-to-wider-float: {en: "float to wider float", zh: "浮点数转更宽的浮点数"}
float-to-narrower-integer: {en: "float to narrower integer", zh: "浮点数转更窄的整数"}
float-to-same-size-integer: {en: "float to same-size integer", zh: "浮点数转等宽的整数"}
float-to-wider-integer: {en: "float to wider integer", zh: "浮点数转更宽的整数"}
integer-to-narrower-float: {en: "integer to narrower float", zh: "整数转更窄的浮点数"}
integer-to-same-size-float: {en: "integer to same-size float", zh: "整数转等宽的浮点数"}
integer-to-wider-float: {en: "integer to wider float", zh: "整数转更宽的浮点数"}
integer-to-narrower-integer: {en: "integer to narrower integer", zh: "整数转更窄的整数"}
integer-to-same-size-integer: {en: "integer to same-size integer", zh: "整数转等宽的整数"}
integer-to-wider-integer: {en: "integer to wider integer", zh: "整数转更宽的整数"}
left: {en: "the first operand", zh: "第一个操作数"}
right: {en: "the second operand", zh: "第二个操作数"}
addend: {en: "the addend", zh: "加数"}
