# export
exported:
  en: "Wrote {programs} programs to {folder}, for a scope of {cases} cases."
  zh: "已向 {folder} 写入 {programs} 个程序，范围内共有 {cases} 个用例。"
next:
  en: "Next:\n  SIMULATOR < {cases} > results.jsonl\n  ascert verify {folder} results.jsonl"
  zh: "下一步：\n  仿真器 < {cases} > results.jsonl\n  ascert verify {folder} results.jsonl"
next-aborts:
  en: "The device refuses by dying, so it must be started again each time. Next:\n  python3 {driver} SIMULATOR > results.jsonl\n  ascert verify {folder} results.jsonl"
  zh: "该设备以退出的方式拒绝调用，每次退出后都须重新启动。下一步：\n  python3 {driver} 仿真器 > results.jsonl\n  ascert verify {folder} results.jsonl"
hello-or-target: {en: "Give --hello or --target, not both.", zh: "--hello 和 --target 只能指定一个。"}
nothing-to-run: {en: "By its hello, the device can run none of the cases in scope.", zh: "按设备的 hello 消息，范围内没有它能运行的用例。"}
foreign-file:
  en: "{path} was not written by an export, or has been changed since, and would be overwritten. Choose another folder."
  zh: "{path} 不是导出时写入的文件，或导出后已被修改，继续导出会将其覆盖。请另选目录。"
too-many-shards: {en: "{shards} shards are too many for a scope of {cases} cases.", zh: "范围内只有 {cases} 个用例，无法分成 {shards} 个分片。"}
too-many-sweep-shards: {en: "{shards} shards are too many for these sweeps, which can fill {most}.", zh: "这些扫描最多只能分成 {most} 个分片，无法分成 {shards} 个。"}

# verify
no-manifest: {en: "{path} has no manifest.json. Name the folder that `ascert export` wrote.", zh: "{path} 中没有 manifest.json。请指定 `ascert export` 写入的目录。"}
bad-manifest: {en: "{path} is not an export's manifest, or is damaged at {place}.", zh: "{path} 不是导出清单，或在 {place} 处已损坏。"}
edited-cases:
  en: "The cases in {path} are not those of suite {version} for its scope: some were dropped, added or edited. Export again."
  zh: "{path} 中的用例与用例集 {version} 在该范围内的用例不符：有用例被删除、添加或修改。请重新导出。"
edited-file: {en: "{path} has been changed since the export. Export again.", zh: "{path} 在导出后已被修改。请重新导出。"}
other-suite:
  en: "The export is of suite {found}; this release has suite {ours}. Its cases were taken from the manifest as they are."
  zh: "导出所用的用例集版本为 {found}，当前版本为 {ours}。用例按清单中的原样采用。"
empty: {en: "{path} holds no hello message. It must be text, one JSON object a line.", zh: "{path} 中没有 hello 消息。文件须为文本，每行一个 JSON 对象。"}
no-hello: {en: "{path}, line {line}: the first message must be the device's hello.", zh: "{path} 第 {line} 行：第一条消息须为设备的 hello。"}
unreadable: {en: "{path}, line {line}: not a message of the protocol.", zh: "{path} 第 {line} 行：不是协议规定的消息。"}
second-device: {en: "{path}, line {line}: this hello differs from the first. The results must come from one device.", zh: "{path} 第 {line} 行：该 hello 与第一条不同。结果须来自同一个设备。"}
duplicate: {en: "{path}, line {line}: `{id}` was already answered on line {first}.", zh: "{path} 第 {line} 行：`{id}` 已在第 {first} 行应答过。"}
foreign: {en: "{path}, line {line}: `{id}` is not in this export. Are these the results of another?", zh: "{path} 第 {line} 行：本次导出中没有 `{id}`。这是否是另一次导出的结果？"}
reordered:
  en: "{path}, line {line}: `{id}` must come before `{other}`. Programs must be run in the exported order."
  zh: "{path} 第 {line} 行：`{id}` 应在 `{other}` 之前。程序须按导出的顺序运行。"
requests: {en: "{path}, line {line}: this is a request, not the device's reply.", zh: "{path} 第 {line} 行：这是请求，不是设备的应答。"}
other-product:
  en: "{path} comes from a device that is `{found}`, but the export is for `{expected}`. Export again with --hello."
  zh: "{path} 来自产品为 `{found}` 的设备，而导出针对的是 `{expected}`。请用 --hello 重新导出。"
truncated: {en: "{path}, line {line} is cut short and counts as no reply.", zh: "{path} 第 {line} 行不完整，按没有应答处理。"}
unanswered:
  en: "Exported programs with no reply: {count}, the first being `{id}`. If the simulator died there, run it with the export's drive.py."
  zh: "有 {count} 个已导出的程序没有应答，第一个是 `{id}`。如果仿真器在该处退出，请用导出目录中的 drive.py 运行。"
export-again:
  en: "The device needs programs that this export lacks. Export again with --hello {path}"
  zh: "本次导出缺少该设备所需的程序。请用 --hello {path} 重新导出。"

