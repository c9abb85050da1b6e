omitted: {en: "{call} had not been called", zh: "未调用 {call}"}
value: {en: "{name} were {value}", zh: "把 {name} 当作 {value}"}
width: {en: "{name} had {bits} bits", zh: "只取 {name} 的低 {bits} 位"}
swapped: {en: "{first} and {second} were swapped", zh: "互换了 {first} 与 {second}"}
keeps-nan: {en: saturation kept NaN, zh: 饱和处理时保留 NaN}
saturating: {en: saturation were on, zh: 开启了饱和处理}
not-saturating: {en: saturation were off, zh: 关闭了饱和处理}
