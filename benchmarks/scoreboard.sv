// The calls of `mix` in testbenches.py: +server=COMMAND +rounds=N [+check]
module scoreboard;
  import ascert_dpi::*;

  // The mix repeats after this many rounds, so the first ones give the right replies for the rest.
  localparam int PERIOD = 32;
  observed_t right[3 * PERIOD];

  Scoreboard board;
  bytes_t data = new[64];
  observed_t accepted, value, memory, cast, sum;

  initial begin
    string server;
    int rounds;
    if ($value$plusargs("server=%s", server) == 0 || $value$plusargs("rounds=%d", rounds) == 0) $stop;
    board = new(server);
    for (int number = 0; number < rounds; number++) begin
      longint parity = 64'(number) % 2;
      int at = 3 * (number % PERIOD);
      bit checks = $test$plusargs("check") != 0 && number >= 2 * PERIOD;
      bit learns = number < 2 * PERIOD;
      if (checks) begin
        accepted = saw_accepted();
        value = saw_value(parity);
        memory = right[at];
        cast = right[at + 1];
        sum = right[at + 2];
      end
      foreach (data[i]) data[i] = 8'(number % PERIOD);
      board.write(MEM_GM, parity * 64, data, accepted);
      board.SetCtrlSpr(48, 48, parity, accepted);
      board.GetCtrlSpr(48, 48, value);
      board.SetLoopModePara(PATH_OUT_TO_UB, 2, 1, 64, 64, .observed(accepted));
      board.DataCopyPad(PATH_OUT_TO_UB, DTYPE_INT8, 0, 0, 2, 1 + 64'(number) % 32, .observed(accepted));
      board.ResetLoopModePara(PATH_OUT_TO_UB, accepted);
      board.DataCopy(PATH_UB_TO_OUT, DTYPE_INT8, 4096, 0, 1, 2, .observed(accepted));
      board.read(MEM_UB, 0, 64, memory);
      if (learns) right[at] = saw_data(board.data);
      board.Cast(DTYPE_FLOAT, DTYPE_HALF, ROUND_RINT, SAT_SAT, data, cast);
      if (learns) right[at + 1] = saw_data(board.data);
      board.Add(DTYPE_HALF, data, data, sum);
      if (learns) right[at + 2] = saw_data(board.data);
    end
    $finish;
  end
endmodule
