# The extension `cube`: CTRL[48] in Mmad, and in a CopyOut that converts.
format: 1
rules:
  - id: mmad.overflow
    kind: behaviour
    since: "1.2"
    extension: cube
    calls: [Mmad]
    en: >-
      With k = 1 and CTRL[48] = 1, a product of Inf with Inf or a normal number, or a finite one of 2^128 or more in size,
      is Inf with the product's sign. Neither the other saturation bits nor loop mode bear on it.
    zh: >-
      k = 1 且 CTRL[48] = 1 时，Inf 与 Inf 或规格化数的乘积，以及绝对值不小于 2^128 的有限乘积，结果均为
      Inf，符号与乘积相同。其他饱和控制位和循环模式对此没有影响。
    source: {page: Mmad boundary values, grade: doc}
  - id: mmad.saturation
    kind: behaviour
    since: "1.2"
    extension: cube
    calls: [Mmad]
    en: >-
      With CTRL[48] = 0 such a product is ±MAX of float, whatever the operand types and CTRL[60] are.
      The elements beside it stay exact.
    zh: >-
      CTRL[48] = 0 时，这类乘积饱和为 float 的 ±MAX，与操作数类型和 CTRL[60] 无关。其余元素仍为精确值。
    source: {page: Mmad, grade: doc}
    evidence:
      en: The SetCtrlSpr page of November 2026 states it too. No table of boundary values shows it.
      zh: 2026 年 11 月版的 SetCtrlSpr 页面也有此说明，但各边界值表中均未列出。
  - id: copy-out.conversion
    kind: behaviour
    since: "1.2"
    extension: cube
    calls: [CopyOut]
    en: >-
      With dstType, CopyOut converts the floats in L0C to half or bfloat16_t, and writes half as many bytes and no more.
      These fill whole data blocks, and atomics are off.
    zh: >-
      给出 dstType 时，CopyOut 把 L0C 中的 float 转换为 half 或 bfloat16_t，写出的字节数恰为原来的一半。写出的数据须为完整的数据块，且原子操作须处于关闭状态。
    source: {page: ascert, grade: decision}
  - id: copy-out.rounding
    kind: behaviour
    since: "1.2"
    extension: cube
    calls: [CopyOut]
    en: A converting CopyOut rounds to the nearest value, and a tie to the even one.
    zh: CopyOut 随路转换时舍入到最近的值，距离相等时取偶数。
    source: {page: Fixpipe, grade: doc}
  - id: copy-out.overflow
    kind: behaviour
    since: "1.2"
    extension: cube
    calls: [CopyOut]
    en: >-
      With CTRL[48] = 1 a converting CopyOut keeps Inf and NaN, and a value that rounds past ±MAX becomes Inf.
      Neither the other saturation bits nor loop mode bear on it.
    zh: >-
      CTRL[48] = 1 时，CopyOut 随路转换保留 Inf 和 NaN，舍入后超出 ±MAX 的值变为 Inf。其他饱和控制位和循环模式对此没有影响。
    source: {page: Fixpipe, grade: doc}
  - id: copy-out.saturation
    kind: behaviour
    since: "1.2"
    extension: cube
    calls: [CopyOut]
    en: With CTRL[48] = 0 it gives ±MAX of dstType in place of Inf, and zero in place of NaN, whatever CTRL[60] is.
    zh: CTRL[48] = 0 时，随路转换以 dstType 的 ±MAX 代替 Inf，以 0 代替 NaN，与 CTRL[60] 无关。
    source: {page: Fixpipe, grade: doc}
    evidence:
      en: The SetCtrlSpr page of November 2026 states it too.
      zh: 2026 年 11 月版的 SetCtrlSpr 页面也有此说明。
