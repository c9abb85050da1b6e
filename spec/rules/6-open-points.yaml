format: 1
rules:
  - id: open.power-on-48
    kind: open
    calls: [GetCtrlSpr]
    about: ctrl.field.float-saturation
    en: What is CTRL[48] at power-on?
    zh: 上电时 CTRL[48] 取何值？
    source: {page: SetCtrlSpr, lang: en, table: 3, row: "CTRL[48]", grade: page}
    evidence:
      en: Notes taken on 950 boards (pypto-gym, ascriptor) find it 1 at kernel entry, and 0 after ResetCtrlSpr.
      zh: 在 950 板卡上所做的记录（pypto-gym、ascriptor）显示，进入核函数时该位为 1，调用 ResetCtrlSpr 后为 0。
    readings:
      zero: {en: "0, saturating.", zh: 为 0，即饱和模式。, says: SetCtrlSpr}
      one: {en: "1, not saturating.", zh: 为 1，即非饱和模式。, says: asc_set_saturation_flag}
  - id: open.partial-field
    kind: open
    calls: [SetCtrlSpr, ResetCtrlSpr]
    about: ctrl.bits
    en: May Set or Reset name bits within the two atomic fields that are not one whole field?
    zh: 设置或复位时，能否指定两个原子操作位段内不构成完整位段的比特？
    source: {page: SetCtrlSpr, lang: en, grade: page}
    readings:
      refused: {en: It is refused., zh: 拒绝该调用。, says: SetCtrlSpr, refuses: true}
      accepted: {en: It is accepted., zh: 接受该调用。, says: kernel_operator_common_impl.h}
  - id: open.oversize-value
    kind: open
    calls: [SetCtrlSpr]
    about: ctrl.value
    en: What does a value that is negative or too wide for its field do?
    zh: value 为负数或超出位段宽度时如何处理？
    source: {page: SetCtrlSpr, lang: en, table: 2, row: value, grade: page}
    readings:
      refused: {en: It is refused., zh: 拒绝该调用。, says: SetCtrlSpr, refuses: true}
      masked: {en: It is cut to the field's width., zh: 按位段宽度截取。, says: "-", less_favoured: true}
      spills: {en: It is ORed in whole and spills into higher bits., zh: 不截取而直接按位或，溢出到更高的比特。, says: kernel_operator_common_impl.h}
  - id: open.reserved-code
    kind: open
    calls: [SetCtrlSpr]
    about: ctrl.value
    en: What happens to the reserved codes 3'b111 and 2'b11?
    zh: 写入保留编码 3'b111 和 2'b11 时如何处理？
    source: {page: SetCtrlSpr, lang: en, table: 3, grade: page}
    readings:
      stored: {en: They are stored and read back., zh: 照常写入，并可读回。, says: kernel_operator_common_impl.h}
      refused: {en: It is refused., zh: 拒绝该调用。, says: "-", refuses: true, less_favoured: true}
  - id: open.reset-45
    kind: open
    calls: [ResetCtrlSpr]
    about: ctrl.reset
    en: Does ResetCtrlSpr take CTRL[45]?
    zh: ResetCtrlSpr 是否支持 CTRL[45]？
    source: {page: ResetCtrlSpr, grade: doc}
    readings:
      accepted: {en: It is accepted., zh: 接受该调用。, says: kernel_operator_common_impl.h}
      refused: {en: It is refused., zh: 拒绝该调用。, says: ResetCtrlSpr, refuses: true}
  - id: open.a2-a3
    kind: open
    calls: [SetCtrlSpr]
    about: ctrl.support
    products: [atlas-a3, atlas-a2]
    en: Do Atlas A2 and A3 have SetCtrlSpr?
    zh: Atlas A2 和 A3 是否支持 SetCtrlSpr？
    source: {page: SetCtrlSpr, lang: en, grade: page}
    readings:
      unsupported: {en: No., zh: 不支持。, says: SetCtrlSpr, refuses: true}
      bit-48-only: {en: "For CTRL[48] only.", zh: "仅支持 CTRL[48]。", says: kernel_operator_common_impl.h}
  - id: open.disable-atomic
    kind: open
    calls: [DisableDmaAtomic]
    about: atomic.disable
    en: What does DisableDmaAtomic do to CTRL[10:9]?
    zh: DisableDmaAtomic 如何处理 CTRL[10:9]？
    source: {page: DisableDmaAtomic, grade: doc}
    readings:
      untouched: {en: It leaves it alone., zh: 保持不变。, says: "-"}
      cleared: {en: It clears it., zh: 将其清零。, says: "-"}
  - id: open.atomic-from-l1
    kind: open
    calls: [CopyOut]
    about: atomic.apply
    en: Do atomics work on a copy from L1?
    zh: 从 L1 搬出时是否支持原子操作？
    source: {page: SetCtrlSpr, lang: en, table: 3, row: "CTRL[8:6]", grade: page}
    readings:
      applied: {en: They apply., zh: 原子操作生效。, says: SetCtrlSpr}
      refused: {en: It is refused., zh: 拒绝该调用。, says: SetAtomicAdd, refuses: true}
      ignored: {en: The copy does nothing., zh: 该搬运不执行任何操作。, says: kernel_operator_data_copy_impl.h, less_favoured: true}
  - id: open.half-bit-60-clear
    kind: open
    calls: [elementwise, DataCopyPad, DataCopy, CopyOut]
    about: ctrl.field.global
    en: Do half arithmetic and half atomics saturate while CTRL[60] is 0?
    zh: CTRL[60] 为 0 时，half 计算和 half 原子操作是否饱和？
    source: {page: SetCtrlSpr, lang: en, table: 3, row: "CTRL[48]", grade: page}
    readings:
      bit-48: {en: "CTRL[48] decides.", zh: "由 CTRL[48] 决定。", says: asc_set_ctrl}
      never: {en: They never saturate., zh: 从不饱和。, says: "-", less_favoured: true}
      always: {en: They always saturate., zh: 总是饱和。, says: "-", less_favoured: true}
  - id: open.cast-without-trait
    kind: open
    calls: [Cast]
    about: ctrl.field.float-saturation
    en: Do half to bfloat16_t and hifloat8_t to half, which have no satMode, saturate?
    zh: 没有 satMode 的 half 转 bfloat16_t 和 hifloat8_t 转 half 是否饱和？
    source: {page: Cast, grade: doc}
    readings:
      gated: {en: "CTRL[48] decides while CTRL[60] is 1; otherwise they do not.", zh: "CTRL[60] 为 1 时由 CTRL[48] 决定，否则不饱和。", says: SetCtrlSpr}
      bit-48: {en: "CTRL[48] always decides.", zh: "总是由 CTRL[48] 决定。", says: __half2bfloat16_rn}
      never: {en: They never saturate., zh: 从不饱和。, says: Reg boundary values, less_favoured: true}
  - id: open.directed-overflow
    kind: open
    calls: [Cast]
    about: cast.overflow
    en: Without saturation, what does overflow give under FLOOR, CEIL, TRUNC or ODD?
    zh: 非饱和模式下，FLOOR、CEIL、TRUNC 或 ODD 溢出时得到什么？
    source: {page: Cast, grade: doc}
    readings:
      infinity: {en: "Inf, once the unbounded result passes MAX.", zh: 不限指数范围的舍入结果超过 MAX 即为 Inf。, says: __float2half_rz}
      ieee: {en: "As IEEE 754: MAX when rounding toward zero, and under ODD.", zh: 同 IEEE 754：向零方向舍入及 ODD 得到 MAX。, says: __float2half_ru_sat, less_favoured: true}
  - id: open.bit-50-with-trait
    kind: open
    calls: [Cast]
    about: ctrl.field.nan-saturation
    en: Does CTRL[50] apply to a Cast with SAT while CTRL[60] is 0 and CTRL[48] is 1?
    zh: CTRL[60] 为 0 且 CTRL[48] 为 1 时，CTRL[50] 是否作用于 satMode 为 SAT 的 Cast？
    source: {page: SetCtrlSpr, lang: en, table: 3, row: "CTRL[50]", grade: page}
    readings:
      zero: {en: "No: NaN still becomes 0.", zh: 不起作用，NaN 仍变为 0。, says: SetCtrlSpr}
      applies: {en: Yes., zh: 起作用。, says: Cast}
  - id: open.hybrid-exact
    kind: open
    calls: [Cast]
    about: cast.round.hybrid
    en: What does HYBRID do to a float far from 1 that hifloat8_t holds exactly?
    zh: 对于远离 1 且 hifloat8_t 能精确表示的 float，HYBRID 如何处理？
    source: {page: Cast, grade: doc}
    readings:
      stays: {en: It stays., zh: 保持不变。, says: Precision conversion}
      moves-up: {en: It moves up to the next value., zh: 进位到下一个值。, says: Cast}
  - id: open.e8m0-inf
    kind: open
    calls: [Cast]
    about: cast.e8m0
    en: What does Inf give in fp8_e8m0_t when saturating?
    zh: 饱和模式下，Inf 转换到 fp8_e8m0_t 得到什么？
    source: {page: Cast, grade: doc}
    evidence:
      en: The page of July 2026 that gave 0xFE has since changed to 0xFF.
      zh: 2026 年 7 月给出 0xFE 的页面此后已改为 0xFF。
    readings:
      max: {en: 0xFE., zh: 0xFE。, says: "Cast (2026-07)"}
      nan: {en: 0xFF., zh: 0xFF。, says: "Cast, kernel_reg_compute_vec_vconv_impl.h"}
  - id: open.e8m0-nan
    kind: open
    calls: [Cast]
    about: cast.e8m0
    en: What does NaN give in fp8_e8m0_t when saturating with CTRL[50] at 0?
    zh: 饱和模式且 CTRL[50] 为 0 时，NaN 转换到 fp8_e8m0_t 得到什么？
    source: {page: Cast, grade: doc}
    readings:
      zero: {en: 0x00., zh: 0x00。, says: SetCtrlSpr}
      nan: {en: 0xFF., zh: 0xFF。, says: Cast}
  - id: open.e8m0-code-0
    kind: open
    calls: [Cast]
    about: cast.e8m0
    en: What does the fp8_e8m0_t code 0 give in bfloat16_t?
    zh: fp8_e8m0_t 的编码 0 转换到 bfloat16_t 得到什么？
    source: {page: Cast, grade: doc}
    readings:
      zero: {en: +0., zh: +0。, says: kernel_reg_compute_vec_vconv_impl.h}
      tiny: {en: 2^-127., zh: 2^-127。, says: Built-in data types, less_favoured: true}
  - id: open.e8m0-code-ff
    kind: open
    calls: [Cast]
    about: cast.e8m0
    en: What does the fp8_e8m0_t code 0xFF give in bfloat16_t, outside global non-saturation mode?
    zh: 不处于全局非饱和模式时，fp8_e8m0_t 的编码 0xFF 转换到 bfloat16_t 得到什么？
    source: {page: Cast, grade: doc}
    readings:
      nan: {en: NaN., zh: NaN。, says: kernel_reg_compute_vec_vconv_impl.h}
      zero: {en: 0., zh: 0。, says: SetCtrlSpr, less_favoured: true}
  - id: open.half-int16-overflow
    kind: open
    calls: [Cast]
    about: cast.to-integer.overflow
    en: Without saturation, what does a finite half too large for int16_t give?
    zh: 非饱和模式下，超出 int16_t 范围的有限 half 值如何转换？
    source: {page: Cast, grade: doc}
    evidence:
      en: The table of July 2026 that showed clamping has since changed to the low bits.
      zh: 2026 年 7 月显示为饱和的表格此后已改为保留低位。
    readings:
      wraps: {en: It keeps the low bits., zh: 截断，保留低位。, says: Cast}
      clamps: {en: It clamps., zh: 饱和到取值范围。, says: Reg boundary values (2026-07), less_favoured: true}
  - id: open.atomic-int-overflow
    kind: open
    calls: [DataCopyPad, DataCopy, CopyOut]
    about: atomic.apply
    en: What does an integer atomic add do on overflow?
    zh: 整数原子加溢出时如何处理？
    source: {page: SetAtomicAdd, grade: doc}
    readings:
      wraps: {en: It keeps the low bits., zh: 截断，保留低位。, says: "-"}
      clamps: {en: It clamps., zh: 饱和到取值范围。, says: "-", less_favoured: true}
      bit-53: {en: "CTRL[53] decides.", zh: "由 CTRL[53] 决定。", says: "-", less_favoured: true}
  - id: open.atomic-bfloat16
    kind: open
    calls: [DataCopyPad, DataCopy, CopyOut]
    about: atomic.apply
    en: Do bfloat16_t atomics saturate Inf and NaN results?
    zh: bfloat16_t 原子操作是否对 Inf 和 NaN 结果做饱和处理？
    source: {page: SetAtomicAdd, grade: doc}
    readings:
      ieee: {en: "No: plain IEEE 754.", zh: 不饱和，遵循 IEEE 754。, says: SetCtrlSpr}
      as-half: {en: As half atomics do., zh: 与 half 原子操作相同。, says: "-", less_favoured: true}
  - id: open.second-set
    kind: open
    calls: [SetLoopModePara]
    about: loop.reset
    en: What does a second SetLoopModePara do on a path whose loop mode is on?
    zh: 通路的循环模式已开启时，再次调用 SetLoopModePara 如何处理？
    source: {page: SetLoopModePara, lang: zh, grade: page}
    readings:
      replaces: {en: It replaces the first., zh: 覆盖前一次的设置。, says: ops-nn}
      refused: {en: It is refused., zh: 拒绝该调用。, says: SetLoopModePara, refuses: true}
  - id: open.gm-start
    kind: open
    calls: [DataCopyPad, DataCopy]
    about: loop.start.aligned
    en: Under loop mode, may a copy start at an unaligned GM address?
    zh: 循环模式下，搬运的 GM 起始地址能否不对齐？
    source: {page: SetLoopModePara, lang: zh, grade: page}
    readings:
      refused: {en: It is refused., zh: 拒绝该调用。, says: SetLoopModePara, refuses: true}
      copied: {en: It is copied correctly., zh: 正确完成搬运。, says: DataCopyPad}
  - id: open.pad-value-or-first
    kind: open
    calls: [DataCopyPad]
    about: pad.first-element
    en: With isPad false and no left or right padding, what is the fill while a SetPadValue is in force?
    zh: isPad 为 false 且没有左右填充时，若 SetPadValue 仍有效，以什么填充？
    source: {page: DataCopyPad, grade: doc}
    readings:
      pad-value: {en: The value of SetPadValue., zh: SetPadValue 设置的值。, says: DataCopyPad}
      first-element: {en: The block's first element., zh: 数据块的第一个元素。, says: asc_copy_gm2ub_align}
  - id: open.loop-padding
    kind: open
    since: "1.1"
    calls: [DataCopyPad]
    about: pad.normal
    en: May a Normal inbound copy have left or right padding while loop mode is on?
    zh: 循环模式开启时，Normal 模式的搬入能否带左侧或右侧填充？
    source: {page: DataCopyPad, grade: doc}
    readings:
      applied: {en: Each block is padded., zh: 每个数据块照常填充。, says: DataCopyPad}
      refused: {en: It is refused., zh: 拒绝该调用。, says: mssanitizer, refuses: true}
  - id: open.pad-8-bit-floats
    kind: open
    since: "1.1"
    calls: [DataCopyPad]
    about: pad.types
    en: Does DataCopyPad take hifloat8_t and the fp8 types?
    zh: DataCopyPad 是否支持 hifloat8_t 和各 fp8 类型？
    source: {page: DataCopyPad, grade: doc}
    readings:
      refused: {en: They are refused., zh: 拒绝该调用。, says: DataCopyPad, refuses: true}
      copied:
        en: They are copied as bytes.
        zh: 按字节搬运。
        says: kernel_operator_data_copy_impl.h
        limits: [{rule: pad.types, calls: [DataCopyPad], dtypes: [hifloat8_t, fp8_e4m3fn_t, fp8_e5m2_t, fp8_e8m0_t]}]
  - id: open.negative-gm-gap
    kind: open
    since: "1.1"
    calls: [DataCopyPad]
    about: pad.gm-destination-gap.range
    en: May the gap between GM destination blocks be negative?
    zh: GM 目的数据块之间的间隔能否为负数？
    source: {page: DataCopyPad, grade: doc}
    readings:
      refused: {en: It is refused., zh: 拒绝该调用。, says: DataCopyPad, refuses: true}
      steps-back:
        en: The next block starts that much earlier. Bytes written twice are undefined.
        zh: 下一个数据块的起点相应前移；被重复写入的字节内容不确定。
        says: ops-math
        less_favoured: true
        limits: [{rule: pad.gm-destination-gap.range, range: "[-blockLen, 2^40)"}]
  - id: open.mul-overflow
    kind: open
    since: "1.1"
    calls: [Mul]
    about: arith.integer
    en: Does Mul on integers and half saturate?
    zh: 整数和 half 的 Mul 是否饱和？
    source: {page: Mul, grade: doc}
    readings:
      saturates: {en: It saturates whenever Add does., zh: 与 Add 在相同条件下饱和。, says: Reg boundary values}
      never: {en: It never saturates., zh: 从不饱和。, says: Mul, less_favoured: true}
  - id: open.atomic-subnormals
    kind: open
    since: "1.1"
    calls: [DataCopyPad, DataCopy, CopyOut]
    about: atomic.float
    en: What do atomics on float, half and bfloat16_t do with subnormals?
    zh: float、half 和 bfloat16_t 的原子操作如何处理非规格化数？
    source: {page: SetAtomicAdd, grade: doc}
    readings:
      kept: {en: They are kept., zh: 予以保留。, says: "-"}
      flushed: {en: "In add, max and min, a subnormal operand or result becomes a zero of the same sign.", zh: 累加、取最大值和取最小值时，非规格化的操作数和结果都变为同号的 0。, says: "-", less_favoured: true}
  - id: open.hifloat8-saturation
    kind: open
    since: "1.1"
    calls: [Cast]
    about: cast.overflow
    en: What do overflow and Inf give in a saturating Cast to hifloat8_t?
    zh: 以饱和模式转换到 hifloat8_t 时，溢出和 Inf 得到什么？
    source: {page: Cast, grade: doc}
    readings:
      max: {en: ±32768., zh: ±32768。, says: __float22hif82_rna_sat}
      infinity: {en: ±Inf. NaN still gives 0., zh: ±Inf；NaN 仍得到 0。, says: Fixpipe, less_favoured: true}
  - id: open.hybrid-top
    kind: open
    since: "1.1"
    calls: [Cast]
    about: cast.round.hybrid
    en: How does HYBRID round magnitudes from 32768 up?
    zh: HYBRID 如何舍入绝对值不小于 32768 的数？
    source: {page: Cast, grade: doc}
    readings:
      threshold: {en: "By the threshold, as elsewhere.", zh: 与其他范围一样按阈值进位。, says: Cast}
      nearest: {en: "To 32768 below 40960, and to overflow from there.", zh: 小于 40960 时得到 32768，否则溢出。, says: Sample encoder, less_favoured: true}
