// The steps of the vector core: the back door to UB, the copies, Cast and arithmetic.
#pragma once

#include "harness.h"

namespace ascert {

constexpr uint32_t UB_BYTES = {{ ub_bytes }};
constexpr uint32_t REGISTER_BYTES = AscendC::GetVecLen();
constexpr uint32_t PAIR_LANE = 4;  // bytes of the two 16-bit elements that a pair of 4-bit ones converts to or from

// The tensor runs to the end of UB, because a loop may reach anywhere.
template <typename T>
__aicore__ inline AscendC::LocalTensor<T> InUb(AscendC::TPosition position, uint64_t address)
{
    return AscendC::LocalTensor<T>(
        position, static_cast<uint32_t>(address), static_cast<uint32_t>((UB_BYTES - address) / sizeof(T)));
}

struct UbDoor {
    __aicore__ static inline AscendC::LocalTensor<uint8_t> Open(const Step&)
    {
        return InUb<uint8_t>(AscendC::TPosition::VECCALC, 0);
    }
};

template <typename T>
__aicore__ inline T FromBits(uint64_t bits)
{
    union Both {
        __aicore__ Both() {}
        uint64_t bits;
        T value;
    } both;
    both.bits = bits;
    return both.value;
}

__aicore__ inline AscendC::LoopModeParams LoopParams(const Step& s)
{
    return AscendC::LoopModeParams(static_cast<uint32_t>(s[0]), static_cast<uint32_t>(s[1]), s[2], s[3], s[4], s[5]);
}

// A copy's arguments: destination, source, then the members of its structs.
__aicore__ inline AscendC::DataCopyParams Blocks(const Step& s)
{
    return AscendC::DataCopyParams(
        static_cast<uint16_t>(s[2]), static_cast<uint16_t>(s[3]), static_cast<uint16_t>(s[4]),
        static_cast<uint16_t>(s[5]));
}

__aicore__ inline AscendC::DataCopyExtParams ExtBlocks(const Step& s)
{
    return AscendC::DataCopyExtParams(
        static_cast<uint16_t>(s[2]), static_cast<uint32_t>(s[3]), s.Signed(4), s.Signed(5), 0);
}

template <typename T>
__aicore__ inline void CopyIn(const Step& s)
{
    AscendC::DataCopy(InUb<T>(AscendC::TPosition::VECIN, s[0]), InGm<T>(s.arena, s[1]), Blocks(s));
}

template <typename T>
__aicore__ inline void CopyOut(const Step& s)
{
    AscendC::DataCopy(InGm<T>(s.arena, s[0]), InUb<T>(AscendC::TPosition::VECOUT, s[1]), Blocks(s));
}

template <typename T, AscendC::PaddingMode mode>
__aicore__ inline void CopyPadIn(const Step& s)
{
    AscendC::DataCopyPadExtParams<T> padding(
        s[6] != 0, static_cast<uint8_t>(s[7]), static_cast<uint8_t>(s[8]), FromBits<T>(s[9]));
    AscendC::DataCopyPad<T, mode>(
        InUb<T>(AscendC::TPosition::VECIN, s[0]), InGm<T>(s.arena, s[1]), ExtBlocks(s), padding);
}

template <typename T, AscendC::PaddingMode mode>
__aicore__ inline void CopyPadOut(const Step& s)
{
    AscendC::DataCopyPad<T, mode>(InGm<T>(s.arena, s[0]), InUb<T>(AscendC::TPosition::VECOUT, s[1]), ExtBlocks(s));
}

// Room in UB for two operand registers and a result. The program owns all of UB, so the room is
// borrowed and given back as it was.
class Scratch {
public:
    static constexpr uint32_t LEFT = 0, RIGHT = REGISTER_BYTES, RESULT = 2 * REGISTER_BYTES;

    __aicore__ inline Scratch()
        : bytes(InUb<uint8_t>(AscendC::TPosition::VECCALC, ADDRESS)),
          words(InUb<uint32_t>(AscendC::TPosition::VECCALC, ADDRESS))
    {
        for (uint32_t word = 0; word < WORDS; ++word) {
            saved[word] = words.GetValue(word);
        }
    }

    __aicore__ inline void GiveBack()
    {
        for (uint32_t word = 0; word < WORDS; ++word) {
            words.SetValue(word, saved[word]);
        }
    }

