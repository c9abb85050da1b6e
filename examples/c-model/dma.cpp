// Loop mode, and the copies between GM and UB that it repeats.
#include <vector>

#include "model.hpp"

#define REQUIRE_PATH() REQUIRE(step->type <= ASCERT_PATH_OUT_TO_UB, ENUM, "type")
#define REQUIRE_STRIDES(gm, ub)       \
    REQUIRE_RULE(gm, LOOP_GM_STRIDE); \
    REQUIRE_RULE(ub, LOOP_UB_STRIDE); \
    REQUIRE_MULTIPLE(ub, ASCERT_LOOP_UB_STRIDE_MULTIPLE)

ascert_status ascert_SetLoopModePara(const ascert_SetLoopModePara_step *step, ascert_reply *reply) {
    REQUIRE_PATH();
    REQUIRE_RULE(loop1Size, LOOP_SIZE);
    REQUIRE_RULE(loop2Size, LOOP_SIZE);
    if (step->type == ASCERT_PATH_OUT_TO_UB) {
        REQUIRE_STRIDES(loop1SrcStride, loop1DstStride);
        REQUIRE_STRIDES(loop2SrcStride, loop2DstStride);
    } else {
        REQUIRE_STRIDES(loop1DstStride, loop1SrcStride);
        REQUIRE_STRIDES(loop2DstStride, loop2SrcStride);
    }
    Loop &loop = core.loops[step->type];
    loop = {step->loop1Size,      step->loop2Size,      step->loop1SrcStride,
            step->loop1DstStride, step->loop2SrcStride, step->loop2DstStride};
    if (PLANTED_BUG) loop.src2 = uint32_t(loop.src2);  // a 40-bit stride in a 32-bit register
    return ASCERT_OK;
}

ascert_status ascert_ResetLoopModePara(const ascert_ResetLoopModePara_step *step,
                                       ascert_reply *reply) {
    REQUIRE_PATH();
    core.loops[step->type] = Loop();
    return ASCERT_OK;
}

ascert_status ascert_SetPadValue(const ascert_SetPadValue_step *step, ascert_reply *reply) {
    core.pad_value = step->paddingValue;
    return ASCERT_OK;
}

// One iteration: `count` blocks of `length` bytes, a pitch apart on each side.
struct Blocks {
    uint64_t count, length, gm_pitch, ub_pitch;
    uint64_t left = 0, right = 0, tail = 0;  // fill around each block in UB, and after the last
    const uint64_t *fill = nullptr;          // without one, the block's first element
};

static uint64_t round_up(uint64_t size) {
    return (size + ASCERT_COPY_BLOCK - 1) / ASCERT_COPY_BLOCK * ASCERT_COPY_BLOCK;
}

static void move_iteration(const Blocks &blocks, bool inbound, unsigned width, uint64_t gm,
                           uint64_t ub) {
    std::vector<uint8_t> line(blocks.left + blocks.length + blocks.right + blocks.tail);
    uint8_t *data = line.data() + blocks.left;
    for (uint64_t n = 1; n <= blocks.count; n++, gm += blocks.gm_pitch, ub += blocks.ub_pitch) {
        if (!inbound) {
            core.ub.read(ub, data, blocks.length);
            core.gm.write(gm, data, blocks.length);
            continue;
        }
        core.gm.read(gm, data, blocks.length);
        auto fill = blocks.fill ? reinterpret_cast<const uint8_t *>(blocks.fill) : data;
        uint64_t end = line.size() - (n < blocks.count ? blocks.tail : 0);
        for (uint64_t at = 0; at < blocks.left; at++) line[at] = fill[at % width];
        for (uint64_t at = blocks.left + blocks.length; at < end; at++) line[at] = fill[at % width];
        core.ub.write(ub, line.data(), end);
    }
}

