not-an-object:
  en: "{path}, line {line}, column {column}: not valid JSON. A trace holds one whole object a line."
  zh: "{path} 第 {line} 行第 {column} 列：不是有效的 JSON。调用轨迹的每一行须是一个完整的对象。"
cut-short:
  en: "{path}: line {line}, the last, is cut short and was passed over."
  zh: "{path}：最后一行（第 {line} 行）不完整，已跳过。"
step-in-text:
  en: "{path}: line {line} has text before its step, so it and any like it were passed over as log text."
  zh: "{path}：第 {line} 行的步骤前有其他文字，该行及同类的行均视为日志文字，已跳过。"
extra-fields:
  en: "{path}: these are not fields of their steps, and were passed over: {names}."
  zh: "{path}：以下字段不属于所在的步骤，已跳过：{names}。"
no-calls: {en: "{path} holds no call, so nothing was checked.", zh: "{path} 中没有任何调用，因此未作任何检查。"}
totals: {en: "Calls: {calls}. Broken rules: {broken}. Warnings: {warnings}.", zh: "调用 {calls} 次，违反规则 {broken} 处，警告 {warnings} 条。"}