    // Zeroes the operands, and spoils the result so that the last one cannot be taken for the next.
    __aicore__ inline void Clear()
    {
        for (uint32_t word = 0; word < WORDS; ++word) {
            words.SetValue(word, word * sizeof(uint32_t) < RESULT ? 0 : 0xA5A5A5A5u);
        }
    }

    // An element of `size` bytes lies at the low end of each lane.
    __aicore__ inline void Put(uint32_t start, __gm__ uint8_t* from, uint32_t count, uint32_t size, uint32_t lane)
    {
        auto data = InGm<uint8_t>(from);
        for (uint32_t at = 0; at < count * size; ++at) {
            bytes.SetValue(start + at / size * lane + at % size, data.GetValue(at));
        }
    }

    __aicore__ inline void Take(__gm__ uint8_t* to, uint32_t count, uint32_t size, uint32_t lane)
    {
        auto reply = InGm<uint8_t>(to);
        for (uint32_t at = 0; at < count * size; ++at) {
            reply.SetValue(at, bytes.GetValue(RESULT + at / size * lane + at % size));
        }
    }

    // Two 4-bit elements share the low byte of a lane. The first is its low half.
    __aicore__ inline void PutPairs(__gm__ uint8_t* from, uint32_t pairs)
    {
        auto data = InGm<uint8_t>(from);
        for (uint32_t pair = 0; pair < pairs; ++pair) {
            bytes.SetValue(LEFT + pair * PAIR_LANE, data.GetValue(2 * pair) | data.GetValue(2 * pair + 1) << 4);
        }
    }

    __aicore__ inline void TakePairs(__gm__ uint8_t* to, uint32_t pairs)
    {
        auto reply = InGm<uint8_t>(to);
        for (uint32_t at = 0; at < 2 * pairs; ++at) {
            reply.SetValue(at, bytes.GetValue(RESULT + at / 2 * PAIR_LANE) >> at % 2 * 4 & 0xF);
        }
    }

