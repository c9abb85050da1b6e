// verilator lint_off DECLFILENAME
// Makes the calls in calls.inc and prints each answer: client +server=COMMAND +seconds=N [+loud]
module client;
  import ascert_dpi::*;

  Scoreboard board;

  function automatic bytes_t from_hex(string text);
    /* verilator no_inline_task */
    bytes_t bytes = new[text.len() / 2];
    foreach (bytes[i]) begin
      string digits = text.substr(2 * i, 2 * i + 1);
      bytes[i] = 8'(digits.atohex());
    end
    return bytes;
  endfunction

  class Printer;
    function void show(Scoreboard of, bit is_step);
      string warnings = of.warnings;
      int count = int'(warnings != "");
      for (int i = 0; i < warnings.len(); i++) count += int'(warnings[i] == "\n");
      $write("%s\n= %0d %0d", of.text, of.status, count);
      if (is_step && of.status != BOARD_UNJUDGED) $write(" %0d %0d", of.index, of.transfers_known);
      foreach (of.transfers[i]) begin
        transfer_t block = of.transfers[i];
        $write(" %0d %0d %0d", block.src, block.dst, block.length);
      end
      if (of.status == BOARD_EXPECTED) begin
        $write(" %0d %0d %0d ", of.refused, of.value, of.value_mask);
        foreach (of.data[i]) $write("%02x", of.data[i]);
        $write("/");
        foreach (of.known[i]) $write("%0d", of.known[i]);
      end
      $write("\n");
    endfunction
  endclass

  Printer printer = new();

  function automatic void show(bit is_step);
    printer.show(board, is_step);
  endfunction

  initial begin
    string server;
    int seconds;
    if ($value$plusargs("server=%s", server) == 0 || $value$plusargs("seconds=%d", seconds) == 0) $stop;
    board = new(server, seconds);
    board.quiet = $test$plusargs("loud") == 0;
    `include "calls.inc"
    $finish;
  end
endmodule
