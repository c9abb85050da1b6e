usage: {en: "Usage:", zh: "用法："}
options: {en: "Options:", zh: 选项：}
commands: {en: "Commands:", zh: 命令：}
task-test: {en: "Test a device:", zh: 测试设备：}
task-elsewhere: {en: "Run the tests on other machines:", zh: 在其他机器上运行测试：}
task-reports: {en: "Read, check and hand in the results:", zh: 查看、复核与提交结果：}
task-stimulus: {en: "Check your own programs and stimulus:", zh: 检查自己的程序和激励：}
task-rules: {en: "Look into the rules and the suite:", zh: 查看规则、检验用例集：}
any-options: {en: "[OPTIONS]", zh: "[选项]"}
any-command: {en: COMMAND, zh: 命令}
takes-seconds: {en: a positive number of seconds, zh: 大于 0 的秒数}
takes-other: {en: another kind of value, zh: 其他类型的值}

ascert:
  en: "Tests whether a device (a simulator, C model, RTL block or chip) follows the vendor's pages on SetCtrlSpr and SetLoopModePara of the Ascend 950. Exit codes: 0 conformant, 1 nonconformant, 2 could not run, 3 incomplete."
  zh: "测试设备（仿真器、C 模型、RTL 或芯片）是否符合 Ascend 950 的 SetCtrlSpr 和 SetLoopModePara 厂商文档。退出码：0 符合，1 不符合，2 无法运行，3 不完整。"

# The list of commands shows the first sentence of each.
init:
  en: Write a starter adapter for your simulator. It goes into DIR, with an ascert.toml that names it as the target. No file is overwritten.
  zh: 生成接入仿真器所需的入门适配器。适配器写入 DIR，同时生成把它设为被测目标的 ascert.toml。不会覆盖任何文件。
init--converter: {en: "Write a starter for testing Python functions that only convert between number types.", zh: 生成用于测试独立的 Python 类型转换函数的入门文件。}
init--language: {en: "The adapter's programming language. Default: python.", zh: 适配器的编程语言，默认为 python。}
certify:
  en: "Run the fixed suite of cases on a device, and write the reports. Exit codes: 0 conformant, 1 nonconformant, 2 could not run, 3 some cases were not run."
  zh: 在设备上运行固定用例集并生成报告。退出码：0 符合，1 不符合，2 无法运行，3 有用例未运行。
certify--list:
  en: "Print the ids of the chosen cases and run nothing. Without --target, it lists the cases for an ascend950 with no extension."
  zh: 只列出所选用例的编号，不运行。未给出 --target 时，按不带扩展的 ascend950 列出。
certify--time:
  en: "Stop after running cases for this many seconds. The most valuable cases go first, and --resume runs the rest."
  zh: 运行用例达到指定秒数后停止。价值最高的用例最先运行，其余的可用 --resume 续跑。
replay:
  en: "Run failures or other program files on a device, and judge them. Give files, a folder of them, or the folder of a run, whose failures are then replayed."
  zh: 在设备上重放并判定失败用例或其他程序文件。可给出文件、存放程序文件的目录，或某次运行的结果目录（重放其失败用例）。
replay--out: {en: "Write the reports to this folder. Default: print the summary only.", zh: 把报告写入该目录，默认只输出摘要。}
fuzz: {en: Search for random programs that a device gets wrong., zh: 随机生成程序，搜索设备出错的情形。}
fuzz--only:
  en: "Aim at an area (ctrl, loop, copy, atomic, cast, arith or mmad) or at conversions, such as cast/float-to-half. May be repeated."
  zh: "只针对某个类别（ctrl、loop、copy、atomic、cast、arith 或 mmad）或某些转换（如 cast/float-to-half）生成程序，可重复使用。"
fuzz--exclude:
  en: "Leave out an area or conversions, named as for --only. uses:NAME leaves out atomics, or an op, type, path or mode, as for certify. May be repeated."
  zh: "避开某个类别或某些转换，写法同 --only。uses:名称 用于避开 atomics（原子操作）或某个步骤、类型、通路、模式，含义同 certify。可重复使用。"
