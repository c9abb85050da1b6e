usage: {en: "Usage:", zh: "用法："}
options: {en: Options, zh: 选项}
commands: {en: Commands, zh: 命令}
any-options: {en: "[OPTIONS]", zh: "[选项]"}
any-command: {en: COMMAND, zh: 命令}
takes-seconds: {en: a positive number of seconds, zh: 大于 0 的秒数}
takes-other: {en: another kind of value, zh: 其他类型的值}

ascert:
  en: "A compliance suite and fuzzer for SetCtrlSpr and SetLoopModePara of the Ascend 950. Exit codes: 0 conformant, 1 nonconformant, 2 could not run, 3 incomplete."
  zh: "面向 Ascend 950 的 SetCtrlSpr 和 SetLoopModePara 的符合性测试套件与模糊测试工具。退出码：0 符合，1 不符合，2 无法运行，3 不完整。"
certify: {en: Run the fixed suite against a device and write its reports., zh: 对设备运行固定用例集并生成报告。}
certify--list: {en: "Print the ids in scope and run nothing. With no --target, those of the core for ascend950.", zh: 只列出范围内的用例编号，不运行。未给出 --target 时列出 ascend950 的核心用例。}
certify--time: {en: "Stop after so many seconds of cases, which run most valuable first. --resume carries on.", zh: 用例按价值从高到低运行，达到指定秒数后停止，之后可用 --resume 续跑。}
replay: {en: "Judge program files on a device: those named, those in a folder, or a run's failures.", zh: 在设备上运行并判定程序文件：可给出文件、目录，或某次运行的结果目录（重放其失败用例）。}
replay--out: {en: "Write the reports to this folder. Default: print the summary only.", zh: 把报告写入该目录，默认只输出摘要。}
run: {en: Run a program on the reference model., zh: 在参考模型上运行程序。}
lint: {en: "Check a log of calls against the rules, moving no data. Exit 1 if one is broken.", zh: 按规则检查调用轨迹，不搬运数据。违反规则时退出码为 1。}
lint--json: {en: Print a JSON line for each broken rule and each warning., zh: 每处违规和每条警告各输出一行 JSON。}
serve: {en: "Serve the reference model on stdio, as a device and as a scoreboard.", zh: 把参考模型作为设备和记分板，通过标准输入输出提供服务。}
export: {en: "Write the suite to the folder DIR, for a device that runs elsewhere.", zh: 把用例集导出到目录 DIR，供在别处运行的设备使用。}
export--format: {en: "jsonl (the default) is the protocol as a file; ascendc is a project of Ascend C kernels, with the profile silicon by default; vectors is $readmemh files for a datapath block.", zh: "jsonl（默认）为文件形式的协议消息；ascendc 为 Ascend C 核函数工程，默认配置集为 silicon；vectors 为供数据通路模块使用的 $readmemh 文件。"}
export--hello: {en: "A file with the device's hello. Only the cases that it can run are written.", zh: 含有设备 hello 消息的文件，只导出该设备能运行的用例。}
export--target: {en: "Ask this device for its hello. Default: an ascend950 that has everything.", zh: 向该设备获取 hello 消息，默认按功能齐全的 ascend950 导出。}
verify: {en: "Judge RESULTS, a device's replies to the export in DIR, and write the reports.", zh: 判定设备对 DIR 中导出用例的应答 RESULTS，并生成报告。}
audit: {en: "Judge the replies kept in a run's folder again. Exit 0 if its report agrees, 1 if not.", zh: 重新判定结果目录中保留的应答。与报告一致时退出码为 0，否则为 1。}
audit--bundle: {en: "For a run of another suite version: an export of its cases by that release.", zh: 复核其他用例集版本的运行时，指定该版本导出的用例目录。}
merge: {en: "Join the reports of a run's shards into one.", zh: 把一次运行的各分片报告合并为一份。}
spec: {en: "Show or export the rules, or check vendor pages.", zh: 查看或导出规则，或核对厂商文档。}
report: {en: Print a stored report in any format and language., zh: 以任意格式和语言输出已保存的报告。}
report--format: {en: "What to write. Default: text.", zh: 输出格式，默认为 text。}
report--include: {en: "Add another run of the same device, such as a fuzz or sweep report. May be repeated.", zh: 附上同一设备的其他运行结果（如模糊测试或穷举扫描），可重复使用。}
cover: {en: "Measure the coverage of program files, traces, runs and exports together.", zh: 合并统计程序文件、调用轨迹、运行结果和导出用例的功能覆盖率。}
cover--holes: {en: "Name the bins that nothing hit, and say why others are left out.", zh: 列出未命中的覆盖仓，并说明其他覆盖仓被排除的原因。}
cover--json: {en: "Print one JSON object, with the name of every bin.", zh: 输出一个 JSON 对象，其中含有全部覆盖仓的名称。}
diff: {en: Compare two runs. Exit 1 if any case got worse., zh: 比较两次运行；有用例变差时退出码为 1。}
diff--all: {en: List every case that changed., zh: 列出所有发生变化的用例。}
waive: {en: Print a draft waiver file for the failures of a run., zh: 针对一次运行中的失败输出豁免文件草稿。}
waive--reason: {en: The reason for every new waiver., zh: 所有新增豁免的理由。}
waive--expires: {en: The last day on which the new waivers hold., zh: 新增豁免有效期的最后一天。}
spec-show: {en: Print the rules as tables., zh: 以表格形式输出规则。}
spec-export: {en: "Print the rules, a schema or constants for other tools.", zh: 输出供其他工具使用的规则、JSON Schema 或常量。}
spec-export--format:
  en: "json (the default) is the rules; c and sv are their constants as a C header and a SystemVerilog package; c-abi is ascert.h, for lib: targets; c-client is the scoreboard's C client, and dpi-c and dpi-sv are its DPI package."
  zh: "json（默认）为规则本身；c 和 sv 分别以 C 头文件和 SystemVerilog 包给出其中的常量；c-abi 为 lib: 目标所用的 ascert.h；c-client 为记分板的 C 客户端，dpi-c 和 dpi-sv 为其 DPI 包。"
