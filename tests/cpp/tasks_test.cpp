#include "kernels/tasks.h"

#include <gtest/gtest.h>

#include <atomic>
#include <random>
#include <thread>

namespace torchrun::kernels {
namespace {

TEST(Tasks, CoverEachCellOnceAndAreCountedAsTheyRan) {
  std::mt19937 random(3);
  const auto up_to = [&](int most) { return static_cast<int64_t>(1 + random() % most); };
  for (int trial = 0; trial < 200; ++trial) {
    const Axis outer{up_to(200), up_to(6), up_to(300)};
    const Axis inner{up_to(70), up_to(16)};
    Split split;
    const Context context{nullptr, static_cast<int>(up_to(9)), nullptr, &split};
    const Grid grid(context.threads, outer, inner, int64_t{1} << up_to(30));
    std::vector<std::atomic<int>> visits(outer.count * inner.count);
    std::atomic<int64_t> tasks = 0;
    grid.Run(context, [&](Range rows, Range columns, int worker) {
      ++tasks;
      EXPECT_LT(worker, grid.workers(context));
      EXPECT_LT(Size(rows), outer.most + outer.unit);
      EXPECT_EQ(rows.begin % outer.unit + columns.begin % inner.unit, 0);
      for (int64_t i = rows.begin; i < rows.end; ++i) {
        for (int64_t j = columns.begin; j < columns.end; ++j) ++visits[i * inner.count + j];
      }
    });
    for (const auto& count : visits) ASSERT_EQ(count, 1);
    EXPECT_EQ(split.tasks, grid.is_shared() ? tasks.load() : 1);
  }
}

TEST(Tasks, LittleWorkStaysOnTheCallingThread) {
  ForEachBlock({nullptr, 64, nullptr}, {1000, 1, 10}, {10}, 100'000,
               [caller = std::this_thread::get_id()](Range, Range) {
                 std::this_thread::sleep_for(std::chrono::microseconds(100));
                 EXPECT_EQ(std::this_thread::get_id(), caller);
               });
}

}  // namespace
}  // namespace torchrun::kernels
