# An entry named `-headers` holds the headings of a table's columns.
language: {en: English, zh: 中文}
title-certify: {en: Compliance report, zh: 符合性测试报告}
title-fuzz: {en: Fuzzing report, zh: 模糊测试报告}
title-sweep: {en: Sweep report, zh: 穷举扫描报告}
title-replay: {en: Replay report, zh: 重放报告}
subtitle: {en: Ascend C · SetCtrlSpr and SetLoopModePara, zh: Ascend C · SetCtrlSpr 与 SetLoopModePara}
labelled: {en: "{label}: {text}", zh: "{label}：{text}"}
and-more: {en: "and {count:,} more", zh: "另有 {count:,} 项"}
left-out: {en: "{count:,} more are left out here; report.json has them all.", zh: "另有 {count:,} 项未在此列出，完整内容见 report.json。"}

out-of-scope: {en: not in scope, zh: 不在范围内}
tally: {en: "Cases passed: {passed:,} of {total:,}.", zh: "共 {total:,} 个用例，通过 {passed:,} 个。"}
tally-failed: {en: " Failed: {failed:,}. Likely causes: {causes:,}.", zh: "未通过 {failed:,} 个，可归为 {causes:,} 个原因。"}
tally-waived: {en: " Waived: {count:,}.", zh: "已豁免 {count:,} 个。"}
tally-not-run: {en: " Not run: {count:,}.", zh: "未运行 {count:,} 个。"}
tally-stale: {en: " Stale waivers: {count:,}.", zh: "{count:,} 条豁免已失效。"}
tally-fuzz: {en: "Programs judged: {programs:,}. Findings: {causes:,}.", zh: "已判定 {programs:,} 个程序，发现 {causes:,} 个问题。"}
fuzz-counts:
  en: These count probes and findings, not programs. A search that found nothing counts as one.
  zh: 此表统计的是探测用例和发现的问题，而非程序数。未发现问题的搜索计为一项。
subject: {en: What was tested, zh: 被测对象}
product: {en: Product, zh: 产品}
build: {en: Build, zh: 构建版本}
emulated: {en: Adapter emulates, zh: 适配器代为实现}
versions: {en: Versions, zh: 版本}
version-list: {en: "suite {suite}, spec {spec}, ascert {ascert}", zh: "用例集 {suite}，规则 {spec}，ascert {ascert}"}
none: {en: None, zh: 无}
none-declared: {en: Nothing declared, zh: 未声明}
waiver-tally: {en: "{count:,} (cases excused: {cases:,}, stale: {stale:,})", zh: "{count:,} 条（豁免 {cases:,} 个用例，{stale:,} 条已失效）"}
by-grade: {en: Results by grade of evidence, zh: 按证据等级统计}
weakest-source: {en: Weakest source, zh: 用例的最弱依据}
limits: {en: What a pass does not mean, zh: “通过”不代表什么}
limit-hardware:
  en: The reference model was built from the vendor's documents and is unchecked on hardware. A pass is not the vendor's approval.
  zh: 参考模型依据厂商文档编写，未经硬件验证。通过测试不代表获得厂商认可。
limit-translation:
  en: Each rule restates a source in our words, and one of its two languages is our model-written translation. The source prevails.
  zh: 每条规则均由本项目转述，其中一种语言是由模型生成的译文。如有出入，以原始出处为准。
limit-cases:
  en: Only what was run was judged. Timing, concurrency and behaviour that the sources leave undefined are not tested.
  zh: 结论只针对实际运行的内容。时序、并发以及文档未定义的行为不在测试之列。

failures: {en: Failures, zh: 失败原因}
failures-intro:
  en: Failures are grouped by the rule that best explains them, likeliest root first. The grouping is an inference; fix the first cause and run again.
  zh: 失败用例按最能解释它们的规则归类，最可能的根因排在最前。归类属于推断，建议先修复第一个原因再重新运行。
cause-headers: {en: "No.|Rule|Problem|Cases", zh: "序号|规则|问题|用例数"}
cause-title: {en: "Cause {number}: {rule}", zh: "原因 {number}：{rule}"}
cause-link: {en: "Cause {number}", zh: "原因 {number}"}
row-case: {en: example, zh: 示例用例}
bytes-cut: {en: "the first {shown} of {total:,} wrong bytes in a row", zh: "连续 {total:,} 个错误字节中的前 {shown} 个"}
replay-needs-file: {en: "The file's path is relative to the run's folder.", zh: 文件路径相对于结果目录。}
replay-needs-target: {en: "This run had no live device: replace TARGET with one.", zh: 本次运行没有直接连接设备，请将 TARGET 替换为可连接的目标。}
replay-needs-target-dir:
  en: If the target has relative paths, add --target-dir with the folder that the device ran in.
  zh: 如果目标中含有相对路径，请用 --target-dir 指定设备当时的工作目录。
