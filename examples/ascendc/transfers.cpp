// Everything that moves data on a pipe. Loop mode and atomics act on every copy, whoever makes it.
#include <cstring>
#include <vector>

#include "machine.h"

namespace stand_in {
namespace {

using Bytes = std::vector<uint8_t>;

uint64_t Up(uint64_t size, uint64_t unit = 32) { return (size + unit - 1) / unit * unit; }

void Store(uint8_t* gm, const uint8_t* from, uint64_t size, uint64_t ctrl)
{
    constexpr Type types[] = {Type::Float, Type::Half, Type::Int16, Type::Int32, Type::Int8, Type::BFloat16};
    const unsigned code = ctrl >> 6 & 7;
    if (code == 0 || Planted("atomics-overwrite")) {
        return WriteGm(gm, from, size);
    }
    Require(code <= 6, "a copy under a reserved atomic code");
    const Type type = types[code - 1];
    Bytes merged(size);
    ReadGm(merged.data(), gm, size);
    for (uint64_t at = 0; at + SizeOf(type) <= size; at += SizeOf(type)) {
        Combine(static_cast<Operation>(ctrl >> 9 & 3), type, &merged[at], &merged[at], from + at,
                type == Type::Half && !Bit(ctrl, 48));
    }
    WriteGm(gm, merged.data(), size);
}

void Pad(uint8_t* start, uint64_t size, const void* element, unsigned elementSize)
{
    for (uint64_t at = 0; at < size; ++at) {
        start[at] = static_cast<const uint8_t*>(element)[at % elementSize];
    }
}

void MoveBlocks(const Copy& copy, uint8_t* gm, uint8_t* local, uint64_t ctrl, uint64_t pad)
{
    const uint64_t left = copy.compact ? 0 : copy.left;
    const uint64_t span = copy.compact ? copy.length : Up(left + copy.length + copy.right);
    for (uint64_t block = 0; block < copy.count; ++block) {
        uint8_t* far = gm + block * (copy.length + copy.gmGap);
        uint8_t* near = local + block * (span + (copy.compact ? 0 : copy.localGap));
        if (copy.path == Path::UB_TO_OUT) {
            Store(far, CheckedLocal(near, copy.length), copy.length, ctrl);
            continue;
        }
        const bool roundsUp = copy.compact && block + 1 == copy.count;
        const uint64_t end = roundsUp ? Up(copy.count * copy.length) - block * span : span;
        ReadGm(CheckedLocal(near, end) + left, far, copy.length);
        const void* fill = copy.isPad || copy.left || copy.right ? static_cast<const void*>(&pad) : near;
        Pad(near, left, fill, SizeOf(copy.type));
        Pad(near + left + copy.length, end - left - copy.length, fill, SizeOf(copy.type));
    }
}

// Matrices lie in strips of `width` bytes, each with its rows rounded up to 16.
uint8_t* Element(uint8_t* matrix, unsigned rows, unsigned width, unsigned row, unsigned byte)
{
    return matrix + (byte / width * Up(rows, 16) + row) * width + byte % width;
}

}  // namespace

void Transfer(const Copy& copy)
{
    const bool inbound = copy.path == Path::OUT_TO_UB;
    Loop loop = LoopOf(copy.path);
    if (Planted("outer-stride")) {
        loop.loop2SrcStride += loop.loop1SrcStride;
    }
    Require(!Planted("traps-on-compact") || !copy.compact, "the planted trap");
    if (copy.count == 0 || copy.length == 0) {
        return;
    }
    Issue(inbound ? Pipe::MTE2 : Pipe::MTE3, [=, ctrl = Ctrl(), pad = PadValue()] {
        for (uint64_t outer = 0; outer < loop.loop2Size; ++outer) {
            for (uint64_t inner = 0; inner < loop.loop1Size; ++inner) {
                const uint64_t src = outer * loop.loop2SrcStride + inner * loop.loop1SrcStride;
                const uint64_t dst = outer * loop.loop2DstStride + inner * loop.loop1DstStride;
                MoveBlocks(copy, copy.gm + (inbound ? src : dst), copy.local + (inbound ? dst : src), ctrl, pad);
            }
        }
    });
}

void MoveFractals(uint8_t* to, const uint8_t* from, unsigned rows, unsigned strips, unsigned fromStride,
                  unsigned toStride)
{
    constexpr unsigned fractal = 512;
    Issue(Pipe::MTE1, [=] {
        for (unsigned strip = 0; strip < strips; ++strip) {
            uint8_t* start = CheckedLocal(to + strip * toStride * fractal, rows * fractal);
            std::memcpy(start, from + strip * fromStride * fractal, rows * fractal);
        }
    });
}

void MoveBias(uint8_t* to, const uint8_t* from, unsigned bytes)
{
    Issue(Pipe::MTE1, [=] { std::memcpy(CheckedLocal(to, bytes), from, bytes); });
}

void Multiply(const Product& p)
{
    Issue(Pipe::M, [p, ctrl = Ctrl()] {
        const bool hifloat8 = p.aType == Type::E4M3 && p.bType == Type::E4M3 && Bit(ctrl, 45) && !Planted("no-bit-45");
        const Type aType = hifloat8 ? Type::HiFloat8 : p.aType, bType = hifloat8 ? Type::HiFloat8 : p.bType;
        const Type result = aType == Type::Int8 ? Type::Int32 : Type::Float;
        for (unsigned row = 0; row < p.m; ++row) {
            for (unsigned column = 0; column < p.n; ++column) {
                Number sum = p.bias ? Decode(result, p.bias + 4 * column) : 0;
                for (unsigned byte = 0; byte < p.k * SizeOf(aType); byte += SizeOf(aType)) {
                    sum += Decode(aType, Element(p.a, p.m, 32, row, byte)) *
                           Decode(bType, Element(p.b, p.n, 32, column, byte));
                }
                Encode(result, sum, Element(p.c, p.m, 64, row, 4 * column), result == Type::Int32 || !Bit(ctrl, 48));
            }
        }
    });
}

void StoreRows(Type type, uint8_t* gm, const uint8_t* l0c, unsigned m, unsigned n, unsigned fromStride, unsigned toStride)
{
    const unsigned size = SizeOf(type);
    Require(size * n % 32 == 0, "a row out of L0C is a multiple of 32 bytes");
    Issue(Pipe::FIX, [=, ctrl = Ctrl()] {
        for (unsigned row = 0; row < m; ++row) {
            for (unsigned column = 0; column < n; ++column) {
                uint8_t element[4];
                std::memcpy(element, Element(const_cast<uint8_t*>(l0c), fromStride, 64, row, 4 * column), 4);
                if (size < 4) {
                    Encode(type, Decode(Type::Float, element), element, !Bit(ctrl, 48));
                }
                Store(gm + size * (row * toStride + column), element, size, ctrl);
            }
        }
    });
}

}  // namespace stand_in
