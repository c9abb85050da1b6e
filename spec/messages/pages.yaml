no-pages: {en: "{path} holds no page ({suffixes}).", zh: "{path} 中没有页面文件（{suffixes}）。"}
no-api:
  en: "{path} is not an API page: it has no prototype, and its title names no API. The rules cover {known}."
  zh: "{path} 不是接口页面：其中没有函数原型，标题也不是接口名。规则覆盖的接口有 {known}。"
other-api:
  en: "{path} is a page of {api}, and the rules cover {known}. `ascert spec extract` drafts rules for other APIs."
  zh: "{path} 是 {api} 的页面，而规则只覆盖 {known}。其他接口可用 `ascert spec extract` 生成规则草稿。"
tables-too-large:
  en: "the tables hold more than {limit} characters once spanned cells are repeated."
  zh: "表格展开合并单元格后超过 {limit} 个字符的上限。"
too-many-products: {en: "the page lists more than {limit} products.", zh: "页面列出的产品超过 {limit} 个的上限。"}
layout-lost:
  en: "the table at line {line} has lost its layout, as in text copied from a PDF. Save the page from a browser as HTML, or use the vendor's Markdown."
  zh: "第 {line} 行处的表格已丢失行列结构，从 PDF 复制的文本通常如此。请在浏览器中将页面另存为 HTML，或使用厂商的 Markdown 文件。"
no-facts: {en: "{path} states no fact that could be read.", zh: "未能从 {path} 中读出任何事实。"}
file-and-folder:
  en: "Give two pages or two folders; only {path} is a folder."
  zh: "请指定两个页面或两个目录，目前只有 {path} 是目录。"
different-apis:
  en: "These are pages of different APIs: {left} and {right}."
  zh: "两个页面属于不同的接口：{left} 和 {right}。"
no-pairs: {en: "No page of {left} has a counterpart in {right}.", zh: "{left} 中的页面在 {right} 中都没有对应页面。"}
draft-exists:
  en: "{path} exists and differs from the new draft. Nothing was written; remove it or choose another --out."
  zh: "{path} 已存在且与新草稿不同。未写入任何文件，请删除该文件或另选 --out 目录。"

agrees:
  en: "{path}: {call} agrees with the rules. Facts read: {facts}."
  zh: "{path}：{call} 与规则一致。读出事实 {facts} 条。"
agrees-but-open:
  en: "{path}: {call} agrees with the rules but for open points on record: {count}. Facts read: {facts}."
  zh: "{path}：除已记录的待定点（{count} 处）外，{call} 与规则一致。读出事实 {facts} 条。"
differs:
  en: "{path}: {call} differs from the rules. Differences: {count}. Facts read: {facts}."
  zh: "{path}：{call} 与规则不一致，差异 {count} 处。读出事实 {facts} 条。"
has-new:
  en: "{path}: {call} has clauses that the rules may not cover: {count}. No fact differs. Facts read: {facts}."
  zh: "{path}：{call} 有 {count} 条语句可能未被规则覆盖。读出事实 {facts} 条，均无差异。"
new:
  en: "NEW clauses, which the rules are not known to cover; review these ({count}):"
  zh: "以下是新语句，尚不能确认规则已覆盖，请自行核对（{count} 条）："
edition: {en: "{path}: this is edition {edition}.", zh: "{path}：此页面为 {edition} 版。"}
near-edition:
  en: "{path}: not a recorded edition. The nearest is {edition}. Clauses gained: {gained}. Clauses lost: {lost}."
  zh: "{path}：不是已记录的版本。最接近 {edition} 版，比该版多 {gained} 条语句，少 {lost} 条语句。"
