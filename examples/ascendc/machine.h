// What the stand-in's source files share.
#pragma once

#include <functional>

#include "stand_in.h"

namespace stand_in {

// Wide enough for every int64_t and for every sum or product of two 32-bit integers.
using Number = long double;

// Whether STAND_IN_BUG names this planted bug.
bool Planted(const char* bug);

// The work is done only when a barrier or an event waits for its pipe.
void Issue(Pipe pipe, std::function<void()> work);

Loop LoopOf(Path path);
uint64_t PadValue();
void ReadGm(uint8_t* to, const uint8_t* gm, uint64_t size);
void WriteGm(uint8_t* gm, const uint8_t* from, uint64_t size);
uint8_t* CheckedLocal(uint8_t* start, uint64_t size);

inline bool Bit(uint64_t ctrl, int bit) { return ctrl >> bit & 1; }
Number Decode(Type type, const uint8_t* element);
void Encode(Type type, Number value, uint8_t* element, bool saturate, Rounding = Rounding::CAST_RINT);
void Combine(Operation, Type, uint8_t* result, const uint8_t* left, const uint8_t* right, bool saturate);

}  // namespace stand_in
