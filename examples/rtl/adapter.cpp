// Drives the Verilated loop_unit from steps. The RTL gives every address and length; this moves
// the bytes. In the environment, BUG=1 plants the bug and WAVES=FILE dumps the latest program.
#include <cstdlib>
#include <cstring>
#include <optional>
#include <unordered_map>

#include "Vloop_unit.h"
#include "ascert.h"
#include "verilated_vcd_c.h"

namespace {

// Sparse, because loop strides reach terabytes into GM.
struct Memory {
    uint8_t &operator[](uint64_t addr) {
        if (!page || addr / PAGE != number) page = pages[number = addr / PAGE].bytes;
        return page[addr % PAGE];
    }
    static constexpr uint64_t PAGE = 1024;
    struct Page { uint8_t bytes[PAGE]; };
    std::unordered_map<uint64_t, Page> pages;
    uint64_t number = 0;
    uint8_t *page = nullptr;
};

const bool bug = std::getenv("BUG") && !std::strcmp(std::getenv("BUG"), "1");
const char *const waves_file = std::getenv("WAVES");

// Made by ascert_hello and never deleted: Verilator's own statics may be gone by then.
Vloop_unit *dut;
VerilatedVcdC *waves;
Memory gm, ub;
uint64_t pad_value;

Memory &memory(uint8_t mem) { return mem == ASCERT_MEM_GM ? gm : ub; }

void cycle() {
    for (int level : {0, 1}) {
        dut->clk = level;
        dut->eval();
        if (waves) waves->dump(dut->contextp()->time());
        dut->contextp()->timeInc(1);
    }
    if (waves) waves->flush();  // a crash or a timeout must not lose the last cycles
}

ascert_status command(CData &strobe) {
    strobe = 1;
    cycle();
    strobe = 0;
    return ASCERT_OK;
}

template <class Step> void select_bits(const Step *step) {
    dut->start_bit = step->startBit;
    dut->end_bit = step->endBit;
}

// Without a fill value, a block is padded with its first element.
template <class Step>
ascert_status copy(const Step *step, uint64_t src_gap, uint64_t dst_gap,
                   std::optional<uint64_t> fill, ascert_reply *reply) {
    const bool inbound = step->type == ASCERT_PATH_OUT_TO_UB;
    const unsigned width = ascert_dtype_size(step->dtype);
    if (!inbound && dut->atomics_on) return ascert_skip(reply, "this design has no atomics");
    dut->path = step->type;
    dut->src = step->src;
    dut->dst = step->dst;
    dut->block_count = step->blockCount;
    dut->block_len = step->blockLen;
    dut->src_gap = src_gap;
    dut->dst_gap = dst_gap;
    for (command(dut->copy); dut->valid; cycle()) {
        const uint64_t gm_addr = dut->gm_addr, length = dut->length;
        uint64_t at = dut->ub_addr;
        if (!inbound) {
            for (uint64_t i = 0; i < length; i++) gm[gm_addr + i] = ub[at++];
            continue;
        }
        auto pad = [&](unsigned size) {
            for (unsigned i = 0; i < size; i++)
                ub[at++] = fill ? *fill >> 8 * (i % width) : gm[gm_addr + i % width];
        };
        pad(dut->fill_before);
        for (uint64_t i = 0; i < length; i++) ub[at++] = gm[gm_addr + i];
        pad(dut->fill_after);
    }
    return ASCERT_OK;
}

}  // namespace

const ascert_device *ascert_hello() {
    auto *context = new VerilatedContext;
    context->traceEverOn(waves_file);
    dut = new Vloop_unit(context);
    dut->planted_bug = bug;
    if (waves_file) dut->trace(waves = new VerilatedVcdC, 99);

    static ascert_device device;
    device.abi = ASCERT_ABI_VERSION;
    device.name = "loop_unit";
    device.version = "1";
    device.emulated = "GM, UB, the data path and the fill value";
    device.build = bug ? "BUG=1" : "BUG=0";
    return &device;
}

void ascert_power_on() {
    if (waves) {
        waves->close();
        waves->open(waves_file);
    }
    gm = ub = Memory();
    pad_value = 0;
    command(dut->rst);
}

ascert_status ascert_write(const ascert_write_step *step, ascert_reply *) {
    for (uint64_t i = 0; i < step->data.size; i++)
        memory(step->mem)[step->addr + i] = step->data.data[i];
    return ASCERT_OK;
}

ascert_status ascert_fill(const ascert_fill_step *step, ascert_reply *) {
    for (uint64_t i = 0; i < step->size; i++) memory(step->mem)[step->addr + i] = step->byte;
    return ASCERT_OK;
}

ascert_status ascert_read(const ascert_read_step *step, ascert_reply *reply) {
    for (uint64_t i = 0; i < reply->size; i++) reply->data[i] = memory(step->mem)[step->addr + i];
    return ASCERT_OK;
}

ascert_status ascert_SetCtrlSpr(const ascert_SetCtrlSpr_step *step, ascert_reply *) {
    select_bits(step);
    dut->value = step->value;
    return command(dut->set_ctrl);
}

ascert_status ascert_GetCtrlSpr(const ascert_GetCtrlSpr_step *step, ascert_reply *reply) {
    select_bits(step);
    cycle();
    reply->value = dut->field;
    return ASCERT_OK;
}

ascert_status ascert_ResetCtrlSpr(const ascert_ResetCtrlSpr_step *step, ascert_reply *) {
    select_bits(step);
    return command(dut->reset_ctrl);
}

ascert_status ascert_InitSocState(ascert_reply *) { return command(dut->init); }

ascert_status ascert_SetLoopModePara(const ascert_SetLoopModePara_step *step, ascert_reply *) {
    dut->path = step->type;
    dut->loop1_size = step->loop1Size;
    dut->loop2_size = step->loop2Size;
    dut->loop1_src_stride = step->loop1SrcStride;
    dut->loop1_dst_stride = step->loop1DstStride;
    dut->loop2_src_stride = step->loop2SrcStride;
    dut->loop2_dst_stride = step->loop2DstStride;
    return command(dut->set_loop);
}

ascert_status ascert_ResetLoopModePara(const ascert_ResetLoopModePara_step *step, ascert_reply *) {
    dut->path = step->type;
    return command(dut->reset_loop);
}

ascert_status ascert_SetPadValue(const ascert_SetPadValue_step *step, ascert_reply *) {
    pad_value = step->paddingValue;
    return ASCERT_OK;
}

ascert_status ascert_DataCopy(const ascert_DataCopy_step *step, ascert_reply *reply) {
    dut->padded = dut->compact = dut->left = dut->right = 0;
    return copy(step, step->srcGap, step->dstGap, {}, reply);
}

ascert_status ascert_DataCopyPad(const ascert_DataCopyPad_step *step, ascert_reply *reply) {
    dut->padded = 1;
    dut->compact = step->mode == ASCERT_MODE_COMPACT;
    dut->left = step->leftPadding * ascert_dtype_size(step->dtype);
    dut->right = step->rightPadding * ascert_dtype_size(step->dtype);
    std::optional<uint64_t> fill;
    if (step->isPad) fill = step->paddingValue;
    else if (dut->left || dut->right) fill = pad_value;
    return copy(step, step->srcStride, step->dstStride, fill, reply);
}
