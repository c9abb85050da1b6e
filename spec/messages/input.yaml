in: {en: "{where}: {cause}", zh: "{where}：{cause}"}
at: {en: "{where}: {place}: {cause}", zh: "{where}：{place}：{cause}"}
not-found: {en: "{path}: no such file or folder.", zh: "{path}：文件或目录不存在。"}
is-folder: {en: "{path} is a folder; a file is needed.", zh: "{path} 是目录，此处需要文件。"}
not-folder: {en: "{path}: a file stands where a folder is needed.", zh: "{path}：此处需要目录，但该位置是文件。"}
no-permission: {en: "{path}: permission denied.", zh: "{path}：没有访问权限。"}
disk-full: {en: "{path}: the disk is full, or a quota or size limit is reached.", zh: "{path}：磁盘已满，或已达到配额、文件大小上限。"}
os-error: {en: "{path}: the system refused: {detail}", zh: "{path}：系统报错：{detail}"}
too-large: {en: "{path} is larger than the limit of {limit} MiB.", zh: "{path} 超过 {limit} MiB 的大小上限。"}
too-deep: {en: "{path} is nested deeper than {limit} levels.", zh: "{path} 的嵌套超过 {limit} 层。"}
too-many-nodes:
  en: "{path} holds more than {limit} values, counting what its aliases stand for."
  zh: "{path} 中的值（含别名展开的部分）超过 {limit} 个。"
too-many-steps: {en: "{path} has more than {limit} steps.", zh: "{path} 的步骤数超过 {limit}。"}
encoding:
  en: "{path} is not UTF-8, UTF-16 or GB18030 text, or holds control characters. Save it as UTF-8."
  zh: "{path} 不是 UTF-8、UTF-16 或 GB18030 文本，或含有控制字符。请以 UTF-8 编码保存。"
config-passed-over:
  en: "{path} was passed over, because another user owns it."
  zh: "已跳过 {path}，因为它属于其他用户。"
config-not-owned:
  en: "The target in {path} cannot be used. Give --target, or replace the file with a copy that you own."
  zh: "无法使用 {path} 中指定的被测设备。请指定 --target，或将该文件换成属于当前用户的副本。"
syntax:
  en: "{path}, line {line}, column {column}: not valid {kind}."
  zh: "{path} 第 {line} 行第 {column} 列：不是有效的 {kind}。"
slip-fence:
  en: "{cause} Line {line} is a Markdown code fence; remove it."
  zh: "{cause}第 {line} 行是 Markdown 代码块标记，请删除。"
slip-tab:
  en: "{cause} Line {line} is indented with a tab; use spaces."
  zh: "{cause}第 {line} 行用制表符缩进，请改用空格。"
slip-space:
  en: "{cause} Line {line} has a no-break or full-width space; use a plain one."
  zh: "{cause}第 {line} 行含有不换行空格或全角空格，请改用半角空格。"
slip-full-width:
  en: "{cause} Line {line} has full-width punctuation or curly quotes; use ASCII."
  zh: "{cause}第 {line} 行含有全角标点或弯引号，请改用半角符号。"
number: {en: "{path} holds a malformed or overlong number.", zh: "{path} 中有格式错误或过长的数字。"}
duplicate-key: {en: "{path}: the key `{name}` is given twice.", zh: "{path}：键 `{name}` 重复出现。"}
version:
  en: "{path} has format version {found}; this ascert reads version {known}. Upgrade ascert."
  zh: "{path} 的格式版本为 {found}，当前 ascert 只能读取版本 {known}。请升级 ascert。"
no-steps: {en: "{path} has no list named `steps`, or the list is empty.", zh: "{path} 中没有名为 `steps` 的列表，或列表为空。"}
unknown: {en: "`{name}` is unknown. Valid: {valid}.", zh: "无法识别 `{name}`。可用的有：{valid}。"}
unknown-near:
  en: "`{name}` is unknown. Did you mean `{nearest}`? Valid: {valid}."
  zh: "无法识别 `{name}`，是否应为 `{nearest}`？可用的有：{valid}。"
missing: {en: "`{name}` is missing.", zh: "缺少 `{name}`。"}
bound: {en: "{value} must be {bound}.", zh: "取值 {value} 须满足 {bound}。"}
type: {en: "expected `{expected}`, found {value}.", zh: "类型应为 `{expected}`，实际为 {value}。"}
malformed: {en: "{value} does not have the required form.", zh: "{value} 的格式不符合要求。"}
hex: {en: "bytes are written as pairs of hex digits, low byte first and without 0x: the half 0x3C00 is 003c.", zh: "字节须写成成对的十六进制数字，低字节在前，不带 0x。例如 half 值 0x3C00 写作 003c。"}
c-type: {en: "{value} does not fit {c_type}.", zh: "{value} 超出 {c_type} 的表示范围。"}
length: {en: "`{name}` has {size} bytes and needs {expected}.", zh: "`{name}` 有 {size} 字节，应为 {expected} 字节。"}
elements: {en: "`{name}` is not a whole number of {dtype} elements.", zh: "`{name}` 的长度不是 {dtype} 元素大小的整数倍。"}
only-cast: {en: "only Cast takes {dtype}.", zh: "只有 Cast 支持 {dtype}。"}
odd-count:
  en: "a Cast to or from a 4-bit type needs an even number of elements, and `{name}` has {count}."
  zh: "源或目的为 4 比特类型的 Cast 要求元素个数为偶数，而 `{name}` 有 {count} 个。"
high-nibble:
  en: "element {index} of `{name}` has a high bit set. Each {dtype} takes the low four bits of a byte of its own: 00 to 0f."
  zh: "`{name}` 中下标为 {index} 的元素高 4 位不为 0。每个 {dtype} 元素独占一个字节的低 4 位，即 00 到 0f。"
outbound-padding: {en: "a UB_TO_OUT copy has no `{name}`.", zh: "UB_TO_OUT 搬运没有 `{name}` 参数。"}
