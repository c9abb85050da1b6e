format: 1
version: "1.2"
products:
  - {id: ascend950, en: Ascend 950PR/950DT, zh: Ascend 950PR/950DT, aliases: [Atlas 350, Ascend 950, Ascend 950PR, Ascend 950DT], tags: ["950"]}
  - {id: atlas-a3, en: Atlas A3 training and inference, zh: Atlas A3 训练/推理系列, tags: [A3]}
  - {id: atlas-a2, en: Atlas A2 training and inference, zh: Atlas A2 训练/推理系列, tags: [910b]}
  - {id: atlas-200i-500-a2, en: Atlas 200I/500 A2 inference, zh: Atlas 200I/500 A2 推理, tags: [310b]}
  - {id: atlas-inference-aicore, en: "Atlas inference, AI Core", zh: Atlas 推理系列 AI Core, tags: [310p]}
  - {id: atlas-inference-vector, en: "Atlas inference, Vector Core", zh: Atlas 推理系列 Vector Core, tags: [310p]}
  - {id: atlas-training, en: Atlas training, zh: Atlas 训练系列, tags: ["910"]}
rules:
  - id: ctrl.support
    kind: support
    calls: [SetCtrlSpr]
    products:
      ascend950: true
      atlas-a3: false
      atlas-a2: false
      atlas-200i-500-a2: false
      atlas-inference-aicore: false
      atlas-inference-vector: false
      atlas-training: false
    en: SetCtrlSpr exists only on the products marked as supported; the others refuse it.
    zh: 只有标记为支持的产品提供 SetCtrlSpr，其他产品应拒绝该调用。
    source: {page: SetCtrlSpr, lang: en, grade: page}
  - id: loop.support
    kind: support
    calls: [SetLoopModePara, ResetLoopModePara]
    products:
      ascend950: true
      atlas-a3: false
      atlas-a2: false
      atlas-200i-500-a2: false
      atlas-inference-aicore: false
      atlas-inference-vector: false
      atlas-training: false
    en: Loop mode exists only on the products marked as supported; the others refuse its calls.
    zh: 只有标记为支持的产品提供循环模式，其他产品应拒绝相关调用。
    source: {page: SetLoopModePara, lang: zh, grade: page}
