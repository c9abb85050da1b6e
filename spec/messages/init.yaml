exists:
  en: "Already there: {files}. Nothing was written; name another folder."
  zh: "以下文件已存在：{files}。未写入任何文件，请另选目录。"
written:
  en: |-
    Wrote {files}
    Run:  {commands}
    The toy device in {adapter} has only some of the steps, so its verdict is `incomplete`. Replace it with calls into your simulator.
  zh: |-
    已写入 {files}
    运行：{commands}
    {adapter} 中的示例设备只实现了部分步骤，因此结论为“不完整”。请把它替换为对你的仿真器的调用。
written-converter:
  en: |-
    Wrote {files}
    Run:  {commands}
    Then replace the functions in {adapter} with your own.
  zh: |-
    已写入 {files}
    运行：{commands}
    然后把 {adapter} 中的函数替换为你自己的函数。
converter-language:
  en: "`--converter` writes Python. For C++, `--language cpp` has a Cast to start from."
  zh: "`--converter` 生成的是 Python 代码。C++ 请使用 `--language cpp`，其中含有 Cast 的示例。"

# The comments of the starters.
config:
  en: Defaults for the options of ascert, when it is run in this folder.
  zh: 在本目录下运行 ascert 时，各选项的默认值。
config-scope:
  en: A narrower scope, or more time for a slow simulator. Reports state the scope.
  zh: 可缩小范围，或为较慢的仿真器放宽时限。报告会注明范围。
toy:
  en: |-
    1. YOUR SIMULATOR GOES HERE. This toy stands in for it, so that the adapter runs at once.
    Delete it, and import or link your own.
  zh: |-
    1. 在此接入你的仿真器。下面的示例设备只是占位，使适配器可以立即运行。
    请删除它，改为导入或链接你自己的仿真器。
adapter:
  en: 2. THE ADAPTER. Point each call at your simulator.
  zh: 2. 适配器。请把每个调用转给你的仿真器。
checks:
  en: Turn this on if your simulator refuses invalid calls. Until then it is sent none.
  zh: 若仿真器会拒绝不合法的调用，请开启此项；未开启时只会收到合法调用。
gm-bytes:
  en: Cases that need more GM count as not run. Leave it out if your memory is sparse.
  zh: 需要更大 GM 的用例记为未运行。若仿真器使用稀疏存储，可删去此项。
extensions:
  en: The extensions that you have, such as "vector". Their steps are sent only if named here.
  zh: 仿真器已实现的扩展（例如 "vector"）。只有在此列出，才会收到该扩展的步骤。
power-on:
  en: "Each program starts from power-on: CTRL at its default, loop mode off, no pad value."
  zh: 每个程序都从上电状态开始：CTRL 为默认值，循环模式关闭，未设置填充值。
python-steps:
  en: |-
    One method for each step that you have; cases that need another count as not run.
    `ascert spec export --format protocol-schema` gives the fields of all steps.
    To refuse a call, return {{"error": {{"kind": "range", "param": "loop1Size"}}}}.
  zh: |-
    每个已实现的步骤对应一个方法；需要其他步骤的用例记为未运行。
    各步骤的字段见 `ascert spec export --format protocol-schema`。
    拒绝调用时，返回 {{"error": {{"kind": "range", "param": "loop1Size"}}}}。
c-steps:
  en: |-
    One function for each step that you have; cases that need another count as not run.
    ascert.h declares them all. To refuse a call:
    return ascert_refuse(reply, ASCERT_KIND_RANGE, "loop1Size", NULL);
  zh: |-
    每个已实现的步骤对应一个函数；需要其他步骤的用例记为未运行。
    全部函数的声明见 ascert.h。拒绝调用的写法：
    return ascert_refuse(reply, ASCERT_KIND_RANGE, "loop1Size", NULL);
skip:
  en: A program that the device cannot run is skipped, and counts as not run.
  zh: 设备无法运行的程序应跳过，记为未运行。
make:
  en: Add your simulator's sources or libraries here.
  zh: 在此添加仿真器的源文件或库。
make-cpp:
  en: Add your simulator's sources or libraries here.
  zh: 在此添加仿真器的源文件或库。
config-declared:
  en: Only the cases that the device says it can run. Reports state the scope.
  zh: 只运行设备声明可以运行的用例。报告会注明范围。
config-tier:
  en: With so few cases, the largest tier takes only seconds.
  zh: 用例很少，因此最大的档位也只需数秒。
saturates:
  en: Say whether your functions saturate. Only the cases of that mode are sent.
  zh: 请说明函数是否做饱和处理。只会发送该模式下的用例。
functions:
  en: |-
    YOUR FUNCTIONS GO HERE, one for each conversion and round mode.
    Each takes a NumPy array, or with scalar=True one number.
  zh: |-
    在此接入你的函数，每种转换和舍入模式各一个。
    函数接收 NumPy 数组；指定 scalar=True 时每次接收一个数。
dispatch:
  en: Turns the type codes of a step into C++ types, for a simulator that is written as templates.
  zh: 把步骤中的类型编码转换为 C++ 类型，供以模板形式编写的仿真器使用。
dispatch-one:
  en: Calls `call` with a zero of the code's type.
  zh: 以该编码对应类型的零值为参数调用 `call`。
dispatch-two:
  en: The same for two types, as Cast and Mmad have.
  zh: 同上，用于 Cast、Mmad 等涉及两种类型的步骤。
types:
  en: |-
    Your types; the device is sent no others. Any class of the element's size will do, as in
    ascert::Type<ASCERT_DTYPE_HALF, my::half>.
  zh: |-
    仿真器支持的类型，设备不会收到其他类型。可使用与元素等宽的任意类，例如
    ascert::Type<ASCERT_DTYPE_HALF, my::half>。
fixed-ctrl:
  en: The value of CTRL that the simulator always behaves as. Delete this if you add ascert_SetCtrlSpr.
  zh: 仿真器的行为始终对应的 CTRL 取值。若添加了 ascert_SetCtrlSpr，请删除此函数。
pairs:
  en: Every pair of your types is compiled. Skip those that you lack with `if constexpr` and ascert_skip.
  zh: 每一对类型都会被实例化。未实现的类型对请用 `if constexpr` 和 ascert_skip 跳过。
