format: 1
rules:
  - id: ctrl.field.atomic-type
    kind: field
    calls: [SetCtrlSpr]
    bits: [6, 8]
    default: 0
    codes:
      0: {name: disabled, en: atomics off, zh: 关闭原子操作}
      1: {name: float, en: float, zh: float}
      2: {name: half, en: half, zh: half}
      3: {name: int16_t, en: int16_t, zh: int16_t}
      4: {name: int32_t, en: int32_t, zh: int32_t}
      5: {name: int8_t, en: int8_t, zh: int8_t}
      6: {name: bfloat16_t, en: bfloat16_t, zh: bfloat16_t}
    en: "{field} turns atomics on for writes to GM and picks their type."
    zh: "{field} 为写入 GM 的搬运开启原子操作，并选择其数据类型。"
    source: {page: SetCtrlSpr, lang: en, table: 3, row: "CTRL[8:6]", grade: page}
  - id: ctrl.field.atomic-op
    kind: field
    calls: [SetCtrlSpr]
    bits: [9, 10]
    default: 0
    depends_on: ctrl.field.atomic-type
    codes:
      0: {name: add, en: ADD, zh: ADD}
      1: {name: max, en: MAX, zh: MAX}
      2: {name: min, en: MIN, zh: MIN}
    en: "{field} picks the atomic operation, and matters only while atomics are on."
    zh: "{field} 选择原子操作的种类，仅在原子操作开启时起作用。"
    source: {page: SetCtrlSpr, lang: en, table: 3, row: "CTRL[10:9]", grade: page}
  - id: ctrl.field.hifloat8
    kind: field
    calls: [SetCtrlSpr]
    bits: [45, 45]
    default: 0
    dtypes: [fp8_e4m3fn_t]
    codes:
      0: {name: original, en: types as given, zh: 保持原类型}
      1: {name: hifloat8, en: read as hifloat8_t, zh: 按 hifloat8_t 解释}
    en: "{field} makes Mmad read two fp8_e4m3fn_t matrices as hifloat8_t. Other types are unaffected."
    zh: "{field} 使 Mmad 把两个 fp8_e4m3fn_t 矩阵按 hifloat8_t 解释，对其他类型没有影响。"
    source: {page: SetCtrlSpr, lang: en, table: 3, row: "CTRL[45]", grade: page}
  - id: ctrl.field.float-saturation
    kind: field
    calls: [SetCtrlSpr]
    bits: [48, 48]
    default: 0
    depends_on: ctrl.field.global
    dtypes: [hifloat8_t, fp8_e8m0_t, fp8_e5m2_t, fp8_e4m3fn_t, half, bfloat16_t]
    codes:
      0: {name: saturate, en: Inf becomes ±MAX and NaN becomes 0, zh: Inf 变为 ±MAX，NaN 变为 0}
      1: {name: keep, en: Inf and NaN are kept, zh: 保留 Inf 和 NaN}
    en: "{field} is the global saturation mode of half arithmetic and of conversions to {dtypes}."
    zh: "{field} 是 half 计算以及转换到 {dtypes} 时的全局饱和模式。"
    source: {page: SetCtrlSpr, lang: en, table: 3, row: "CTRL[48]", grade: page}
  - id: ctrl.field.nan-saturation
    kind: field
    calls: [SetCtrlSpr]
    bits: [50, 50]
    default: 0
    depends_on: ctrl.field.float-saturation
    dtypes: [fp8_e8m0_t, fp8_e5m2_t, fp8_e4m3fn_t]
    codes:
      0: {name: zero, en: NaN becomes 0, zh: NaN 变为 0}
      1: {name: keep, en: NaN is kept, zh: 保留 NaN}
    en: "{field} says what a saturating conversion to {dtypes} does with NaN."
    zh: "{field} 决定以饱和模式转换到 {dtypes} 时如何处理 NaN。"
    source: {page: SetCtrlSpr, lang: en, table: 3, row: "CTRL[50]", grade: page}
  - id: ctrl.field.integer-saturation
    kind: field
    calls: [SetCtrlSpr]
    bits: [53, 53]
    default: 0
    codes:
      0: {name: wrap, en: keep the low bits, zh: 截断，保留低位}
      1: {name: saturate, en: clamp to the type's range, zh: 饱和到类型的取值范围}
    en: "{field} says what integer arithmetic does on overflow."
    zh: "{field} 决定整数计算溢出时的处理方式。"
    source: {page: SetCtrlSpr, lang: en, table: 3, row: "CTRL[53]", grade: page}
  - id: ctrl.field.cast-saturation
    kind: field
    calls: [SetCtrlSpr]
    bits: [59, 59]
    default: 0
    depends_on: ctrl.field.global
    codes:
      0: {name: saturate, en: clamp to the type's range, zh: 饱和到类型的取值范围}
      1: {name: wrap, en: keep the low bits, zh: 截断，保留低位}
    en: "{field} is the global saturation mode of conversions to an integer type."
    zh: "{field} 是转换到整数类型时的全局饱和模式。"
    source: {page: SetCtrlSpr, lang: en, table: 3, row: "CTRL[59]", grade: page}
    evidence:
      en: "Notes taken on 950 boards (pypto-gym) give six float to int16_t results over this bit, CTRL[60] and satMode, which all agree. The bit survives from one launch to the next."
      zh: "在 950 板卡上所做的记录（pypto-gym）给出了该位、CTRL[60] 和 satMode 不同组合下 float 转 int16_t 的六个结果，均与此一致。该位在前后两次启动之间保持不变。"
  - id: ctrl.field.global
    kind: field
    calls: [SetCtrlSpr]
    bits: [60, 60]
    default: 1
    codes:
      0: {name: instruction, en: each instruction decides, zh: 由单条指令决定}
      1: {name: global, en: the global bits decide, zh: 由全局控制位决定}
    en: "{field} says whether the global bits or a Cast's own satMode decide saturation."
    zh: "{field} 决定饱和模式取自全局控制位还是 Cast 自身的 satMode。"
    source: {page: SetCtrlSpr, lang: en, table: 3, row: "CTRL[60]", grade: page}
  - id: saturation.trait.off
    kind: saturation
    calls: [Cast]
    when: {ctrl.field.global: 0}
    satMode: NO_SAT
    saturates: false
    en: In per-instruction mode a Cast with NO_SAT does not saturate.
    zh: 单指令模式下，satMode 为 NO_SAT 的 Cast 不做饱和处理。
    source: {page: SetCtrlSpr, lang: en, table: 4, row: NO_SAT, grade: page}
  - id: saturation.trait.on
    kind: saturation
    calls: [Cast]
    when: {ctrl.field.global: 0}
    satMode: SAT
    saturates: true
    en: In per-instruction mode a Cast with SAT saturates.
    zh: 单指令模式下，satMode 为 SAT 的 Cast 做饱和处理。
    source: {page: SetCtrlSpr, lang: en, table: 4, row: SAT, grade: page}
  - id: saturation.float.off
    kind: saturation
    calls: [Cast]
    when: {ctrl.field.global: 1, ctrl.field.float-saturation: 1}
    results: float
    saturates: false
    en: In global non-saturation mode float results keep Inf and NaN, whatever satMode says.
    zh: 全局非饱和模式下，无论 satMode 取何值，浮点结果都保留 Inf 和 NaN。
    source: {page: SetCtrlSpr, lang: en, table: 4, row: "CTRL[48] = 1", grade: page}
  - id: saturation.float.on
    kind: saturation
    calls: [Cast]
    when: {ctrl.field.global: 1, ctrl.field.float-saturation: 0}
    results: float
    saturates: true
    en: In global saturation mode float results saturate, whatever satMode says.
    zh: 全局饱和模式下，无论 satMode 取何值，浮点结果都做饱和处理。
    source: {page: SetCtrlSpr, lang: en, table: 4, row: "CTRL[48] = 0", grade: page}
  - id: saturation.integer.off
    kind: saturation
    calls: [Cast]
    when: {ctrl.field.global: 1, ctrl.field.cast-saturation: 1}
    results: integer
    saturates: false
    en: In global non-saturation mode a conversion to an integer keeps the low bits, whatever satMode says.
    zh: 全局非饱和模式下，无论 satMode 取何值，转换到整数时都只保留低位。
    source: {page: SetCtrlSpr, lang: en, table: 4, row: "CTRL[59] = 1", grade: page}
  - id: saturation.integer.on
    kind: saturation
    calls: [Cast]
    when: {ctrl.field.global: 1, ctrl.field.cast-saturation: 0}
    results: integer
    saturates: true
    en: In global saturation mode a conversion to an integer clamps, whatever satMode says.
    zh: 全局饱和模式下，无论 satMode 取何值，转换到整数时都饱和到取值范围。
    source: {page: SetCtrlSpr, lang: en, table: 4, row: "CTRL[59] = 0", grade: page}
  - id: ctrl.bits
    kind: behaviour
    calls: [SetCtrlSpr, ResetCtrlSpr]
    en: (startBit, endBit) names one of the documented fields, low bit first.
    zh: (startBit, endBit) 须对应文档列出的某个位段，低位在前。
    source: {page: SetCtrlSpr, lang: en, grade: page}
  - id: ctrl.value
    kind: behaviour
    calls: [SetCtrlSpr]
    en: The value is one of the field's codes.
    zh: value 须为该位段的编码之一。
    source: {page: SetCtrlSpr, lang: en, table: 2, row: value, grade: page}
  - id: ctrl.set
    kind: behaviour
    calls: [SetCtrlSpr]
    en: SetCtrlSpr replaces its field, which then keeps that value. The other fields stay as they were.
    zh: SetCtrlSpr 改写指定位段，该值此后保持不变；其他位段不受影响。
    source: {page: SetCtrlSpr, lang: en, grade: page}
  - id: ctrl.get
    kind: amount
    calls: [GetCtrlSpr]
    amount: 64
    en: GetCtrlSpr takes any 0 ≤ startBit ≤ endBit < {amount} and returns those bits moved down to bit 0.
    zh: GetCtrlSpr 接受任意 0 ≤ startBit ≤ endBit < {amount}，返回右移到第 0 位的该段比特。
    source: {page: GetCtrlSpr, grade: doc}
  - id: ctrl.reset
    kind: behaviour
    calls: [ResetCtrlSpr]
    en: ResetCtrlSpr restores the default of its field, and of no other.
    zh: ResetCtrlSpr 只把指定位段恢复为默认值。
    source: {page: ResetCtrlSpr, grade: doc}
  - id: ctrl.power-on
    kind: behaviour
    calls: [GetCtrlSpr]
    en: Each field starts at its default.
    zh: 各位段的初始值为其默认值。
    source: {page: SetCtrlSpr, lang: en, table: 3, grade: page}
  - id: ctrl.init
    kind: behaviour
    calls: [InitSocState]
    en: InitSocState restores every field's default, but leaves the float saturation bit as it is.
    zh: InitSocState 把各位段恢复为默认值，但浮点饱和控制位保持不变。
    source: {page: InitSocState, grade: doc}
  - id: ctrl.flush
    kind: behaviour
    calls: [SetCtrlSpr, DataCacheCleanAndInvalid]
    en: Flush the data cache between half atomics and a change of the float saturation bit, or either mode may apply to them.
    zh: 在 half 原子操作之后修改浮点饱和控制位之前，须先刷新数据缓存，否则这些原子操作可能采用任一模式。
    source: {page: SetCtrlSpr, lang: en, table: 3, row: "CTRL[48]", grade: page}