fuzz--time: {en: "Seconds to search. Default: 30, or no limit with --programs.", zh: 搜索的秒数，默认为 30；给出 --programs 时默认不限时。}
fuzz--programs:
  en: "Stop after this many new programs, and measure the coverage of every one. Programs kept from earlier runs, and a few from Hypothesis, run first and are not counted."
  zh: 运行完指定数量的新程序后停止，每个程序都统计覆盖率。此前保留的程序和 Hypothesis 生成的少量程序先运行，不计入该数量。
fuzz--seed: {en: "The random seed, for repeating a search. The report gives the one that was used.", zh: 随机种子，用于重复一次搜索。报告中会给出所用的种子。}
sweep: {en: Judge every input of a conversion or an arithmetic op., zh: 穷举并判定类型转换或算术运算的全部输入。}
sweep--only:
  en: "Run only the sweeps whose id matches. A sweep of 2^32 inputs runs only if this option selects it. May be repeated."
  zh: 只运行编号匹配的扫描。有 2^32 个输入的扫描只在被本选项选中时运行。可重复使用。
sweep--exclude:
  en: "Leave out the sweeps whose id matches. uses:NAME leaves out those with that op or type, and uses:undeclared those that the device says it cannot run. May be repeated."
  zh: "排除编号匹配的扫描。uses:名称 排除用到该步骤或类型的扫描；uses:undeclared 排除按设备的声明无法运行的扫描。可重复使用。"
sweep--shard:
  en: "Split the inputs of each sweep into N parts and run part I, counted from 1. `ascert merge` joins the results."
  zh: "把每个扫描的输入分成 N 份，运行第 I 份（从 1 开始），之后用 `ascert merge` 合并。"
sweep--list: {en: "Print each sweep with its number of inputs, and run nothing.", zh: 只列出各扫描及其输入个数，不运行。}
sweep--fresh: {en: "Start afresh, even if ascert.toml asks to resume.", zh: 即使 ascert.toml 要求续跑，也重新开始。}

export:
  en: "Write the cases to files, for a device that runs elsewhere. They go into the folder DIR, and `ascert verify` judges the device's results."
  zh: "把用例导出为文件，供在别处运行的设备使用。文件写入目录 DIR，设备的结果用 `ascert verify` 判定。"
export--format:
  en: "jsonl (the default) is a file of the protocol's requests. ascendc is a project of Ascend C kernels, and makes silicon the default profile. vectors is $readmemh files for a datapath block."
  zh: "jsonl（默认）为协议请求组成的文件；ascendc 为 Ascend C 核函数工程，默认配置集为 silicon；vectors 为供数据通路模块使用的 $readmemh 文件。"
export--hello:
  en: "A file with the device's hello, the message that says what it can do. Only the cases that it can run are written."
  zh: 含有设备 hello 消息（即其功能声明）的文件，只导出该设备能运行的用例。
export--target:
  en: "Start this device to get its hello, in place of --hello. With neither, the cases suit an ascend950 that checks its arguments and has every op but those of the extensions."
  zh: 启动该设备以获取其 hello 消息，可代替 --hello。两者都未给出时，按检查参数、具备全部核心功能且不带扩展的 ascend950 导出。
export--shard:
  en: "Split the cases into N parts and write part I, counted from 1. `ascert merge` joins the verified results."
  zh: "把用例分成 N 个分片，导出第 I 个（从 1 开始）。各分片判定后用 `ascert merge` 合并。"
verify:
  en: "Judge a device's results for exported cases, and write the reports. DIR is the folder that `ascert export` wrote, and RESULTS is what the device gave back."
  zh: "判定设备运行导出用例所得的结果，并生成报告。DIR 是 `ascert export` 写入的目录，RESULTS 是设备给出的结果。"
merge: {en: Join the parts of a run made with --shard into one report., zh: 把用 --shard 分片运行的结果合并为一份报告。}

