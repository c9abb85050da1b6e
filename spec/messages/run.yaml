no-cases:
  en: No case is selected. Check --only, --exclude, --tier, --level and --profile with --list.
  zh: 没有选中任何用例。请用 --list 检查 --only、--exclude、--tier、--level 和 --profile。
no-sweeps:
  en: No sweep is selected. Check --only and --exclude with --list.
  zh: 没有选中任何扫描。请用 --list 检查 --only 和 --exclude。
only-large-sweeps:
  en: "Each sweep that is left has 2^32 inputs, and runs only when it is named, as by `--only {example}`."
  zh: "剩下的扫描都有 2^32 个输入，只在指定时运行，例如 `--only {example}`。"
needs-checks: {en: "The device does not check its arguments (`checks` is false).", zh: "设备不检查参数（`checks` 为 false）。"}
needs-power-on: {en: "The device cannot start from power-on (`powerOn` is false).", zh: "设备无法从上电状态开始运行（`powerOn` 为 false）。"}
needs-gm: {en: "The case needs more GM than the device's `gmBytes` of {limit}.", zh: "用例所需的 GM 超过设备声明的 `gmBytes`（{limit}）。"}
lacks: {en: "The device's `{field}` does not list {value}.", zh: "设备声明的 `{field}` 中没有 {value}。"}
bare-code:
  en: "The program gives the path of the extension {extension} as a bare number, which is sent only to a device without it."
  zh: "程序以数字而非名称给出了扩展 {extension} 的通路，这种写法只会发给不具备该扩展的设备。"
reading-against-extension:
  en: "The reading {point}={reading} cannot be required of this device: the extensions in its hello imply `{implied}`."
  zh: "不能要求该设备采用解读 {point}={reading}：其 hello 中列出的扩展意味着解读 `{implied}`。"
no-reply: {en: The results hold no reply to this case., zh: 结果文件中没有该用例的应答。}
skipped: {en: "The device skipped it: {reason}", zh: "设备跳过了该用例：{reason}"}
interrupted: {en: The run was interrupted., zh: 运行被中断。}
fail-fast: {en: The run stopped at its first failure (--fail-fast)., zh: 运行在首次失败时停止（--fail-fast）。}
out-of-time:
  en: "The run stopped when its {seconds} s were spent (--time). --resume carries on in the same folder."
  zh: "{seconds} 秒的时间预算已用完（--time），运行随即停止。可用 --resume 在同一目录中续跑。"
keeps-dying:
  en: "The run ended early: the device keeps dying ({deaths} crashes and timeouts)."
  zh: "设备反复崩溃或超时（共 {deaths} 次），运行提前结束。"
no-workers: {en: "Cannot start {jobs} worker processes: {detail}", zh: "无法启动 {jobs} 个工作进程：{detail}"}
workers-lost: {en: The workers were lost., zh: 工作进程已丢失。}
no-scheduler: {en: "No Dask scheduler answers at {address}.", zh: "无法连接 {address} 上的 Dask 调度器。"}
needs-extra:
  en: "This needs the `{extra}` extra. In a checkout of ascert, run: pip install '.[{extra}]'"
  zh: "此功能需要可选依赖 `{extra}`。请在 ascert 源码目录中运行：pip install '.[{extra}]'"
not-a-report: {en: "{path} is not an ascert report, or is damaged at {place}.", zh: "{path} 不是 ascert 报告，或在 {place} 处已损坏。"}
waiver-date: {en: "`{text}` is not a date written YYYY-MM-DD.", zh: "`{text}` 不是 YYYY-MM-DD 格式的日期。"}
waiver-pattern: {en: "A waiver needs a `case` or a `rule` pattern.", zh: "豁免须给出 `case` 或 `rule` 匹配模式。"}
waiver-reason: {en: "A waiver needs a `reason`.", zh: "豁免须填写 `reason`（理由）。"}
pytest-incomplete: {en: "ascert: incomplete. Cases in scope that were not run: {count}.", zh: "ascert：结果不完整，范围内有 {count} 个用例未运行。"}
idle-pattern:
  en: "`--only {pattern}` selects no case in this tier, level and profile that is not excluded. Check them with --list."
  zh: "`--only {pattern}` 在当前档位、级别和配置集下没有选中任何未被排除的用例。请用 --list 检查。"
