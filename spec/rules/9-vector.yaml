# The extension `vector`. Muls has its types in 5-numerics.yaml, whose arith.* rules bind these ops too.
format: 1
rules:
  - id: arith.adds-types
    kind: types
    since: "1.2"
    extension: vector
    calls: [Adds]
    dtypes: [int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, half, bfloat16_t, float]
    en: Adds is judged on {dtypes}.
    zh: 对 Adds 判定的数据类型为 {dtypes}。
    source: {page: Adds, grade: doc}
  - id: arith.max-min-types
    kind: types
    since: "1.2"
    extension: vector
    calls: [Max, Min, Maxs, Mins]
    dtypes: [int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, half, bfloat16_t, float]
    en: Max, Min, Maxs and Mins are judged on {dtypes}.
    zh: 对 Max、Min、Maxs 和 Mins 判定的数据类型为 {dtypes}。
    source: {page: "Max, Min, Maxs, Mins", grade: doc}
  - id: arith.abs-neg-types
    kind: types
    since: "1.2"
    extension: vector
    calls: [Abs, Neg]
    dtypes: [int8_t, int16_t, int32_t, half, float]
    en: Abs and Neg are judged on {dtypes}.
    zh: 对 Abs 和 Neg 判定的数据类型为 {dtypes}。
    source: {page: "Abs, Neg", grade: doc}
  - id: arith.relu-types
    kind: types
    since: "1.2"
    extension: vector
    calls: [Relu]
    dtypes: [int32_t, half, float]
    en: Relu is judged on {dtypes}.
    zh: 对 Relu 判定的数据类型为 {dtypes}。
    source: {page: Relu, grade: doc}
  - id: arith.float-op-types
    kind: types
    since: "1.2"
    extension: vector
    calls: [AbsSub, Div, Exp, Ln, Sqrt]
    dtypes: [half, float]
    en: AbsSub, Div, Exp, Ln and Sqrt are judged on {dtypes}.
    zh: 对 AbsSub、Div、Exp、Ln 和 Sqrt 判定的数据类型为 {dtypes}。
    source: {page: "AbsSub, Div, Exp, Ln, Sqrt", grade: doc}
  - id: arith.mul-add-types
    kind: types
    since: "1.2"
    extension: vector
    calls: [MulAddDst]
    dtypes: [half, bfloat16_t, float]
    en: MulAddDst is judged on {dtypes}.
    zh: 对 MulAddDst 判定的数据类型为 {dtypes}。
    source: {page: MulAddDst, grade: doc}
  - id: arith.max-min
    kind: behaviour
    since: "1.2"
    extension: vector
    calls: [Max, Min, Maxs, Mins]
    en: A maximum or minimum is the greater or lesser operand, and NaN if there is one. A first operand of -0 counts as less than a second of +0. The other order of the zeros, and a bfloat16_t NaN, are not judged.
    zh: 最大值、最小值取数值较大、较小的操作数，任一操作数为 NaN 时结果为 NaN。第一个操作数为 -0、第二个为 +0 时，视 -0 为较小者。两个零顺序相反的情形以及 bfloat16_t 的 NaN 不作判定。
    source: {page: Reg boundary values, grade: doc}
  - id: arith.abs-neg
    kind: behaviour
    since: "1.2"
    extension: vector
    calls: [Abs, Neg]
    en: Abs gives the magnitude and Neg the opposite. Of a float only the sign bit can change. While integers wrap, both leave MIN as it is.
    zh: Abs 求绝对值，Neg 求相反数；对浮点数只改变符号位。整数为非饱和模式时，两者对 MIN 的结果仍为 MIN。
    source: {page: Reg accuracy standards, grade: doc}
  - id: arith.relu
    kind: behaviour
    since: "1.2"
    extension: vector
    calls: [Relu]
    en: Relu turns negative values and -0 into +0, and passes everything else on, NaN too.
    zh: Relu 将负数和 -0 变为 +0，其余输入（包括 NaN）原样输出。
    source: {page: Reg boundary values, grade: doc}
  - id: arith.abs-sub
    kind: behaviour
    since: "1.2"
    extension: vector
    calls: [AbsSub]
    en: AbsSub gives the magnitude of the difference, rounded as Sub rounds it.
    zh: AbsSub 得到两数之差的绝对值，舍入方式与 Sub 相同。
    source: {page: Reg accuracy standards, grade: doc}
  - id: arith.mul-add
    kind: behaviour
    since: "1.2"
    extension: vector
    calls: [MulAddDst]
    en: MulAddDst adds the exact product to dst and rounds only the sum, ties to even. Not judged are the sign of a zero, subnormal operands and results, -Inf times -Inf, and a bfloat16_t result that rounding by way of float would change.
    zh: MulAddDst 将精确的乘积与 dst 相加，只对和舍入一次，居中时取偶。以下情形不作判定：零的符号、操作数或结果为非规格化数、-Inf 乘 -Inf，以及先舍入到 float 会有所不同的 bfloat16_t 结果。
    source: {page: Reg accuracy standards, grade: doc}
  - id: arith.div
    kind: behaviour
    since: "1.2"
    extension: vector
    calls: [Div]
    en: Div is judged only where both operands are among ±0, ±MAX, ±Inf and NaN, and at most one is ±MAX. It then gives the Inf, NaN or zero of IEEE 754, and a zero may have either sign.
    zh: 仅当两个操作数都属于 ±0、±MAX、±Inf、NaN 且至多一个为 ±MAX 时，才对 Div 作判定。此时结果为 IEEE 754 规定的 Inf、NaN 或零，零的符号不限。
    source: {page: Reg boundary values, grade: doc}
  - id: arith.exp
    kind: behaviour
    since: "1.2"
    extension: vector
    calls: [Exp]
    en: Exp is 1 at ±0, +0 at -MAX and -Inf, +Inf at +MAX and +Inf, and NaN at NaN. No other input is judged.
    zh: Exp 对 ±0 得到 1，对 -MAX 和 -Inf 得到 +0，对 +MAX 和 +Inf 得到 +Inf，对 NaN 得到 NaN。其他输入不作判定。
    source: {page: Reg boundary values, grade: doc}
  - id: arith.ln
    kind: behaviour
    since: "1.2"
    extension: vector
    calls: [Ln]
    en: Ln is -Inf at ±0, +Inf at +Inf, and NaN at -MAX, -Inf and NaN. No other input is judged.
    zh: Ln 对 ±0 得到 -Inf，对 +Inf 得到 +Inf，对 -MAX、-Inf 和 NaN 得到 NaN。其他输入不作判定。
    source: {page: Reg boundary values, grade: doc}
  - id: arith.sqrt
    kind: behaviour
    since: "1.2"
    extension: vector
    calls: [Sqrt]
    en: Sqrt leaves +0, -0 and +Inf as they are, and is NaN at -MAX, -Inf and NaN. No other input is judged.
    zh: Sqrt 对 +0、-0 和 +Inf 原样输出，对 -MAX、-Inf 和 NaN 得到 NaN。其他输入不作判定。
    source: {page: Reg boundary values, grade: doc}
  - id: open.abs-neg-min
    kind: open
    since: "1.2"
    extension: vector
    calls: [Abs, Neg]
    about: arith.abs-neg
    en: What do Abs and Neg make of an integer MIN while CTRL[53] is 1?
    zh: CTRL[53] 为 1 时，Abs 和 Neg 对整数 MIN 得到什么？
    source: {page: Abs, grade: doc}
    readings:
      stays: {en: It stays MIN., zh: 仍为 MIN。, says: "Abs, asc_neg"}
      clamps: {en: It is clamped to MAX., zh: 饱和为 MAX。, says: SetCtrlSpr}
