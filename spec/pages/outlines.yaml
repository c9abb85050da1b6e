# What each certified page states that no rule holds as data: its C++ names, and the key terms by
# which `check-doc` knows a sentence in any wording. Limits and encodings come from the rules.
- call: SetCtrlSpr
  facts:
    - {kind: order, subject: SetCtrlSpr, value: "startBit, endBit, value"}
    - {kind: type, subject: SetCtrlSpr(), value: void}
    - {kind: direction, subject: value, value: in}
    - {kind: meaning, subject: ctrl.field.atomic-type, value: "L0C, L1, UB to GM", rule: atomic.apply}
    - {kind: arithmetic, subject: ctrl.field.float-saturation, value: half, rule: arith.half-saturation}
    - {kind: reference, subject: ctrl.field.global, value: combinations, rule: ctrl.field.global}
    - {kind: related, subject: ctrl.field.global, value: "ctrl.field.float-saturation, ctrl.field.cast-saturation", rule: ctrl.field.global}
    - {kind: related, subject: CTRL, value: "ctrl.field.atomic-type, ctrl.field.atomic-op", rule: atomic.setters}
  writable: ctrl.bits
  codes:  # by the name of the code, besides the words of its rule
    ctrl.field.atomic-type: {float: enabled, half: enabled, int16_t: enabled, int32_t: enabled, int8_t: enabled, bfloat16_t: enabled}
    ctrl.field.hifloat8: {hifloat8: fp8_e4m3fn_t}
    ctrl.field.float-saturation: {saturate: saturating, keep: non-saturating}
    ctrl.field.integer-saturation: {saturate: MAX, wrap: truncating}
    ctrl.field.cast-saturation: {saturate: MAX, wrap: truncating}
  prose:
    - {rule: ctrl.flush, names: DataCacheCleanAndInvalid}
  open_defaults: {ctrl.field.float-saturation: open.power-on-48}
  editions:
    - {point: open.a2-a3, field: ctrl.field.float-saturation, dtypes: [half, bfloat16_t]}
- call: SetLoopModePara
  struct: LoopModeParams
  facts:
    - {kind: order, subject: SetLoopModePara, value: "loopParams, type"}
    - {kind: type, subject: SetLoopModePara(), value: void}
    - {kind: row, subject: loopParams}
    - {kind: type, subject: loopParams, value: LoopModeParams}
    - {kind: direction, subject: loopParams, value: in}
    - {kind: reference, subject: loopParams, value: members}
    - {kind: direction, subject: type, value: in}
    - {kind: reference, subject: type, value: enumerators}
    - {kind: meaning, subject: UB_TO_OUT, value: UB to GM, rule: loop.type}
    - {kind: meaning, subject: OUT_TO_UB, value: GM to UB, rule: loop.type}
    - {kind: unit, subject: "loop1SrcStride, loop1DstStride, loop2SrcStride, loop2DstStride", value: byte, rule: loop.addressing}
    - {kind: multiple, subject: "src, dst", rule: loop.start.aligned}
  enums: {type: DataCopyMVType}
  prose:
    - {rule: loop.overlap, words: no overlap}
    - {rule: loop.overlap, words: no error, optional: true}
    - {rule: loop.interleave, words: may interleave}
    - {rule: loop.reset, names: ResetLoopModePara}
