// A DMA from GM to UB, in beats of up to 32 bytes. It moves a copy's blocks last to first.
// `start` is a one-cycle strobe, and the other inputs must hold until `valid` falls.
module dma (
    input  logic        clk, rst,
    input  logic        repeat_last_beat,  // the planted bug
    input  logic        start,
    input  logic [63:0] src, dst,
    input  logic [63:0] block_count, block_len,  // at least 1
    input  logic [63:0] src_gap,                 // in bytes, two's complement
    input  logic [63:0] dst_gap,                 // in units of 32 bytes
    input  logic [63:0] loop_size,               // at least 1
    input  logic [63:0] loop_src_stride, loop_dst_stride,

    output logic        valid,
    output logic [63:0] beat_src, beat_dst, beat_bytes
);
  localparam logic [63:0] BEAT = 32;

  logic [63:0] iteration, block, offset, dst_pitch;
  logic repeated;

  assign dst_pitch = ((block_len + BEAT - 1) & ~(BEAT - 1)) + dst_gap * BEAT;
  assign beat_src = src + iteration * loop_src_stride + block * (block_len + src_gap) + offset;
  assign beat_dst = dst + iteration * loop_dst_stride + block * dst_pitch + offset;
  assign beat_bytes = block_len - offset < BEAT ? block_len - offset : BEAT;

  always_ff @(posedge clk)
    if (rst) valid <= 0;
    else if (start) begin
      {valid, repeated} <= 2'b10;
      {iteration, block, offset} <= {loop_size - 64'd1, block_count - 64'd1, 64'd0};
    end else if (valid) begin
      if (offset + BEAT < block_len) offset <= offset + BEAT;
      else if (block != 0) {block, offset} <= {block - 64'd1, 64'd0};
      else if (iteration != 0) begin
        {iteration, block, offset} <= {iteration - 64'd1, block_count - 64'd1, 64'd0};
      end else if (repeat_last_beat && !repeated) repeated <= 1;
      else valid <= 0;
    end
endmodule
