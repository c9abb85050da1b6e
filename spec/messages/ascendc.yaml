emulated:
  en: "Ascend C kernels. A prologue sets CTRL and loop mode in place of power-on; write, fill and read are scalar accesses; the kernels lay out the operands of Cast and Mmad. Compile checks are not part of this report."
  zh: "Ascend C 核函数。以前置代码设置 CTRL 和循环模式来代替上电；write、fill 和 read 通过标量访问完成；Cast 和 Mmad 的操作数由核函数排布。编译检查不计入本报告。"
cpu-mode:
  en: "The cpu run mode is the vendor's emulation on the host, not the chip. It is reported to run only the first iteration in loop mode, so its failures say nothing about silicon."
  zh: "cpu 运行模式是厂商在主机上的模拟，并非芯片本身。据报告，它在循环模式下只执行第一次迭代，因此其失败结果不能说明芯片有问题。"

# export
next:
  en: "Next, with the CANN environment set:\n  sh {script}\n  ascert verify {folder} {output}\nThe compile checks are separate from the report: run ctest in {build}."
  zh: "下一步（须先配置 CANN 环境变量）：\n  sh {script}\n  ascert verify {folder} {output}\n编译检查不计入报告，请在 {build} 中运行 ctest。"
left-out: {en: "Programs that no kernel can express, which will count as not run: {count}.", zh: "有 {count} 个程序无法用核函数表达，将计为未运行。"}
own-hello: {en: "--format ascendc has its own hello, and takes neither --hello nor --target.", zh: "--format ascendc 使用固定的 hello 消息，不接受 --hello 和 --target。"}
nothing-to-run: {en: "No case in this scope can run as an Ascend C kernel.", zh: "该范围内没有能以 Ascend C 核函数运行的用例。"}

# why a program is not run
no-code: {en: "The export has no kernel code for this call of {op}.", zh: "导出功能没有可执行该 {op} 调用的核函数代码。"}
from-l1: {en: "Ascend C has no copy from L1 to GM on this product.", zh: "在该产品上，Ascend C 没有从 L1 到 GM 的搬运接口。"}
copy-out-size: {en: "A kernel can place 1 to {limit} bytes in L0C, through the bias table.", zh: "核函数经由 BiasTable 只能向 L0C 写入 1 到 {limit} 字节。"}
matrix-size: {en: "Matrices of m = {m}, n = {n}, k = {k} do not fit the cube core's buffers at once.", zh: "m = {m}、n = {n}、k = {k} 的矩阵无法一次放入 Cube 核的缓冲区。"}
no-tensor: {en: "No LocalTensor can start at or past the end of UB.", zh: "LocalTensor 的起始地址不能位于 UB 末尾或其后。"}
kernel-unusable:
  en: "Its kernel could not run even an empty program (runtime code {code}). Check the build and the device."
  zh: "所在的核函数连空程序也无法运行（运行时返回码 {code}）。请检查编译配置和设备。"

# why a program crashed
runtime-error: {en: "The kernel ended with the runtime error {code}.", zh: "核函数异常结束，运行时错误码为 {code}。"}
unfinished: {en: "The kernel returned before its last step.", zh: "核函数未执行完最后一个步骤就已返回。"}

# verify
no-output: {en: "{path} does not exist. Run the export's run.sh first.", zh: "{path} 不存在。请先运行导出目录中的 run.sh。"}
not-output:
  en: "{path} is not the output of an Ascend C export, or its launcher stopped before it began."
  zh: "{path} 不是 Ascend C 导出工程的输出，或启动程序在开始运行前就已退出。"
other-export: {en: "{path} is the output of another export. Run this one's run.sh.", zh: "{path} 是另一次导出的输出。请运行本次导出的 run.sh。"}
damaged: {en: "{path} is damaged, or mixes two runs, at `{id}`.", zh: "{path} 在 `{id}` 处已损坏，或混入了另一次运行的结果。"}
extra: {en: "{path} has {count} bytes after its last result.", zh: "{path} 在最后一条结果之后还有 {count} 字节。"}
unanswered:
  en: "{path} ends early. Programs with no result: {count}, the first being `{id}`. The launcher stopped there, or the file was cut short."
  zh: "{path} 提前结束：有 {count} 个程序没有结果，第一个是 `{id}`。启动程序在该处停止，或文件被截断。"
