// What every kernel needs: its records, the order of its steps, and the back door to GM.
// The back door is scalar, because loop mode and atomics would act on a DMA copy.
// No TPipe is built, because that resets CTRL.
#pragma once

#include "kernel_operator.h"

namespace ascert {

constexpr uint32_t RECORD_WORDS = {{ file_format.RECORD_WORDS }};

enum class Cores { Vector, Cube, Mixed };

template <typename T>
__aicore__ inline AscendC::GlobalTensor<T> InGm(__gm__ uint8_t* base, uint64_t offset = 0)
{
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(base + offset));
    return tensor;
}

// The program's buffers, and the arguments of the step that is being run.
struct Step {
    __aicore__ inline Step(__gm__ uint8_t* in, __gm__ uint8_t* out, __gm__ uint8_t* gm)
        : input(in), output(out), arena(gm)
    {}

    // Returns the number of the step's call.
    __aicore__ inline uint64_t Load(uint64_t position)
    {
        auto record = InGm<uint64_t>(input, position * RECORD_WORDS * sizeof(uint64_t));
        for (uint32_t word = 1; word < RECORD_WORDS; ++word) {
            arguments[word - 1] = record.GetValue(word);
        }
        return record.GetValue(0);
    }

    __aicore__ inline uint64_t operator[](uint32_t which) const { return arguments[which]; }
    __aicore__ inline int64_t Signed(uint32_t which) const { return static_cast<int64_t>(arguments[which]); }

    __gm__ uint8_t* input;
    __gm__ uint8_t* output;
    __gm__ uint8_t* arena;
    uint64_t arguments[RECORD_WORDS - 1];
};

template <AscendC::HardEvent event>
__aicore__ inline void Order()
{
    AscendC::SetFlag<event>(EVENT_ID0);
    AscendC::WaitFlag<event>(EVENT_ID0);
}

// Everything that this core has issued is complete before anything later starts.
__aicore__ inline void Barrier()
{
    AscendC::DataSyncBarrier<AscendC::MemDsbT::ALL>();
    AscendC::PipeBarrier<PIPE_ALL>();
    Order<AscendC::HardEvent::MTE2_S>();
    if ASCEND_IS_AIV {
        Order<AscendC::HardEvent::MTE3_S>();
        Order<AscendC::HardEvent::V_S>();
        Order<AscendC::HardEvent::S_MTE3>();
        Order<AscendC::HardEvent::S_V>();
    }
    if ASCEND_IS_AIC {
        Order<AscendC::HardEvent::FIX_S>();
    }
    Order<AscendC::HardEvent::S_MTE2>();
}

template <AscendC::DcciDst lines>
__aicore__ inline void FlushCache(const Step& s)
{
    AscendC::DataSyncBarrier<AscendC::MemDsbT::ALL>();
    AscendC::DataCacheCleanAndInvalid<uint64_t, AscendC::CacheLine::ENTIRE_DATA_CACHE, lines>(
        InGm<uint64_t>(s.output));
    AscendC::DataSyncBarrier<AscendC::MemDsbT::ALL>();
}

// Scalar access to GM goes through a cache that DMA, the other core and the host do not see.
__aicore__ inline void Flush(const Step& s) { FlushCache<AscendC::DcciDst::CACHELINE_OUT>(s); }
__aicore__ inline void FlushAtomics(const Step& s) { FlushCache<AscendC::DcciDst::CACHELINE_ATOMIC>(s); }

// Stands in for power-on. InitSocState alone would keep the last kernel's float saturation bit.
__aicore__ inline void SetDefaults()
{
    AscendC::InitSocState();
{% for line in defaults %}
    {{ line }};
{% endfor %}
    if ASCEND_IS_AIV {
        AscendC::ResetLoopModePara(AscendC::DataCopyMVType::OUT_TO_UB);
        AscendC::ResetLoopModePara(AscendC::DataCopyMVType::UB_TO_OUT);
    }
}

template <Cores cores>
__aicore__ inline void EndStep()
{
    Barrier();
    if constexpr (cores == Cores::Mixed) {
        AscendC::SyncAll<false>();
    }
}

// Returns the float saturation bit as it was found. On boards that is not its documented default.
template <Cores cores>
__aicore__ inline int64_t Begin(const Step& s)
{
    const int64_t floatSaturation = AscendC::GetCtrlSpr<{{ inherited.bits | join(", ") }}>();
    SetDefaults();
    Flush(s);
    EndStep<cores>();
    return floatSaturation;
}

// CTRL can outlast a kernel, so this leaves no mode on for the device's next user, and gives back
// the one bit that such a user's InitSocState would inherit. Then it stamps the output as complete.
template <Cores cores>
__aicore__ inline void Finish(const Step& s, uint64_t steps, int64_t floatSaturation)
{
    FlushAtomics(s);
    SetDefaults();
    AscendC::SetCtrlSpr<{{ inherited.bits | join(", ") }}>(floatSaturation);
    EndStep<cores>();
    if constexpr (cores == Cores::Mixed) {
        if ASCEND_IS_AIC {
            return;
        }
    }
    InGm<uint64_t>(s.output).SetValue(0, steps);
    Flush(s);
    Barrier();
}

// Arguments: reply.
__aicore__ inline void PutValue(const Step& s, int64_t value)
{
    InGm<int64_t>(s.output, s[0]).SetValue(0, value);
    Flush(s);
}

struct GmDoor {
    __aicore__ static inline AscendC::GlobalTensor<uint8_t> Open(const Step& s)
    {
        FlushAtomics(s);
        Flush(s);
        return InGm<uint8_t>(s.arena);
    }
};

// Arguments: address, size, data.
template <typename Door>
__aicore__ inline void Write(const Step& s)
{
    auto memory = Door::Open(s);
    auto data = InGm<uint8_t>(s.input, s[2]);
    for (uint64_t at = 0; at < s[1]; ++at) {
        memory.SetValue(s[0] + at, data.GetValue(at));
    }
    Flush(s);
}

// Arguments: address, size, byte.
template <typename Door>
__aicore__ inline void Fill(const Step& s)
{
    auto memory = Door::Open(s);
    for (uint64_t at = 0; at < s[1]; ++at) {
        memory.SetValue(s[0] + at, static_cast<uint8_t>(s[2]));
    }
    Flush(s);
}

// Arguments: address, size, reply.
template <typename Door>
__aicore__ inline void Read(const Step& s)
{
    auto memory = Door::Open(s);
    auto reply = InGm<uint8_t>(s.output, s[2]);
    for (uint64_t at = 0; at < s[1]; ++at) {
        reply.SetValue(at, memory.GetValue(s[0] + at));
    }
    Flush(s);
}

}  // namespace ascert
