error: {en: "ascert: {cause}", zh: "ascert：{cause}"}
usage: {en: "{cause} See `{command} --help`.", zh: "{cause}详见 `{command} --help`。"}
usage-other: {en: There are too many or too few arguments., zh: 参数个数不正确。}
no-command: {en: "Name a command: {valid}.", zh: "请指定命令：{valid}。"}
option-value: {en: "`{name}` lacks its value, or takes none.", zh: "`{name}` 缺少取值，或该选项不带取值。"}
choice: {en: "`{name}` takes one of: {valid}.", zh: "`{name}` 只能取以下值之一：{valid}。"}
value: {en: "`{name}` takes {expected}.", zh: "`{name}` 的取值应为{expected}。"}
reading: {en: "`--reading` takes POINT=READING; `ascert spec show open` lists them.", zh: "`--reading` 的格式为“待定点=解读”，可用 `ascert spec show open` 查看。"}
shard: {en: "`--shard {text}` is not I/N with 1 ≤ I ≤ N.", zh: "`--shard {text}` 不符合 I/N 的格式（1 ≤ I ≤ N）。"}
out-of-memory: {en: There is not enough memory for this input., zh: 内存不足，无法处理该输入。}
foreign-file:
  en: "{path} was not written by a run of ascert in that folder and would be overwritten. Choose another --out."
  zh: "{path} 不是 ascert 在该目录中写入的文件，继续运行会将其覆盖。请用 --out 另选目录。"
written: {en: "Reports are in {folder}", zh: "报告已写入 {folder}"}
internal:
  en: "Stopped by an unexpected error: {error}. Set ASCERT_TRACEBACK=1 to see where."
  zh: "因意外错误而停止：{error}。设置 ASCERT_TRACEBACK=1 可查看出错位置。"
range: {en: "`{name}` takes a whole number from {low} to {high}.", zh: "`{name}` 的取值应为 {low} 到 {high} 之间的整数。"}
empty-out: {en: "`--out` is empty; give `.` for the current folder.", zh: "`--out` 为空；如需使用当前目录，请写 `.`。"}
no-target:
  en: "No --target was given and no ascert.toml names one, so this tests ascert's bundled simulator."
  zh: "未指定 --target，ascert.toml 中也没有指定，因此测试的是 ascert 自带的仿真器。"
resume-needs-out: {en: "`--resume` needs the `--out` of the run to carry on.", zh: "使用 `--resume` 时，须用 `--out` 指明要续跑的结果目录。"}
nothing-to-resume: {en: "{folder} holds no run to resume, so a new one starts.", zh: "{folder} 中没有可续跑的运行，将重新开始。"}
unfinished-moved:
  en: "An unfinished run was moved to {folder}. To carry it on, give that as --out, with --resume."
  zh: "一次未完成的运行已移至 {folder}。如需续跑，请将其作为 --out 并加上 --resume。"
journal-unwritten:
  en: "The journal cannot be written. The run goes on, but would lose work if it were killed. {cause}"
  zh: "无法写入运行日志。运行继续进行，但若被强行终止将丢失进度。{cause}"
listed-without-device:
  en: "This lists the core for ascend950. Type --target to list for that device's product and extensions."
  zh: "以下列出的是 ascend950 的核心用例。如需按设备的产品和扩展列出，请在命令行中给出 --target。"
