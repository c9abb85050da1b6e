# What the two certified pages say, in order and in our words, and where each statement went.
format: 1
statements:
  - page: SetCtrlSpr
    en: Which products have the call.
    zh: 各产品的支持情况。
    rules: [ctrl.support, open.a2-a3]
  - page: SetCtrlSpr
    en: The call writes chosen bits of CTRL.
    zh: 该接口写入 CTRL 的指定比特。
    rules: [ctrl.set]
  - page: SetCtrlSpr
    en: The prototype, and that nothing is returned.
    zh: 函数原型，以及没有返回值。
    no_rule:
      en: It concerns C++ source; the protocol fixes the same types for every call.
      zh: 这属于 C++ 源码层面的内容；协议已为每个调用规定了相同的类型。
  - page: SetCtrlSpr
    en: "Table 1: the first and last bit."
    zh: 表 1：起始比特和结束比特。
    rules: [ctrl.bits]
  - page: SetCtrlSpr
    en: "Table 2: the value to write."
    zh: 表 2：要写入的值。
    rules: [ctrl.value, open.oversize-value, open.reserved-code]
  - page: SetCtrlSpr
    en: "Table 3: the default of each field."
    zh: 表 3：各位段的默认值。
    rules: [ctrl.power-on, open.power-on-48]
  - page: SetCtrlSpr
    en: "Table 3: atomic type, for writes to GM from L0C, UB and L1."
    zh: 表 3：从 L0C、UB 和 L1 写入 GM 时的原子操作数据类型。
    rules: [ctrl.field.atomic-type, atomic.apply, atomic.gm-only, open.atomic-from-l1]
  - page: SetCtrlSpr
    en: "Table 3: atomic operation."
    zh: 表 3：原子操作的种类。
    rules: [ctrl.field.atomic-op]
  - page: SetCtrlSpr
    en: "Table 3: hifloat8_t mode of Mmad."
    zh: 表 3：Mmad 的 hifloat8_t 模式。
    rules: [ctrl.field.hifloat8, mmad.product]
  - page: SetCtrlSpr
    en: "Table 3: float saturation, its types and its dependence on the global mode."
    zh: 表 3：浮点饱和模式、适用的数据类型及其对全局模式的依赖。
    rules: [ctrl.field.float-saturation, cast.overflow, cast.nan, arith.half-saturation, atomic.half-saturation, open.half-bit-60-clear]
  - page: SetCtrlSpr
    en: "Table 3: flush before changing float saturation during atomics."
    zh: 表 3：原子操作期间修改浮点饱和模式前须刷新缓存。
    rules: [ctrl.flush]
  - page: SetCtrlSpr
    en: "Table 3: NaN under saturation."
    zh: 表 3：饱和模式下 NaN 的处理。
    rules: [ctrl.field.nan-saturation, open.bit-50-with-trait, open.e8m0-nan]
  - page: SetCtrlSpr
    en: "Table 3: integer arithmetic overflow."
    zh: 表 3：整数计算的溢出处理。
    rules: [ctrl.field.integer-saturation, arith.integer]
  - page: SetCtrlSpr
    en: "Table 3: overflow in conversions to integers."
    zh: 表 3：转换到整数时的溢出处理。
    rules: [ctrl.field.cast-saturation, cast.to-integer.overflow]
  - page: SetCtrlSpr
    en: "Table 3: global or per-instruction mode."
    zh: 表 3：全局模式或单指令模式。
    rules: [ctrl.field.global]
  - page: SetCtrlSpr
    en: "Table 4: which switch decides saturation."
    zh: 表 4：饱和模式由哪个开关决定。
    rules: [saturation.trait.off, saturation.trait.on, saturation.float.off, saturation.float.on, saturation.integer.off, saturation.integer.on]
  - page: SetCtrlSpr
    en: Only the eight fields may be written.
    zh: 只能写入这八个位段。
    rules: [ctrl.bits, open.partial-field]
  - page: SetCtrlSpr
    en: The atomic setters are the advised way to write the atomic fields.
    zh: 建议通过原子操作设置接口写入原子操作位段。
    rules: [atomic.setters, atomic.disable]
  - page: SetCtrlSpr
    en: "Example: float atomics."
    zh: 示例：float 原子操作。
    rules: [ctrl.field.atomic-type, atomic.apply]
  - page: SetCtrlSpr
    en: "Example: half atomics without saturation."
    zh: 示例：非饱和的 half 原子操作。
    rules: [ctrl.flush, saturation.float.off]
  - page: SetLoopModePara
    en: Which products have the call.
    zh: 各产品的支持情况。
    rules: [loop.support]
  - page: SetLoopModePara
    en: The header file, the prototype, and that nothing is returned.
    zh: 头文件、函数原型，以及没有返回值。
    no_rule:
      en: It concerns C++ source; the protocol fixes the same types for every call.
      zh: 这属于 C++ 源码层面的内容；协议已为每个调用规定了相同的类型。
  - page: SetLoopModePara
    en: The call turns loop mode on for DataCopy and DataCopyPad, until it is reset.
    zh: 该接口为 DataCopy 和 DataCopyPad 开启循环模式，直到复位为止。
    rules: [loop.power-on, loop.persists, loop.reset, loop.copies-only]
  - page: SetLoopModePara
    en: The paths end at the positions VECIN and VECOUT.
    zh: 通路对应的逻辑位置为 VECIN 和 VECOUT。
    no_rule:
      en: Both positions lie in UB, and the protocol does not tell them apart.
      zh: 两个逻辑位置都在 UB 中，协议不区分二者。
  - page: SetLoopModePara
    en: "Table 1: every member of the struct defaults to 0."
    zh: 表 1：结构体各成员的默认值均为 0。
    rules: [loop.zero-size]
  - page: SetLoopModePara
    en: "Tables 1 and 3: the two paths and their enumerators."
    zh: 表 1 和表 3：两条通路及其枚举值。
    rules: [loop.type, loop.paths]
  - page: SetLoopModePara
    en: "Table 2: the inner and outer iteration counts."
    zh: 表 2：内层和外层的循环次数。
    rules: [loop.size.range, loop.addressing]
  - page: SetLoopModePara
    en: "Table 2: the four strides, by direction."
    zh: 表 2：各搬运方向上的四个步长。
    rules: [loop.ub-stride.range, loop.ub-stride.aligned, loop.gm-stride.range, loop.addressing]
  - page: SetLoopModePara
    en: The worked example with its two figures.
    zh: 配有两幅图的样例。
    rules: [loop.addressing, pad.compact]
  - page: SetLoopModePara
    en: Both start addresses are aligned.
    zh: 两个起始地址都须对齐。
    rules: [loop.start.aligned, copy.ub-start.aligned, open.gm-start]
  - page: SetLoopModePara
    en: Overlapping destinations go unreported and are unreliable.
    zh: 目的数据重叠时硬件不报错，重叠部分不可靠。
    rules: [loop.overlap]
  - page: SetLoopModePara
    en: Iterations may interleave.
    zh: 各次迭代可以交织。
    rules: [loop.interleave]
  - page: SetLoopModePara
    en: Every Set needs a Reset, or later copies are affected.
    zh: 每次设置后都须复位，否则影响后续搬运。
    rules: [loop.reset, loop.persists, open.second-set]
  - page: SetLoopModePara
    en: "Example: Compact mode with padding."
    zh: 示例：带填充的 Compact 模式。
    rules: [pad.compact, pad.value]
  - page: SetLoopModePara
    en: "Example: Normal mode with padding."
    zh: 示例：带填充的 Normal 模式。
    rules: [pad.normal, pad.value]
  - page: SetLoopModePara
    en: "Example: five dimensions, with two copies under one Set."
    zh: 示例：五维搬运，一次设置用于两次搬运。
    rules: [loop.addressing, loop.persists]
