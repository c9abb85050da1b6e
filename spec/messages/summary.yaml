separator: {en: "; ", zh: "；"}
device: {en: Device, zh: 设备}
scope: {en: Scope, zh: 范围}
verdict: {en: Verdict, zh: 结论}
area: {en: Area, zh: 类别}
total: {en: Total, zh: 合计}
reason: {en: Reason, zh: 原因}
state: {en: State, zh: 状态}
waiver: {en: Waiver, zh: 豁免}
verdict-conformant: {en: conformant, zh: 符合}
verdict-nonconformant: {en: nonconformant, zh: 不符合}
verdict-incomplete: {en: incomplete, zh: 不完整}
verdict-nothing-found: {en: no failure found, zh: 未发现失败}
comma: {en: ", ", zh: "，"}
qualified: {en: "{verdict}, {qualifiers}", zh: "{verdict}（{qualifiers}）"}
qualifier-narrowed: {en: in a narrowed scope, zh: 范围已缩小}
qualifier-waived: {en: with waivers, zh: 含豁免}
qualifier-amended: {en: under amended rules, zh: 规则已修订}
edition: {en: Edition, zh: 文档版本}
edition-followed: {en: "{id} ({name})", zh: "{id}（{name}）"}
edition-mixed: {en: "mixed; the device takes readings of different editions: {readings}", zh: "混用；设备采用了不同版本的解读：{readings}"}
edition-unknown: {en: not determined by this run, zh: 本次运行未能确定}
level-functional: {en: Functional, zh: 功能级}
level-diagnostic: {en: Diagnostic, zh: 诊断级}
status-pass: {en: Pass, zh: 通过}
status-fail: {en: Fail, zh: 失败}
status-crash: {en: Crash, zh: 崩溃}
status-timeout: {en: Timeout, zh: 超时}
status-not-run: {en: Not run, zh: 未运行}
status-waived: {en: Waived, zh: 已豁免}
waiver-used: {en: in use, zh: 已生效}
waiver-out-of-scope: {en: excuses nothing in this run, zh: 本次运行未用到}
waiver-expired: {en: expired, zh: 已过期}
waiver-matches-nothing: {en: matches nothing, zh: 没有匹配任何用例}
waiver-now-passes: {en: its cases now pass, zh: 其用例现已通过}
kind-certify: {en: The fixed suite, zh: 固定用例集}
kind-fuzz: {en: Fuzzing, zh: 模糊测试}
kind-sweep: {en: Exhaustive sweep, zh: 穷举扫描}
kind-replay: {en: Replayed programs, zh: 程序重放}
scope-suite: {en: "{level} level, tier {tier}, profile {profile}", zh: "{level}，档位 {tier}，配置集 {profile}"}
scope-extensions: {en: "with the extensions {names}", zh: "含扩展 {names}"}
core: {en: Core, zh: 核心}
extensions: {en: Extensions, zh: 扩展}
named-extensions: {en: "Extensions: {names}", zh: "扩展：{names}"}
extensions-in-state: {en: "{state}: {names}", zh: "{state}：{names}"}
extension-certified: {en: certified, zh: 已认证}
extension-passed: {en: passed but not certified, zh: 用例通过但未获认证}
extension-waived: {en: passed only with waivers, zh: 经豁免后通过}
extension-failed: {en: failed, zh: 未通过}
extension-incomplete: {en: not wholly run, zh: 未全部运行}
extension-untested: {en: offered but not tested, zh: 已提供但未测试}
extension-missing: {en: required but not offered, zh: 认证方要求但未提供}
extension-not-offered: {en: not offered, zh: 未提供}
scope-only: {en: "only {patterns}", zh: "仅限 {patterns}"}
scope-exclude: {en: "excluding {patterns}", zh: "不含 {patterns}"}
scope-shard: {en: "shard {index} of {count}", zh: "第 {index} 个分片（共 {count} 个）"}
effort-fuzz:
  en: "seed {seed}, {programs} programs, {steps} steps judged"
  zh: "种子 {seed}，{programs} 个程序，已判定 {steps} 个步骤"
effort-sweep: {en: "{inputs} inputs", zh: "{inputs} 个输入"}
coverage: {en: Coverage, zh: 功能覆盖率}
bins-hit: {en: "{hit} of {total} bins hit ({share})", zh: "命中 {hit} 个覆盖仓，共 {total} 个（{share}）"}
bin-headers: {en: "Rule|Hit|Bins|Holes|Share", zh: "规则编号|命中|覆盖仓|未命中|覆盖率"}
narrowed: {en: The scope is narrowed; this is not a full certificate., zh: 测试范围已缩小，本结论不是完整认证。}
undeclared:
  en: The cases that the device's hello rules out were left out of the scope.
  zh: 按设备的 hello 声明无法运行的用例已排除在测试范围之外。