template <class Step>
static ascert_status copy(const Step *step, const Blocks &blocks, ascert_reply *reply) {
    const Loop &loop = core.loops[step->type];
    const bool inbound = step->type == ASCERT_PATH_OUT_TO_UB;
    const uint64_t ub = inbound ? step->dst : step->src;
    REQUIRE_RULE(blockCount, COPY_COUNT);
    REQUIRE(ub % ASCERT_COPY_UB_START_MULTIPLE == 0, ALIGNMENT, inbound ? "dst" : "src");
    if (!loop.size1 || !loop.size2 || !blocks.count || !blocks.length) return ASCERT_OK;

    const uint64_t span = (loop.size1 - 1) * (inbound ? loop.dst1 : loop.src1) +
                          (loop.size2 - 1) * (inbound ? loop.dst2 : loop.src2) +
                          (blocks.count - 1) * blocks.ub_pitch + blocks.left + blocks.length +
                          blocks.right + blocks.tail;
    REQUIRE(within(__int128(ub) + span, 0, ASCERT_MEMORY_UB), BOUNDS, nullptr);
    if (!inbound && (core.ctrl & ASCERT_CTRL_ATOMIC_TYPE_MASK))
        return ascert_skip(reply, "this model has no atomics");

    for (uint64_t j = 0; j < loop.size2; j++)
        for (uint64_t i = 0; i < loop.size1; i++) {
            uint64_t src = step->src + j * loop.src2 + i * loop.src1;
            uint64_t dst = step->dst + j * loop.dst2 + i * loop.dst1;
            move_iteration(blocks, inbound, ascert_dtype_size(step->dtype), inbound ? src : dst,
                           inbound ? dst : src);
        }
    return ASCERT_OK;
}

ascert_status ascert_DataCopy(const ascert_DataCopy_step *step, ascert_reply *reply) {
    REQUIRE_RULE(blockLen, COPY_UNITS);
    REQUIRE_RULE(srcGap, COPY_UNITS);
    REQUIRE_RULE(dstGap, COPY_UNITS);
    const uint64_t length = step->blockLen * ASCERT_COPY_BLOCK;
    const uint64_t src_pitch = length + step->srcGap * ASCERT_COPY_BLOCK;
    const uint64_t dst_pitch = length + step->dstGap * ASCERT_COPY_BLOCK;
    if (step->type == ASCERT_PATH_OUT_TO_UB) {
        REQUIRE_MULTIPLE(src, ascert_dtype_size(step->dtype));
        return copy(step, {step->blockCount, length, src_pitch, dst_pitch}, reply);
    }
    REQUIRE_MULTIPLE(dst, ascert_dtype_size(step->dtype));
    return copy(step, {step->blockCount, length, dst_pitch, src_pitch}, reply);
}

ascert_status ascert_DataCopyPad(const ascert_DataCopyPad_step *step, ascert_reply *reply) {
    const bool inbound = step->type == ASCERT_PATH_OUT_TO_UB;
    const uint64_t width = ascert_dtype_size(step->dtype), length = step->blockLen;
    REQUIRE(ASCERT_PAD_TYPES & ASCERT_BIT(step->dtype), UNSUPPORTED, "dtype");
    REQUIRE_RULE(blockLen, PAD_LENGTH);
    REQUIRE_MULTIPLE(blockLen, width);
    if (inbound) {
        REQUIRE_RANGE(srcStride, -int64_t(length), ASCERT_PAD_GM_SOURCE_GAP_MAX);
        REQUIRE_RULE(dstStride, PAD_UB_GAP);
        REQUIRE_RANGE(leftPadding, 0, ASCERT_PAD_SIDES_MAX / width);
        REQUIRE_RANGE(rightPadding, 0, ASCERT_PAD_SIDES_MAX / width);
        if (ASCERT_PAD_WIDE_VALUE_TYPES & ASCERT_BIT(step->dtype)) {
            REQUIRE_RULE(paddingValue, PAD_WIDE_VALUE);
        }
    } else {
        REQUIRE_RULE(srcStride, PAD_UB_GAP);
        REQUIRE_RULE(dstStride, PAD_GM_DESTINATION_GAP);
    }

    const uint64_t gm_gap = inbound ? step->srcStride : step->dstStride;
    const uint64_t ub_gap = (inbound ? step->dstStride : step->srcStride) * ASCERT_COPY_BLOCK;
    Blocks blocks{step->blockCount, length, length + gm_gap, length};
    if (step->mode == ASCERT_MODE_COMPACT) {
        if (inbound) blocks.tail = round_up(blocks.count * length) - blocks.count * length;
    } else {
        blocks.left = step->leftPadding * width;
        const uint64_t padded = round_up(blocks.left + length + step->rightPadding * width);
        if (inbound) blocks.right = padded - blocks.left - length;
        blocks.ub_pitch = padded + ub_gap;
    }
    if (step->isPad)
        blocks.fill = &step->paddingValue;
    else if (step->leftPadding || step->rightPadding)
        blocks.fill = &core.pad_value;
    return copy(step, blocks, reply);
}
