// The machine behind the stand-in's kernel_operator.h, with types as values and not as templates.
#pragma once

#include <cstdint>

namespace stand_in {

enum class Type {
    Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64,
    Half, BFloat16, Float, Double, HiFloat8, E4M3, E5M2, E8M0,
    Int4x2, E2M1x2, E1M2x2,
};
enum class Rounding { UNKNOWN, CAST_RINT, CAST_ROUND, CAST_FLOOR, CAST_CEIL, CAST_TRUNC, CAST_ODD, CAST_HYBRID };
enum class Saturation { UNKNOWN, NO_SAT, SAT };
enum class Operation { Add, Max, Min, Sub, Mul, AbsSub, Div, MulAddDst, Abs, Neg, Relu, Exp, Ln, Sqrt };
enum class Cores { Vector, Cube, Mixed };
enum class Buffer { UB, L1, L0A, L0B, L0C, Bias };
enum class Pipe { S, V, M, MTE1, MTE2, MTE3, FIX, ALL };
enum class Path { UB_TO_OUT, OUT_TO_UB, OUT_TO_L1 };

constexpr unsigned REGISTER_BYTES = 256;
constexpr uint64_t DEFAULT_CTRL = 1ull << 60 | 8;

constexpr unsigned SizeOf(Type type)
{
    constexpr unsigned sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8, 1, 1, 1, 1, 1, 1, 1};
    return sizes[static_cast<int>(type)];
}

struct Loop {
    uint32_t loop1Size, loop2Size;
    uint64_t loop1SrcStride, loop1DstStride, loop2SrcStride, loop2DstStride;
};

// Lengths and gaps are in bytes.
struct Copy {
    Path path;
    Type type;
    uint8_t* gm;
    uint8_t* local;
    uint64_t count, length;
    int64_t gmGap, localGap;
    bool compact = false, isPad = false;
    unsigned left = 0, right = 0;
};

struct Product {
    Type aType, bType;
    uint8_t *c, *a, *b, *bias;
    unsigned m, n, k;
};

// machine.cpp
void Launch(Cores cores, void (*kernel)(void*), void* arguments);
void Require(bool condition, const char* what);
bool OnCube();
void Drain(Pipe pipe);
void MeetOtherCore();
uint64_t Ctrl();
void WriteCtrl(int low, int high, uint64_t value);
void SetLoop(Path path, const Loop& loop);
void SetPad(const void* value, unsigned size);
uint8_t* Local(Buffer buffer, uint64_t address, uint64_t bytes);
void ScalarLoad(void* value, const void* gm, unsigned size);
void ScalarStore(void* gm, const void* value, unsigned size);
void FlushCache();
void LoadRegister(uint8_t* bytes, const uint8_t* ub);
void StoreRegister(uint8_t* ub, const uint8_t* bytes);

// transfers.cpp
void Transfer(const Copy& copy);
void MoveFractals(uint8_t* to, const uint8_t* from, unsigned rows, unsigned strips, unsigned fromStride,
                  unsigned toStride);
void MoveBias(uint8_t* to, const uint8_t* from, unsigned bytes);
void Multiply(const Product& product);
void StoreRows(Type, uint8_t* gm, const uint8_t* l0c, unsigned m, unsigned n, unsigned fromStride, unsigned toStride);

// numbers.cpp
void CastLanes(Type to, Type from, Rounding, Saturation, uint8_t* result, uint8_t* source);
void CombineLanes(Operation, Type, uint8_t* result, const uint8_t* left, const uint8_t* right);

template <typename Call>
void Launch(Cores cores, Call call)
{
    Launch(cores, [](void* closure) { (*static_cast<Call*>(closure))(); }, &call);
}

}  // namespace stand_in
