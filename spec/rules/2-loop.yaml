format: 1
rules:
  - id: loop.type
    kind: enum
    calls: [SetLoopModePara, ResetLoopModePara]
    param: type
    members: {UB_TO_OUT: 0, OUT_TO_UB: 1}
    en: "type names a path: {members}."
    zh: type 指定搬运通路：{members}。
    source: {page: SetLoopModePara, lang: zh, table: 3, grade: page}
  - id: loop.size.range
    kind: range
    calls: [SetLoopModePara]
    params: [loop1Size, loop2Size]
    range: "[0, 2^21)"
    en: An iteration count lies in {range}.
    zh: 循环次数的取值范围为 {range}。
    source: {page: SetLoopModePara, lang: zh, table: 2, row: "loop1Size, loop2Size", grade: page}
  - id: loop.ub-stride.range
    kind: range
    calls: [SetLoopModePara]
    params:
      OUT_TO_UB: [loop1DstStride, loop2DstStride]
      UB_TO_OUT: [loop1SrcStride, loop2SrcStride]
    range: "[0, 2^21)"
    en: A loop stride on the UB side lies in {range}.
    zh: UB 一侧的循环步长须在 {range} 内。
    source: {page: SetLoopModePara, lang: zh, table: 2, row: "loop1SrcStride, loop1DstStride, loop2SrcStride, loop2DstStride", grade: page}
  - id: loop.ub-stride.aligned
    kind: multiple
    calls: [SetLoopModePara]
    params:
      OUT_TO_UB: [loop1DstStride, loop2DstStride]
      UB_TO_OUT: [loop1SrcStride, loop2SrcStride]
    multiple_of: 32
    en: A loop stride on the UB side is a multiple of {multiple_of} bytes.
    zh: UB 一侧的循环步长须为 {multiple_of} 字节的整数倍。
    source: {page: SetLoopModePara, lang: zh, table: 2, row: "loop1SrcStride, loop1DstStride, loop2SrcStride, loop2DstStride", grade: page}
  - id: loop.gm-stride.range
    kind: range
    calls: [SetLoopModePara]
    params:
      OUT_TO_UB: [loop1SrcStride, loop2SrcStride]
      UB_TO_OUT: [loop1DstStride, loop2DstStride]
    range: "[0, 2^40)"
    en: A loop stride on the GM side lies in {range}, with any alignment.
    zh: GM 一侧的循环步长须在 {range} 内，无对齐要求。
    source: {page: SetLoopModePara, lang: zh, table: 2, row: "loop1SrcStride, loop1DstStride, loop2SrcStride, loop2DstStride", grade: page}
  - id: loop.unused-stride
    kind: behaviour
    calls: [SetLoopModePara]
    en: The limits hold for a stride that the sizes leave unused.
    zh: 即使循环次数使某个步长不被用到，该步长仍须满足约束。
    source: {page: kernel_operator_data_copy_impl.h, grade: hdr}
  - id: loop.start.aligned
    kind: amount
    calls: [DataCopyPad, DataCopy]
    amount: 32
    en: Under loop mode a copy starts at addresses that are multiples of {amount} bytes.
    zh: 循环模式下，搬运的起始地址须为 {amount} 字节的整数倍。
    source: {page: SetLoopModePara, lang: zh, grade: page}
  - id: loop.addressing
    kind: behaviour
    calls: [DataCopyPad, DataCopy]
    en: A copy runs loop2Size × loop1Size times. Loop strides are in bytes, from the start of one iteration to the start of the next.
    zh: 一次搬运共执行 loop2Size × loop1Size 次迭代。循环步长以字节为单位，从本次迭代的起点量到下次迭代的起点。
    source: {page: SetLoopModePara, lang: zh, table: 2, grade: page}
  - id: loop.zero-size
    kind: behaviour
    calls: [DataCopyPad, DataCopy]
    en: A size of 0 means no iterations, so nothing moves.
    zh: 循环次数为 0 表示没有迭代，不搬运任何数据。
    source: {page: asc_set_gm2ub_loop_size, lang: en, grade: doc}
  - id: loop.broadcast
    kind: behaviour
    calls: [DataCopyPad, DataCopy]
    en: A source stride of 0 repeats the same data.
    zh: 源操作数步长为 0 时，重复搬运同一份数据。
    source: {page: asc_copy_ub2gm_align, grade: doc}
  - id: loop.interleave
    kind: behaviour
    calls: [DataCopyPad, DataCopy]
    en: Iterations may interleave, as long as no destination byte is written twice.
    zh: 各次迭代可以相互交织，只要目的字节不被重复写入。
    source: {page: SetLoopModePara, lang: zh, grade: page}
  - id: loop.overlap
    kind: behaviour
    calls: [DataCopyPad, DataCopy]
    en: Destination bytes written twice are undefined. The copy is not refused, and all other bytes are right.
    zh: 被重复写入的目的字节内容不确定。该搬运不会被拒绝，其余字节须正确。
    source: {page: SetLoopModePara, lang: zh, grade: page}
  - id: loop.persists
    kind: behaviour
    calls: [DataCopyPad, DataCopy]
    en: A loop setting governs every copy on its path until it is reset.
    zh: 循环参数在复位之前，对该通路上的每次搬运都生效。
    source: {page: SetLoopModePara, lang: zh, grade: page}
  - id: loop.paths
    kind: behaviour
    calls: [DataCopyPad, DataCopy]
    en: Each path has its own loop setting, which calls on the other path leave alone.
    zh: 两条通路各有独立的循环参数，互不影响。
    source: {page: SetLoopModePara, lang: zh, table: 3, grade: page}
  - id: loop.reset
    kind: behaviour
    calls: [ResetLoopModePara]
    en: After ResetLoopModePara a copy on that path runs once.
    zh: 调用 ResetLoopModePara 后，该通路上的搬运只执行一次。
    source: {page: SetLoopModePara, lang: zh, grade: page}
  - id: loop.init
    kind: behaviour
    calls: [InitSocState]
    en: InitSocState turns loop mode off on both paths.
    zh: InitSocState 关闭两条通路的循环模式。
    source: {page: InitSocState, grade: doc}
  - id: loop.power-on
    kind: behaviour
    calls: [DataCopyPad, DataCopy]
    en: Loop mode is off until SetLoopModePara turns it on.
    zh: 调用 SetLoopModePara 之前，循环模式处于关闭状态。
    source: {page: SetLoopModePara, lang: zh, grade: page}
  - id: loop.copies-only
    kind: behaviour
    calls: [CopyOut]
    en: Loop mode governs DataCopy and DataCopyPad between GM and UB, and nothing else.
    zh: 循环模式只作用于 GM 与 UB 之间的 DataCopy 和 DataCopyPad。
    source: {page: SetLoopModePara, lang: zh, grade: page}
