violation: {en: "{rule}: {value}; allowed: {allowed}", zh: "{rule}：{value}；允许：{allowed}"}
violation-value: {en: "{rule}: {value}", zh: "{rule}：{value}"}
violation-bare: {en: "{rule}", zh: "{rule}"}
work-limit:
  en: "The program is past the work limit {rule}: it needs {total}, and the limit is {limit}."
  zh: "程序超出工作量上限 {rule}：需要 {total}，上限为 {limit}。"
overlap:
  en: "Destinations overlap: {size} bytes of {memory}, the first at {addr}, are written twice and are undefined."
  zh: "目的数据重叠：{memory} 中有 {size} 字节被重复写入（首个位于 {addr}），其内容不确定。"
flush-hazard:
  en: "{field} changes while half atomics are unflushed, so either mode may apply to them. Call DataCacheCleanAndInvalid first."
  zh: "half 原子操作尚未刷新就修改了 {field}，这些操作可能采用任一模式。请先调用 DataCacheCleanAndInvalid。"
loop-left-on:
  en: "The program ends with loop mode on for {path}. Call ResetLoopModePara."
  zh: "程序结束时 {path} 通路的循环模式仍处于开启状态。请调用 ResetLoopModePara。"
atomics-left-on:
  en: The program ends with atomics on. Call DisableDmaAtomic.
  zh: 程序结束时原子操作仍处于开启状态。请调用 DisableDmaAtomic。
only-sent-valid: {en: "An invalid {op} is outside the suite.", zh: "不合法的 {op} 不在测试套件的判定范围内。"}
later-extension: {en: "These rules are older than the extension {extension}, so it is not judged.", zh: "这套规则早于扩展 {extension}，因此不对其作判定。"}
later-op: {en: "These rules are older than {op}, so it is not judged.", zh: "这套规则早于 {op}，因此不对其作判定。"}
past-usable-ub:
  en: "The step ends at UB byte {end}, past the part that a kernel may use, and is not judged."
  zh: "该步骤结束于 UB 第 {end} 字节，超出核函数可用的范围，不作判定。"
compact-ignores:
  en: No source says whether Compact mode checks the arguments that it ignores.
  zh: 资料未说明 Compact 模式是否检查被它忽略的参数。
invalid-no-op:
  en: No source says whether a copy that moves nothing has its arguments checked.
  zh: 资料未说明不搬运数据的调用是否检查参数。
unaligned-start:
  en: An unaligned start is not judged after a Set with sizes (1, 1), or on a copy that moves nothing.
  zh: 循环次数设为 (1, 1) 或搬运不传输数据时，起始地址未对齐的情况不作判定。
l1-without-atomics: {en: A copy from L1 with atomics off is not judged., zh: 未开启原子操作时从 L1 搬出，不作判定。}
reserved-atomic: {en: A copy under a reserved atomic code is not judged., zh: 原子操作编码为保留值时，搬运不作判定。}
atomic-type-mismatch:
  en: "The copy's type is {dtype} but CTRL names {atomic} for atomics; the result is undefined."
  zh: "搬运的数据类型为 {dtype}，而 CTRL 设置的原子操作类型为 {atomic}，结果不确定。"
atomic-unaligned:
  en: An atomic copy whose addresses are not multiples of the element size is not judged.
  zh: 地址不是元素大小整数倍的原子搬运不作判定。
indirect-reserved-code:
  en: The call leaves a reserved code in a field that it does not name, which is not judged.
  zh: 该调用间接使某个位段变为保留编码，不作判定。
no-code: {en: "{field} has no code for {name}.", zh: "{field} 没有对应 {name} 的编码。"}
no-saturation-row: {en: No row of the saturation table fits this Cast., zh: 饱和模式表中没有与该 Cast 对应的行。}
inexact-mmad:
  en: This Mmad is not judged. It has NaN, a sum that is inexact in some order, or Inf or overflow for which the rules give no result.
  zh: 该 Mmad 不作判定：其中含有 NaN、在某种累加顺序下不精确的和，或规则未给出结果的 Inf 或溢出。
atomic-conversion: {en: A converting CopyOut with atomics on is not judged., zh: 开启原子操作时，带随路转换的 CopyOut 不作判定。}
other-product: {en: "{op} is not judged on {product}.", zh: "在 {product} 上不判定 {op}。"}
warning: {en: "warning: {text}", zh: "警告：{text}"}
broken: {en: "refused ({kind}) by {text}", zh: "被拒绝（{kind}），违反 {text}"}
more-rows: {en: "... and {count} more rows; --json gives them all.", zh: "……另有 {count} 行，可用 --json 输出全部内容。"}
not-judged: {en: "{result}, not judged", zh: "{result}，不作判定"}
totals: {en: "Broken rules: {broken}. Warnings: {warnings}.", zh: "违反规则 {broken} 处，警告 {warnings} 条。"}
zero-size-loop:
  en: Nothing moves, because loop1Size or loop2Size is 0, which is its default.
  zh: loop1Size 或 loop2Size 为 0（这也是其默认值），因此没有搬运任何数据。
atomic-overlap: {en: An atomic copy whose destinations overlap is not judged., zh: 目的数据重叠的原子搬运不作判定。}
spilled:
  en: An oversize value has set CTRL bits outside the documented fields, whose effects are not judged.
  zh: 超宽的值改写了文档所列位段之外的 CTRL 比特，其影响不作判定。
