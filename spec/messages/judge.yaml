accepted: {en: An invalid call was accepted., zh: 不合法的调用被接受。}
refused: {en: A valid call was refused., zh: 合法的调用被拒绝。}
wrong-kind: {en: The refusal names the wrong kind of error., zh: 拒绝时给出的错误类别不正确。}
wrong-param: {en: The refusal names the wrong parameter., zh: 拒绝时给出的参数名不正确。}
no-value: {en: "The reply has no `value`.", zh: "应答中缺少 `value`。"}
no-data: {en: "The reply has no `data`, or it is not hex.", zh: "应答中缺少 `data`，或其内容不是十六进制。"}
wrong-length: {en: The reply has the wrong number of bytes., zh: 应答的字节数不正确。}
wrong-value: {en: CTRL reads back wrongly., zh: CTRL 的读回值不正确。}
wrong-data: {en: The result is wrong., zh: 结果不正确。}
twin-failed:
  en: "The device died on an invalid call, but it does not pass the valid call beside it either. {cause}"
  zh: "设备在不合法的调用上退出，但与之相邻的合法调用同样未通过。{cause}"
text: {en: "{text}", zh: "{text}"}
bytes: {en: "{size} bytes", zh: "{size} 字节"}
refusal: {en: "a refusal of kind `{kind}` ({cause})", zh: "以 `{kind}` 类别拒绝（{cause}）"}
from: {en: "{cause}, the bytes of {memory}[{addr}:...]", zh: "{cause}，即 {memory}[{addr}:...] 的内容"}
combined: {en: "{cause}, the old value combined with {memory}[{addr}:...]", zh: "{cause}，即原值与 {memory}[{addr}:...] 的运算结果"}
fill: {en: "{cause}, the fill", zh: "{cause}，即填充值"}
at-element: {en: "element {index} ({wrong} of {total} are wrong)", zh: "第 {index} 号元素（共 {total} 个，其中 {wrong} 个错误）"}
at-inputs: {en: "{wrong} of {total} inputs, in these ranges: {ranges}", zh: "共 {total} 个输入，其中 {wrong} 个错误，区间为：{ranges}"}
at-block:
  en: "{span}, loop2 iteration {outer}, loop1 iteration {inner}, block {block}"
  zh: "{span}，loop2 第 {outer} 次迭代，loop1 第 {inner} 次迭代，第 {block} 号数据块"
at-untouched: {en: "{span}, which the copy must leave alone", zh: "{span}，该搬运不应改动此处"}
