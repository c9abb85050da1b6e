// The CTRL register, the loop registers of both paths, and the walk over a copy's blocks.
// A command is a one-cycle strobe. After `copy`, each cycle with `valid` names one block to move,
// and the copy's inputs must hold until `valid` falls.
module loop_unit
  import ascert_spec::*;
#(
    localparam int SIZE_BITS = $clog2(LOOP_SIZE_MAX + 1)
) (
    input  logic        clk, rst,
    input  logic        planted_bug,         // an input, so that one build shows both designs
    input  logic        set_ctrl, reset_ctrl, init, set_loop, reset_loop, copy,

    input  logic [5:0]  start_bit, end_bit,
    input  logic [63:0] value,
    output logic [63:0] field,
    output logic        atomics_on,

    input  logic        path,
    input  logic [SIZE_BITS-1:0] loop1_size, loop2_size,
    input  logic [63:0] loop1_src_stride, loop1_dst_stride, loop2_src_stride, loop2_dst_stride,

    input  logic        padded, compact,     // DataCopyPad rather than DataCopy, and its mode
    input  logic [63:0] src, dst,
    input  logic [15:0] block_count,
    input  logic [31:0] block_len,
    input  logic [63:0] src_gap, dst_gap,    // two's complement
    input  logic [7:0]  left, right,         // padding, in bytes

    output logic        valid,
    output logic [63:0] gm_addr, ub_addr,
    output logic [31:0] length,
    output logic [7:0]  fill_before, fill_after
);
  localparam int GM_BITS = $clog2(LOOP_GM_STRIDE_MAX + 1);
  localparam int UB_BITS = $clog2(LOOP_UB_STRIDE_MAX + 1);

  ctrl_register register (
      .clk, .rst, .set(set_ctrl), .restore(reset_ctrl), .init,
      .start_bit, .end_bit, .value, .field, .atomics_on
  );

  // The loop registers, one set for each path. Loop mode is off when both sizes are 1.
  logic [SIZE_BITS-1:0] size1[2], size2[2];
  logic [GM_BITS-1:0] gm_stride1[2], gm_stride2[2];
  logic [UB_BITS-1:0] ub_stride1[2], ub_stride2[2];
  logic inbound;
  assign inbound = path == 1'(LOOP_TYPE_OUT_TO_UB);

  always_ff @(posedge clk)
    if (rst || init) begin
      size1[0] <= 1;
      size2[0] <= 1;
      size1[1] <= 1;
      size2[1] <= 1;
    end else if (reset_loop) begin
      size1[path] <= 1;
      size2[path] <= 1;
    end else if (set_loop) begin
      size1[path] <= loop1_size;
      size2[path] <= loop2_size;
      gm_stride1[path] <= GM_BITS'(inbound ? loop1_src_stride : loop1_dst_stride);
      gm_stride2[path] <= GM_BITS'(inbound ? loop2_src_stride : loop2_dst_stride);
      ub_stride1[path] <= UB_BITS'(inbound ? loop1_dst_stride : loop1_src_stride);
      ub_stride2[path] <= UB_BITS'(inbound ? loop2_dst_stride : loop2_src_stride);
    end

  // The three counters: blocks within loop1 within loop2.
  logic [15:0] blocks_left;
  logic [SIZE_BITS-1:0] inner_left, outer_left;
  logic last_block, last_inner;
  assign last_block = blocks_left == 1;
  assign last_inner = inner_left == 1;

  always_ff @(posedge clk)
    if (rst) valid <= 0;
    else if (copy) begin
      valid <= block_count != 0 && block_len != 0 && size1[path] != 0 && size2[path] != 0;
      {blocks_left, inner_left, outer_left} <= {block_count, size1[path], size2[path]};
    end else if (valid) begin
      blocks_left <= last_block ? block_count : blocks_left - 1;
      if (last_block) inner_left <= last_inner ? size1[path] : inner_left - 1;
      if (last_block && last_inner) begin
        outer_left <= outer_left - 1;
        valid <= outer_left != 1;
      end
    end

  // The layout of one block. DataCopy counts data blocks; DataCopyPad counts bytes, but for UB gaps.
  logic [63:0] gm_gap, ub_gap, gm_pitch, ub_pitch;
  logic [31:0] ub_length;
  logic [7:0] tail;
  assign length = padded ? block_len : block_len * COPY_BLOCK;
  assign gm_gap = inbound ? src_gap : dst_gap;
  assign ub_gap = inbound ? dst_gap : src_gap;
  assign ub_length = (32'(left) + length + 32'(right) + COPY_BLOCK - 1) & ~(COPY_BLOCK - 1);
  assign tail = 8'(-(block_count * length) & (COPY_BLOCK - 1));
  assign gm_pitch = 64'(length) + (padded ? gm_gap : gm_gap * COPY_BLOCK);
  assign ub_pitch = compact ? 64'(length) : 64'(ub_length) + ub_gap * COPY_BLOCK;
  assign fill_before = compact ? 0 : left;
  assign fill_after = !compact ? 8'(ub_length - length) - left : last_block ? tail : 0;

  address_generator #(GM_BITS) gm_side (
      .clk, .planted_bug, .start(copy), .last_block, .last_inner,
      .base(inbound ? src : dst), .pitch(gm_pitch),
      .stride1(gm_stride1[path]), .stride2(gm_stride2[path]), .addr(gm_addr)
  );
  address_generator #(UB_BITS) ub_side (
      .clk, .planted_bug, .start(copy), .last_block, .last_inner,
      .base(inbound ? dst : src), .pitch(ub_pitch),
      .stride1(ub_stride1[path]), .stride2(ub_stride2[path]), .addr(ub_addr)
  );
endmodule