report:
  en: Print a stored report in any format and language. FILE is a report.json or the folder of a run.
  zh: 以任意格式和语言输出已保存的报告。FILE 是 report.json 或某次运行的结果目录。
report--format: {en: "What to write. Default: text.", zh: 输出格式，默认为 text。}
report--include: {en: "Add another run of the same device as an annex, such as a fuzz or sweep run. May be repeated.", zh: 把同一设备的其他运行结果（如模糊测试或穷举扫描）作为附件加入，可重复使用。}
diff: {en: Compare two runs case by case. Exit 1 if any case got worse., zh: 逐个用例比较两次运行。有用例变差时退出码为 1。}
diff--all: {en: List every case that changed., zh: 列出所有发生变化的用例。}
waive:
  en: "Draft waivers that accept the known failures of a run. Fill in the reasons, then give the file to `ascert certify --waivers`."
  zh: "为一次运行中的已知失败生成豁免草稿。填写理由后，把文件交给 `ascert certify --waivers`。"
waive--reason: {en: The reason for every new waiver., zh: 所有新增豁免的理由。}
waive--expires: {en: The last day on which the new waivers hold., zh: 新增豁免有效期的最后一天。}
audit:
  en: "Check a report by judging the run's stored replies again. DIR is the folder of the run. Exit 0 if the report agrees, 1 if not."
  zh: 重新判定保存的应答，以复核报告。DIR 是该次运行的结果目录。与报告一致时退出码为 0，否则为 1。
audit--bundle:
  en: "Needed if the run used another version of the suite: the folder that `ascert export` of that release writes."
  zh: "复核其他用例集版本的运行时使用：用该版本的 `ascert export` 导出的目录。"

run:
  en: Show what the reference model does with a program file. Exit 1 if the program breaks a rule.
  zh: 显示参考模型运行某个程序文件的结果。程序违反规则时退出码为 1。
run--json: {en: "Print the replies, broken rules and warnings as JSON.", zh: 以 JSON 输出应答、违反的规则和警告。}
run--reading: &models-reading
  en: "Which answer the model takes where the vendor's sources leave a question open. `ascert spec show open` lists the choices. May be repeated."
  zh: "指定参考模型在某个待定点（厂商资料未说明或说法不一之处）采用的解读，可用 `ascert spec show open` 查看。可重复使用。"
run--edition: &models-edition
  en: "The edition of the vendor's pages that the model follows: original (the default) or 2026-11."
  zh: 参考模型遵循的厂商文档版本：original（默认）或 2026-11。
lint:
  en: "Check a log of API calls against the rules. The log needs no data, since no result is computed. Exit 1 if a call breaks a rule."
  zh: 按规则检查接口调用轨迹。不计算结果，因此轨迹中无需包含数据。有调用违反规则时退出码为 1。
lint--json: {en: Print a JSON line for each broken rule and each warning., zh: 每处违规和每条警告各输出一行 JSON。}
lint--reading: *models-reading
lint--edition: *models-edition
cover:
  en: "Measure the functional coverage of programs and runs. Each PATH is a program file, a log of calls, a run or an export, and they are counted together."
  zh: 统计程序和运行结果的功能覆盖率。PATH 可以是程序文件、调用轨迹、运行结果或导出的用例，各项合并统计。
cover--holes: {en: "Name the coverage bins that nothing hit, and say why some bins are not counted.", zh: 列出未命中的覆盖仓，并说明部分覆盖仓不计入的原因。}
cover--json: {en: "Print one JSON object, with the name of every bin.", zh: 输出一个 JSON 对象，其中含有全部覆盖仓的名称。}
serve:
  en: "Run the reference model as a device or a scoreboard. It reads JSON lines on stdin and answers on stdout."
  zh: 把参考模型作为设备或记分板运行。从标准输入逐行读取 JSON，并向标准输出应答。
serve--reading: *models-reading
serve--edition: *models-edition