init: {en: Write a starter adapter and its ascert.toml. No file is overwritten., zh: 生成入门适配器及其 ascert.toml，不会覆盖任何文件。}
init--converter: {en: Write a starter for bare conversion functions in Python., zh: 为独立的 Python 类型转换函数生成入门文件。}
init--language: {en: "The adapter's programming language. Default: python.", zh: 适配器的编程语言，默认为 python。}
spec-check-doc: {en: Check vendor pages against the rules., zh: 核对厂商页面与规则是否一致。}
spec-compare: {en: "Compare two editions or languages of a page, or two folders.", zh: 比较页面的两个版本或两种语言，也可比较两个目录。}
spec-compare--unread: {en: List the constraints that were not read as facts., zh: 列出未能读作事实的约束。}
spec-extract: {en: Draft rules from the pages of other APIs., zh: 根据其他接口的页面生成规则草稿。}
spec-extract--out: {en: "Write one file a page here. Default: print them.", zh: 每个页面生成一个文件并写入该目录，默认直接输出。}

--help: {en: Show this help., zh: 显示本帮助。}
--version: {en: Show the version., zh: 显示版本号。}
--lang: {en: "The language. Default: from the locale.", zh: 输出语言，默认取自区域设置。}
--target:
  en: "The device: simple (the default), model, fault:NAME, exec:COMMAND, python:MODULE_OR_FILE:CLASS or lib:PATH.so."
  zh: "被测设备：simple（默认）、model、fault:名称、exec:命令、python:模块或文件:类名，或 lib:路径.so。"
--target-dir:
  en: "The folder in which the device runs. Paths in --target are relative to it."
  zh: 设备的工作目录，--target 中的路径相对于该目录。
--timeout: {en: "Seconds to wait for each answer. Default: 20.", zh: 等待每个应答的秒数，默认为 20。}
--reading: {en: Fix the reading of an open point. May be repeated., zh: 指定某个待定点的解读，可重复使用。}
--edition: {en: "Require the readings of one edition of the vendor's pages: original or 2026-11.", zh: 要求设备遵循厂商文档的某一版本：original 或 2026-11。}
--resume: {en: "Carry on the run in the same folder, sending only what it has not judged.", zh: 续跑同一目录中的运行，只发送尚未判定的部分。}
--spec: {en: A folder of amendments to the rules., zh: 存放规则修订的目录。}
--level: {en: "Default: diagnostic, which includes functional.", zh: 默认为 diagnostic（诊断级），其中包含 functional（功能级）。}
--tier: {en: "How many cases. Default: standard.", zh: 用例档位，默认为 standard。}
--profile: {en: "Which areas. Default: full.", zh: 配置集，默认为 full。}
--only: {en: Only the cases whose id matches. May be repeated., zh: 只运行编号匹配的用例，可重复使用。}
--exclude:
  en: "Leave out the cases whose id matches. uses:NAME leaves out those that use atomics, or an op, type, path or mode, or anything undeclared. May be repeated."
  zh: "排除编号匹配的用例。uses:名称 排除用到 atomics（原子操作）、某个步骤、类型、通路、模式或 undeclared（设备未声明的功能）的用例。可重复使用。"
