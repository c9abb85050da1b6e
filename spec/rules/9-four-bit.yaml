format: 1
rules:
  - id: cast.four-bit.pairs
    kind: casts
    since: "1.2"
    extension: four-bit
    calls: [Cast]
    pairs:
      - {src: [int4b_t], dst: [int16_t, half, bfloat16_t]}
      - {src: [fp4_e2m1_t, fp4_e1m2_t], dst: [bfloat16_t]}
      - {src: [int16_t], dst: [int4b_t], satMode: true}
      - {src: [half], dst: [int4b_t], modes: [RINT, ROUND, FLOOR, CEIL, TRUNC], satMode: true}
      - {src: [bfloat16_t], dst: [fp4_e2m1_t, fp4_e1m2_t], modes: [RINT, ROUND, FLOOR, CEIL, TRUNC]}
    en: Cast converts the listed pairs with a 4-bit type, on an even number of elements.
    zh: Cast 转换所列含 4 比特类型的数据类型组合，元素个数为偶数。
    source: {page: Cast, grade: doc}
  - id: cast.four-bit.nibble
    kind: behaviour
    since: "1.2"
    extension: four-bit
    calls: [Cast]
    en: In a reply, each 4-bit element has a byte to itself, whose high four bits are 0 even if the element is negative.
    zh: 应答中每个 4 比特元素独占一个字节；即使元素为负，该字节的高 4 位也为 0。
    source: {page: ascert, grade: decision}
  - id: cast.four-bit.exact
    kind: behaviour
    since: "1.2"
    extension: four-bit
    calls: [Cast]
    en: >-
      A value that both types hold converts to itself, whatever CTRL holds. int4b_t holds -8 to 7, in two's complement.
      fp4 has its sign in bit 3; below it, e2m1 counts 0, 0.5, 1, 1.5, 2, 3, 4, 6 and e1m2 counts quarters.
      To or from fp4, a zero may have either sign.
    zh: >-
      两种类型都能表示的值转换后保持不变，与 CTRL 无关。int4b_t 以补码表示 -8 到 7。fp4 的第 3 位为符号位；其余三位在 e2m1
      中依次表示 0、0.5、1、1.5、2、3、4、6，在 e1m2 中以 0.25 为单位计数。源或目的类型为 fp4 时，零的符号不限。
    source: {page: Built-in data types, grade: doc}
  - id: cast.four-bit.round
    kind: behaviour
    since: "1.2"
    extension: four-bit
    calls: [Cast]
    en: Each round mode works on the values of the 4-bit type. Under RINT, a tie goes to the even code.
    zh: 各舍入模式均在 4 比特类型可表示的值之间舍入。RINT 居中时取编码为偶数的值。
    source: {page: Cast, grade: doc}
  - id: cast.int4.overflow
    kind: behaviour
    since: "1.2"
    extension: four-bit
    calls: [Cast]
    en: A rounded value outside [-8, 7] is clamped to that range when the conversion to int4b_t saturates, and otherwise keeps its low four bits.
    zh: 转换到 int4b_t 时，舍入后超出 [-8, 7] 的值在饱和模式下饱和到该范围，否则只保留低 4 位。
    source: {page: Reg boundary values, grade: doc}
    evidence:
      en: The boundary values show both modes from int16_t. From half, only the general rule of Cast speaks. The types that SetSaturationFlag lists do not include int4b_t.
      zh: 边界值汇总给出了源类型为 int16_t 时两种模式的结果；源类型为 half 时仅有 Cast 的通用规则可依。SetSaturationFlag 所列的数据类型不含 int4b_t。
  - id: cast.int4.special
    kind: behaviour
    since: "1.2"
    extension: four-bit
    calls: [Cast]
    en: Converted to int4b_t, NaN gives 0, +Inf gives 7 and -Inf gives -8, in either mode.
    zh: 转换到 int4b_t 时，无论是否饱和，NaN 都得到 0，+Inf 都得到 7，-Inf 都得到 -8。
    source: {page: Cast, grade: doc}
  - id: cast.fp4.overflow
    kind: behaviour
    since: "1.2"
    extension: four-bit
    calls: [Cast]
    en: Converted to fp4, Inf and any value too large for it give ±MAX, whatever CTRL holds.
    zh: 转换到 fp4 时，Inf 及超出表示范围的值都得到 ±MAX，与 CTRL 无关。
    source: {page: Cast, grade: doc}
  - id: cast.fp4.nan
    kind: behaviour
    since: "1.2"
    extension: four-bit
    calls: [Cast]
    en: Converted to fp4, NaN gives a zero of either sign, whatever CTRL holds.
    zh: 转换到 fp4 时，NaN 得到零（符号不限），与 CTRL 无关。
    source: {page: Cast, grade: doc}
