empty: {en: "`{name}` is empty. Is a shell variable unset?", zh: "`{name}` 的值为空，请检查是否有未设置的环境变量。"}
reading:
  en: "`--ascert-reading` takes POINT=READING; `ascert spec show open` lists them."
  zh: "`--ascert-reading` 的格式为“待定点=解读”，可用 `ascert spec show open` 查看。"
timeout: {en: "`--ascert-timeout` takes a positive number of seconds.", zh: "`--ascert-timeout` 的取值应为大于 0 的秒数。"}
less-favoured:
  en: "ascert: the device takes a less favoured reading, which may be a bug: {reading}."
  zh: "ascert：设备采用了证据较弱的解读，也可能是缺陷：{reading}。"
narrowed:
  en: "ascert: the scope is narrowed ({scope}); this is not a full certificate."
  zh: "ascert：测试范围已缩小（{scope}），本结论不是完整认证。"