--require: {en: "An extension that the device must have in order to pass: vector, four-bit, l1 or cube. May be repeated.", zh: 要求设备具备该扩展，未声明则不能通过：vector、four-bit、l1 或 cube。可重复使用。}
--fail-fast: {en: Stop at the first failure., zh: 首次失败即停止。}
--waivers: {en: A file of waivers., zh: 豁免文件。}
--jobs: {en: Run so many devices at once., zh: 同时运行的设备实例数。}
--scheduler: {en: Run on the Dask cluster at this address., zh: 在该地址的 Dask 集群上运行。}
--shard: {en: "Run part I of N, counted from 1, for `ascert merge`.", zh: "运行 N 个分片中的第 I 个（从 1 开始），之后用 `ascert merge` 合并。"}
--out: {en: "The folder for the results. Default: one under ascert-out.", zh: 结果目录，默认位于 ascert-out 下。}
--product: {en: "The product to model. Default: ascend950.", zh: 要模拟的产品，默认为 ascend950。}
--json: {en: Print the protocol's replies as JSON., zh: 以 JSON 输出协议格式的应答。}
--markdown: {en: Print Markdown., zh: 以 Markdown 输出。}
--format: {en: What to write., zh: 输出格式。}
fuzz: {en: Search for programs that a device gets wrong., zh: 搜索会使设备出错的程序。}
fuzz--only:
  en: "Aim at an area (ctrl, loop, copy, atomic, cast, arith or mmad) or at conversions, such as cast/float-to-half. May be repeated."
  zh: "只针对某个类别（ctrl、loop、copy、atomic、cast、arith 或 mmad）或某些转换（如 cast/float-to-half）生成程序，可重复使用。"
fuzz--exclude:
  en: "Keep away from an area, from conversions, or from uses:NAME as for certify. May be repeated."
  zh: "避开某个类别、某些转换，或 uses:名称（含义同 certify）。可重复使用。"
fuzz--time: {en: "Seconds to search. Default: 30.", zh: 搜索的秒数，默认为 30。}
fuzz--programs: {en: "Stop after so many numbered programs, which follow the corpus and those of Hypothesis. All are measured for coverage.", zh: 运行完指定数量的编号程序后停止（不含此前重放的语料库和由 Hypothesis 生成的程序）。每个程序都计入覆盖率。}
--seed: {en: The same seed gives the same programs., zh: 相同的种子生成相同的程序。}
sweep: {en: Judge every input of a conversion., zh: 穷举并判定一种转换的全部输入。}
sweep--only: {en: "Only the sweeps whose id matches. Those of 2^32 inputs run only when named.", zh: 只运行编号匹配的扫描。2^32 个输入的扫描只在指定时运行。}
sweep--shard: {en: "Run part I of N of the inputs of each sweep, counted from 1, for `ascert merge`.", zh: "把每个扫描的输入分成 N 份，运行第 I 份（从 1 开始），之后用 `ascert merge` 合并。"}
sweep--list: {en: Print every sweep with its number of inputs., zh: 列出所有扫描及其输入个数。}
sweep--fresh: {en: "Start afresh, even if ascert.toml asks to resume.", zh: 即使 ascert.toml 要求续跑，也重新开始。}
selftest: {en: Run the suite and the fuzzer against the seeded faults., zh: 用预置缺陷检验用例集和模糊测试。}
selftest--only: {en: Only the faults whose name matches., zh: 只检验名称匹配的缺陷。}
selftest--list: {en: Print the faults and run nothing., zh: 只列出缺陷，不运行。}
selftest--time: {en: "Seconds that the fuzzer gets for each fault. Default: 10.", zh: 模糊测试在每个缺陷上可用的秒数，默认为 10。}
selftest--no-fuzz: {en: Run only the suite., zh: 只运行用例集。}
