elements: {en: "{when}: wrong in {wrong} of {total} elements examined", zh: "{when}：所查 {total} 个元素中 {wrong} 个错误"}
blocks: {en: "{when}: wrong in {wrong} of {total} blocks examined", zh: "{when}：所查 {total} 个数据块中 {wrong} 个错误"}
fields: {en: "{when}: wrong in {wrong} of {total} field reads examined", zh: "{when}：所查 {total} 次字段读取中 {wrong} 次错误"}
calls: {en: "{when}: wrong in {wrong} of {total} calls examined", zh: "{when}：所查 {total} 次调用中 {wrong} 次错误"}
programs: {en: "{when}: fails in {wrong} of {total} programs examined", zh: "{when}：所查 {total} 个程序中 {wrong} 个失败"}
results: {en: "{when}: wrong in {wrong} of {total} results examined", zh: "{when}：所查 {total} 个结果中 {wrong} 个错误"}
always: {en: any call, zh: 任意调用}
more: {en: "further conditions: {count}", zh: "另有 {count} 个条件"}
elsewhere-right: {en: "{text}; right everywhere else", zh: "{text}；其余情形全部正确"}
elsewhere-other-causes: {en: "{text}; right everywhere else, but for the other causes", zh: "{text}；除其他原因所列之外，其余情形全部正确"}
headline: {en: "{when}. {problem}", zh: "{when}。{problem}"}
headline-more: {en: "{when}, among other conditions. {problem}", zh: "{when}等情形。{problem}"}
headline-as-if: {en: "{text} As if {change}.", zh: "{text}如同{change}。"}
