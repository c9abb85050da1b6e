nothing-to-send: {en: The device declares no call that can be fuzzed., zh: 设备没有声明任何可供模糊测试的调用。}
nothing-judged: {en: "No program could be judged. {cause}", zh: "没有任何程序得到判定。{cause}"}
no-time: {en: --time or --programs left none to send., zh: 受 --time 或 --programs 的限制，没有发送任何程序。}
enough: {en: "The search stopped at {count} findings.", zh: "已有 {count} 项发现，搜索停止。"}
missed: {en: MISSED, zh: 未发现}
selftest-headers: {en: "Fault|Caught by|Rule|Fuzzer (s)", zh: "缺陷|发现它的用例|规则|模糊测试用时（秒）"}
suite-caught: {en: "The {tier} tier catches {caught} of {total} faults.", zh: "{tier} 档位发现了 {total} 个缺陷中的 {caught} 个。"}
fuzzer-found:
  en: "The fuzzer finds {found} of {total} within {seconds} s each (median {median} s)."
  zh: "每个缺陷限时 {seconds} 秒，模糊测试发现了 {total} 个中的 {found} 个（中位数 {median} 秒）。"
little-judged:
  en: "Only {judged} of {total} programs were judged, which is under half."
  zh: "{total} 个程序中只有 {judged} 个得到判定，不足一半。"
corpus-left-out:
  en: "A file in the corpus is not used, and is left as it is. {cause}"
  zh: "语料库中有一个文件未被使用，已原样保留。{cause}"
corpus-more-left-out:
  en: "{count} more files in {folder} are not used, and are left as they are."
  zh: "{folder} 中另有 {count} 个文件未被使用，已原样保留。"
corpus-given:
  en: "Programs in {folder} that the fuzzer did not write: {count}. They are used, and never removed."
  zh: "{folder} 中有 {count} 个程序不是模糊测试写入的。这些程序会被使用，且不会被删除。"
corpus-too-large:
  en: "{path} holds a program of more than {limit} bytes."
  zh: "{path} 中的程序超过了 {limit} 字节。"
corpus-unwritten:
  en: "The search goes on, but its corpus is not stored. {cause}"
  zh: "搜索继续进行，但不会保存语料库。{cause}"
examples-unwritten:
  en: "{path} is not a folder, so Hypothesis's examples are not stored."
  zh: "{path} 不是文件夹，因此不会保存 Hypothesis 的样例。"
not-an-area:
  en: "For fuzz, {option} takes an area or a conversion, and no case id. {cause}"
  zh: "用于 fuzz 时，{option} 只接受类别或转换，不接受用例编号。{cause}"
nothing-in-reach:
  en: --only and --exclude leave nothing that this device can be sent.
  zh: 经 --only 和 --exclude 筛选后，没有可发送给该设备的调用。
