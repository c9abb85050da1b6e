died: {en: The device died., zh: 设备异常退出。}
exit: {en: "The device exited with code {code}.", zh: "设备已退出，退出码为 {code}。"}
signal: {en: "The device was ended by the signal {name}.", zh: "设备被信号 {name} 终止。"}
closed-output: {en: The device closed its output., zh: 设备关闭了标准输出。}
raised: {en: "The device raised {error}.", zh: "设备抛出异常 {error}。"}
timeout:
  en: "No answer within {seconds} s. Does the device flush its output? For a slow one, raise --timeout."
  zh: "{seconds} 秒内没有应答。请确认设备已刷新输出缓冲区；设备较慢时可调大 --timeout。"
garbage: {en: "The answer is not a message of the protocol: {line}", zh: "应答不是协议规定的消息：{line}"}
wrong-id: {en: "The answer has the id `{found}`, not `{id}`.", zh: "应答的 id 为 `{found}`，应为 `{id}`。"}
step-count: {en: "The answer has {found} replies for {sent} steps.", zh: "程序有 {sent} 个步骤，应答却有 {found} 项。"}
reply-too-long: {en: "The answer is longer than {limit} bytes.", zh: "应答长度超过 {limit} 字节。"}
not-hello: {en: "The first message is not a hello: {line}", zh: "第一条消息不是 hello：{line}"}
protocol: {en: "The device speaks protocol {found}; ascert speaks {known}.", zh: "设备的协议版本为 {found}，ascert 使用版本 {known}。"}
cannot-start: {en: "The device cannot be started. {cause}", zh: "无法启动设备。{cause}"}
no-handshake: {en: "No handshake. {cause}", zh: "握手失败。{cause}"}
no-handshake-log: {en: "No handshake. {cause}\nThe device printed:\n{log}", zh: "握手失败。{cause}\n设备的输出：\n{log}"}
no-restart: {en: "The device did not start again. {cause}", zh: "设备未能重新启动。{cause}"}
changed: {en: It now names another product., zh: 设备声明的产品与之前不同。}
bad-target: {en: "`{target}` is not a target. The forms are: {forms}.", zh: "`{target}` 不是有效的目标。可用的形式有：{forms}。"}
quotes: {en: "`{target}` has an unclosed quote.", zh: "`{target}` 中的引号没有闭合。"}
no-module: {en: "There is no Python module `{name}`.", zh: "找不到 Python 模块 `{name}`。"}
no-class: {en: "{source} has no `{name}`.", zh: "{source} 中没有 `{name}`。"}
bad-request: {en: "Line {line} of the input is not a hello or a run message.", zh: "输入的第 {line} 行不是 hello 或 run 消息。"}
misshapen: {en: "The answer does not have the protocol's form. {cause}", zh: "应答不符合协议规定的格式。{cause}"}
hello-changed:
  en: "The device's hello changed in `{name}` when it was started again, so it may be another device."
  zh: "设备重新启动后，其 hello 中的 `{name}` 发生了变化，可能已不是同一个设备。"
answers-nothing:
  en: "It does not answer a valid program either, so its death is no refusal. {cause}"
  zh: "设备对合法程序同样没有正常应答，因此其退出不能视为拒绝调用。{cause}"
