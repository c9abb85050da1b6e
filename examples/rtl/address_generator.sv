// One side of a copy: the address of the current block, kept with adders only.
module address_generator #(
    parameter int STRIDE_BITS = 1
) (
    input  logic                   clk,
    input  logic                   planted_bug,
    input  logic                   start,
    input  logic                   last_block,  // of this iteration
    input  logic                   last_inner,  // loop1 is in its last iteration
    input  logic [63:0]            base,
    input  logic [63:0]            pitch,
    input  logic [STRIDE_BITS-1:0] stride1,
    input  logic [STRIDE_BITS-1:0] stride2,
    output logic [63:0]            addr
);
  logic [63:0] inner, outer;  // where the current iteration of each loop began
  logic [63:0] next_inner, next_outer;

  assign next_inner = inner + 64'(stride1);
  // The bug measures the outer stride from the last inner iteration, not from the first.
  assign next_outer = (planted_bug ? inner : outer) + 64'(stride2);

  always_ff @(posedge clk)
    if (start) {addr, inner, outer} <= {3{base}};
    else if (!last_block) addr <= addr + pitch;
    else if (!last_inner) {addr, inner} <= {2{next_inner}};
    else {addr, inner, outer} <= {3{next_outer}};
endmodule
