# The path OUT_TO_L1. A core rule on loops or copies holds there too, unless one here `replaces` it.
format: 1
rules:
  - id: l1.path
    kind: behaviour
    since: "1.2"
    extension: l1
    replaces: [loop.type]
    calls: [SetLoopModePara, ResetLoopModePara, DataCopyPad, DataCopy]
    en: OUT_TO_L1, whose code is 2, is a third path. It copies from GM to L1, and its loop setting governs both copy calls.
    zh: OUT_TO_L1（枚举值为 2）是第三条通路，从 GM 搬运到 L1，其循环参数对两种搬运接口都生效。
    source: {page: SetLoopModePara (2026-11), grade: page}
  - id: l1.memory
    kind: amount
    since: "1.2"
    extension: l1
    replaces: [memory.ub, memory.ub-usable]
    calls: [DataCopyPad, DataCopy]
    amount: 524288
    en: L1 is a memory of its own, of {amount} bytes. A copy may use all of it, and must stay inside it.
    zh: L1 是独立的存储器，容量为 {amount} 字节。搬运可以使用其全部空间，但不得越界。
    source: {page: asc_copy_gm2l1_align, grade: doc}
  - id: l1.staging
    kind: behaviour
    since: "1.2"
    extension: l1
    calls: [CopyOut, Mmad]
    en: What L1 holds after CopyOut or Mmad is not judged, since an adapter may stage their data there.
    zh: 适配器可能借助 L1 暂存 CopyOut 和 Mmad 的数据，因此这两个步骤之后 L1 的内容不作判定。
    source: {page: ascert, grade: decision}
    untested:
      en: It limits the suite, not the device.
      zh: 这是测试套件自身的限制，不是对设备的要求。
  - id: l1.loop1-size.range
    kind: range
    since: "1.2"
    extension: l1
    replaces: [loop.size.range]
    calls: [SetLoopModePara]
    params: {OUT_TO_L1: [loop1Size]}
    range: "[0, 2^21)"
    en: On OUT_TO_L1 the inner iteration count lies in {range}.
    zh: OUT_TO_L1 通路的内层循环次数取值范围为 {range}。
    source: {page: SetLoopModePara (2026-11), grade: page}
  - id: l1.loop2-size.range
    kind: range
    since: "1.2"
    extension: l1
    replaces: [loop.size.range]
    calls: [SetLoopModePara]
    params: {OUT_TO_L1: [loop2Size]}
    range: "[0, 2^22)"
    en: On OUT_TO_L1 the outer iteration count lies in {range}, whichever edition the other paths follow.
    zh: 无论其他通路遵循哪一版文档，OUT_TO_L1 通路的外层循环次数取值范围均为 {range}。
    source: {page: SetLoopModePara (2026-11), grade: page}
  - id: l1.stride.range
    kind: range
    since: "1.2"
    extension: l1
    replaces: [loop.ub-stride.range]
    calls: [SetLoopModePara]
    params: {OUT_TO_L1: [loop1DstStride, loop2DstStride]}
    range: "[0, 2^21)"
    en: A loop stride on the L1 side lies in {range}.
    zh: L1 一侧的循环步长须在 {range} 内。
    source: {page: SetLoopModePara (2026-11), grade: page}
  - id: l1.stride.aligned
    kind: multiple
    since: "1.2"
    extension: l1
    replaces: [loop.ub-stride.aligned]
    calls: [SetLoopModePara]
    params: {OUT_TO_L1: [loop1DstStride, loop2DstStride]}
    multiple_of: 32
    en: A loop stride on the L1 side is a multiple of {multiple_of} bytes.
    zh: L1 一侧的循环步长须为 {multiple_of} 字节的整数倍。
    source: {page: SetLoopModePara (2026-11), grade: page}
  - id: l1.gm-stride.range
    kind: range
    since: "1.2"
    extension: l1
    replaces: [loop.gm-stride.range]
    calls: [SetLoopModePara]
    params: {OUT_TO_L1: [loop1SrcStride, loop2SrcStride]}
    range: "[0, 2^40)"
    en: On OUT_TO_L1 a loop stride in GM lies in {range}, with any alignment.
    zh: OUT_TO_L1 通路上，GM 一侧的循环步长须在 {range} 内，无对齐要求。
    source: {page: SetLoopModePara (2026-11), grade: page}
  - id: l1.own-registers
    kind: behaviour
    since: "1.2"
    extension: l1
    replaces: [loop.paths]
    calls: [DataCopyPad, DataCopy]
    en: OUT_TO_L1 has loop registers of its own. No Set or Reset on one of the three paths touches another.
    zh: OUT_TO_L1 有独立的循环寄存器。对三条通路中任意一条的设置或复位，都不影响其他通路。
    source: {page: asc_set_gm2l1_loop_size_impl.h, grade: hdr}
  - id: l1.no-atomics
    kind: behaviour
    since: "1.2"
    extension: l1
    replaces: [atomic.gm-only]
    calls: [DataCopyPad, DataCopy]
    en: Atomics do not act on a copy into L1.
    zh: 原子操作不作用于搬入 L1 的数据。
    source: {page: SetCtrlSpr (2026-11), grade: page}
  - id: l1.start.aligned
    kind: multiple
    since: "1.2"
    extension: l1
    replaces: [copy.ub-start.aligned]
    calls: [DataCopyPad, DataCopy]
    params: {OUT_TO_L1: [dst]}
    multiple_of: 32
    en: A copy's L1 address is a multiple of {multiple_of} bytes.
    zh: 搬运的 L1 地址须为 {multiple_of} 字节的整数倍。
    source: {page: DataCopyPad (GMToL1), grade: doc}
  - id: l1.any-gm-start
    kind: behaviour
    since: "1.2"
    extension: l1
    replaces: [copy.gm-start.aligned]
    calls: [DataCopyPad, DataCopy]
    en: With loop mode off, a copy into L1 may start at any byte of GM, whatever its call and its type.
    zh: 循环模式关闭时，无论使用哪种接口和数据类型，搬入 L1 都可以从 GM 的任意字节开始。
    source: {page: DataCopy (GMToL1), grade: doc}
  - id: l1.copy-count.range
    kind: range
    since: "1.2"
    extension: l1
    replaces: [copy.count.range]
    calls: [DataCopy]
    params: {OUT_TO_L1: [blockCount]}
    range: "[0, 4095]"
    en: The blockCount of a DataCopy into L1 lies in {range}.
    zh: DataCopy 搬入 L1 时，blockCount 的取值范围为 {range}。
    source: {page: DataCopy (GMToL1), grade: doc}
  - id: l1.pad-count.range
    kind: range
    since: "1.2"
    extension: l1
    replaces: [copy.count.range]
    calls: [DataCopyPad]
    params: {OUT_TO_L1: [blockCount]}
    range: "[1, 4095]"
    en: A DataCopyPad into L1 takes any blockCount in {range}. Other counts are not judged.
    zh: DataCopyPad 搬入 L1 时，须接受 {range} 内的任意 blockCount；其他取值不作判定。
    source: {page: DataCopyPad (GMToL1), grade: doc}
  - id: l1.gap.range
    kind: range
    since: "1.2"
    extension: l1
    replaces: [pad.ub-gap.range]
    calls: [DataCopyPad]
    params: {OUT_TO_L1: [dstStride]}
    range: "[0, 65535]"
    en: The gap on the L1 side counts data blocks and lies in {range}.
    zh: L1 一侧的间隔以数据块为单位，取值范围为 {range}。
    source: {page: DataCopyPad (GMToL1), grade: doc}
  - id: l1.gm-gap.range
    kind: range
    since: "1.2"
    extension: l1
    replaces: [pad.gm-source-gap.range]
    calls: [DataCopyPad]
    params: {OUT_TO_L1: [srcStride]}
    range: "[-blockLen, 2^40)"
    en: In a DataCopyPad into L1, the gap between GM blocks lies in {range} bytes.
    zh: DataCopyPad 搬入 L1 时，GM 数据块之间的间隔取值范围为 {range}，单位为字节。
    source: {page: DataCopyPad (GMToL1), grade: doc}
  - id: l1.pitch
    kind: amount
    since: "1.2"
    extension: l1
    calls: [DataCopyPad, DataCopy]
    amount: 2097152
    en: A copy into L1 is judged only while a block and its gap there take less than {amount} bytes.
    zh: 搬入 L1 时，仅当一个数据块连同其间隔在 L1 中所占的字节数小于 {amount} 才作判定。
    source: {page: ascert, grade: decision}
  - id: l1.sides.range
    kind: range
    since: "1.2"
    extension: l1
    replaces: [pad.sides.range]
    calls: [DataCopyPad]
    params: {OUT_TO_L1: [leftPadding, rightPadding]}
    range: "[0, 32]"
    in_bytes: true
    en: In L1 the left and the right padding each take {range} bytes.
    zh: 搬入 L1 时，左侧和右侧填充各自所占的字节数须在 {range} 内。
    source: {page: DataCopyPad (GMToL1), grade: doc}
  - id: l1.wide-value.range
    kind: range
    since: "1.2"
    extension: l1
    replaces: [pad.wide-value.range]
    calls: [DataCopyPad]
    params: {OUT_TO_L1: [paddingValue]}
    range: "[0, 0]"
    dtypes: [int64_t, uint64_t, double]
    en: In a copy of a 64-bit type into L1, paddingValue lies in {range}.
    zh: 64 位数据类型搬入 L1 时，paddingValue 须在 {range} 内。
    source: {page: DataCopyPad (GMToL1), grade: doc}
  - id: l1.compact
    kind: behaviour
    since: "1.2"
    extension: l1
    replaces: [pad.compact]
    calls: [DataCopyPad]
    en: In Compact mode blocks lie end to end in L1, with no left or right padding, and fill follows once in each loop iteration.
    zh: Compact 模式下，各数据块在 L1 中首尾相接，左右填充不生效；每次循环迭代只在末尾填充一次。
    source: {page: DataCopyPad (GMToL1), grade: doc}
  - id: l1.fill
    kind: behaviour
    since: "1.2"
    extension: l1
    replaces: [pad.value]
    calls: [DataCopyPad]
    en: In L1 the fill is paddingValue if isPad is true, and is not judged otherwise. SetPadValue plays no part.
    zh: 搬入 L1 时，isPad 为 true 则以 paddingValue 填充，否则填充内容不作判定；SetPadValue 对此不起作用。
    source: {page: DataCopyPad (GMToL1), grade: doc}
    evidence:
      en: The 950's header writes the value to the register of the copy into UB, so the silicon profile judges no fill in L1.
      zh: 950 的头文件把该值写入了搬入 UB 所用的寄存器，因此 silicon 配置集不判定 L1 中的填充内容。
  - id: open.l1-init
    kind: open
    since: "1.2"
    extension: l1
    calls: [InitSocState]
    about: l1.path
    en: What does InitSocState do to the loop mode of OUT_TO_L1?
    zh: InitSocState 如何处理 OUT_TO_L1 通路的循环模式？
    source: {page: InitSocState, grade: doc}
    evidence:
      en: Its page and its header end loop mode on the vector core alone, but both may be older than the path.
      zh: 其文档和头文件都只在 Vector 核上关闭循环模式，但二者可能都早于该通路。
    readings:
      keeps: {en: It leaves it alone., zh: 保持不变。, says: InitSocState}
      resets: {en: It turns it off., zh: 将其关闭。, says: "-"}
