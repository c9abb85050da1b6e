format: 1
rules:
  - id: atomic.types
    kind: types
    calls: [SetAtomicAdd, SetAtomicMax, SetAtomicMin, SetAtomicType]
    dtypes: [float, half, int16_t, int32_t, int8_t, bfloat16_t]
    en: The atomic setters take {dtypes}.
    zh: 原子操作设置接口支持的数据类型为 {dtypes}。
    source: {page: SetAtomicAdd, grade: doc}
  - id: atomic.setters
    kind: behaviour
    calls: [SetAtomicAdd, SetAtomicMax, SetAtomicMin, SetAtomicType]
    en: SetAtomicAdd, SetAtomicMax and SetAtomicMin write both atomic fields; SetAtomicType writes only the type.
    zh: SetAtomicAdd、SetAtomicMax 和 SetAtomicMin 同时写入两个原子操作位段；SetAtomicType 只写入数据类型。
    source: {page: kernel_operator_set_atomic_impl.h, grade: hdr}
  - id: atomic.disable
    kind: behaviour
    calls: [DisableDmaAtomic]
    en: With atomics turned off, a copy overwrites GM again.
    zh: 关闭原子操作后，搬运恢复为直接覆盖 GM。
    source: {page: DisableDmaAtomic, grade: doc}
  - id: atomic.apply
    kind: behaviour
    calls: [DataCopyPad, DataCopy, CopyOut]
    en: While atomics are on, every element written to GM becomes op(old, new), in every loop iteration.
    zh: 原子操作开启时，写入 GM 的每个元素都变为 op(原值, 新值)，每次循环迭代均如此。
    source: {page: SetCtrlSpr, lang: en, table: 3, row: "CTRL[8:6]", grade: page}
  - id: atomic.gm-only
    kind: behaviour
    calls: [DataCopyPad, DataCopy]
    en: Atomics do not act on a copy into UB.
    zh: 原子操作不作用于搬入 UB 的数据。
    source: {page: SetCtrlSpr, lang: en, table: 3, row: "CTRL[8:6]", grade: page}
  - id: atomic.float
    kind: behaviour
    calls: [DataCopyPad, DataCopy, CopyOut]
    en: A float atomic add gives the IEEE 754 result, ties to even. Atomics on float never saturate.
    zh: 浮点原子加得到 IEEE 754 结果，居中时取偶。float 原子操作从不饱和。
    source: {page: Atomic boundary values, grade: doc}
    evidence:
      en: That page claims IEEE 754 results for Atlas A2 and A3. No page gives the 950's rounding, and none contests it. SetCtrlSpr gives saturation to half alone.
      zh: 该页面针对 Atlas A2 和 A3 说明结果符合 IEEE 754；没有页面给出 950 的舍入方式，也没有相反的说法。SetCtrlSpr 页面中的饱和只适用于 half。
  - id: atomic.half-saturation
    kind: behaviour
    calls: [DataCopyPad, DataCopy, CopyOut]
    en: In saturation mode a half atomic turns Inf into ±MAX and NaN into 0.
    zh: 饱和模式下，half 原子操作把 Inf 变为 ±MAX，把 NaN 变为 0。
    source: {page: SetCtrlSpr, lang: en, table: 3, row: "CTRL[48]", grade: page}
  - id: atomic.operands
    kind: behaviour
    calls: [DataCopyPad, DataCopy, CopyOut]
    en: An atomic copy has the type that CTRL names, under a defined code, at addresses aligned to its elements.
    zh: 原子搬运的数据类型须与 CTRL 的设置一致，编码不得为保留值，地址须按元素对齐。
    source: {page: asc_set_atomic_add, grade: doc}
    untested:
      en: No source gives the result of any other copy, so it is not judged.
      zh: 资料未给出其他情况下的结果，因此不作判定。
  - id: copy-out.operands
    kind: types
    calls: [CopyOut]
    dtypes: [float, int32_t]
    en: "CopyOut moves whole data blocks to an aligned GM address: {dtypes} from L0C, and from L1 only with atomics on."
    zh: CopyOut 把完整的数据块搬到对齐的 GM 地址：来自 L0C 时类型为 {dtypes}；来自 L1 时须已开启原子操作。
    source: {page: ascert, grade: decision}
  - id: cast.pairs
    kind: casts
    calls: [Cast]
    pairs:
      - {src: [float], dst: [half], modes: [RINT, ROUND, FLOOR, CEIL, TRUNC, ODD], satMode: true}
      - {src: [float], dst: [bfloat16_t], modes: [RINT, ROUND, FLOOR, CEIL, TRUNC], satMode: true}
      - {src: [float], dst: [fp8_e4m3fn_t, fp8_e5m2_t], modes: [RINT], satMode: true}
      - {src: [float, half], dst: [hifloat8_t], modes: [ROUND, HYBRID], satMode: true}
      - {src: [bfloat16_t], dst: [half], modes: [RINT, ROUND, FLOOR, CEIL, TRUNC], satMode: true}
      - {src: [half], dst: [bfloat16_t], modes: [RINT, ROUND, FLOOR, CEIL, TRUNC]}
      - {src: [bfloat16_t], dst: [fp8_e8m0_t]}
      - {src: [fp8_e8m0_t], dst: [bfloat16_t]}
      - {src: [hifloat8_t], dst: [half]}
      - {src: [hifloat8_t, fp8_e4m3fn_t, fp8_e5m2_t, half, bfloat16_t], dst: [float]}
      - {src: [half], dst: [int8_t, uint8_t, int16_t], modes: [RINT, ROUND, FLOOR, CEIL, TRUNC], satMode: true}
      - {src: [half], dst: [int32_t], modes: [RINT, ROUND, FLOOR, CEIL, TRUNC]}
      - {src: [bfloat16_t], dst: [int32_t], modes: [RINT, ROUND, FLOOR, CEIL, TRUNC], satMode: true}
      - {src: [float], dst: [int16_t, int32_t, int64_t], modes: [RINT, ROUND, FLOOR, CEIL, TRUNC], satMode: true}
      - {src: [int8_t, uint8_t], dst: [half]}
      - {src: [int16_t], dst: [half], modes: [RINT, ROUND, FLOOR, CEIL, TRUNC]}
      - {src: [int16_t], dst: [float]}
      - {src: [int32_t, int64_t], dst: [float], modes: [RINT, ROUND, FLOOR, CEIL, TRUNC]}
      - {src: [int16_t, uint16_t], dst: [uint8_t], satMode: true}
      - {src: [int32_t, uint32_t], dst: [uint8_t, int16_t, uint16_t], satMode: true}
      - {src: [int64_t], dst: [int32_t], satMode: true}
      - {src: [int8_t], dst: [int16_t, int32_t]}
      - {src: [uint8_t], dst: [uint16_t, uint32_t]}
      - {src: [int16_t], dst: [int32_t, uint32_t]}
      - {src: [uint16_t], dst: [uint32_t]}
      - {src: [int32_t], dst: [int64_t]}
    en: Cast converts the listed pairs of types, with the listed round modes.
    zh: Cast 按所列舍入模式转换所列的数据类型组合。
    source: {page: Cast, grade: doc}
  - id: cast.exact
    kind: behaviour
    calls: [Cast]
    en: A value that the destination holds exactly converts to itself, subnormals included.
    zh: 目的类型能精确表示的值（包括非规格化数）转换后保持不变。
    source: {page: Built-in data types, grade: doc}
  - id: cast.round.rint
    kind: behaviour
    calls: [Cast]
    en: RINT rounds to the nearest value, ties to even.
    zh: RINT 就近舍入，居中时取偶。
    source: {page: Precision conversion, grade: doc}
  - id: cast.round.round
    kind: behaviour
    calls: [Cast]
    en: ROUND rounds to the nearest value, ties away from zero.
    zh: ROUND 就近舍入，居中时远离零。
    source: {page: Precision conversion, grade: doc}
  - id: cast.round.floor
    kind: behaviour
    calls: [Cast]
    en: FLOOR rounds toward negative infinity.
    zh: FLOOR 向负无穷舍入。
    source: {page: Precision conversion, grade: doc}
  - id: cast.round.ceil
    kind: behaviour
    calls: [Cast]
    en: CEIL rounds toward positive infinity.
    zh: CEIL 向正无穷舍入。
    source: {page: Precision conversion, grade: doc}
  - id: cast.round.trunc
    kind: behaviour
    calls: [Cast]
    en: TRUNC rounds toward zero.
    zh: TRUNC 向零舍入。
    source: {page: Precision conversion, grade: doc}
  - id: cast.round.odd
    kind: behaviour
    calls: [Cast]
    en: ODD picks the neighbour whose last bit is 1.
    zh: ODD 取末位为 1 的相邻值。
    source: {page: Precision conversion, grade: doc}
  - id: cast.round.hybrid
    kind: behaviour
    calls: [Cast]
    en: HYBRID is ROUND near 1. Elsewhere it rounds up when the dropped bits reach a threshold taken from the input's low bits.
    zh: HYBRID 在 1 附近等同于 ROUND；其余范围内，被舍弃的比特达到由输入低位构成的阈值时进位。
    source: {page: Cast, grade: doc}
  - id: cast.signed-zero
    kind: behaviour
    calls: [Cast]
    en: "-0 keeps its sign in every format that has one."
    zh: 凡有 -0 的格式，转换后 -0 都保留符号。
    source: {page: "__float2half_rn, __float2bfloat16_rn, __half2float, __asc_cvt_float2_to_fp8x2", grade: doc}
  - id: cast.overflow
    kind: behaviour
    calls: [Cast]
    en: Overflow is judged after rounding. It and Inf give ±MAX when saturating, else Inf (NaN in fp8_e4m3fn_t).
    zh: 溢出在舍入之后判定。溢出和 Inf 在饱和模式下得到 ±MAX，否则得到 Inf（fp8_e4m3fn_t 得到 NaN）。
    source: {page: Cast, grade: doc}
  - id: cast.nan
    kind: behaviour
    calls: [Cast]
    en: NaN stays NaN, or becomes 0 when the conversion saturates. A conversion to float never saturates.
    zh: NaN 保持为 NaN，饱和模式下变为 0。转换到 float 时从不饱和。
    source: {page: Cast, grade: doc}
  - id: cast.to-integer.special
    kind: behaviour
    calls: [Cast]
    en: Converted to an integer, NaN gives 0 and Inf gives the end of the range, in either mode.
    zh: 转换到整数时，无论是否饱和，NaN 都得到 0，Inf 都得到取值范围的端点。
    source: {page: Cast, grade: doc}
    evidence:
      en: Notes taken on 950 boards (pypto-gym) agree for NO_SAT.
      zh: 在 950 板卡上所做的记录（pypto-gym）在 NO_SAT 下与此一致。
  - id: cast.to-integer.overflow
    kind: behaviour
    calls: [Cast]
    en: An integer result out of range is clamped to [MIN, MAX] or keeps its low bits. int16_t to uint32_t always clamps.
    zh: 整数结果超出范围时，或饱和到 [MIN, MAX]，或只保留低位。int16_t 转 uint32_t 总是饱和。
    source: {page: Cast, grade: doc}
  - id: cast.e8m0
    kind: behaviour
    calls: [Cast]
    en: "fp8_e8m0_t is the exponent field of bfloat16_t: no sign and no rounding."
    zh: fp8_e8m0_t 即 bfloat16_t 的指数位：没有符号，也不做舍入。
    source: {page: kernel_reg_compute_vec_vconv_impl.h, grade: hdr}
  - id: arith.add-types
    kind: types
    calls: [Add, Sub]
    dtypes: [int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, half, bfloat16_t, float]
    en: Add and Sub are judged on {dtypes}.
    zh: 对 Add 和 Sub 判定的数据类型为 {dtypes}。
    source: {page: Add, grade: doc}
  - id: arith.mul-types
    kind: types
    calls: [Mul]
    dtypes: [int16_t, uint16_t, int32_t, uint32_t, half, bfloat16_t, float]
    en: Mul is judged on {dtypes}.
    zh: 对 Mul 判定的数据类型为 {dtypes}。
    source: {page: Mul, grade: doc}
  - id: arith.muls-types
    kind: types
    since: "1.1"
    calls: [Muls]
    dtypes: [int16_t, uint16_t, int32_t, uint32_t, half, float]
    en: Muls is judged on {dtypes}.
    zh: 对 Muls 判定的数据类型为 {dtypes}。
    source: {page: Muls, grade: doc}
  - id: arith.float
    kind: behaviour
    calls: [elementwise]
    en: Elementwise float arithmetic gives the IEEE 754 result, ties to even. On float and bfloat16_t it never saturates.
    zh: 浮点逐元素计算得到 IEEE 754 结果，居中时取偶。float 和 bfloat16_t 的计算从不饱和。
    source: {page: Reg accuracy standards, grade: doc}
  - id: arith.half-saturation
    kind: behaviour
    calls: [elementwise]
    en: In saturation mode a half result of Inf becomes ±MAX and NaN becomes 0. Inputs are not clamped first.
    zh: 饱和模式下，half 结果中的 Inf 变为 ±MAX，NaN 变为 0；输入不会预先饱和。
    source: {page: Reg boundary values, grade: doc}
  - id: arith.integer
    kind: behaviour
    calls: [elementwise]
    en: Elementwise integer arithmetic is exact. On overflow it wraps or clamps to [MIN, MAX], whatever the global mode is.
    zh: 整数逐元素计算结果精确；溢出时截断或饱和到 [MIN, MAX]，与是否为全局模式无关。
    source: {page: Reg boundary values, grade: doc}
  - id: mmad.product
    kind: operands
    calls: [Mmad]
    operands:
      - [int8_t, int8_t, int32_t]
      - [half, half, float]
      - [bfloat16_t, bfloat16_t, float]
      - [float, float, float]
      - [hifloat8_t, hifloat8_t, float]
      - [fp8_e4m3fn_t, fp8_e4m3fn_t, float]
      - [fp8_e4m3fn_t, fp8_e5m2_t, float]
      - [fp8_e5m2_t, fp8_e4m3fn_t, float]
      - [fp8_e5m2_t, fp8_e5m2_t, float]
    en: Mmad gives the matrix product. It is judged where every sum is exact in any order.
    zh: Mmad 计算矩阵乘积。仅当任意累加顺序下结果都精确时才作判定。
    source: {page: Mmad, grade: doc}
