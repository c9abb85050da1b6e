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
