// The part of the Ascend C interface that exported kernels use, for a host compiler.
#pragma once

#include <cstring>
#include <type_traits>

#include "stand_in.h"

#define __global__
#define __vector__
#define __cube__
#define __mix__(cube, vector)
#define __aicore__
#define __simd_vf__
#define __gm__
#define __ubuf__
#define ASCEND_IS_AIC (stand_in::OnCube())
#define ASCEND_IS_AIV (!stand_in::OnCube())
#define ASCERT_HOST_LAUNCH(cores, ...) stand_in::Launch(stand_in::Cores::cores, [=] { __VA_ARGS__; })

struct half { uint16_t bits; };
struct bfloat16_t { uint16_t bits; };
struct hifloat8_t { uint8_t bits; };
struct fp8_e4m3fn_t { uint8_t bits; };
struct fp8_e5m2_t { uint8_t bits; };
struct fp8_e8m0_t { uint8_t bits; };
struct int4x2_t { uint8_t bits; };
struct fp4x2_e2m1_t { uint8_t bits; };
struct fp4x2_e1m2_t { uint8_t bits; };

constexpr stand_in::Pipe PIPE_ALL = stand_in::Pipe::ALL;
constexpr int EVENT_ID0 = 0;

template <auto function, typename... Arguments>
void asc_vf_call(Arguments... arguments) { function(arguments...); }

namespace stand_in {

template <typename T, typename... Among>
constexpr int PlaceAmong()
{
    int place = 0;
    return ((++place, std::is_same_v<T, Among>) || ...) ? place : 0;
}

template <typename T>
constexpr Type TYPE = static_cast<Type>(
    PlaceAmong<T, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, half, bfloat16_t, float,
               double, hifloat8_t, fp8_e4m3fn_t, fp8_e5m2_t, fp8_e8m0_t, int4x2_t, fp4x2_e2m1_t, fp4x2_e1m2_t>() - 1);

template <int8_t low, int8_t high>
void WriteField(uint64_t value)
{
    constexpr bool single = low == 45 || low == 48 || low == 50 || low == 53 || low == 59 || low == 60;
    static_assert((6 <= low && low <= high && high <= 10) || (single && low == high), "not a writable field");
    WriteCtrl(low, high, value);
}

}  // namespace stand_in

namespace AscendC {

using RoundMode = stand_in::Rounding;
using DataCopyMVType = stand_in::Path;
enum class TPosition { VECIN, VECOUT, VECCALC, A1, B1, C1, A2, B2, CO1, C2 };
enum class PaddingMode { Normal, Compact };
enum class CO2Layout { ROW_MAJOR };
enum class MemDsbT { ALL };
enum class CacheLine { ENTIRE_DATA_CACHE };
enum class DcciDst { CACHELINE_OUT, CACHELINE_ATOMIC };

// An event's eighths name the pipe that it waits for.
enum class HardEvent { S_V, S_MTE2, S_MTE3, V_S = 8, M_S = 16, M_FIX, MTE1_M = 24, MTE1_MTE2, MTE2_S = 32, MTE2_MTE1,
                       MTE3_S = 40, FIX_S = 48 };

template <HardEvent>
void SetFlag(int) {}
template <HardEvent event>
void WaitFlag(int) { stand_in::Drain(static_cast<stand_in::Pipe>(static_cast<int>(event) / 8)); }
template <stand_in::Pipe pipe>
void PipeBarrier() { stand_in::Drain(pipe); }
template <MemDsbT>
void DataSyncBarrier() {}
template <bool vectorOnly>
void SyncAll() { stand_in::MeetOtherCore(); }
constexpr uint32_t GetVecLen() { return stand_in::REGISTER_BYTES; }

template <typename T>
struct GlobalTensor {
    void SetGlobalBuffer(T* start) { bytes = reinterpret_cast<uint8_t*>(start); }
    void SetValue(uint64_t at, T value) { stand_in::ScalarStore(bytes + at * sizeof(T), &value, sizeof(T)); }
    T GetValue(uint64_t at) const
    {
        T value;
        stand_in::ScalarLoad(&value, bytes + at * sizeof(T), sizeof(T));
        return value;
    }
    uint8_t* bytes = nullptr;
};

template <typename T>
struct LocalTensor {
    LocalTensor(TPosition position, uint32_t address, uint32_t elements) : size(elements)
    {
        using B = stand_in::Buffer;
        constexpr B buffers[] = {B::UB, B::UB, B::UB, B::L1, B::L1, B::L1, B::L0A, B::L0B, B::L0C, B::Bias};
        bytes = stand_in::Local(buffers[static_cast<int>(position)], address, uint64_t{elements} * sizeof(T));
    }
    uint8_t* GetPhyAddr() const { return bytes; }
    T GetValue(uint32_t at) const { return *Element(at); }
    void SetValue(uint32_t at, T value) const { *Element(at) = value; }
    T* Element(uint32_t at) const
    {
        stand_in::Require(at < size, "an index is outside its LocalTensor");
        return reinterpret_cast<T*>(bytes) + at;
    }
    uint8_t* bytes;
    uint32_t size;
};

template <typename T, CacheLine, DcciDst lines>
void DataCacheCleanAndInvalid(const GlobalTensor<T>&)
{
    if (lines == DcciDst::CACHELINE_OUT) {
        stand_in::FlushCache();
    }
}

template <int8_t low, int8_t high>
void SetCtrlSpr(int64_t value) { stand_in::WriteField<low, high>(value); }

template <int8_t low, int8_t high>
void ResetCtrlSpr() { stand_in::WriteField<low, high>(stand_in::DEFAULT_CTRL >> low); }

template <int8_t low, int8_t high>
int64_t GetCtrlSpr()
{
    static_assert(0 <= low && low <= high && high < 64, "not a range of bits");
    return stand_in::Ctrl() << (63 - high) >> (63 - high + low);
}

template <typename T>
void SetAtomicType()
{
    constexpr int code = stand_in::PlaceAmong<T, float, half, int16_t, int32_t, int8_t, bfloat16_t>();
    static_assert(code != 0, "not an atomic type");
    SetCtrlSpr<6, 8>(code);
}
template <typename T>
void SetAtomicAdd() { SetAtomicType<T>(), SetCtrlSpr<9, 10>(0); }
template <typename T>
void SetAtomicMax() { SetAtomicType<T>(), SetCtrlSpr<9, 10>(1); }
template <typename T>
void SetAtomicMin() { SetAtomicType<T>(), SetCtrlSpr<9, 10>(2); }
inline void DisableDmaAtomic() { SetCtrlSpr<6, 8>(0); }

struct LoopModeParams : stand_in::Loop {
    LoopModeParams(uint32_t inner, uint32_t outer, uint64_t src1, uint64_t dst1, uint64_t src2, uint64_t dst2)
        : stand_in::Loop{inner, outer, src1, dst1, src2, dst2}
    {}
};
inline void SetLoopModePara(const LoopModeParams& loop, DataCopyMVType path) { stand_in::SetLoop(path, loop); }
inline void ResetLoopModePara(DataCopyMVType path) { stand_in::SetLoop(path, {1, 1, 0, 0, 0, 0}); }

inline void InitSocState()
{
    stand_in::WriteCtrl(0, 63, stand_in::DEFAULT_CTRL | (stand_in::Ctrl() & 1ull << 48));
    if ASCEND_IS_AIV {
        ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
        ResetLoopModePara(DataCopyMVType::UB_TO_OUT);
    }
}

}  // namespace AscendC

#include "copy_calls.h"
#include "compute_calls.h"