idle-requirement:
  en: "`--require {extension}` cannot be met: no case of that extension is in this scope, for this product and these rules."
  zh: "无法满足 `--require {extension}`：对于该产品和这套规则，当前范围内没有该扩展的用例。"
reading-needs-checks:
  en: "The required reading {point}={reading} is a refusal, but the device refuses nothing (`checks` is false)."
  zh: "指定的解读 {point}={reading} 要求拒绝调用，但设备不检查参数（`checks` 为 false）。"
terminated: {en: "The run was ended by the signal {name}.", zh: "运行被信号 {name} 终止。"}
killed:
  en: "The folder holds no report of this run: it was killed, is still going, or a later start failed. --resume completes it."
  zh: "目录中没有该次运行的报告：它已被强行终止、仍在进行，或之后的一次启动未成功。可用 --resume 完成。"
other-reasons: {en: Other reasons., zh: 其他原因。}
never-started:
  en: "{path} holds no run: the last one there could not start. Any earlier ones are in its folder `earlier`."
  zh: "{path} 中没有运行结果：最近一次运行未能启动。此前的结果（如有）位于其 `earlier` 目录。"
bad-journal: {en: "{path} is not an ascert journal, or is damaged at line {line}.", zh: "{path} 不是 ascert 运行日志，或第 {line} 行已损坏。"}
still-running: {en: "Another ascert is still writing {path}.", zh: "另一个 ascert 进程仍在写入 {path}。"}
cannot-resume: {en: "The run cannot be resumed. {cause} Without --resume a new one starts.", zh: "无法续跑。{cause}去掉 --resume 可重新开始。"}
resume-kind: {en: The folder holds the results of another command., zh: 该目录中是其他命令的结果。}
resume-release: {en: "It was begun by another release of ascert ({version}).", zh: "该次运行由另一版本的 ascert（{version}）开始。"}
resume-option: {en: "Its scope was different: {option} has changed.", zh: "其测试范围不同：{option} 已改变。"}
resume-rules: {en: The rules have changed., zh: 规则已改变。}
resume-hello: {en: "The device's hello has changed in `{name}`.", zh: "设备 hello 中的 `{name}` 已改变。"}
fixed-differs:
  en: "The device's `fixedCtrl` gives other results than the CTRL values of the case do. Such a device needs `--tier full`."
  zh: "设备的 `fixedCtrl` 与用例所用的 CTRL 取值得出的结果不同。此类设备需使用 `--tier full`。"
fixed-tests-calls:
  en: "The case tests the CTRL calls, and the device's CTRL is fixed (`fixedCtrl`)."
  zh: "该用例测试的是 CTRL 接口本身，而设备的 CTRL 为固定值（`fixedCtrl`）。"
fixed-and-settable:
  en: "The hello has both `fixedCtrl` and the op SetCtrlSpr. `fixedCtrl` is for a device that cannot set CTRL: drop one of them."
  zh: "hello 中同时声明了 `fixedCtrl` 和 SetCtrlSpr。`fixedCtrl` 仅用于无法设置 CTRL 的设备，请去掉其中之一。"
fixed-reserved:
  en: "The hello's `fixedCtrl` has the reserved code {code} in {field}."
  zh: "hello 的 `fixedCtrl` 中，{field} 取了保留值 {code}。"
no-program-files: {en: "{path} holds no program file (.json, .yaml or .yml).", zh: "{path} 中没有程序文件（.json、.yaml 或 .yml）。"}
no-failure-files: {en: "The run in {path} left no failure file to replay.", zh: "{path} 中的运行没有留下可重放的失败文件。"}
