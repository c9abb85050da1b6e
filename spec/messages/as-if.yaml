omitted: {en: "{call} had not been called", zh: "未调用 {call}"}
value: {en: "{name} were {value}", zh: "把 {name} 当作 {value}"}
width: {en: "{name} had {bits} bits", zh: "只取 {name} 的低 {bits} 位"}
swapped: {en: "{first} and {second} were swapped", zh: "互换了 {first} 与 {second}"}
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
no-power-on: {en: the state of the run before had been kept, zh: 沿用了上一次运行留下的状态}
unlooped: {en: loop mode were off, zh: 未开启循环模式}
unwritten: {en: the copy wrote nothing, zh: 该次搬运未写入任何数据}
only-sets: {en: SetCtrlSpr could set bits but not clear them, zh: " SetCtrlSpr 只能置位而不能清零"}
unseen: {en: "computations did not see {call}", zh: " {call} 对计算不起作用"}
leaves: {en: "{call} left {name} alone", zh: " {call} 未改动 {name}"}
writes: {en: "{call} wrote {value} to {name}", zh: " {call} 向 {name} 写入了 {value}"}
refused-writes: {en: "a refused {call} wrote {value} to {name}", zh: "被拒绝的 {call} 向 {name} 写入了 {value}"}