spec: {en: "Show or export the rules, or check vendor pages against them.", zh: 查看或导出规则，或核对厂商文档。}
spec-show:
  en: "Print the rules as tables. Give a GLOB, such as loop.addressing or 'ctrl.*', for only the rules whose id matches."
  zh: "以表格形式输出规则。给出 GLOB（如 loop.addressing 或 'ctrl.*'）时，只输出编号匹配的规则。"
spec-export: {en: "Print the rules, a schema or constants for other tools.", zh: 输出供其他工具使用的规则、JSON Schema 或常量。}
spec-export--format:
  en: "json (the default) is the rules. schema, protocol-schema and report-schema are the JSON Schemas of the rules, the protocol and report.json. c and sv are the rules' constants, as a C header and a SystemVerilog package. c-abi is ascert.h, for lib: targets. c-client is the scoreboard's C client, and dpi-c and dpi-sv are its DPI package."
  zh: "json（默认）为规则本身；schema、protocol-schema 和 report-schema 分别为规则、协议和 report.json 的 JSON Schema；c 和 sv 分别以 C 头文件和 SystemVerilog 包给出规则中的常量；c-abi 为 lib: 目标所用的 ascert.h；c-client 为记分板的 C 客户端，dpi-c 和 dpi-sv 为其 DPI 包。"
spec-check-doc:
  en: "Check that saved vendor pages agree with the rules. Exit 1 if a fact differs, and 3 if a page has wording that is not on record."
  zh: 核对保存的厂商页面与规则是否一致。有事实不一致时退出码为 1；页面含有未收录的文字时为 3。
spec-compare:
  en: "Compare two editions or languages of a vendor page. PAGE1 and PAGE2 are any two pages of one API, or two folders of pages."
  zh: 比较厂商页面的两个版本或两种语言。PAGE1 和 PAGE2 可以是同一接口的任意两个页面，也可以是两个存放页面的目录。
