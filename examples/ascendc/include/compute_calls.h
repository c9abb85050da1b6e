// The vector registers and the cube. Included by kernel_operator.h.
#pragma once

enum QuantMode_t { NoQuant, F322F16, F322BF16 };

namespace AscendC {

struct LoadData2DParamsV2 {
    uint16_t mStep = 0, kStep = 0, srcStride = 0, dstStride = 0;
};

struct MmadParams {
    uint16_t m = 0, n = 0, k = 0;
    bool cmatrixInitVal = true, disableGemv = false;
};

template <CO2Layout>
struct FixpipeParamsArch3510 {
    uint32_t mSize = 0, nSize = 0, srcStride = 0, dstStride = 0;
    QuantMode_t quantPre = NoQuant;
};

template <typename T>
void LoadData(const LocalTensor<T>& to, const LocalTensor<T>& from, const LoadData2DParamsV2& p)
{
    stand_in::MoveFractals(to.bytes, from.bytes, p.mStep, p.kStep, p.srcStride, p.dstStride);
}

template <typename C, typename A, typename B>
void Mmad(const LocalTensor<C>& c, const LocalTensor<A>& a, const LocalTensor<B>& b, const MmadParams& p)
{
    stand_in::Require(p.cmatrixInitVal && (p.m > 1 || p.disableGemv), "accumulation and GEMV are not modelled");
    stand_in::Multiply({stand_in::TYPE<A>, stand_in::TYPE<B>, c.bytes, a.bytes, b.bytes, nullptr, p.m, p.n, p.k});
}

inline void Mmad(const LocalTensor<int32_t>& c, const LocalTensor<int8_t>& a, const LocalTensor<int8_t>& b,
                 const LocalTensor<int32_t>& bias, const MmadParams& p)
{
    stand_in::Multiply({stand_in::Type::Int8, stand_in::Type::Int8, c.bytes, a.bytes, b.bytes,
                        p.cmatrixInitVal ? nullptr : bias.bytes, p.m, p.n, p.k});
}

template <typename To, typename T, CO2Layout layout>
void Fixpipe(const GlobalTensor<To>& to, const LocalTensor<T>& from, const FixpipeParamsArch3510<layout>& p)
{
    const QuantMode_t needed = std::is_same_v<To, T> ? NoQuant : std::is_same_v<To, half> ? F322F16 : F322BF16;
    stand_in::Require(p.quantPre == needed, "quantPre suits the two types");
    stand_in::StoreRows(stand_in::TYPE<To>, to.bytes, from.bytes, p.mSize, p.nSize, p.srcStride, p.dstStride);
}

namespace Reg {

using SatMode = stand_in::Saturation;
enum class RegLayout { UNKNOWN, ZERO };
enum class MaskMergeMode { ZEROING };
enum class MaskPattern { ALL };

struct CastTrait {
    RegLayout layout;
    SatMode saturation;
    MaskMergeMode merge;
    RoundMode rounding;
};

struct MaskReg {};

template <typename T>
struct RegTensor {
    uint8_t bytes[stand_in::REGISTER_BYTES];
};

template <typename T, MaskPattern>
MaskReg CreateMask() { return {}; }

inline void LoadAlign(RegTensor<uint8_t>& to, uint8_t* from) { stand_in::LoadRegister(to.bytes, from); }
inline void StoreAlign(uint8_t* to, RegTensor<uint8_t>& from, MaskReg&) { stand_in::StoreRegister(to, from.bytes); }

template <typename To, typename From, const CastTrait& trait>
void Cast(RegTensor<To>& to, RegTensor<From>& from, MaskReg&)
{
    static_assert(sizeof(To) == sizeof(From) || trait.layout == RegLayout::ZERO, "the layout must be given");
    stand_in::CastLanes(stand_in::TYPE<To>, stand_in::TYPE<From>, trait.rounding, trait.saturation, to.bytes, from.bytes);
}

// A call with a scalar is its twin on two vectors, with the scalar in every lane.
template <typename T>
RegTensor<T> InEveryLane(T scalar)
{
    RegTensor<T> lanes;
    for (unsigned at = 0; at < sizeof lanes.bytes; at += sizeof(T)) {
        std::memcpy(lanes.bytes + at, &scalar, sizeof(T));
    }
    return lanes;
}

#define STAND_IN_BINARY(name)                                                                                     \
    template <typename T>                                                                                         \
    void name(RegTensor<T>& to, RegTensor<T>& left, RegTensor<T>& right, MaskReg&)                                \
    {                                                                                                             \
        stand_in::CombineLanes(stand_in::Operation::name, stand_in::TYPE<T>, to.bytes, left.bytes, right.bytes);  \
    }

#define STAND_IN_UNARY(name)                                                                                      \
    template <typename T>                                                                                         \
    void name(RegTensor<T>& to, RegTensor<T>& from, MaskReg&)                                                     \
    {                                                                                                             \
        stand_in::CombineLanes(stand_in::Operation::name, stand_in::TYPE<T>, to.bytes, from.bytes, from.bytes);   \
    }

#define STAND_IN_WITH_SCALAR(name, twin)                                                                          \
    template <typename T>                                                                                         \
    void name(RegTensor<T>& to, RegTensor<T>& from, T scalar, MaskReg& mask)                                      \
    {                                                                                                             \
        RegTensor<T> lanes = InEveryLane(scalar);                                                                 \
        twin(to, from, lanes, mask);                                                                              \
    }

STAND_IN_BINARY(Add)
STAND_IN_BINARY(Sub)
STAND_IN_BINARY(Mul)
STAND_IN_BINARY(Max)
STAND_IN_BINARY(Min)
STAND_IN_BINARY(AbsSub)
STAND_IN_BINARY(Div)
STAND_IN_BINARY(MulAddDst)
STAND_IN_UNARY(Abs)
STAND_IN_UNARY(Neg)
STAND_IN_UNARY(Relu)
STAND_IN_UNARY(Exp)
STAND_IN_UNARY(Ln)
STAND_IN_UNARY(Sqrt)
STAND_IN_WITH_SCALAR(Adds, Add)
STAND_IN_WITH_SCALAR(Muls, Mul)
STAND_IN_WITH_SCALAR(Maxs, Max)
STAND_IN_WITH_SCALAR(Mins, Min)

}  // namespace Reg
}  // namespace AscendC
