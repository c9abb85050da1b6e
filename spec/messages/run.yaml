no-cases:
  en: No case is selected. Check --only, --tier, --level and --profile with --list.
  zh: 没有选中任何用例。请用 --list 检查 --only、--tier、--level 和 --profile。
needs-checks: {en: "The device does not check its arguments (`checks` is false).", zh: "设备不检查参数（`checks` 为 false）。"}
needs-power-on: {en: "The device cannot start from power-on (`powerOn` is false).", zh: "设备无法从上电状态开始运行（`powerOn` 为 false）。"}
needs-gm: {en: "The case needs more GM than the device's `gmBytes` of {limit}.", zh: "用例所需的 GM 超过设备声明的 `gmBytes`（{limit}）。"}
lacks: {en: "The device's `{field}` does not list {value}.", zh: "设备声明的 `{field}` 中没有 {value}。"}
no-reply: {en: The results hold no reply to this case., zh: 结果文件中没有该用例的应答。}
skipped: {en: "The device skipped it: {reason}", zh: "设备跳过了该用例：{reason}"}
interrupted: {en: The run was interrupted., zh: 运行被中断。}
fail-fast: {en: The run stopped at its first failure (--fail-fast)., zh: 运行在首次失败时停止（--fail-fast）。}
keeps-dying:
  en: "The run ended early: the device keeps dying ({deaths} crashes and timeouts)."
  zh: "设备反复崩溃或超时（共 {deaths} 次），运行提前结束。"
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