fixed-ctrl:
  en: "The device's CTRL is fixed at {value}. Cases ran without their CTRL steps, and no CTRL call was tested."
  zh: "设备的 CTRL 固定为 {value}。用例在去掉 CTRL 步骤后运行，未测试任何 CTRL 接口。"
not-the-suite: {en: This run is not the fixed suite and is no certificate., zh: 本次运行的不是固定用例集，其结论不构成认证。}
waived-count: {en: "Failing cases waived: {count}. This is not a full certificate.", zh: "有 {count} 个失败用例被豁免，本结论不是完整认证。"}
stale-count: {en: "Stale waivers, which fail the run: {count}.", zh: "有 {count} 条豁免已失效，本次运行因此不通过。"}
amended: {en: "Judged under a changed spec: {rules}.", zh: "本次依据修订后的规则判定：{rules}。"}
pinned: {en: "Readings required by the certifier: {readings}.", zh: "认证方指定的解读：{readings}。"}
pinned-edition: {en: "Edition required by the certifier: {edition}.", zh: "认证方指定的文档版本：{edition}。"}
unconfirmed: {en: "Required readings that no probe of this run confirmed: {readings}.", zh: "以下指定的解读在本次运行中未经探测用例确认：{readings}。"}
less-favoured:
  en: "The device takes a less favoured reading, which may be a bug: {reading}. {question} {answer}"
  zh: "设备采用了证据较弱的解读，也可能是缺陷：{reading}。{question}{answer}"
bundled:
  en: "The device is ascert's own bundled simulator (`{target}`). To test yours, give --target."
  zh: "被测设备是 ascert 自带的仿真器（`{target}`）。如需测试自己的设备，请指定 --target。"
resumed-certify:
  en: "Resumed. Cases kept from before: {kept} (started {started}, on {target})."
  zh: "本次为续跑，沿用此前的 {kept} 个用例结果（开始于 {started}，目标为 {target}）。"
resumed-fuzz:
  en: "Resumed. Programs kept from before: {kept} (started {started}, on {target})."
  zh: "本次为续跑，沿用此前的 {kept} 个程序的结果（开始于 {started}，目标为 {target}）。"
resumed-sweep:
  en: "Resumed. Inputs kept from before: {kept} (started {started}, on {target})."
  zh: "本次为续跑，沿用此前的 {kept} 个输入的结果（开始于 {started}，目标为 {target}）。"
unobserved:
  en: "The device stops at a refusal. Cases in which what follows was not observed: {count}."
  zh: "设备在拒绝调用后即停止，有 {count} 个用例的后续状态未能观察。"
emulated: {en: "Emulated by the adapter: {text}", zh: "由适配器代为实现：{text}"}
build: {en: "Build: {text}", zh: "构建版本：{text}"}
row-rule: {en: rule, zh: 规则}
row-when: {en: when, zh: 触发条件}
row-as-if: {en: as if, zh: 如同}
was-refused: {en: "<- refused", zh: "<- 被拒绝"}
must-be-refused: {en: "<- must be refused", zh: "<- 应被拒绝"}
cause-headers: {en: "#|rule|cases|when", zh: "#|规则|用例数|触发条件"}
row-problem: {en: problem, zh: 问题}
row-call: {en: call, zh: 调用}
row-at: {en: at, zh: 位置}
row-input: {en: input, zh: 输入}
row-expected: {en: expected, zh: 期望}
row-actual: {en: actual, zh: 实际}
row-ctrl: {en: CTRL, zh: CTRL}
row-log: {en: log, zh: 日志}
row-also: {en: also, zh: 同因}
row-note: {en: Note, zh: 说明}
row-replay: {en: replay, zh: 重放}
also: {en: "more cases with this cause: {count}", zh: "另有 {count} 个用例出于同一原因"}
unstable: {en: "Unstable: it did not fail again on a fresh device.", zh: "不稳定：在重新启动的设备上未能复现。"}
rule-state-fail: {en: Broken, zh: 违反}
rule-state-waived: {en: Waived, zh: 已豁免}
rule-state-affected: {en: Affected, zh: 受影响}
rule-state-not-run: {en: Not run, zh: 未运行}
rule-state-partial: {en: Partly run, zh: 部分运行}
rule-state-pass: {en: Pass, zh: 通过}
rule-state-untested: {en: No case, zh: 无用例}
rule-state-out-of-scope: {en: Not in scope, zh: 不在范围内}
unknown-names: {en: "The hello lists names that ascert does not know: {names}", zh: "hello 中有 ascert 无法识别的名称：{names}"}
