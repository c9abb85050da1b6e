// Conversions and arithmetic. Where the sources disagree, the stand-in keeps to one reading.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "machine.h"

static_assert(std::numeric_limits<stand_in::Number>::digits >= 64, "long double must hold an int64_t");

namespace stand_in {
namespace {

struct Format {
    int fraction, bias;
    uint64_t max, infinity, nan;
};

Format FormatOf(Type type)
{
    switch (type) {
        case Type::Half: return {10, 15, 0x7BFF, 0x7C00, 0x7FFF};
        case Type::BFloat16: return {7, 127, 0x7F7F, 0x7F80, 0x7FFF};
        case Type::E5M2: return {2, 15, 0x7B, 0x7C, 0x7F};
        case Type::E4M3: return {3, 7, 0x7E, 0x7F, 0x7F};  // overflow gives NaN
        case Type::HiFloat8: return {0, 0, 0x6E, 0x6F, 0x80};
        default: return {23, 127, 0x7F7FFFFF, 0x7F800000, 0x7FFFFFFF};
    }
}

bool IsInteger(Type type) { return type < Type::Half; }
bool IsPair(Type type) { return type >= Type::Int4x2; }
bool IsSigned(Type type) { return static_cast<int>(type) % 2 == 0; }
uint64_t SignBit(Type type) { return 1ull << (8 * SizeOf(type) - 1); }

uint64_t BitsOf(Type type, const uint8_t* element)
{
    uint64_t bits = 0;
    std::memcpy(&bits, element, SizeOf(type));
    return bits;
}

Number HiFloat8Size(unsigned code)
{
    if (code < 8) {
        return code == 0 ? 0 : std::ldexp(1.0L, static_cast<int>(code) - 23);
    }
    const int width = code >= 0x60 ? 4 : code >= 0x40 ? 3 : code >= 0x20 ? 2 : code >= 0x10 ? 1 : 0;
    const int fraction = std::min(3, 5 - width), top = (1 << width) / 2, field = code >> fraction;
    const int exponent = width == 0 ? 0 : (top + field % top) * (field & top ? -1 : 1);
    return std::ldexp(Number((1 << fraction) + code % (1 << fraction)), exponent - fraction);
}

// The gap between neighbouring values around `size`, were the exponent unbounded above.
Number Spacing(Type type, Number size)
{
    const int exponent = size == 0 ? -1000 : std::ilogb(size), reach = std::abs(exponent);
    if (type == Type::HiFloat8) {
        return std::ldexp(1.0L, std::max(exponent, -22) - (reach <= 3 ? 3 : reach <= 7 ? 2 : reach <= 15 ? 1 : 0));
    }
    return std::ldexp(1.0L, std::max(exponent, 1 - FormatOf(type).bias) - FormatOf(type).fraction);
}

Number RoundToWhole(Number value, Rounding rounding)
{
    const Number whole = std::trunc(value);
    switch (rounding) {
        case Rounding::CAST_ROUND: return std::round(value);
        case Rounding::CAST_FLOOR: return std::floor(value);
        case Rounding::CAST_CEIL: return std::ceil(value);
        case Rounding::CAST_TRUNC: return whole;
        case Rounding::CAST_ODD:
            return whole == value || std::fmod(whole, 2) != 0 ? whole : whole + std::copysign(1.0L, value);
        default: return std::rint(value);
    }
}

uint64_t IntegerCode(Type type, Number value, bool saturate, Rounding rounding)
{
    const Number span = 2.0L * SignBit(type), least = IsSigned(type) ? -span / 2 : 0;
    value = std::isnan(value) ? 0 : RoundToWhole(value, rounding);
    value = saturate || std::isinf(value) ? std::clamp(value, least, least + span - 1) : std::fmod(value, span);
    return static_cast<uint64_t>(value < 0 ? value + span : value);
}

// The code of a magnitude that lies on the format's grid; past the last finite code if it is too large.
uint64_t SizeCode(Type type, Number size)
{
    const Format format = FormatOf(type);
    if (type == Type::HiFloat8) {
        unsigned code = 0;
        while (code < 0x80 && (code == format.infinity || HiFloat8Size(code) != size)) {
            ++code;
        }
        return code;
    }
    const Number spacing = Spacing(type, size);
    const uint64_t binade = std::ilogb(spacing) + format.fraction + format.bias - 1;
    return (binade << format.fraction) + static_cast<uint64_t>(size / spacing);
}

uint64_t FloatCode(Type type, Number value, bool saturate, Rounding rounding)
{
    const Format format = FormatOf(type);
    if (std::isnan(value)) {
        return saturate ? 0 : format.nan;
    }
    uint64_t code = saturate ? format.max : format.infinity;
    if (!std::isinf(value)) {
        const Number spacing = Spacing(type, std::fabs(value));
        const uint64_t exact = SizeCode(type, std::fabs(RoundToWhole(value / spacing, rounding)) * spacing);
        code = exact <= (type == Type::HiFloat8 ? 0x7F : format.max) ? exact : code;
    }
    const bool negative = std::signbit(value) && (type != Type::HiFloat8 || code != 0);
    return code | (negative ? SignBit(type) : 0);
}

// Away from 1, HYBRID rounds up once the lost fraction reaches a threshold taken from the input's bits.
Number Hybrid(Type from, uint64_t bits, Number value)
{
    const Number size = std::fabs(value);
    if (!std::isnormal(value) || std::abs(std::ilogb(size)) <= 3 || std::ilogb(size) < -23) {
        return value;
    }
    const Number spacing = Spacing(Type::HiFloat8, size), below = std::floor(size / spacing);
    const Number lost = size / spacing - below;
    const Number threshold = from == Type::Half ? (2 * (bits & 1) + 1) / 4.0L : (bits & 0x3FFF) / 16384.0L;
    return std::copysign((below + (lost > 0 && lost >= threshold)) * spacing, value);
}

bool Saturates(bool toInteger, Saturation trait)
{
    const bool global = Bit(Ctrl(), 60) && !Planted("trait-believed");
    return global ? !Bit(Ctrl(), toInteger ? 59 : 48) : trait == Saturation::SAT;
}

Number NibbleValue(Type pair, unsigned code)
{
    constexpr Number e2m1[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6};
    if (pair == Type::Int4x2) {
        return static_cast<int>(code ^ 8) - 8;
    }
    return (code & 8 ? -1 : 1) * (pair == Type::E2M1x2 ? e2m1[code & 7] : (code & 7) / 4.0L);
}

unsigned NibbleCode(Type pair, Number value, Rounding rounding, Saturation trait)
{
    if (pair == Type::Int4x2) {
        const bool clamps = Saturates(true, trait) || std::isinf(value);
        return IntegerCode(Type::Int64, clamps ? std::clamp(value, -8.0L, 7.0L) : value, false, rounding) & 0xF;
    }
    const Number size = std::fabs(value), spacing = pair == Type::E1M2x2 ? 0.25L : size < 2 ? 0.5L : size < 4 ? 1 : 2;
    const Number rounded = std::fabs(RoundToWhole(value / spacing, rounding)) * spacing;
    unsigned code = 0;
    while (code < 7 && NibbleValue(pair, code) < rounded) {
        ++code;
    }
    return code | (value < 0 ? 8 : 0);
}

// One side is a byte that holds two 4-bit elements, and the other two 16-bit ones.
void CastPair(Type to, Type from, Rounding rounding, Saturation trait, uint8_t* result, const uint8_t* source)
{
    for (unsigned half = 0; half < 2; ++half) {
        if (IsPair(from)) {
            Encode(to, NibbleValue(from, *source >> 4 * half & 0xF), result + 2 * half, false);
        } else {
            *result |= NibbleCode(to, Decode(from, source + 2 * half), rounding, trait) << 4 * half;
        }
    }
}

void CastElement(Type to, Type from, Rounding rounding, Saturation trait, uint8_t* result, const uint8_t* source)
{
    const uint64_t ctrl = Ctrl(), bits = BitsOf(from, source);
    if (to == Type::E8M0 || from == Type::E8M0) {
        const uint16_t code = to == Type::E8M0 ? bits >> 7 : bits == 0xFF ? 0x7FC0 : bits << 7;
        std::memcpy(result, &code, SizeOf(to));
        return;
    }
    bool saturate = Saturates(IsInteger(to), trait);
    if (trait == Saturation::UNKNOWN) {
        saturate = IsInteger(to) || (to != Type::Float && !Bit(ctrl, 48));
    }
    Number value = Decode(from, source);
    if (std::isnan(value) && (to == Type::E4M3 || to == Type::E5M2) && Bit(ctrl, 50)) {
        saturate = false;
    }
    if (rounding == Rounding::CAST_HYBRID) {
        value = Hybrid(from, bits, value);
        rounding = Rounding::CAST_ROUND;
    }
    Encode(to, value, result, saturate, rounding);
}

// An inexact sum gets an odd last bit, so that rounding it to the type is rounding the exact one.
Number Fused(Number product, Number addend)
{
    const Number sum = product + addend, part = sum - product, error = product - (sum - part) + (addend - part);
    int exponent;
    const Number digits = std::ldexp(std::frexp(sum, &exponent), std::numeric_limits<Number>::digits);
    const bool moves = std::isfinite(sum) && error != 0 && std::fmod(digits, 2) == 0;
    return moves ? std::nextafter(sum, error * INFINITY) : sum;
}

Number Compute(Operation operation, Number a, Number b, Number held)
{
    const bool less = a < b || (a == b && std::signbit(a));
    switch (operation) {
        case Operation::Add: return a + b;
        case Operation::Sub: return a - b;
        case Operation::Mul: return a * b;
        case Operation::Max: return std::isunordered(a, b) ? NAN : less ? b : a;
        case Operation::Min: return std::isunordered(a, b) ? NAN : less ? a : b;
        case Operation::AbsSub: return std::fabs(a - b);
        case Operation::Div: return a / b;
        case Operation::MulAddDst: return Fused(a * b, held);
        case Operation::Abs: return std::fabs(a);
        case Operation::Neg: return -a;
        case Operation::Relu: return a <= 0 ? 0 : a;
        case Operation::Exp: return std::exp(static_cast<double>(a));
        case Operation::Ln: return std::log(a);
        default: return std::sqrt(a);
    }
}

}  // namespace

Number Decode(Type type, const uint8_t* element)
{
    const uint64_t bits = BitsOf(type, element), code = bits & ~SignBit(type);
    if (IsInteger(type)) {
        return IsSigned(type) && bits != code ? bits - 2.0L * SignBit(type) : bits;
    }
    const Format format = FormatOf(type);
    Number size = NAN;
    if (code == format.infinity && type != Type::E4M3) {
        size = INFINITY;
    } else if (type == Type::HiFloat8) {
        size = bits == format.nan ? NAN : HiFloat8Size(code);
    } else if (code <= format.max) {
        const uint64_t binade = std::max<uint64_t>(code >> format.fraction, 1) - 1;
        size = std::ldexp(Number(code - (binade << format.fraction)), int(binade) + 1 - format.bias - format.fraction);
    }
    return bits != code ? -size : size;
}

void Encode(Type type, Number value, uint8_t* element, bool saturate, Rounding rounding)
{
    const uint64_t code = (IsInteger(type) ? IntegerCode : FloatCode)(type, value, saturate, rounding);
    std::memcpy(element, &code, SizeOf(type));
}

void Combine(Operation operation, Type type, uint8_t* result, const uint8_t* left, const uint8_t* right, bool saturate)
{
    const Number held = operation == Operation::MulAddDst ? Decode(type, result) : 0;
    Encode(type, Compute(operation, Decode(type, left), Decode(type, right), held), result, saturate);
}

void CastLanes(Type to, Type from, Rounding rounding, Saturation trait, uint8_t* result, uint8_t* source)
{
    std::memset(result, 0, REGISTER_BYTES);
    const bool inPairs = IsPair(to) || IsPair(from);
    for (unsigned at = 0; at < REGISTER_BYTES; at += inPairs ? 4 : std::max(SizeOf(to), SizeOf(from))) {
        (inPairs ? CastPair : CastElement)(to, from, rounding, trait, result + at, source + at);
    }
}

void CombineLanes(Operation operation, Type type, uint8_t* result, const uint8_t* left, const uint8_t* right)
{
    const bool saturate = IsInteger(type) ? Bit(Ctrl(), 53) : type == Type::Half && !Bit(Ctrl(), 48);
    for (unsigned at = 0; at < REGISTER_BYTES; at += SizeOf(type)) {
        Combine(operation, type, result + at, left + at, right + at, saturate);
    }
}

}  // namespace stand_in
