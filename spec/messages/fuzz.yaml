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
