// What the model says of itself, power-on, and the back door to its memories.
#include <vector>

#include "model.hpp"

Core core;

const ascert_device *ascert_hello() {
    static const ascert_conversion casts[] = {
        {ASCERT_DTYPE_INT16, ASCERT_DTYPE_UINT8, ASCERT_BIT(ASCERT_ROUND_UNKNOWN)},
        {ASCERT_DTYPE_INT32, ASCERT_DTYPE_INT16, ASCERT_BIT(ASCERT_ROUND_UNKNOWN)},
    };
    static ascert_device device;
    device.abi = ASCERT_ABI_VERSION;
    device.name = "c-model";
    device.version = "1";
    device.checks = true;
    device.dtypes = ASCERT_DEFAULT_DTYPES | ASCERT_BIT(ASCERT_DTYPE_BOOL);
    device.casts = casts;
    device.castCount = std::size(casts);
    device.build = PLANTED_BUG ? "BUG=1" : "BUG=0";
    return &device;
}

void ascert_power_on() { core = Core(); }

static Memory &memory(uint8_t mem) { return mem == ASCERT_MEM_GM ? core.gm : core.ub; }

ascert_status ascert_write(const ascert_write_step *step, ascert_reply *reply) {
    memory(step->mem).write(step->addr, step->data.data, step->data.size);
    return ASCERT_OK;
}

ascert_status ascert_fill(const ascert_fill_step *step, ascert_reply *reply) {
    std::vector<uint8_t> bytes(step->size, step->byte);
    memory(step->mem).write(step->addr, bytes.data(), bytes.size());
    return ASCERT_OK;
}

ascert_status ascert_read(const ascert_read_step *step, ascert_reply *reply) {
    memory(step->mem).read(step->addr, reply->data, reply->size);
    return ASCERT_OK;
}

ascert_status ascert_InitSocState(ascert_reply *reply) {
    const uint64_t kept = ASCERT_CTRL_FLOAT_SATURATION_MASK;
    core.ctrl = (core.ctrl & kept) | (ASCERT_CTRL_DEFAULT & ~kept);
    core.loops[ASCERT_PATH_UB_TO_OUT] = core.loops[ASCERT_PATH_OUT_TO_UB] = Loop();
    return ASCERT_OK;
}
