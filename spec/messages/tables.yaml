# A table's entry is its title and then its column headings.
support: {en: "Product support|Call|Product|Id|Support", zh: "产品支持情况|接口|产品|标识|是否支持"}
fields: {en: "CTRL fields|Bits|Rule|Codes|Default|Depends on", zh: "CTRL 位段|比特|规则|编码|默认值|依赖"}
saturation: {en: "Which switch decides saturation|When|Results|Effect|Rule", zh: "饱和模式由哪个开关决定|条件|结果类型|效果|规则"}
limits: {en: "Parameter limits|Call|Path|Parameters|Limit|Rule", zh: "参数约束|接口|通路|参数|约束|规则"}
casts: {en: "Conversions|Source|Destination|Round modes|satMode", zh: "精度转换|源类型|目的类型|舍入模式|satMode"}
rules: {en: "Rules|Rule|Statement|Source|Grade", zh: "规则|规则编号|内容|出处|证据等级"}
points: {en: "Open points|Point|Question|Reading|Meaning|Supported by", zh: "待定点|编号|问题|解读|含义|依据"}
statements: {en: "What the two pages say|Page|Statement|Rules, or why none", zh: "两个页面的内容去向|页面|内容|对应规则或无规则的原因"}
supported: {en: "yes", zh: 支持}
unsupported: {en: "no", zh: 不支持}
saturates: {en: saturates, zh: 饱和}
does-not-saturate: {en: does not saturate, zh: 非饱和}
results-any: {en: any, zh: 任意}
results-float: {en: float, zh: 浮点}
results-integer: {en: integer, zh: 整数}
both-paths: {en: both, zh: 两条通路}
range-in-bytes: {en: "{range} bytes", zh: "{range} 字节"}
multiple-of: {en: "multiple of {number}", zh: "{number} 的整数倍"}
multiple-of-element: {en: multiple of the element size, zh: 元素大小的整数倍}
untested: {en: "No case: {why}", zh: "没有用例：{why}"}
table: {en: "table {number}", zh: "表 {number}"}
edition-en: {en: English edition, zh: 英文版}
edition-zh: {en: Chinese edition, zh: 中文版}
grade-page: {en: certified page, zh: 认证依据页面}
grade-doc: {en: other vendor page, zh: 厂商其他文档}
grade-hdr: {en: vendor header, zh: 厂商头文件}
grade-field: {en: production code, zh: 生产代码}
grade-decision: {en: our decision, zh: 本项目的决定}
Ascend C programming guide: {en: Ascend C programming guide, zh: Ascend C 编程指南}
Atomic boundary values: {en: Atomic boundary values, zh: 原子操作边界值汇总}
Built-in data types: {en: Built-in data types, zh: 内置数据类型}
Precision conversion: {en: Precision conversion, zh: 精度转换}
Reg accuracy standards: {en: Reg accuracy standards, zh: Reg 矢量计算接口精度标准汇总}
Reg boundary values: {en: Reg boundary values, zh: Reg 矢量计算接口边界值汇总}
Mmad boundary values: {en: Mmad boundary values, zh: Mmad 接口边界值汇总}
comma: {en: ", ", zh: "，"}
editions: {en: "Editions|Edition|Pages|Point|Reading", zh: "文档版本|版本|页面|待定点|解读"}
less-favoured: {en: The evidence favours this less., zh: 现有证据对此解读的支持较弱。}
like-path: {en: "type {code}, with the limits of {path}", zh: "type 为 {code}，约束同 {path}"}
Reg boundary values (2026-07): {en: Reg boundary values (2026-07), zh: Reg 矢量计算接口边界值汇总（2026-07）}
Sample encoder: {en: The vendor's sample encoder, zh: 厂商样例中的编码程序}
