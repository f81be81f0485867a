#include "session/arena.h"

#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <set>
#include <thread>

namespace torchrun {
namespace {

// Each block is filled with its own number, which must still be there when it is freed.
class MarkedBlock {
 public:
  MarkedBlock(size_t bytes, char mark) : memory_(AllocateFromArena(bytes)), expected_(bytes, mark) {
    EXPECT_EQ(reinterpret_cast<uintptr_t>(data()) % 64, 0u);
    std::memset(data(), mark, bytes);
  }
  ~MarkedBlock() { EXPECT_EQ(std::string(data(), expected_.size()), expected_); }
  char* data() const { return static_cast<char*>(memory_.get()); }

 private:
  const kernels::Memory memory_;
  const std::string expected_;
};
using MarkedBlocks = std::vector<std::unique_ptr<MarkedBlock>>;

// Layers of one size, each of which reads the one before.
std::set<char*> CallChain(Arena& arena, size_t bytes) {
  Arena::Use use(arena, bytes);
  std::set<char*> places;
  std::unique_ptr<MarkedBlock> last;
  for (char layer = 0; layer < 20; ++layer) {
    last = std::make_unique<MarkedBlock>(bytes, layer);
    places.insert(last->data());
  }
  last.reset();
  use.Learn();
  return places;
}

TEST(Arena, AChainTakesTwoPlacesAndTheSameEachTime) {
  Arena arena;
  CallChain(arena, 10'000);
  const std::set<char*> places = CallChain(arena, 10'000);
  EXPECT_EQ(places.size(), 2u);
  EXPECT_EQ(CallChain(arena, 10'000), places);
  EXPECT_EQ(CallChain(arena, 9'000), places);
  EXPECT_LT(arena.slab_bytes(), 23'000u);
  EXPECT_EQ(arena.layout_count(), 1u);
}

TEST(Arena, KeepsFewLayoutsAndGivesASpikeBack) {
  Arena arena;
  for (size_t bytes = 100; bytes < 1'000'000; bytes += bytes / 2) {
    CallChain(arena, bytes);
    CallChain(arena, bytes);
  }
  EXPECT_EQ(arena.layout_count(), Arena::kMostLayouts);
  EXPECT_GT(arena.slab_bytes(), 1'000'000u);
  for (uint64_t call = 0; call <= Arena::kMostIdleCalls + 1; ++call) CallChain(arena, 100);
  EXPECT_LT(arena.slab_bytes(), 1'000u);
}

TEST(Arena, NoBlockIsOverwrittenHoweverCallsDiffer) {
  std::mt19937 random(5);
  MarkedBlocks kept;  // past their calls, and past the arena
  Arena arena;
  for (int call = 0; call < 2000; ++call) {
    const unsigned shapes = call / 7 % 12;
    std::mt19937 usual(shapes);
    // Most calls on the same shapes are alike. Some depart at one choice.
    const auto choose = [&](unsigned count) { return (usual() + (random() % 150 == 0)) % count; };
    Arena::Use use(arena, shapes);
    MarkedBlocks live;
    for (char number = 0; number < 30; ++number) {
      live.push_back(std::make_unique<MarkedBlock>(100 * choose(30), number));
      for (unsigned count = choose(3); count > 0 && !live.empty(); --count)
        live.erase(live.begin() + choose(live.size()));
    }
    if (!live.empty() && random() % 10 == 0) kept.push_back(std::move(live.back()));
    if (!live.empty() && random() % 20 == 0) std::thread([&] { live.front().reset(); }).join();
    live.clear();
    if (kept.size() > 5) kept.erase(kept.begin());
    if (random() % 20) use.Learn();
  }
}

}  // namespace
}  // namespace torchrun