# merge
not-a-shard: {en: "{path} is not the report of a run with --shard.", zh: "{path} 不是用 --shard 运行得到的报告。"}
mixed: {en: "{first} and {path} are not shards of one run: they differ in `{name}`.", zh: "{first} 和 {path} 不是同一次运行的分片：二者的 `{name}` 不同。"}
shard-twice: {en: "{first} and {path} are both shard {shard}.", zh: "{first} 和 {path} 都是分片 {shard}。"}
shard-gap: {en: "These shards are missing: {shards}", zh: "缺少以下分片：{shards}"}
merge-suite:
  en: "{path} is of suite {found}; this release has suite {ours}, so it needs the shard's journal.jsonl. Give the whole folder if it has one, or merge with the release that ran the shards."
  zh: "{path} 的用例集版本为 {found}，当前版本为 {ours}。合并时需要该分片的 journal.jsonl：若结果目录中有该文件，请给出整个目录；否则请用运行这些分片的版本合并。"
merge-cases: {en: "{path} does not hold exactly the cases of its shard.", zh: "{path} 中的用例与该分片应有的用例不符。"}
merge-inputs:
  en: "The shards of the sweep {id} have a gap or an overlap at input {input}."
  zh: "扫描 {id} 的各分片在输入 {input} 处有缺口或重叠。"
merge-replies: {en: "{path} is not the file of replies that {report} records.", zh: "{path} 与 {report} 所记录的应答文件不符。"}
merged-without-replies:
  en: "A shard came without its replies.jsonl, so the merged run cannot be audited."
  zh: "有分片缺少 replies.jsonl，合并后的结果无法复核。"
probes-disagree:
  en: "The device took different readings in different shards: {readings}. It must keep to one."
  zh: "设备在不同分片中采用了不同的解读：{readings}。设备须始终采用同一种解读。"
probe-missing:
  en: "The probe did not tell the reading in every shard that depends on it."
  zh: "在依赖该待定点的分片中，有的未能通过探测用例确定解读。"

# audit
audit-kind:
  en: "{path} holds a `{kind}` run. Only runs of the fixed suite keep their replies and can be audited."
  zh: "{path} 中是 `{kind}` 的运行结果。只有固定用例集的运行会保留应答，可供复核。"
audit-needs-bundle:
  en: "The run is of suite {found}, and this release has suite {ours}, so it was not audited. Name with --bundle an export of the same scope by the release that made it."
  zh: "该次运行的用例集版本为 {found}，而当前版本为 {ours}，因此未作复核。请用生成该报告的版本导出相同范围的用例，再用 --bundle 指定。"
bundle-lacks-cases:
  en: "The export does not hold the cases of this run, so it was not audited. Export with the run's own scope, rules and product."
  zh: "该导出目录中没有本次运行的用例，因此未作复核。请按该次运行的范围、规则和产品重新导出。"
trusted-bundle:
  en: "The run is of suite {suite}. Its cases and rules are taken on trust from the export."
  zh: "该次运行的用例集版本为 {suite}，其用例和规则取自导出目录，未作核对。"
trusted-journal:
  en: "The run is of suite {suite}. Its cases and rules are taken on trust from its own journal."
  zh: "该次运行的用例集版本为 {suite}，其用例和规则取自其自身的运行日志，未作核对。"
audit-spec:
  en: "The report's rules are not ours: {rules}. If you accept amendments, name them with --spec."
  zh: "报告中的规则与当前规则不同：{rules}。如认可这些修订，请用 --spec 指定。"
differs: {en: "{name}: the report says {stated}; the audit finds {found}", zh: "{name}：报告中为 {stated}，复核结果为 {found}"}
case-missing: {en: "{id}: missing from the report; the audit finds {status}", zh: "{id}：报告中缺少该用例，复核结果为 {status}"}
case-extra: {en: "{id}: in the report, but not in its scope", zh: "{id}：报告中有该用例，但它不在报告的范围内"}
case-twice: {en: "{id}: in the report more than once", zh: "{id}：在报告中重复出现"}
unused: {en: "{path}: replies that no case in scope asks for: {count}, the first on line {line}", zh: "{path}：有 {count} 条应答不属于范围内的任何用例，第一条在第 {line} 行"}
document-differs: {en: "{path} is not what report.json renders as. `ascert report` makes a true copy.", zh: "{path} 与由 report.json 生成的内容不符。可用 `ascert report` 重新生成。"}
documents-unchecked:
  en: "The HTML, Markdown and JUnit files are from ascert {version} and were not checked. Render your own with `ascert report`."
  zh: "HTML、Markdown 和 JUnit 文件由 ascert {version} 生成，未予核对。请用 `ascert report` 自行生成。"
more: {en: "... and {count} more", zh: "……另有 {count} 处"}
disagrees: {en: "The report does not agree with its replies. Differences: {count}.", zh: "报告与其应答不一致，共有 {count} 处差异。"}
agrees: {en: "report.json agrees with its replies.\nVerdict: {verdict}\nScope: {scope}", zh: "report.json 与其应答一致。\n结论：{verdict}\n范围：{scope}"}
audit-limit:
  en: "An audit cannot prove that the replies came from the device. For that, run the suite on the device yourself."
  zh: "复核无法证明这些应答确实来自该设备。如需确认，请亲自在设备上运行用例集。"

# executor
workers-differ:
  en: "Two workers reach different devices: their hellos differ in `{name}`."
  zh: "两个工作进程连接的设备不同：二者 hello 中的 `{name}` 不一致。"
worker-release:
  en: "Every Dask worker needs the same ascert as this one ({version}). A worker has {found}."
  zh: "每个 Dask 工作进程都须安装与本机相同的 ascert（{version}），但有一个工作进程的版本为 {found}。"
