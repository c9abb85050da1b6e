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
