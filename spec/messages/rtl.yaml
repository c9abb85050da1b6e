no-cocotb:
  en: "RTL needs cocotb 2: pip install 'ascert[cocotb]'."
  zh: "运行 RTL 需要 cocotb 2：pip install 'ascert[cocotb]'。"
not-built:
  en: "There is no build folder {path}. Build the design first."
  zh: "找不到构建目录 {path}，请先构建设计。"
no-hello:
  en: "The simulator ended before its test awaited `rtl_bench.serve`."
  zh: "仿真器在其测试调用 `rtl_bench.serve` 之前就已退出。"
not-started-by-ascert:
  en: "This test must be started by `rtl.Simulation`, with the standard input that it gives the simulator."
  zh: "该测试须由 `rtl.Simulation` 启动，且仿真器须沿用它所提供的标准输入。"
