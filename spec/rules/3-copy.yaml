format: 1
rules:
  - id: memory.ub
    kind: amount
    calls: [DataCopyPad, DataCopy]
    amount: 262144
    en: A copy stays inside UB, which holds {amount} bytes.
    zh: 搬运不得超出 UB，其容量为 {amount} 字节。
    source: {page: Ascend C programming guide, grade: doc}
  - id: memory.ub-usable
    kind: amount
    calls: [DataCopyPad, DataCopy]
    amount: 253952
    en: A kernel may use the first {amount} bytes of UB. Copies that end in the rest are not judged.
    zh: 核函数可使用 UB 的前 {amount} 字节。结束于其余部分的搬运不作判定。
    source: {page: kernel_utils_constants.h, grade: hdr}
  - id: memory.back-door
    kind: behaviour
    calls: [write, fill, read]
    en: Memory keeps what was last written to it. The harness steps ignore loop mode and atomics.
    zh: 存储器保持最近一次写入的内容。测试辅助步骤不受循环模式和原子操作影响。
    source: {page: ascert, grade: decision}
  - id: copy.block
    kind: amount
    calls: [DataCopyPad, DataCopy]
    amount: 32
    en: UB is addressed in data blocks of {amount} bytes, the unit of gaps and padding there.
    zh: UB 以 {amount} 字节的数据块为单位，UB 一侧的间隔和填充都以此为准。
    source: {page: DataCopyPad, grade: doc}
  - id: copy.ub-start.aligned
    kind: multiple
    calls: [DataCopyPad, DataCopy]
    params: {OUT_TO_UB: [dst], UB_TO_OUT: [src]}
    multiple_of: 32
    en: A copy's UB address is a multiple of {multiple_of} bytes.
    zh: 搬运的 UB 地址须为 {multiple_of} 字节的整数倍。
    source: {page: DataCopyPad, grade: doc}
  - id: copy.count.range
    kind: range
    calls: [DataCopyPad, DataCopy]
    params: [blockCount]
    range: "[0, 4095]"
    en: blockCount lies in {range}.
    zh: blockCount 的取值范围为 {range}。
    source: {page: DataCopyPad, grade: doc}
  - id: copy.blocks
    kind: behaviour
    calls: [DataCopyPad, DataCopy]
    en: A copy moves blockCount blocks of blockLen. No other byte changes.
    zh: 一次搬运传输 blockCount 个长度为 blockLen 的数据块。其他字节保持不变。
    source: {page: DataCopyPad, grade: doc}
  - id: copy.gaps
    kind: behaviour
    calls: [DataCopyPad, DataCopy]
    en: A gap runs from the end of one block to the start of the next, in its own unit, with its sign and all its bits.
    zh: 间隔从前一块的尾部量到后一块的头部，按各自的单位计算，符号和所有比特都有效。
    source: {page: DataCopyPad, grade: doc}
  - id: copy.empty
    kind: behaviour
    calls: [DataCopyPad, DataCopy]
    en: A copy whose blockCount or blockLen is 0 does nothing.
    zh: blockCount 或 blockLen 为 0 时，搬运不执行任何操作。
    source: {page: DataCopyPad, grade: doc}
  - id: copy.gm-start.aligned
    kind: multiple
    calls: [DataCopy]
    params: {OUT_TO_UB: [src], UB_TO_OUT: [dst]}
    multiple_of: element
    en: DataCopy's GM address is a multiple of the element size.
    zh: DataCopy 的 GM 地址须为元素大小的整数倍。
    source: {page: DataCopy, grade: doc}
  - id: copy.units.range
    kind: range
    calls: [DataCopy]
    params: [blockLen, srcGap, dstGap]
    range: "[0, 65535]"
    en: DataCopy's length and gaps count data blocks and lie in {range}.
    zh: DataCopy 的长度和间隔以数据块为单位，取值范围为 {range}。
    source: {page: DataCopy, grade: doc}
  - id: pad.types
    kind: types
    calls: [DataCopyPad, SetPadValue]
    dtypes: [int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, half, bfloat16_t, float, double, bool]
    en: DataCopyPad takes {dtypes}.
    zh: DataCopyPad 支持的数据类型为 {dtypes}。
    source: {page: DataCopyPad, grade: doc}
  - id: pad.length.range
    kind: range
    calls: [DataCopyPad]
    params: [blockLen]
    range: "[0, 2^21)"
    en: DataCopyPad's blockLen lies in {range} bytes.
    zh: DataCopyPad 的 blockLen 取值范围为 {range}，单位为字节。
    source: {page: DataCopyPad, grade: doc}
  - id: pad.length.aligned
    kind: multiple
    calls: [DataCopyPad]
    params: [blockLen]
    multiple_of: element
    en: DataCopyPad's blockLen is a multiple of the element size.
    zh: DataCopyPad 的 blockLen 须为元素大小的整数倍。
    source: {page: DataCopyPad, grade: doc}
  - id: pad.ub-gap.range
    kind: range
    calls: [DataCopyPad]
    params: {OUT_TO_UB: [dstStride], UB_TO_OUT: [srcStride]}
    range: "[0, 65535]"
    en: The gap on the UB side counts data blocks and lies in {range}.
    zh: UB 一侧的间隔以数据块为单位，取值范围为 {range}。
    source: {page: DataCopyPad, grade: doc}
  - id: pad.gm-source-gap.range
    kind: range
    calls: [DataCopyPad]
    params: {OUT_TO_UB: [srcStride]}
    range: "[-blockLen, 2^40)"
    en: The gap between GM source blocks lies in {range} bytes.
    zh: GM 源数据块之间的间隔取值范围为 {range}，单位为字节。
    source: {page: DataCopyPad, grade: doc}
  - id: pad.gm-destination-gap.range
    kind: range
    calls: [DataCopyPad]
    params: {UB_TO_OUT: [dstStride]}
    range: "[0, 2^40)"
    en: The gap between GM destination blocks lies in {range} bytes.
    zh: GM 目的数据块之间的间隔取值范围为 {range}，单位为字节。
    source: {page: DataCopyPad, grade: doc}
  - id: pad.gm-pitch
    kind: amount
    since: "1.1"
    calls: [DataCopyPad]
    amount: 1099511627776
    en: Two or more blocks are judged only while the GM gap plus blockLen is below {amount}, which is what the instruction holds.
    zh: 搬运两个及以上数据块时，仅当 GM 间隔与 blockLen 之和小于 {amount}（指令所能容纳的上限）才作判定。
    source: {page: kernel_operator_data_copy_impl.h, grade: hdr}
  - id: pad.sides.range
    kind: range
    calls: [DataCopyPad]
    params: {OUT_TO_UB: [leftPadding, rightPadding]}
    range: "[0, 32]"
    in_bytes: true
    en: The left and the right padding each take {range} bytes.
    zh: 左侧和右侧填充各自所占的字节数须在 {range} 内。
    source: {page: DataCopyPad, grade: doc}
  - id: pad.wide-value.range
    kind: range
    calls: [DataCopyPad]
    params: {OUT_TO_UB: [paddingValue]}
    range: "[0, 0]"
    dtypes: [int64_t, uint64_t, double]
    en: For a 64-bit type paddingValue lies in {range}, whatever isPad is.
    zh: 对 64 位数据类型，无论 isPad 取何值，paddingValue 都须在 {range} 内。
    source: {page: DataCopyPad, grade: doc}
  - id: pad.normal
    kind: behaviour
    calls: [DataCopyPad]
    en: In Normal mode each inbound block is the left padding, the data, then fill up to the data-block boundary after the right padding.
    zh: Normal 模式下，每个搬入的数据块依次为左侧填充、数据、右侧填充，并继续填充到数据块边界。
    source: {page: DataCopyPad, grade: doc}
  - id: pad.compact
    kind: behaviour
    calls: [DataCopyPad]
    en: In Compact mode blocks lie end to end in UB, and inbound fill follows once in each loop iteration.
    zh: Compact 模式下，各数据块在 UB 中首尾相接；搬入时每次循环迭代只在末尾填充一次。
    source: {page: SetLoopModePara, lang: zh, grade: page}
  - id: pad.value
    kind: behaviour
    calls: [DataCopyPad]
    en: With isPad true the fill is paddingValue.
    zh: isPad 为 true 时，以 paddingValue 填充。
    source: {page: SetLoopModePara, lang: zh, grade: page}
  - id: pad.set-value
    kind: behaviour
    calls: [DataCopyPad, SetPadValue]
    en: With isPad false and left or right padding, the fill is the value given to SetPadValue.
    zh: isPad 为 false 且有左侧或右侧填充时，以 SetPadValue 设置的值填充。
    source: {page: DataCopyPad, grade: doc}
  - id: pad.first-element
    kind: behaviour
    calls: [DataCopyPad]
    en: With isPad false and no left or right padding, the fill repeats the block's first element.
    zh: isPad 为 false 且没有左右填充时，以该数据块的第一个元素重复填充。
    source: {page: DataCopyPad, grade: doc}
  - id: call.refusal-changes-nothing
    kind: behaviour
    en: A refused call changes no register and no memory.
    zh: 被拒绝的调用不得改变任何寄存器或存储器。
    source: {page: ascert, grade: decision}
  - id: call.error-report
    kind: behaviour
    en: A refusal that names a kind or a parameter names those of a rule that the call breaks.
    zh: 拒绝调用时若给出错误类别或参数名，须与该调用所违反的某条规则一致。
    source: {page: ascert, grade: decision}
  - id: call.answered
    kind: behaviour
    en: A device answers every step of a valid program, in the protocol's form and in time.
    zh: 对于合法程序，设备须按协议格式及时应答每一个步骤。
    source: {page: ascert, grade: decision}
  - id: limit.blocks
    kind: amount
    calls: [DataCopyPad, DataCopy]
    amount: 4194304
    en: A program moves at most {amount} blocks.
    zh: 一个程序最多搬运 {amount} 个数据块。
    source: {page: ascert, grade: decision}
    untested:
      en: It limits the suite, not the device.
      zh: 这是测试套件自身的限制，不是对设备的要求。
  - id: limit.bytes
    kind: amount
    amount: 536870912
    en: A program touches at most {amount} bytes; blocks far apart count a memory page each.
    zh: 一个程序最多访问 {amount} 字节；相距较远的数据块各按一个内存页计。
    source: {page: ascert, grade: decision}
    untested:
      en: It limits the suite, not the device.
      zh: 这是测试套件自身的限制，不是对设备的要求。
  - id: limit.read
    kind: amount
    calls: [read]
    amount: 67108864
    en: A program reads back at most {amount} bytes.
    zh: 一个程序最多读回 {amount} 字节。
    source: {page: ascert, grade: decision}
    untested:
      en: It limits the suite, not the device.
      zh: 这是测试套件自身的限制，不是对设备的要求。
  - id: limit.products
    kind: amount
    calls: [Mmad]
    amount: 16777216
    en: A program's Mmad steps form at most {amount} products.
    zh: 一个程序中的 Mmad 最多计算 {amount} 个乘积。
    source: {page: ascert, grade: decision}
    untested:
      en: It limits the suite, not the device.
      zh: 这是测试套件自身的限制，不是对设备的要求。
