// The CTRL register, and two integer conversions that obey its saturation bits.
#include <limits>

#include "model.hpp"

static uint64_t ones(int low, int high) { return UINT64_MAX >> (63 - high + low); }

static uint64_t get(int low, int high) { return core.ctrl >> low & ones(low, high); }

static void set(int low, int high, uint64_t value) {
    core.ctrl = (core.ctrl & ~(ones(low, high) << low)) | (value & ones(low, high)) << low;
}

static bool is_field(int low, int high) {
#define MATCHES(field) (low == field##_LOW && high == field##_HIGH) ||
    return ASCERT_CTRL_FIELDS(MATCHES) false;
}

ascert_status ascert_SetCtrlSpr(const ascert_SetCtrlSpr_step *step, ascert_reply *reply) {
    REQUIRE(is_field(step->startBit, step->endBit), BITS, "startBit");
    REQUIRE_RANGE(value, 0, ones(step->startBit, step->endBit));
    set(step->startBit, step->endBit, step->value);
    return ASCERT_OK;
}

ascert_status ascert_GetCtrlSpr(const ascert_GetCtrlSpr_step *step, ascert_reply *reply) {
    REQUIRE(within(step->startBit, 0, step->endBit) && step->endBit < ASCERT_CTRL_GET, BITS,
            "startBit");
    reply->value = get(step->startBit, step->endBit);
    return ASCERT_OK;
}

ascert_status ascert_ResetCtrlSpr(const ascert_ResetCtrlSpr_step *step, ascert_reply *reply) {
    REQUIRE(is_field(step->startBit, step->endBit), BITS, "startBit");
    set(step->startBit, step->endBit, ASCERT_CTRL_DEFAULT >> step->startBit);
    return ASCERT_OK;
}

template <class From, class To>
static void narrow(const ascert_bytes &source, uint8_t *result, bool saturate) {
    auto in = reinterpret_cast<const From *>(source.data);
    auto out = reinterpret_cast<To *>(result);
    const From least = std::numeric_limits<To>::min(), most = std::numeric_limits<To>::max();
    for (uint64_t i = 0, count = source.size / sizeof(From); i < count; i++)
        out[i] = To(saturate ? std::clamp(in[i], least, most) : in[i]);
}

#define FIELD_IS(field, code) (get(field##_LOW, field##_HIGH) == field##_##code)

ascert_status ascert_Cast(const ascert_Cast_step *step, ascert_reply *reply) {
    bool saturate = FIELD_IS(ASCERT_CTRL_GLOBAL, GLOBAL)
                        ? FIELD_IS(ASCERT_CTRL_CAST_SATURATION, SATURATE)
                        : step->satMode == ASCERT_SAT_SAT;
    if (step->srcType == ASCERT_DTYPE_INT16)
        narrow<int16_t, uint8_t>(step->src, reply->data, saturate);
    else
        narrow<int32_t, int16_t>(step->src, reply->data, saturate);
    return ASCERT_OK;
}
