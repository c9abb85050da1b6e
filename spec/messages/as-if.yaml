omitted: {en: "{call} had not been called", zh: "未调用 {call}"}
value: {en: "{name} were {value}", zh: "把 {name} 当作 {value}"}
width: {en: "{name} had {bits} bits", zh: "只取 {name} 的低 {bits} 位"}
swapped: {en: "{first} and {second} were swapped", zh: "互换了 {first} 与 {second}"}
swapped-values: {en: "the values {first} and {second} of {name} were swapped", zh: "互换了 {name} 的取值 {first} 与 {second}"}
inverted: {en: "{name} were inverted", zh: " {name} 的极性相反"}
read-from: {en: "{other} were read in place of {name}", zh: "本应读取 {name} 时读取了 {other}"}
keeps-nan: {en: saturation kept NaN, zh: 饱和处理时保留 NaN}
saturating: {en: saturation were on, zh: 开启了饱和处理}
not-saturating: {en: saturation were off, zh: 关闭了饱和处理}
strides-width: {en: "the loop strides had {bits} bits", zh: "只取各循环步长的低 {bits} 位"}
sizes-width: {en: "the loop sizes had {bits} bits", zh: "只取各循环次数的低 {bits} 位"}
gaps-width: {en: "the gaps between blocks had {bits} bits", zh: "只取数据块间隔的低 {bits} 位"}
addresses-width: {en: "src and dst had {bits} bits", zh: "只取 src 与 dst 的低 {bits} 位"}
drops-nan: {en: saturation made NaN 0, zh: 饱和处理时把 NaN 置为 0}
function: {en: "the operation were {name}", zh: "执行的是 {name} 运算"}
flushes-inputs: {en: subnormal inputs were zero, zh: 把非规格化输入当作零}
flushes-results: {en: subnormal results were flushed to zero, zh: 把非规格化结果清为零}
constant: {en: "the result were always {value}", zh: "结果恒为 {value}"}
default: {en: "the default of {name} were {value}", zh: " {name} 的默认值为 {value}"}
at-power-on: {en: "{name} were {value} at power-on", zh: "上电时 {name} 为 {value}"}
no-power-on: {en: the state of the run before had been kept, zh: 沿用了上一次运行留下的状态}
reading: {en: "the reading of {point} were {reading}, and not {judged_under}", zh: " {point} 的解读是 {reading}，而非 {judged_under}"}
unlooped: {en: loop mode were off, zh: 未开启循环模式}
unwritten: {en: the copy wrote nothing, zh: 该次搬运未写入任何数据}
only-sets: {en: SetCtrlSpr could set bits but not clear them, zh: " SetCtrlSpr 只能置位而不能清零"}
unseen: {en: "computations did not see {call}", zh: " {call} 对计算不起作用"}
leaves: {en: "{call} left {name} alone", zh: " {call} 未改动 {name}"}
writes: {en: "{call} wrote {value} to {name}", zh: " {call} 向 {name} 写入了 {value}"}
refused-writes: {en: "a refused {call} wrote {value} to {name}", zh: "被拒绝的 {call} 向 {name} 写入了 {value}"}
one-less: {en: "{name} were one less", zh: " {name} 少了 1"}
one-more: {en: "{name} were one more", zh: " {name} 多了 1"}
multiplied: {en: "{name} were multiplied by 32", zh: "把 {name} 乘以了 32"}
divided: {en: "{name} were divided by 32", zh: "把 {name} 除以了 32"}
rounded-down: {en: "{name} were rounded down to a multiple of 32", zh: "把 {name} 向下对齐到了 32 的倍数"}
rounded-up: {en: "{name} were rounded up to a multiple of 32", zh: "把 {name} 向上对齐到了 32 的倍数"}
stuck: {en: "bit {bit} of {cause} were always {value}", zh: "{cause}的第 {bit} 位恒为 {value}"}
constant-in: {en: "{cause} were always {value}", zh: "{cause}恒为 {value}"}
every-result: {en: each result, zh: 每个结果}
lane: {en: "results {first}, {second} and so on", zh: "下标为 {first}、{second}……的结果"}
last-result: {en: the last result of a call, zh: 每次调用的最后一个结果}
input: {en: each input, zh: 每个输入}
operand: {en: "operand {number}", zh: "第 {number} 个操作数"}
bytes-reversed: {en: the bytes of each result were reversed, zh: 颠倒了每个结果的字节序}
pairs-swapped: {en: the results of each pair were swapped, zh: 两两互换了相邻的结果}
