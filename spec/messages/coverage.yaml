# Why a bin cannot be reached.
aligned-in-loop:
  en: Under loop mode a copy starts at a multiple of 32 bytes.
  zh: 循环模式下搬运的起始地址为 32 字节对齐。
aligned-in-ub:
  en: A block starts at a multiple of 32 bytes in UB, unless Compact mode packs it.
  zh: 数据块在 UB 中的起始地址为 32 字节对齐，Compact 模式下紧密排列的后续块除外。
all-overlap:
  en: With a destination stride of 0, every byte is written twice, and none is judged.
  zh: 目的步长为 0 时每个字节都被重复写入，均不作判定。
atomic-overlap:
  en: No source gives the result of an atomic copy whose blocks overlap.
  zh: 目的地址相互重叠的原子搬运，其结果没有资料说明。
compact-is-dense:
  en: Compact mode leaves no gap between blocks in UB.
  zh: Compact 模式下 UB 中的数据块之间没有间隔。
exact:
  en: The destination type holds each such input exactly.
  zh: 目的类型能精确表示所有此类输入。
first-element-only-at-end:
  en: The first element is the fill only if there is no left or right padding.
  zh: 仅在没有左右填充时，才用首个元素填充。
gap-has-16-bits:
  en: A gap of DataCopy is 16 bits wide, and counts blocks of 32 bytes.
  zh: DataCopy 的间隔为 16 位，单位是 32 字节的 DataBlock。
init-keeps:
  en: InitSocState does not write this field.
  zh: InitSocState 不写该字段。
named-path:
  en: A device with the extension that has this path is sent its name, and never its bare code.
  zh: 对具备该通路所属扩展的设备，只发送通路名称，不发送其数字编码。
no-negative-gap:
  en: Only DataCopyPad from GM takes a negative gap under every reading.
  zh: 只有从 GM 搬入的 DataCopyPad 在所有解读下都接受负间隔。
no-padding:
  en: This copy writes no padding past the last 32 bytes that hold data.
  zh: 此类搬运的填充不会超出最后一个含数据的 32 字节。
no-such-result:
  en: No operands of these types give a judged result of this class.
  zh: 这些类型的操作数不会产生此类可判定的结果。
overwritten:
  en: The call itself writes this state.
  zh: 该调用本身就会改写此状态。
past-ub:
  en: So many iterations do not fit in UB.
  zh: UB 容纳不下这么多次迭代。
too-small-to-wrap:
  en: Within its limit, this part is too small to wrap.
  zh: 在取值范围内，这一部分不足以发生回绕。
unjudged-in-l1:
  en: On the path into L1, no source settles such a call or its fill.
  zh: 在搬入 L1 的通路上，此类调用或其填充内容没有资料给出定论。
whole-blocks:
  en: DataCopy moves whole blocks of 32 bytes.
  zh: DataCopy 以 32 字节的 DataBlock 为单位搬运。
wide-fill-undefined:
  en: For a 64-bit type with no left or right padding, this fill is undefined.
  zh: 64 位类型在没有左右填充时，此填充值未定义。