replay-needs-spec: {en: Replace DIR with the folder of the amended rules., zh: 请将 DIR 替换为修订规则所在的目录。}
row-suspects: {en: other suspects, zh: 其他可疑规则}
row-wrong-inputs: {en: wrong inputs, zh: 出错的输入}
figure-map: {en: "CTRL, with each field's default value.", zh: CTRL 寄存器及各位段的默认值。}
figure-ctrl: {en: "CTRL as it should read, and as the device gave it.", zh: CTRL 的期望值与设备的读回值。}
figure-copy:
  en: "Blocks are numbered from 0, under a loop as loop2.loop1.block. Addresses count bytes; ⋯ shortens a gap. Only bytes that the example reads back are marked."
  zh: "数据块从 0 开始编号，循环模式下记作“loop2.loop1.块号”。地址以字节计，⋯ 表示间隔已缩短。只标记示例中读回的字节。"
figure-copy-partial: {en: " Only some blocks are drawn, so a gap may hold others.", zh: 图中只画出部分数据块，间隔处可能还有其他数据块。}
figure-copy-shared: {en: " A + means that later blocks start at the same address.", zh: “+”表示后续还有数据块从同一地址开始。}
figure-source: {en: "Source: {memory}, {length:,}-byte blocks", zh: "源：{memory}，每块 {length:,} 字节"}
figure-destination: {en: "Destination: {memory}, {length:,}-byte blocks", zh: "目的：{memory}，每块 {length:,} 字节"}
legend-read: {en: bits read, zh: 读取的比特}
legend-wrong-bit: {en: wrong bits, zh: 错误的比特}
legend-data: {en: data, zh: 数据}
legend-fill: {en: fill, zh: 填充}
legend-wrong: {en: wrong bytes, zh: 错误的字节}

not-run: {en: Not run, zh: 未运行的用例}
not-run-intro: {en: These cases are in scope and count as no pass., zh: 以下用例在测试范围内但未运行，不计为通过。}
skip-headers: {en: "Reason|Programs", zh: "原因|程序数"}
not-run-headers: {en: "Reason|Cases|Example", zh: "原因|用例数|示例"}
waivers: {en: Waivers, zh: 豁免}
waiver-headers: {en: "Pattern|Reason|Expires|State|Cases", zh: "匹配模式|理由|有效期至|状态|用例数"}
no-expiry: {en: never, zh: 长期}

included: {en: Included runs, zh: 附加测试}
included-name: {en: "Annex {number} ({kind})", zh: "附件 {number}（{kind}）"}
included-nonconformant: {en: "It failed, so the verdict is nonconformant.", zh: 该项未通过，因此总结论为不符合。}
included-incomplete: {en: It is incomplete., zh: 该项不完整。}
included-target:
  en: "It was run on another target, which gave the same name and version: {target}"
  zh: "该项在另一个目标上运行，其自报的名称和版本与本设备相同：{target}"
included-spec: {en: It was judged under other rules., zh: 该项依据另一套规则判定。}
joint-verdict: {en: Verdict of all runs, zh: 总结论}

