duplicate: {en: This id is used twice., zh: 该规则编号重复。}
no-files: {en: "{path} is not a readable folder of rule files (*.yaml, *.json).", zh: "{path} 不是可读的目录，或其中没有规则文件（*.yaml、*.json）。"}
draft:
  en: "This rule is a draft. Review it, then remove `draft: true`."
  zh: "该规则是草稿。请审核后删除 `draft: true`。"
placeholder:
  en: "The statement names an unknown value in braces. Valid: {valid}."
  zh: "规则说明的花括号中引用了未知的值。可用的有：{valid}。"
interval:
  en: '`{text}` is not a range such as "[0, 2^21)" or "[0, 4095]", or it is empty.'
  zh: '`{text}` 不是形如 "[0, 2^21)" 或 "[0, 4095]" 的取值范围，或范围为空。'
field-width: {en: "`bits` is reversed, or a code does not fit the field.", zh: "`bits` 顺序颠倒，或某个编码超出位段宽度。"}
field-default: {en: The default is not one of the field's codes., zh: 默认值不是该位段的编码之一。}
field-overlap: {en: "The field overlaps {other}.", zh: "该位段与 {other} 重叠。"}
new-kind:
  en: "A new rule must be of kind `range` or `multiple`, or an open point with limits; other kinds need code in the model."
  zh: "新增规则的类型只能是 `range`、`multiple` 或带 `limits` 的待定点，其他类型需要修改参考模型的代码。"
fixed: {en: "`{name}` cannot be amended: the model's code depends on it.", zh: "`{name}` 不能修订：参考模型的代码依赖它。"}
usable-ub:
  en: "UB is smaller than `memory.ub-usable`; amend that too."
  zh: "UB 容量小于 `memory.ub-usable`，请一并修订后者。"
unknown-edition:
  en: "`{edition}` is not an edition of the vendor's pages. The editions are: {known}."
  zh: "`{edition}` 不是厂商文档的已知版本。可用的版本有：{known}。"
against-edition:
  en: "Edition `{edition}` takes the reading `{theirs}` of {point}, so `{given}` cannot be required as well."
  zh: "文档版本 `{edition}` 对 {point} 采用解读 `{theirs}`，不能同时要求 `{given}`。"
new-point:
  en: "A new open point needs an id that begins with `open.`, and a reading with `limits`."
  zh: "新增待定点的编号须以 `open.` 开头，且至少有一种解读带 `limits`。"
same-limits:
  en: "Two readings have the same `limits`, so no probe could tell them apart."
  zh: "有两种解读的 `limits` 相同，探测用例无法区分它们。"
limit-kind:
  en: "This limit does not suit {rule}. Give `range` for a range rule, `dtypes` for pad.types, or `codes` for loop.type."
  zh: "该约束不适用于 {rule}。取值范围规则应给出 `range`，pad.types 应给出 `dtypes`，loop.type 应给出 `codes`。"
limit-codes: {en: "A further code lies in [{low}, {high}].", zh: "新增的编码须在 [{low}, {high}] 内。"}
limit-taken:
  en: "{point} already sets this limit of {rule}. Add a reading to that point instead."
  zh: "{rule} 的这项约束已由 {point} 设定，请改为给该待定点增加一种解读。"
back-door:
  en: "`{call}` is a step of the test harness, not a call that a device checks, so no limit can be set on it."
  zh: "`{call}` 是测试辅助步骤，不是设备会检查的调用，因此不能为它设定约束。"
no-path:
  en: "`params` is given by path, but {call} has no path. Give a plain list."
  zh: "`params` 按通路给出，但 {call} 没有通路。请直接给出列表。"
not-a-number:
  en: "`{name}` is not a number that {call} takes, so no limit can be set on it."
  zh: "`{name}` 不是 {call} 的数值参数，因此不能为它设定约束。"
no-type:
  en: "`{name}` needs an element type, but {call} has no `dtype`."
  zh: "`{name}` 需要元素的数据类型，但 {call} 没有 `dtype`。"
not-a-count:
  en: "`in_bytes` is for a parameter that counts elements, not for one that holds an element."
  zh: "`in_bytes` 适用于表示元素个数的参数，不适用于表示元素值的参数。"
unsupported-type:
  en: "The model cannot apply this rule to {dtype}. It can to: {valid}."
  zh: "参考模型无法把该规则用于 {dtype}。可用的数据类型有：{valid}。"
