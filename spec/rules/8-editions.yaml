# The limits on which editions of the vendor's pages differ. A further edition needs only data.
format: 1
editions:
  - id: original
    en: The two certified pages, with their companions of July 2026
    zh: 两个认证依据页面及 2026 年 7 月的配套文档
    readings: {open.loop2-size: 21-bits, open.l1-path: refused, open.pad-count: to-4095, open.a2-a3: unsupported}
  - id: 2026-11
    en: The English pages of November 2026
    zh: 2026 年 11 月的英文版文档
    readings: {open.loop2-size: 22-bits, open.l1-path: accepted, open.pad-count: to-65535, open.a2-a3: bit-48-only}
rules:
  - id: open.loop2-size
    kind: open
    since: "1.1"
    calls: [SetLoopModePara]
    about: loop.size.range
    en: How large may loop2Size be?
    zh: loop2Size 最大可取多少？
    source: {page: SetLoopModePara, lang: zh, table: 2, row: loop2Size, grade: page}
    readings:
      21-bits: {en: As large as loop1Size., zh: 与 loop1Size 相同。, says: SetLoopModePara, refuses: true}
      22-bits:
        en: "One bit larger, on every path."
        zh: 在所有通路上都多一个比特。
        says: SetLoopModePara (2026-11)
        limits: [{rule: loop.size.range, params: [loop2Size], range: "[0, 2^22)"}]
  - id: open.l1-path
    kind: open
    since: "1.1"
    calls: [SetLoopModePara, ResetLoopModePara]
    about: loop.type
    en: Is there a third path, OUT_TO_L1?
    zh: 是否存在第三条通路 OUT_TO_L1？
    source: {page: SetLoopModePara, lang: zh, table: 3, grade: page}
    readings:
      refused: {en: "No: its code is a bad enumerator.", zh: 不存在，其编码是无效的枚举值。, says: SetLoopModePara, refuses: true}
      accepted:
        en: Yes. Calls on it leave the other paths alone.
        zh: 存在。对它的调用不影响其他通路。
        says: SetLoopModePara (2026-11)
        limits: [{rule: loop.type, codes: {2: OUT_TO_UB}}]
  - id: open.pad-count
    kind: open
    since: "1.1"
    calls: [DataCopyPad]
    about: copy.count.range
    en: How large may DataCopyPad's blockCount be?
    zh: DataCopyPad 的 blockCount 最大可取多少？
    source: {page: DataCopyPad, grade: doc}
    readings:
      to-4095: {en: As large as DataCopy's., zh: 与 DataCopy 相同。, says: DataCopyPad, refuses: true}
      to-65535:
        en: "Any value of its type, in both directions."
        zh: 两个方向上都可取其类型的任意值。
        says: DataCopyPad (2026-11)
        limits: [{rule: copy.count.range, calls: [DataCopyPad], range: "[0, 65535]"}]