no-edition: {en: "{path}: not a recorded edition, nor near one.", zh: "{path}：不是已记录的版本，也没有与之接近的版本。"}
amended: {en: "The rules were amended by --spec: {rules}.", zh: "规则已由 --spec 修改：{rules}。"}
unread: {en: "Not read as facts; review these ({count}):", zh: "以下文字未能读作事实，请自行核对（{count} 条）："}
changed: {en: "{place}: DIFFERS  {topic}", zh: "{place}：不一致  {topic}"}
added: {en: "{place}: ADDED  {topic}", zh: "{place}：新增  {topic}"}
gone: {en: "{place}: GONE  {topic}", zh: "{place}：缺失  {topic}"}
open: {en: "{place}: OPEN POINT  {topic}", zh: "{place}：待定点  {topic}"}
page-says: {en: "page: {value}", zh: "页面：{value}"}
rule-says: {en: "rule {rule}: {value}", zh: "规则 {rule}：{value}"}
protocol-says: {en: "protocol: {value}", zh: "协议：{value}"}
no-rule: {en: "rules: no rule says so", zh: "规则：没有对应的规则"}
side-says: {en: "{place}: {value}", zh: "{place}：{value}"}
point: {en: "open point {point}: {question}", zh: "待定点 {point}：{question}"}
point-unrecorded:
  en: "No edition on record reads as this page does, so it counts as a difference."
  zh: "已记录的版本中没有与此页面一致的，因此计为差异。"
silent: {en: not stated, zh: 未提及}
present: {en: listed, zh: 已列出}
supported: {en: supported, zh: 支持}
unsupported: {en: not supported, zh: 不支持}
unnamed: {en: an unnamed value, zh: 未指明名称的值}
when: {en: "{topic}, when {when}", zh: "{topic}，条件：{when}"}
on-products: {en: "{topic}, on {products}", zh: "{topic}，产品：{products}"}

same: {en: "{left} and {right} agree on the facts read.", zh: "{left} 与 {right} 在读出的事实上一致。"}
same-but-new:
  en: "{left} and {right} do not say the same: no fact differs, but the clauses above are in only one of them."
  zh: "{left} 与 {right} 的内容不同：读出的事实没有差异，但上述语句只见于其中一个页面。"
only-in: {en: "Clauses only in {path}; review these ({count}):", zh: "以下语句只见于 {path}，请自行核对（{count} 条）："}
folders-new:
  en: "Pairs whose facts agree but whose clauses do not: {count}."
  zh: "另有 {count} 对页面的事实一致，但语句不同。"
not-same: {en: "{left} and {right} disagree. Differences: {count}.", zh: "{left} 与 {right} 不一致，差异 {count} 处。"}
not-compared:
  en: "Constraints not read as facts, and so not compared: {count}. --unread lists them."
  zh: "有 {count} 条约束未能读作事实，因此未作比较。可用 --unread 列出。"
unpaired: {en: "{path}: no counterpart in the other folder.", zh: "{path}：另一目录中没有对应页面。"}
folders:
  en: "Pairs compared: {pairs}. Pairs that disagree: {differing}. Pages with no counterpart: {unpaired}."
  zh: "共比较 {pairs} 对页面，其中 {differing} 对不一致；另有 {unpaired} 个页面没有对应页面。"

extracted:
  en: "Pages read: {pages}. Draft rules: {rules}. Constraints not read, kept as comments: {unread}."
  zh: "读取页面 {pages} 个，生成规则草稿 {rules} 条；另有 {unread} 条约束未能读出，已保留为注释。"
written: {en: "The drafts are in {path}.", zh: "草稿已写入 {path}。"}
draft-header:
  en: "Drafts from {path}. Check each against its source line before use."
  zh: "由 {path} 生成的草稿。使用前请对照原文所在行逐条核对。"
draft-support: {en: The call exists only on the products marked as supported., zh: 该接口仅在标记为支持的产品上可用。}
draft-enum: {en: "{subject} is one of {{members}}.", zh: "{subject} 取以下值之一：{{members}}。"}
draft-field: {en: "{subject} is a bit field.", zh: "{subject} 是一个位段。"}
draft-range: {en: "{subject} lies in {value}.", zh: "{subject} 的取值范围为 {value}。"}
draft-multiple: {en: "{subject} is a multiple of {value}.", zh: "{subject} 须为 {value} 的整数倍。"}
draft-only: {en: "{statement} Only for: {scope}.", zh: "{statement}仅适用于：{scope}。"}

