emulated:
  en: The block was given the value of CTRL with each element. SetCtrlSpr and ResetCtrlSpr were not tested.
  zh: CTRL 的值随每个元素直接提供给被测模块，未测试 SetCtrlSpr 和 ResetCtrlSpr。
no-ops: {en: "Vectors are for a block with one of these ops, and the hello lists none: {ops}.", zh: "测试向量适用于具备以下接口之一的模块，但 hello 消息未列出其中任何一个：{ops}。"}
next:
  en: "They are {count} vectors. Have your testbench write the block's result for each, in hex, one on a line. Then:\n  ascert verify {folder} results.hex"
  zh: "共 {count} 个测试向量。请让验证平台把被测模块对每个向量的结果以十六进制写出，每行一个，然后运行：\n  ascert verify {folder} results.hex"
too-few: {en: "{path} has results for {found} of the {count} vectors. The rest count as not run.", zh: "{path} 只含有 {count} 个测试向量中 {found} 个的结果，其余按未运行计。"}
too-many: {en: "{path} has {found} results, but the export has {count} vectors.", zh: "{path} 含有 {found} 个结果，但导出的测试向量只有 {count} 个。"}
not-hex: {en: "{path}, line {line}: `{word}` is not a hex number.", zh: "{path} 第 {line} 行：`{word}` 不是十六进制数。"}
address: {en: "{path}, line {line}: this address is out of order. Vector {expected} comes next.", zh: "{path} 第 {line} 行：该地址不连续，此处应为第 {expected} 个测试向量。"}
unknown-bits: {en: "The result of vector {vector} has x or z bits.", zh: "测试向量 {vector} 的结果含有 x 或 z。"}
cause-at: {en: "{case} fails at vector {vector}, counted from 0.", zh: "{case} 在测试向量 {vector} 处失败（从 0 起计数）。"}
