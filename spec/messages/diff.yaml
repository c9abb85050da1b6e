old: {en: Old, zh: 旧}
new: {en: New, zh: 新}
pinned: {en: Required readings, zh: 指定的解读}
regressed: {en: "Regressions ({count})", zh: "回归（{count}）"}
lost: {en: "Passed before, not run now ({count})", zh: "此前通过、本次未运行（{count}）"}
new-failure: {en: "New failures ({count})", zh: "新增失败（{count}）"}
fixed: {en: "Fixed ({count})", zh: "已修复（{count}）"}
changed: {en: "Other changes ({count})", zh: "其他变化（{count}）"}
added: {en: "Only in the new run ({count})", zh: "仅见于新运行（{count}）"}
removed: {en: "Only in the old run ({count})", zh: "仅见于旧运行（{count}）"}
readings: {en: "Changed readings ({count})", zh: "解读变化（{count}）"}
more: {en: "and {count} more; --all lists them.", zh: "另有 {count} 个，可用 --all 全部列出。"}
worse: {en: "Cases that got worse: {count}. Cases in both runs: {common}.", zh: "有 {count} 个用例变差。两次运行共有的用例为 {common} 个。"}
no-worse: {en: "No regression. Cases in both runs: {common}.", zh: "没有回归。两次运行共有的用例为 {common} 个。"}
not-compared: {en: "Cases that the new run lacks, and says nothing about: {count}.", zh: "有 {count} 个用例不在新运行中，其现状无从判断。"}
kinds: {en: "A `{old}` report cannot be compared with a `{new}` report.", zh: "`{old}` 报告无法与 `{new}` 报告比较。"}
nothing-in-common: {en: "The two runs have no case in common, so nothing can be compared.", zh: 两次运行没有共同的用例，无法比较。}