kind-support: {en: "support on {subject}", zh: "{subject} 的支持情况"}
kind-row: {en: "table row of {subject}", zh: "{subject} 的表格行"}
kind-type: {en: "type of {subject}", zh: "{subject} 的类型"}
kind-order: {en: "order of the parameters of {subject}", zh: "{subject} 的参数顺序"}
kind-direction: {en: "direction of {subject}", zh: "{subject} 的输入/输出属性"}
kind-unit: {en: "unit of {subject}", zh: "{subject} 的单位"}
kind-range: {en: "range of {subject}", zh: "{subject} 的取值范围"}
kind-multiple: {en: "alignment of {subject}", zh: "{subject} 的对齐要求"}
kind-default: {en: "default of {subject}", zh: "{subject} 的默认值"}
kind-enumerator: {en: "enumerator {subject}", zh: "枚举值 {subject}"}
kind-meaning: {en: "meaning of {subject}", zh: "{subject} 的含义"}
kind-field: {en: "bit field {subject}", zh: "位段 {subject}"}
kind-encoding: {en: "encoding {subject}", zh: "编码 {subject}"}
kind-gate: {en: "bits that {subject} depends on", zh: "{subject} 生效所依赖的比特位"}
kind-dtypes: {en: "data types of {subject}", zh: "{subject} 支持的数据类型"}
kind-arithmetic: {en: "data types of {subject} in computation", zh: "{subject} 在计算时支持的数据类型"}
kind-related: {en: "bits named with {subject}", zh: "与 {subject} 一并提及的比特位"}
kind-writable: {en: "supported bits of {subject}", zh: "{subject} 支持的比特位"}
kind-combination: {en: "effect of {subject}", zh: "{subject} 的效果"}
kind-reference: {en: "table that {subject} refers to", zh: "{subject} 引用的表"}
kind-prose: {en: "constraint behind {subject}", zh: "{subject} 所依据的约束"}

word-non-saturating: {en: non-saturating, zh: 非饱和}
word-saturating: {en: saturating, zh: 饱和}
word-off: {en: disabled, zh: 不开启}
word-on: {en: enabled, zh: 开启}
word-per-instruction: {en: per instruction, zh: 单指令}
word-global: {en: global, zh: 全局}
word-kept: {en: kept, zh: 保持}
word-converted: {en: converted, zh: 转换}
word-low-bits-kept: {en: low bits kept, zh: 保留低位}
word-high-bits-kept: {en: high bits kept, zh: 保留高位}
word-integer: {en: integer, zh: 整数}
word-floating: {en: floating point, zh: 浮点数}
word-no-overlap: {en: must not overlap, zh: 不能重叠}
word-may-overlap: {en: may overlap, zh: 可以重叠}
word-no-interleave: {en: must not interleave, zh: 不能交织}
word-may-interleave: {en: may interleave, zh: 可以交织}
word-no-error: {en: no error is reported, zh: 不报错}
word-error: {en: an error is reported, zh: 报错}
word-needless: {en: not needed, zh: 不需要}
word-in: {en: input, zh: 输入}
word-out: {en: output, zh: 输出}
word-not: {en: not, zh: 非}
word-byte: {en: byte, zh: 字节}
word-bytes: {en: bytes, zh: 字节}
word-bit: {en: bit, zh: 比特}
word-bits: {en: bits, zh: 比特}
word-element: {en: element, zh: 元素}
word-elements: {en: elements, zh: 个元素}
word-datablock: {en: DataBlock, zh: DataBlock}
word-fields: {en: bit fields, zh: 位段表}
word-combinations: {en: combinations of bits, zh: 比特位组合表}
word-enumerators: {en: enumerators, zh: 枚举值表}
word-parameters: {en: parameters, zh: 参数表}
word-members: {en: members, zh: 成员表}