wide-pitch:
  en: "The GM gap plus blockLen reaches {limit}, which the hardware's pitch field cannot hold, so the copy is not judged."
  zh: "GM 间隔与 blockLen 之和达到 {limit}，超出硬件跨距字段的宽度，因此该搬运不作判定。"
second-set-elsewhere:
  en: No source says whether a second SetLoopModePara is refused on this path, so it is not judged.
  zh: 资料未说明该通路上再次调用 SetLoopModePara 是否会被拒绝，因此不作判定。
field-left-changed:
  en: "{field} is left at {code}, where its default is {default}. The next kernel inherits it; restore it with ResetCtrlSpr or SetCtrlSpr."
  zh: "{field} 在结束时仍为 {code}，其默认值为 {default}。下一个核函数会沿用该值，请用 ResetCtrlSpr 或 SetCtrlSpr 恢复。"
set-twice:
  en: SetLoopModePara is called again on {path} with no ResetLoopModePara since the last one.
  zh: 在 {path} 通路上再次调用了 SetLoopModePara，但上一次调用之后没有调用 ResetLoopModePara。
sat-mode-saturates:
  en: satMode {mode} has no effect. {switch} leaves the choice to {field}, so the result saturates.
  zh: satMode {mode} 不生效：{switch} 选择了全局饱和模式，由 {field} 决定，因此结果会饱和。
sat-mode-overflows:
  en: satMode {mode} has no effect. {switch} leaves the choice to {field}, so the result does not saturate.
  zh: satMode {mode} 不生效：{switch} 选择了全局饱和模式，由 {field} 决定，因此结果不会饱和。
open-refusal:
  en: "This refusal rests on the reading {point}={reading}. Other readings accept the call: {others}."
  zh: 此处的拒绝依据解读 {point}={reading}。以下解读接受该调用：{others}。
open-call:
  en: "This call is accepted under the reading {point}={reading}. Other readings refuse it: {others}."
  zh: 该调用在解读 {point}={reading} 下被接受。以下解读会拒绝它：{others}。
open-result:
  en: "This result rests on the reading {point}={reading}. Other readings give another: {others}."
  zh: 此结果依据解读 {point}={reading}。以下解读给出不同的结果：{others}。
open-maybe:
  en: "With some data, results would rest on the reading {point}={reading}. Other readings: {others}."
  zh: 对于某些数据，结果将取决于解读 {point}={reading}。其他解读：{others}。
overlap-unchecked: {en: The copy is too large to be checked for overlap., zh: 该次搬运过大，未检查目的地址是否重叠。}
past-usable-l1:
  en: "The step ends at L1 byte {end}, past the end of L1, and is not judged."
  zh: "该步骤结束于 L1 第 {end} 字节，超出 L1 的范围，不作判定。"
l1-second-set:
  en: A second SetLoopModePara on OUT_TO_L1 with no Reset is not judged.
  zh: OUT_TO_L1 通路未复位就再次调用 SetLoopModePara，不作判定。
l1-zero-size: {en: A copy into L1 under a loop size of 0 is not judged., zh: 循环次数为 0 时搬入 L1，不作判定。}
l1-start-in-loop:
  en: Between a Set and its Reset, a copy into L1 from an unaligned GM address is not judged.
  zh: 设置循环参数之后、复位之前，从未对齐的 GM 地址搬入 L1，不作判定。
l1-padding-in-loop:
  en: Between a Set and its Reset, a copy into L1 with left or right padding is not judged.
  zh: 设置循环参数之后、复位之前，带左侧或右侧填充搬入 L1，不作判定。
l1-type: {en: "A DataCopyPad of {dtype} into L1 is not judged.", zh: "用 DataCopyPad 将 {dtype} 搬入 L1，不作判定。"}
l1-count:
  en: A DataCopyPad into L1 with a blockLen of 0, or a blockCount outside its range, is not judged.
  zh: DataCopyPad 搬入 L1 时，blockLen 为 0 或 blockCount 超出取值范围的情况不作判定。
l1-compact-gap:
  en: A Compact copy into L1 is judged only with a dstStride of 0.
  zh: 以 Compact 模式搬入 L1 时，仅在 dstStride 为 0 时作判定。
l1-pitch:
  en: "A block and its gap take {limit} bytes or more ({rule}), so this copy into L1 is not judged."
  zh: "一个数据块连同其间隔达到 {limit} 字节（{rule}），因此该次搬入 L1 不作判定。"
flush-to-zero:
  en: "This process flushes subnormal numbers to zero, so the model would compute wrong answers. The usual cause is a library that was linked with -ffast-math or -Ofast. Link it without, or run it in its own process with --target."
  zh: "本进程会把非规格化数清为零，模型将因此算错。常见原因是某个库在链接时使用了 -ffast-math 或 -Ofast。请去掉该选项重新链接，或用 --target 让它在独立进程中运行。"
directed-rounding:
  en: "This process does not round to nearest, so the model would compute wrong answers. Code that calls fesetround must restore the mode, or run in its own process with --target."
  zh: "本进程的舍入模式不是就近舍入，模型将因此算错。调用 fesetround 的代码必须恢复原模式，或用 --target 让它在独立进程中运行。"
