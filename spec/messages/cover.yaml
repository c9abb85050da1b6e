holes: {en: "Holes ({count}):", zh: "未命中的覆盖仓（{count} 个）："}
left-out-headers: {en: "Left out|Why no program can reach them", zh: "已排除|无法命中的原因"}
core: {en: the core ops, zh: 核心接口}
core-and: {en: "the core ops, and these extensions: {names}", zh: "核心接口及以下扩展：{names}"}
unread-label: {en: Unread, zh: 未读取}
unread:
  en: "{count} of the {calls} calls in programs and traces had an effect that nothing read"
  zh: "程序和调用轨迹中共有 {calls} 次调用，其中 {count} 次的效果未被读取"
empty-folder:
  en: "{path} holds no run, export, program file (.json, .yaml) or trace (.jsonl)."
  zh: "{path} 中没有运行结果、导出的用例、程序文件（.json、.yaml）或调用轨迹（.jsonl）。"
empty-trace:
  en: "{path} has no line that is a step or a `run` message. If it is a program file, name it .json or .yaml."
  zh: "{path} 中没有任何一行是步骤或 `run` 消息。如果它是程序文件，请使用 .json 或 .yaml 扩展名。"
sweep:
  en: "{path} is a sweep, which counts inputs and has no coverage figure."
  zh: "{path} 是穷举扫描的结果，只统计输入个数，没有功能覆盖率。"
other-product:
  en: "{path} is for the product `{product}`. Coverage is measured for ascend950 only."
  zh: "{path} 针对的产品是 `{product}`，而功能覆盖率只适用于 ascend950。"
too-little-certify:
  en: "{path} holds too little to measure. It needs report.json with bins.json, or journal.jsonl with the replies."
  zh: "{path} 中的内容不足以统计覆盖率。需要 report.json 和 bins.json，或 journal.jsonl 和设备的应答。"
too-little-fuzz:
  en: "{path} holds too little to measure: a fuzz run keeps its bins in bins.json, and not its programs. Its folder `failures` can be measured alone."
  zh: "{path} 中的内容不足以统计覆盖率：模糊测试不保留程序，命中的覆盖仓只记录在 bins.json 中。可以单独统计其 `failures` 目录。"
by-name:
  en: "{path} was measured by another release or under other rules. Its bins count by name: {kept} of its {count} exist here."
  zh: "{path} 由其他版本或依据其他规则统计，其覆盖仓按名称计入：{count} 个中有 {kept} 个仍然存在。"
nothing-judged: {en: "{path} judged nothing that hits a bin.", zh: "{path} 已判定的内容没有命中任何覆盖仓。"}
amended:
  en: "{path} was made under amended rules ({rules}). Give the same --spec to measure it under those."
  zh: "{path} 依据修订后的规则（{rules}）生成。如需按这些规则统计，请指定相同的 --spec。"
bad-bins: {en: "{path} is not a run's list of bins, or is damaged at {place}.", zh: "{path} 不是运行结果的覆盖仓清单，或在 {place} 处已损坏。"}
other-bins: {en: "{path} is not the list of bins that its report was written with.", zh: "{path} 与生成报告时的覆盖仓清单不一致。"}
merged-without-bins:
  en: "A shard came without its bins.json, so the merged report has no coverage figure."
  zh: "有分片缺少 bins.json，因此合并后的报告没有功能覆盖率。"
