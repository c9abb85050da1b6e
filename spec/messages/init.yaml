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
  en: Add your simulator's sources or libraries here. For C++, use $(CXX).
  zh: 在此添加仿真器的源文件或库。C++ 请改用 $(CXX)。