    __aicore__ inline __ubuf__ uint8_t* At(uint32_t start)
    {
        return reinterpret_cast<__ubuf__ uint8_t*>(bytes.GetPhyAddr()) + start;
    }

private:
    static constexpr uint32_t ADDRESS = 96 * 1024, WORDS = 3 * REGISTER_BYTES / sizeof(uint32_t);
    AscendC::LocalTensor<uint8_t> bytes;
    AscendC::LocalTensor<uint32_t> words;
    uint32_t saved[WORDS];
};

// Registers are loaded and stored whole, as bytes, so that no type needs a pack or unpack mode.
using Bytes = AscendC::Reg::RegTensor<uint8_t>;

template <typename To, typename From, AscendC::Reg::SatMode saturation, AscendC::RoundMode rounding>
__simd_vf__ inline void CastRegister(__ubuf__ uint8_t* result, __ubuf__ uint8_t* source)
{
    static constexpr AscendC::Reg::CastTrait trait = {
        sizeof(To) == sizeof(From) ? AscendC::Reg::RegLayout::UNKNOWN : AscendC::Reg::RegLayout::ZERO, saturation,
        AscendC::Reg::MaskMergeMode::ZEROING, rounding};
    AscendC::Reg::MaskReg all = AscendC::Reg::CreateMask<uint8_t, AscendC::Reg::MaskPattern::ALL>();
    AscendC::Reg::RegTensor<From> from;
    AscendC::Reg::RegTensor<To> to;
    AscendC::Reg::LoadAlign((Bytes&)from, source);
    AscendC::Reg::Cast<To, From, trait>(to, from, all);
    AscendC::Reg::StoreAlign(result, (Bytes&)to, all);
}

// Arguments: elements, source, reply. Under RegLayout::ZERO the narrower type lies at the low end
// of each lane of the wider one.
template <typename To, typename From, AscendC::Reg::SatMode saturation, AscendC::RoundMode rounding>
__aicore__ inline void Convert(const Step& s)
{
    constexpr uint32_t lane = sizeof(To) > sizeof(From) ? sizeof(To) : sizeof(From);
    constexpr uint32_t lanes = REGISTER_BYTES / lane;
    Scratch scratch;
    for (uint64_t done = 0; done < s[0]; done += lanes) {
        const uint32_t count = s[0] - done < lanes ? s[0] - done : lanes;
        scratch.Clear();
        scratch.Put(Scratch::LEFT, s.input + s[1] + done * sizeof(From), count, sizeof(From), lane);
        Barrier();
        asc_vf_call<CastRegister<To, From, saturation, rounding>>(
            scratch.At(Scratch::RESULT), scratch.At(Scratch::LEFT));
        Barrier();
        scratch.Take(s.output + s[2] + done * sizeof(To), count, sizeof(To), lane);
    }
    scratch.GiveBack();
    Flush(s);
}

// Convert, where the narrower type is a pair of 4-bit elements.
template <typename To, typename From, AscendC::Reg::SatMode saturation, AscendC::RoundMode rounding>
__aicore__ inline void ConvertPairs(const Step& s)
{
    constexpr bool widens = sizeof(To) > sizeof(From);
    constexpr uint32_t lanes = REGISTER_BYTES / PAIR_LANE;
    const uint64_t pairs = s[0] / 2;
    Scratch scratch;
    for (uint64_t done = 0; done < pairs; done += lanes) {
        const uint32_t count = pairs - done < lanes ? pairs - done : lanes;
        __gm__ uint8_t* source = s.input + s[1] + 2 * done * sizeof(From);
        __gm__ uint8_t* reply = s.output + s[2] + 2 * done * sizeof(To);
        scratch.Clear();
        if constexpr (widens) {
            scratch.PutPairs(source, count);
        } else {
            scratch.Put(Scratch::LEFT, source, count, PAIR_LANE, PAIR_LANE);
        }
        Barrier();
        asc_vf_call<CastRegister<To, From, saturation, rounding>>(
            scratch.At(Scratch::RESULT), scratch.At(Scratch::LEFT));
        Barrier();
        if constexpr (widens) {
            scratch.Take(reply, count, PAIR_LANE, PAIR_LANE);
        } else {
            scratch.TakePairs(reply, count);
        }
    }
    scratch.GiveBack();
    Flush(s);
}

enum class Operation {
    {{ elementwise | join(", ") | wordwrap(112, wrapstring="\n    ") }}
};

// Calls the Reg API's function of the op's own name. An op of three vectors adds to its destination.
template <typename T, Operation operation, uint32_t vectors>
__simd_vf__ inline void CombineRegisters(
    __ubuf__ uint8_t* result, __ubuf__ uint8_t* first, __ubuf__ uint8_t* second, [[maybe_unused]] T scalar)
{
    AscendC::Reg::MaskReg all = AscendC::Reg::CreateMask<uint8_t, AscendC::Reg::MaskPattern::ALL>();
    AscendC::Reg::RegTensor<T> left, right, combined;
    AscendC::Reg::LoadAlign((Bytes&)left, first);
    AscendC::Reg::LoadAlign((Bytes&)right, second);
    if constexpr (vectors == 3) {
        AscendC::Reg::LoadAlign((Bytes&)combined, result);
    }
{% for name, arguments in elementwise.items() %}
    {{ "" if loop.first else "} else " }}if constexpr (operation == Operation::{{ name }}) {
        AscendC::Reg::{{ name }}(combined, {{ arguments }}, all);
{% endfor %}
    }
    AscendC::Reg::StoreAlign(result, (Bytes&)combined, all);
}

// Arguments: bytes, the bits of the scalar if there is one, each vector, reply.
template <typename T, Operation operation, uint32_t vectors>
__aicore__ inline void Arithmetic(const Step& s)
{
    Scratch scratch;
    for (uint64_t done = 0; done < s[0]; done += REGISTER_BYTES) {
        const uint32_t count = s[0] - done < REGISTER_BYTES ? s[0] - done : REGISTER_BYTES;
        scratch.Clear();
        for (uint32_t vector = 0; vector < vectors; ++vector) {  // to LEFT, RIGHT and RESULT
            scratch.Put(vector * REGISTER_BYTES, s.input + s[2 + vector] + done, count, 1, 1);
        }
        Barrier();
        asc_vf_call<CombineRegisters<T, operation, vectors>>(
            scratch.At(Scratch::RESULT), scratch.At(Scratch::LEFT), scratch.At(Scratch::RIGHT), FromBits<T>(s[1]));
        Barrier();
        scratch.Take(s.output + s[2 + vectors] + done, count, 1, 1);
    }
    scratch.GiveBack();
    Flush(s);
}

}  // namespace ascert
