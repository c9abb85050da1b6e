// The cores, their memories and the runtime. Nothing is reset between launches, and all starts dirty.
#include "machine.h"

#include <algorithm>
#include <array>
#include <cinttypes>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

#include "acl/acl.h"

namespace stand_in {
namespace {

// GM is stored XORed with this, so that the untouched pages of a large arena are dirty for free.
constexpr uint8_t DIRT = 0x6B;
constexpr unsigned LINE = 64;
constexpr aclError KERNEL_EXCEPTION = 507015;

struct Line {
    std::array<uint8_t, LINE> bytes;
    bool dirty;
};

struct Core {
    uint64_t ctrl, pad;
    Loop loops[3];
    std::map<Buffer, std::vector<uint8_t>> buffers;
    std::unordered_map<uint8_t*, Line> cache = {};
    std::vector<std::pair<Pipe, std::function<void()>>> issued = {};
};

std::vector<uint8_t> Dirty(size_t kibibytes) { return std::vector<uint8_t>(kibibytes << 10, DIRT); }

// STAND_IN_CTRL gives another value, in hex, and has the one that is left at the end printed.
const char* const GIVEN_CTRL = std::getenv("STAND_IN_CTRL");
const uint64_t LEFT_OVER_CTRL = GIVEN_CTRL ? std::strtoull(GIVEN_CTRL, nullptr, 16) : 0x0825'2000'0000'0348;
Core vector = {LEFT_OVER_CTRL, 0x6B6B6B6B, {{3, 2, 32, 64, 96, 128}, {2, 3, 64, 32, 128, 96}}, {{Buffer::UB, Dirty(248)}}};
Core cube = {LEFT_OVER_CTRL, 0, {{1, 1, 0, 0, 0, 0}, {1, 1, 0, 0, 0, 0}},
             {{Buffer::L1, Dirty(512)}, {Buffer::L0A, Dirty(64)}, {Buffer::L0B, Dirty(64)}, {Buffer::L0C, Dirty(256)},
              {Buffer::Bias, Dirty(4)}}};
thread_local Core* core = &vector;

std::map<const uint8_t*, size_t> allocations;
bool failed = false;

// In a mixed kernel the cores take turns. The cube goes first, and so runs ahead unless made to wait.
std::mutex turnLock;
std::condition_variable turnChanged;
Core* turn = nullptr;
int running = 0;

void PassTurn()
{
    std::lock_guard<std::mutex> lock(turnLock);
    turn = core == &cube ? &vector : &cube;
    turnChanged.notify_all();
}

void AwaitTurn()
{
    std::unique_lock<std::mutex> lock(turnLock);
    turnChanged.wait(lock, [] { return turn == core; });
}

void RunOn(Core* which, void (*kernel)(void*), void* arguments)
{
    core = which;
    AwaitTurn();
    try {
        kernel(arguments);
        Drain(Pipe::ALL);
    } catch (const std::runtime_error& error) {
        std::fprintf(stderr, "stand-in: %s\n", error.what());
        failed = true;
    }
    core->issued.clear();
    core->cache.clear();  // what was not flushed is lost
    --running;
    PassTurn();
}

void CheckGm(const uint8_t* start, uint64_t size)
{
    auto after = allocations.upper_bound(start);
    const bool inside = after != allocations.begin() && (--after, start + size <= after->first + after->second);
    Require(inside, "an access is outside every allocation of GM");
}

uint8_t& Cached(const void* gm, bool writing)
{
    const unsigned offset = reinterpret_cast<uintptr_t>(gm) % LINE;
    uint8_t* start = const_cast<uint8_t*>(static_cast<const uint8_t*>(gm)) - offset;
    auto [entry, missed] = core->cache.try_emplace(start);
    if (missed) {
        ReadGm(entry->second.bytes.data(), start, LINE);
    }
    entry->second.dirty |= writing;
    return entry->second.bytes[offset];
}

}  // namespace

bool Planted(const char* bug)
{
    static const char* const chosen = std::getenv("STAND_IN_BUG");
    return chosen != nullptr && std::strcmp(chosen, bug) == 0;
}

void Require(bool condition, const char* what)
{
    if (!condition) {
        throw std::runtime_error(what);
    }
}

void Launch(Cores cores, void (*kernel)(void*), void* arguments)
{
    if (Planted("no-cube") && cores != Cores::Vector) {
        return;
    }
    turn = cores == Cores::Vector ? &vector : &cube;
    running = cores == Cores::Mixed ? 2 : 1;
    if (cores == Cores::Mixed) {
        std::thread other(RunOn, &cube, kernel, arguments);
        RunOn(&vector, kernel, arguments);
        other.join();
    } else {
        RunOn(turn, kernel, arguments);
    }
}

void MeetOtherCore()
{
    Drain(Pipe::ALL);
    Require(running == 2 || core == &vector, "the other core is gone");
    if (running == 2) {
        PassTurn();
        AwaitTurn();
    }
}

bool OnCube() { return core == &cube; }

void Issue(Pipe pipe, std::function<void()> work) { core->issued.emplace_back(pipe, std::move(work)); }

// Across pipes the order is the least helpful one: consumers before their producers.
void Drain(Pipe wanted)
{
    for (Pipe pipe : {Pipe::FIX, Pipe::MTE3, Pipe::M, Pipe::V, Pipe::MTE1, Pipe::MTE2}) {
        for (auto item = core->issued.begin(); item != core->issued.end();) {
            if (item->first == pipe && (wanted == pipe || wanted == Pipe::ALL)) {
                item->second();
                item = core->issued.erase(item);
            } else {
                ++item;
            }
        }
    }
}

uint64_t Ctrl() { return core->ctrl; }

void WriteCtrl(int low, int high, uint64_t value)
{
    const uint64_t mask = ~0ull >> (63 - high + low) << low;
    core->ctrl = (core->ctrl & ~mask) | (value << low & mask);
}

void SetLoop(Path path, const Loop& loop)
{
    Require(!OnCube(), "loop mode belongs to the vector core");
    core->loops[static_cast<int>(path)] = loop;
    if (Planted("shared-loop")) {
        std::fill(std::begin(core->loops), std::end(core->loops), loop);
    }
}

Loop LoopOf(Path path) { return core->loops[static_cast<int>(path)]; }

void SetPad(const void* value, unsigned size)
{
    core->pad = 0;
    std::memcpy(&core->pad, value, size);
}

uint64_t PadValue() { return core->pad; }

uint8_t* Local(Buffer buffer, uint64_t address, uint64_t bytes)
{
    Require(core->buffers.count(buffer), "this core has no such buffer");
    Require(bytes > 0 && (address | bytes) % 32 == 0, "a LocalTensor is whole, aligned blocks");
    return CheckedLocal(core->buffers[buffer].data() + address, bytes);
}

uint8_t* CheckedLocal(uint8_t* start, uint64_t size)
{
    const auto holds = [=](auto& buffer) {
        return start >= buffer.second.data() && start + size <= buffer.second.data() + buffer.second.size();
    };
    Require(std::any_of(core->buffers.begin(), core->buffers.end(), holds), "an access leaves its local buffer");
    return start;
}

void ReadGm(uint8_t* to, const uint8_t* gm, uint64_t size)
{
    CheckGm(gm, size);
    std::transform(gm, gm + size, to, [](uint8_t byte) { return byte ^ DIRT; });
}

void WriteGm(uint8_t* gm, const uint8_t* from, uint64_t size)
{
    CheckGm(gm, size);
    std::transform(from, from + size, gm, [](uint8_t byte) { return byte ^ DIRT; });
}

// Elements are aligned, so none spans two lines.
void ScalarLoad(void* value, const void* gm, unsigned size) { std::memcpy(value, &Cached(gm, false), size); }
void ScalarStore(void* gm, const void* value, unsigned size) { std::memcpy(&Cached(gm, true), value, size); }

void FlushCache()
{
    for (auto& [start, line] : core->cache) {
        if (line.dirty) {
            WriteGm(start, line.bytes.data(), LINE);
        }
    }
    core->cache.clear();
}

void LoadRegister(uint8_t* bytes, const uint8_t* ub) { std::memcpy(bytes, ub, REGISTER_BYTES); }

void StoreRegister(uint8_t* ub, const uint8_t* bytes)
{
    Issue(Pipe::V, [ub, held = std::vector<uint8_t>(bytes, bytes + REGISTER_BYTES)] {
        std::copy(held.begin(), held.end(), CheckedLocal(ub, REGISTER_BYTES));
    });
}

}  // namespace stand_in

