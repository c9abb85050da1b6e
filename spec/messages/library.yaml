cannot-load:
  en: "{path} cannot be loaded as a shared library (build it with -shared -fPIC): {detail}"
  zh: "无法将 {path} 作为共享库加载（请用 -shared -fPIC 编译）：{detail}"
no-entry-point:
  en: "{path} does not export `{name}`. Define it as ascert.h declares it; `ascert spec export --format c-abi` prints that header."
  zh: "{path} 没有导出 `{name}`。请按 ascert.h 中的声明定义该函数；可用 `ascert spec export --format c-abi` 输出该头文件。"
no-description: {en: "{path}: `ascert_hello` returned NULL.", zh: "{path}：`ascert_hello` 返回了 NULL。"}
version:
  en: "{path} has ABI version {found}; this ascert needs {known}. Set `abi` to ASCERT_ABI_VERSION, and rebuild with the header from `ascert spec export --format c-abi`."
  zh: "{path} 的 ABI 版本为 {found}，当前 ascert 需要版本 {known}。请把 `abi` 设为 ASCERT_ABI_VERSION，并使用 `ascert spec export --format c-abi` 输出的头文件重新编译。"
no-steps:
  en: "{path} exports no step function, such as `ascert_SetCtrlSpr`."
  zh: "{path} 没有导出任何步骤函数（例如 `ascert_SetCtrlSpr`）。"
bad-set:
  en: "{path}: `{name}` of `ascert_hello` holds a value that is no enumerator of ascert.h."
  zh: "{path}：`ascert_hello` 的 `{name}` 中含有 ascert.h 未定义的枚举值。"
overrun:
  en: "`ascert_{op}` wrote past the {size} bytes of `reply->data`."
  zh: "`ascert_{op}` 的写入超出了 `reply->data` 的 {size} 字节。"
bad-status:
  en: "`ascert_{op}` returned {status}, which is no `ascert_status`."
  zh: "`ascert_{op}` 返回了 {status}，不是有效的 `ascert_status`。"

# The exported constants.
constants-title:
  en: "The limits, CTRL fields and encodings of the rules, version {version}. Written by `ascert spec export`; do not edit."
  zh: "规则（版本 {version}）中的约束、CTRL 位段和编码。由 `ascert spec export` 生成，请勿修改。"
constants-legend:
  en: "MIN and MAX are both allowed. A TYPES constant has the bit of each ASCERT_DTYPE in ascert.h that it covers."
  zh: "MIN 和 MAX 本身均为合法值。TYPES 常量按 ascert.h 中 ASCERT_DTYPE 的编号，把所含的数据类型逐位置 1。"
constants-amended: {en: "Amended: {rules}", zh: "已修订：{rules}"}
constants-register:
  en: The bits of all documented CTRL fields, and their defaults. Other bits are not judged.
  zh: 文档列出的全部 CTRL 位段所占的比特及其默认值。其他比特不作判定。
constants-clash:
  en: "The rule `{rule}` gives the constant {name}, which is already taken. Rename the rule."
  zh: "规则 `{rule}` 生成的常量 {name} 与已有常量重名。请重命名该规则。"
constants-too-wide:
  en: "The rule `{rule}` gives {name} a value that does not fit 64 bits."
  zh: "规则 `{rule}` 中 {name} 的取值超出 64 位。"