spec-compare--unread: {en: "List the constraints that ascert could not parse, and so did not compare.", zh: 列出 ascert 未能解析、因而没有比较的约束。}
spec-extract: {en: Draft rules from the vendor's pages of other APIs., zh: 根据其他接口的厂商页面生成规则草稿。}
spec-extract--out: {en: "Write a file for each page into this folder. Default: print the drafts.", zh: 每个页面生成一个文件并写入该目录，默认直接输出。}
selftest:
  en: Measure how many seeded faults the suite and the fuzzer catch. A seeded fault is the bundled simulator with one planted bug. Exit 1 if the suite misses one.
  zh: 检验用例集和模糊测试能发现多少预置缺陷。预置缺陷即植入了一个缺陷的自带仿真器。用例集有漏检时退出码为 1。
selftest--only: {en: Try only the faults whose name matches. May be repeated., zh: 只检验名称匹配的缺陷，可重复使用。}
selftest--list: {en: Print the faults and run nothing., zh: 只列出缺陷，不运行。}
selftest--tier: {en: "Which set of cases to try. Default: standard.", zh: 要检验的用例档位，默认为 standard。}
selftest--time: {en: "Seconds that the fuzzer gets for each fault. Default: 10.", zh: 模糊测试在每个缺陷上可用的秒数，默认为 10。}
selftest--no-fuzz: {en: "Run the suite, but not the fuzzer.", zh: 只运行用例集，不运行模糊测试。}
selftest--seed: {en: "The fuzzer's random seed. Default: 0.", zh: 模糊测试的随机种子，默认为 0。}

--help: {en: Show this help., zh: 显示本帮助。}
--version: {en: Show the version., zh: 显示版本号。}
--lang: {en: "The language of the output. Default: from the locale.", zh: 输出语言，默认取自区域设置。}
--target:
  en: "The device to test: exec:COMMAND, python:MODULE_OR_FILE:CLASS or lib:PATH.so. Built in are simple (a simulator, and the default), model (the reference model) and fault:NAME (simple with one planted bug)."
  zh: "被测设备：exec:命令、python:模块或文件:类名，或 lib:路径.so。内置的有 simple（自带的仿真器，默认）、model（参考模型）和 fault:名称（植入了一个缺陷的 simple）。"
--target-dir:
  en: "The folder in which the device runs. Paths in --target are relative to it."
  zh: 设备的工作目录，--target 中的路径相对于该目录。
--timeout: {en: "Seconds to wait for each answer of the device. Default: 20.", zh: 等待设备每个应答的秒数，默认为 20。}
--reading:
  en: "Require one answer to a question that the vendor's sources leave open, such as second-set=refused. `ascert spec show open` lists the choices. May be repeated."
  zh: "要求设备在某个待定点（厂商资料未说明或说法不一之处）采用指定的解读，如 second-set=refused，可用 `ascert spec show open` 查看。可重复使用。"
--edition: {en: "Require the device to follow this edition of the vendor's pages: original or 2026-11. Default: either passes.", zh: 要求设备遵循厂商文档的某一版本：original 或 2026-11。默认两者均可。}
--resume: {en: "Carry on an unfinished run in the same folder. What it has judged is not sent again.", zh: 续跑同一目录中未完成的运行，已判定的部分不再发送。}
--spec: {en: A folder of YAML files that amend the bundled rules., zh: 存放规则修订（YAML 文件）的目录。}
--level:
  en: "functional tests valid calls only. diagnostic (the default) also tests that invalid calls are refused."
  zh: functional（功能级）只测试合法调用；diagnostic（诊断级，默认）还要求拒绝不合法的调用。
--tier:
  en: "How many cases: smoke is a quick sample, and full adds to standard (the default)."
  zh: 档位，决定用例的多少：smoke 为快速抽查，standard 为默认，full 最全。
--profile:
  en: "Which areas: full (the default) is all of them, loop is copies, ctrl is CTRL and what it governs, cast is conversions, and silicon is what a real chip can run."
  zh: 配置集，决定测试哪些类别：full（默认）为全部，loop 为搬运，ctrl 为 CTRL 及其控制的运算，cast 为类型转换，silicon 为真实芯片能运行的部分。
--only: {en: "Take only the cases whose id matches, such as loop or 'cast/float-*'. May be repeated.", zh: "只选取编号匹配的用例，如 loop 或 'cast/float-*'。可重复使用。"}
--exclude:
  en: "Leave out the cases whose id matches. uses:NAME leaves out those that use an op, type, path or mode (uses:Mmad), those that use atomics (uses:atomics), or those that the device says it cannot run (uses:undeclared). May be repeated."
  zh: "排除编号匹配的用例。uses:名称 排除用到某个步骤、类型、通路或模式的用例（如 uses:Mmad）；uses:atomics 排除用到原子操作的用例；uses:undeclared 排除按设备的声明无法运行的用例。可重复使用。"
--require: {en: "An optional extension that the device must have in order to pass: vector, four-bit, l1 or cube. May be repeated.", zh: 要求设备具备该扩展，未声明则不能通过：vector、four-bit、l1 或 cube。可重复使用。}
--fail-fast: {en: Stop at the first failure., zh: 首次失败即停止。}
--waivers: {en: "A file of known failures to accept. `ascert waive` drafts one.", zh: "豁免文件，列出予以接受的已知失败。可用 `ascert waive` 生成草稿。"}
--jobs: {en: "Run this many copies of the device at once. Default: 1.", zh: 同时运行的设备实例数，默认为 1。}
--scheduler: {en: Run on the Dask cluster at this address., zh: 在该地址的 Dask 集群上运行。}
--shard: {en: "Split the work into N parts and run part I, counted from 1. `ascert merge` joins the results.", zh: "分成 N 个分片，运行第 I 个（从 1 开始），之后用 `ascert merge` 合并。"}
--out: {en: "The folder for the results. Default: one under ascert-out.", zh: 结果目录，默认位于 ascert-out 下。}
--product: {en: "The product to model. Default: ascend950.", zh: 要模拟的产品，默认为 ascend950。}
--markdown: {en: Print Markdown., zh: 以 Markdown 输出。}