aclError aclFinalize()
{
    if (stand_in::GIVEN_CTRL) {
        std::printf("CTRL: vector %" PRIx64 ", cube %" PRIx64 "\n", stand_in::vector.ctrl, stand_in::cube.ctrl);
    }
    return ACL_SUCCESS;
}

aclError aclrtSynchronizeStream(aclrtStream)
{
    return std::exchange(stand_in::failed, false) ? stand_in::KERNEL_EXCEPTION : ACL_SUCCESS;
}

aclError aclrtMalloc(void** pointer, size_t size, aclrtMemMallocPolicy)
{
    *pointer = std::calloc(size, 1);
    stand_in::allocations[static_cast<uint8_t*>(*pointer)] = size;
    return *pointer == nullptr;
}

aclError aclrtFree(void* pointer)
{
    stand_in::allocations.erase(static_cast<uint8_t*>(pointer));
    std::free(pointer);
    return ACL_SUCCESS;
}

aclError aclrtMemcpy(void* to, size_t, const void* from, size_t size, aclrtMemcpyKind kind)
{
    const auto move = kind == ACL_MEMCPY_HOST_TO_DEVICE ? stand_in::WriteGm : stand_in::ReadGm;
    move(static_cast<uint8_t*>(to), static_cast<const uint8_t*>(from), size);
    return ACL_SUCCESS;
}
