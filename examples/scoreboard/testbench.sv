// Sends random looped copies to the DMA and to the scoreboard, and checks the memory and the bus.
//   +repeat_last_beat  plants the bug     +memory_only  leaves the bus unchecked
module testbench;
  import ascert_dpi::*;

  localparam int COPIES = 100, UB_BYTES = 4096;

  logic clk = 0, rst = 1, start = 0, repeat_last_beat, valid;
  logic [63:0] src, dst, block_count, block_len, src_gap, dst_gap;
  logic [63:0] loop_size, loop_src_stride, loop_dst_stride, beat_src, beat_dst, beat_bytes;

  dma dut (.*);

  initial forever #1 clk = !clk;

  Scoreboard board;
  byte unsigned gm[longint unsigned];
  bytes_t ub = new[UB_BYTES];

  // How many more times the byte at "source destination" must move. Counting bytes lets a device
  // take the blocks in any order, and cut them into beats in any way.
  int due[string];

  function automatic void expect_transfers();
    foreach (board.transfers[i]) begin
      transfer_t block = board.transfers[i];
      for (longint unsigned at = 0; at < block.length; at++) begin
        string key = $sformatf("%0d %0d", block.src + at, block.dst + at);
        due[key] = due.exists(key) != 0 ? due[key] + 1 : 1;
      end
    end
  endfunction

  function automatic void check_beat();
    for (longint unsigned at = 0; at < beat_bytes; at++) begin
      string key = $sformatf("%0d %0d", beat_src + at, beat_dst + at);
      if (due.exists(key) == 0)
        $fatal(1, "steps[%0d]: an extra beat, GM[0x%0h] to UB[%0d]", board.index, beat_src, beat_dst);
      else if (due[key] == 1) due.delete(key);
      else due[key] -= 1;
    end
  endfunction

  function automatic longint unsigned between(int low, int high);
    return 64'($urandom_range(high, low));
  endfunction

  // Strides of up to 2^39, and gaps that may be negative.
  function automatic void choose_copy();
    src = between(0, 1 << 30) << 5;
    dst = between(0, 8) << 5;
    block_count = between(1, 4);
    block_len = between(1, 100);
    src_gap = between(0, 200) - block_len;
    dst_gap = between(0, 2);
    loop_size = between(1, 4);
    loop_src_stride = between(0, 1 << 30) << 9;
    loop_dst_stride = between(24, 28) << 5;
  endfunction

  // The back door: the same random bytes go into the bench's GM and the scoreboard's.
  function automatic void load_gm(longint unsigned addr, int size);
    bytes_t bytes = new[size];
    foreach (bytes[i]) begin
      bytes[i] = 8'($urandom);
      gm[addr + 64'(i)] = bytes[i];
    end
    board.write(MEM_GM, addr, bytes);
  endfunction

  task automatic run_copy();
    start = 1;
    @(negedge clk) start = 0;
    while (valid) begin
      // UB takes whole beats, and fills a short one with zeros.
      for (longint unsigned at = 0; at < 32; at++) begin
        int to = int'(beat_dst + at);
        ub[to] = at < beat_bytes ? gm[beat_src + at] : 0;
      end
      if (!$test$plusargs("memory_only")) check_beat();
      @(negedge clk);
    end
    if (!$test$plusargs("memory_only") && due.size() != 0)
      $fatal(1, "steps[%0d]: %0d bytes were not moved", board.index, due.size());
  endtask

  initial begin
    board = new("ascert serve");
    repeat_last_beat = $test$plusargs("repeat_last_beat") != 0;
    @(negedge clk) rst = 0;
    repeat (COPIES) begin
      choose_copy();
      for (longint unsigned i = 0; i < loop_size; i++) load_gm(src + i * loop_src_stride, 700);
      board.SetLoopModePara(PATH_OUT_TO_UB, loop_size, 1, loop_src_stride, loop_dst_stride,
                            .observed(saw_accepted()));
      board.DataCopyPad(PATH_OUT_TO_UB, DTYPE_INT8, dst, src, block_count, block_len, src_gap,
                        dst_gap, .isPad(1), .observed(saw_accepted()));
      expect_transfers();
      run_copy();
      board.ResetLoopModePara(PATH_OUT_TO_UB, saw_accepted());
      board.read(MEM_UB, 0, 64'(UB_BYTES), saw_data(ub));
    end
    $display("%0d copies passed", COPIES);
    $finish;
  end
endmodule
