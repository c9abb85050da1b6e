// The CTRL register. Only the documented fields have flip-flops; other bits read as 0.
module ctrl_register (
    input  logic        clk,
    input  logic        rst,
    input  logic        set,      // SetCtrlSpr
    input  logic        restore,  // ResetCtrlSpr
    input  logic        init,     // InitSocState
    input  logic [5:0]  start_bit,
    input  logic [5:0]  end_bit,
    input  logic [63:0] value,
    output logic [63:0] field,    // GetCtrlSpr
    output logic        atomics_on
);
  import ascert_spec::*;

  logic [63:0] ctrl, selected, written, source;

  assign selected = ({64{1'b1}} << start_bit) & ({64{1'b1}} >> (6'd63 - end_bit));
  assign written = init ? ~CTRL_FLOAT_SATURATION_MASK : selected;
  assign source = set ? value << start_bit : CTRL_DEFAULT;
  assign field = (ctrl & selected) >> start_bit;
  assign atomics_on = ctrl[CTRL_ATOMIC_TYPE_HIGH:CTRL_ATOMIC_TYPE_LOW] != CTRL_ATOMIC_TYPE_DISABLED;

  always_ff @(posedge clk)
    if (rst) ctrl <= CTRL_DEFAULT;
    else if (set || restore || init) ctrl <= (ctrl & ~written | source & written) & CTRL_MASK;
endmodule
