// The state of the model, and the checks that its steps share.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <unordered_map>

#include "ascert.h"
#include "ascert_spec.h"

// Sparse, because loop strides reach terabytes into GM.
class Memory {
  public:
    void read(uint64_t addr, uint8_t *out, uint64_t size) {
        each_piece(addr, size, [&](uint8_t *at, uint64_t done, uint64_t n) {
            std::memcpy(out + done, at, n);
        });
    }
    void write(uint64_t addr, const uint8_t *in, uint64_t size) {
        each_piece(addr, size, [&](uint8_t *at, uint64_t done, uint64_t n) {
            std::memcpy(at, in + done, n);
        });
    }

  private:
    static constexpr uint64_t PAGE = 1024;
    std::unordered_map<uint64_t, std::array<uint8_t, PAGE>> pages;

    template <class Visit> void each_piece(uint64_t addr, uint64_t size, Visit visit) {
        for (uint64_t done = 0, n; done < size; done += n, addr += n) {
            n = std::min(size - done, PAGE - addr % PAGE);
            visit(pages[addr / PAGE].data() + addr % PAGE, done, n);
        }
    }
};

struct Loop {
    uint64_t size1 = 1, size2 = 1, src1 = 0, dst1 = 0, src2 = 0, dst2 = 0;
};

// As constructed, it is at power-on.
struct Core {
    uint64_t ctrl = ASCERT_CTRL_DEFAULT;
    Loop loops[2];
    uint64_t pad_value = 0;
    Memory gm, ub;
};
extern Core core;

// Each refuses the step, and names the parameter, unless the rule holds.
#define REQUIRE(holds, kind, param) \
    if (!(holds)) return ascert_refuse(reply, ASCERT_KIND_##kind, param, #holds)
#define REQUIRE_RANGE(param, low, high) \
    REQUIRE(within(step->param, low, high), RANGE, #param)
#define REQUIRE_RULE(param, rule) REQUIRE_RANGE(param, ASCERT_##rule##_MIN, ASCERT_##rule##_MAX)
#define REQUIRE_MULTIPLE(param, unit) REQUIRE(step->param % (unit) == 0, ALIGNMENT, #param)

// Wide enough to compare signed with unsigned 64-bit values.
inline bool within(__int128 value, __int128 low, __int128 high) {
    return low <= value && value <= high;
}
