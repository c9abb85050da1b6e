empty:
  en: "The Converter has no function. Give it one with `@device.cast(src, dst, mode)`."
  zh: "Converter 中没有任何函数。请用 `@device.cast(src, dst, mode)` 添加。"
twice: {en: "The Converter has two functions for {cast}.", zh: "Converter 中有两个函数都用于 {cast}。"}
shape:
  en: "The function gave {found} for {count} inputs, and not one number for each."
  zh: "函数对 {count} 个输入返回了 {found}，而不是每个输入对应一个数。"
inexact:
  en: "The function gave {value}, which {dtype} cannot hold. If it gives bit patterns, say gives_bits=True."
  zh: "函数返回了 {value}，{dtype} 无法表示该值。若函数返回的是位模式，请指定 gives_bits=True。"
needs-bits:
  en: "NumPy has no {dtype}, so the function must give a one-byte type, or bit patterns with gives_bits=True."
  zh: "NumPy 没有 {dtype} 类型，因此函数须返回单字节类型，或返回位模式并指定 gives_bits=True。"
