usage: {en: "Usage:", zh: "用法："}
options: {en: Options, zh: 选项}
commands: {en: Commands, zh: 命令}
any-options: {en: "[OPTIONS]", zh: "[选项]"}
any-command: {en: COMMAND, zh: 命令}
takes-seconds: {en: a positive number of seconds, zh: 正的秒数}
takes-integer: {en: a whole number within its range, zh: 允许范围内的整数}
takes-other: {en: another kind of value, zh: 其他类型的值}

ascert:
  en: "A compliance suite and fuzzer for SetCtrlSpr and SetLoopModePara of the Ascend 950. Exit codes: 0 conformant, 1 nonconformant, 2 could not run, 3 incomplete."
  zh: "面向 Ascend 950 的 SetCtrlSpr 和 SetLoopModePara 的符合性测试套件与模糊测试工具。退出码：0 符合，1 不符合，2 无法运行，3 不完整。"
certify: {en: Run the fixed suite against a device and write its reports., zh: 对设备运行固定用例集并生成报告。}
replay: {en: Judge one program file on a device., zh: 在设备上运行并判定一个程序文件。}
run: {en: Run a program on the reference model., zh: 在参考模型上运行程序。}
serve: {en: Serve the reference model as a device on stdio., zh: 把参考模型作为设备，通过标准输入输出提供服务。}
spec: {en: "Show or export the rules, or check vendor pages.", zh: 查看或导出规则，或核对厂商文档。}
spec-show: {en: Print the rules as tables., zh: 以表格形式输出规则。}
spec-export: {en: Print the rules or a schema for other tools., zh: 输出供其他工具使用的规则或 JSON Schema。}

--help: {en: Show this help., zh: 显示本帮助。}
--version: {en: Show the version., zh: 显示版本号。}
--lang: {en: "The language. Default: from the locale.", zh: 输出语言，默认取自区域设置。}
--target:
  en: "The device: simple (the default), model, fault:NAME, exec:COMMAND, python:MODULE_OR_FILE:CLASS or lib:PATH.so."
  zh: "被测设备：simple（默认）、model、fault:名称、exec:命令、python:模块或文件:类名，或 lib:路径.so。"
--timeout: {en: "Seconds to wait for each answer. Default: 20.", zh: 等待每个应答的秒数，默认为 20。}
--reading: {en: Fix the reading of an open point. May be repeated., zh: 指定某个待定点的解读，可重复使用。}
--spec: {en: A folder of amendments to the rules., zh: 存放规则修订的目录。}
--level: {en: "Default: diagnostic, which includes functional.", zh: 默认为 diagnostic（诊断级），其中包含 functional（功能级）。}
--tier: {en: "How many cases. Default: standard.", zh: 用例档位，默认为 standard。}
--profile: {en: "Which areas. Default: full.", zh: 配置集，默认为 full。}
--only: {en: Only the cases whose id matches. May be repeated., zh: 只运行编号匹配的用例，可重复使用。}
--list: {en: Print the ids in scope and run nothing., zh: 只列出范围内的用例编号，不运行。}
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
