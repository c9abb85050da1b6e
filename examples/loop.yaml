# Two iterations of a 32-byte copy from GM to UB, with the Reset forgotten.
steps:
  - {op: fill, mem: GM, addr: 0, size: 32, byte: 0x11}
  - {op: fill, mem: GM, addr: 0x100, size: 32, byte: 0x22}
  - {op: SetLoopModePara, type: OUT_TO_UB, loop1Size: 2, loop2Size: 1, loop1SrcStride: 0x100, loop1DstStride: 64}
  - {op: DataCopyPad, type: OUT_TO_UB, dtype: int8_t, dst: 0, src: 0, blockLen: 32}
  - {op: read, mem: UB, addr: 0, size: 96}
