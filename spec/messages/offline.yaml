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
empty: {en: "{path} holds no hello message. It must be UTF-8 text, one JSON object a line.", zh: "{path} 中没有 hello 消息。文件须为 UTF-8 文本，每行一个 JSON 对象。"}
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