pages: {en: The pages' tables, zh: 文档表格}
pages-intro: {en: "The vendor's tables, restated. Each row has the state of the rule behind it.", zh: 以下转述厂商文档中的表格，每行标注其对应规则的状态。}
other-product: {en: Other product, zh: 其他产品}
means-fail: {en: The likeliest cause of a failure., zh: 该规则是某些失败最可能的原因。}
means-waived: {en: The likeliest cause of a failure that is waived., zh: 该规则是某些已豁免的失败最可能的原因。}
means-affected: {en: "It bears on a failure, but another rule is the likelier cause.", zh: 与某些失败有关，但更可能的原因是其他规则。}
means-not-run: {en: None of its cases was run., zh: 其用例均未运行。}
means-partial: {en: Some of its cases passed and some were not run., zh: 部分用例通过，部分未运行。}
means-pass: {en: "It has cases that passed, and no failure points to it.", zh: 有用例通过，且没有失败指向该规则。}
means-untested: {en: No case in this scope rests on it., zh: 本次范围内没有用例涉及该规则。}
means-out-of-scope: {en: It belongs to an optional extension that the device does not declare., zh: 该规则属于设备未声明的可选扩展。}
rules: {en: Rules, zh: 规则}
rules-intro:
  en: A case counts under every rule that decided one of its results or is suspected of its failure, so a rule can pass although one of its cases failed elsewhere. Fail includes crashes and timeouts.
  zh: 一个用例会计入决定其结果的每条规则，以及其失败可能涉及的规则，因此即使某个用例因其他问题失败，该规则仍可能通过。“失败”包含崩溃和超时。
named-rules-intro: {en: The rules and open points that this report names., zh: 本报告提到的规则和待定点。}
rule-headers: {en: "Rule|Statement and source|Cases|Pass|Fail|Not run|Waived|State", zh: "规则编号|内容与出处|用例|通过|失败|未运行|已豁免|状态"}
coverage: {en: Rules and areas judged, zh: 规则与类别的判定情况}
coverage-intro: {en: "This run judged {judged} of the {total} rules and open points.", zh: "规则和待定点共 {total} 条，本次运行判定了其中 {judged} 条。"}
coverage-out-of-scope:
  en: " Another {count} belong to extensions that the device does not declare."
  zh: "另有 {count} 条属于设备未声明的扩展。"
rule-family: {en: Rules, zh: 规则类别}
by-area: {en: Cases by area, zh: 各类别的用例}
bins: {en: Measured coverage, zh: 功能覆盖率}
bins-intro:
  en: "{figure}. A bin is one combination of features under a rule, and is hit only if the call's effect reached a judged reply. So a rule can be judged, and pass, while some of its bins are holes. “ascert cover --holes” names them."
  zh: "{figure}。覆盖仓（bin）是某条规则下的一种特征组合，只有调用的效果体现在已判定的应答中才算命中。因此，一条规则即使已判定并通过，仍可能有覆盖仓未命中。可用 cover 命令的 --holes 选项列出。"
readings: {en: Open points, zh: 待定点}
readings-intro:
  en: Where the sources are silent or disagree, any listed reading conforms if the device keeps to it. Two conformant devices can differ here.
  zh: 对于文档未作说明或相互矛盾之处，设备采用任一已列出的解读并保持一致即为符合。两个符合的设备在这些地方可能表现不同。
reading-headers: {en: "Open point|The device's reading|Supported by|Settled", zh: "待定点|设备采用的解读|依据|确定方式"}
point-declared: {en: by an extension, zh: 由扩展确定}
point-probed: {en: by a probe, zh: 探测得出}
point-pinned: {en: by the certifier, zh: 认证方指定}
point-open: {en: not settled, zh: 未确定}

cases: {en: Cases, zh: 用例}
case-headers: {en: "Case|Level|Weakest source|Cause|Result", zh: "用例|级别|最弱依据|原因|结果"}
cases-shown: {en: "{shown} of {total} shown", zh: "显示 {shown} 项，共 {total} 项"}
search: {en: Search ids and text, zh: 搜索编号或文字}
any-failure: {en: "Fail, crash or timeout", zh: 失败、崩溃或超时}
chosen-rule: {en: "Rule {rule}", zh: "规则 {rule}"}
remove-filter: {en: Remove this filter, zh: 取消此筛选条件}
any-state: {en: Any state, zh: 全部状态}
show-more: {en: Show more, zh: 显示更多}

record: {en: Record and sign-off, zh: 记录与签署}
command: {en: Command, zh: 命令}
target: {en: Target, zh: 目标}
started: {en: Started, zh: 开始时间}
duration: {en: Duration, zh: 耗时}
seconds: {en: "{seconds} s", zh: "{seconds} 秒"}
digest-spec: {en: SHA-256 of the spec, zh: 规则的 SHA-256}
digest-cases: {en: SHA-256 of the cases, zh: 用例的 SHA-256}
digest-waivers: {en: SHA-256 of the waivers, zh: 豁免的 SHA-256}
digest-bins: {en: SHA-256 of the bins hit, zh: 已命中覆盖仓的 SHA-256}
digest-replies: {en: SHA-256 of the replies, zh: 应答的 SHA-256}
audit:
  en: For a run of the fixed suite, “ascert audit” judges the replies in its folder again and compares. Neither that nor a digest can prove that the replies came from the device.
  zh: 对于固定用例集的运行，可用“ascert audit”重新判定结果目录中的应答并与报告比对。复核和摘要都不能证明这些应答确实来自该设备。
sign-off: {en: Sign-off, zh: 签署}
attestation:
  en: "The undersigned confirm that these results were obtained from {device}, with the scope and waivers stated on the first page."
  zh: "签署人确认：本报告的结果取自 {device}，测试范围和豁免如首页所述。"
sign-headers: {en: "Role|Name|Organisation|Date|Signature", zh: "角色|姓名|单位|日期|签名"}
sign-roles: {en: "Tested by|Reviewed by|Approved by", zh: "测试|审核|批准"}

junit-incomplete: {en: "The run is incomplete: cases in scope were not run, or there were none.", zh: 运行不完整：范围内有用例未运行，或没有任何用例。}
junit-nonconformant: {en: The run's verdict is nonconformant., zh: 本次运行的结论为不符合。}

other-device:
  en: "An included run is of the device `{other}`, but this report is of `{device}`. Render it on its own."
  zh: "附加的运行来自设备 `{other}`，而本报告针对 `{device}`。请为其单独生成报告。"
json-include:
  en: "A report.json holds one run, so `--format json` takes no `--include`."
  zh: "一个 report.json 只记录一次运行，因此 `--format json` 不能与 `--include` 同用。"
draft-head:
  en: Give each waiver a reason, and an expiry (YYYY-MM-DD) if it has one. Delete what you do not accept.
  zh: 请为每条豁免填写 reason（理由），如有期限再填写 expires（YYYY-MM-DD）。不予接受的条目请删除。
draft-crashes: {en: "Crashes and timeouts, which no waiver excuses: {count}.", zh: "另有 {count} 个用例崩溃或超时，不能豁免。"}
draft-kind: {en: "{path} is not a run of the fixed suite; only such a run takes waivers.", zh: "{path} 不是固定用例集的运行结果，只有固定用例集可以使用豁免。"}
waiver-lists: {en: "Only one of `case` and `rule` may be a list.", zh: "`case` 和 `rule` 中只能有一个写成列表。"}
