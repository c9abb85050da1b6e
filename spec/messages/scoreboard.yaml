bad-request:
  en: "Line {line} of the input is none of the messages `hello`, `run`, `step`, `check` and `power-on`."
  zh: "输入的第 {line} 行不是 `hello`、`run`、`step`、`check` 或 `power-on` 消息。"
cannot-start: {en: The scoreboard's server could not be started, zh: 无法启动记分板服务进程}
not-found: {en: "The scoreboard's server was not found. Is ascert on the PATH?", zh: 找不到记分板服务程序，请确认 ascert 位于 PATH 中}
ended: {en: The scoreboard's server ended without an answer, zh: 记分板服务进程未作应答便已退出}
timed-out: {en: The scoreboard's server did not answer in time, zh: 记分板服务进程未在限定时间内应答}
misshapen: {en: The scoreboard's server sent a line that is not an answer to the request, zh: 记分板服务进程发来的内容不是对该请求的应答}
closed: {en: The scoreboard has been closed, zh: 记分板已关闭}
out-of-memory: {en: The scoreboard's client ran out of memory, zh: 记分板客户端内存不足}
