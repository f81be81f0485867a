#include "kernels/team.h"

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <atomic>
#include <filesystem>
#include <future>
#include <thread>

namespace torchrun::kernels {
namespace {

using namespace std::chrono_literals;

template <typename Work>
void RunEach(int threads, int64_t count, const Work& work) {
  const auto call = [](const void* erased, int64_t number, int worker) {
    (*static_cast<const Work*>(erased))(number, worker);
  };
  RunTasks(threads, count, call, &work);
}

template <typename Condition>
bool Eventually(const Condition& holds, int most_ms = 20'000) {
  for (int tries = 0; tries < most_ms && !holds(); ++tries) std::this_thread::sleep_for(1ms);
  return holds();
}

// Each task waits for the other, so this holds only if a helper takes one. A loop that begins just as idle helpers
// leave has none, hence the further tries.
bool TwoTasksMeet() {
  for (int tries = 0; tries < 20; ++tries) {
    std::atomic<int> begun = 0, met = 0;
    RunEach(2, 2, [&](int64_t, int) {
      ++begun;
      met += Eventually([&] { return begun == 2; }, 500);
    });
    if (met == 2) return true;
  }
  return false;
}

size_t ThreadsOfProcess() { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); }

TEST(Team, EachTaskRunsOnceForEachOfSeveralCallers) {
  const auto call = [](int threads) {
    for (int loop = 0; loop < 3000; ++loop) {
      std::vector<int> runs(1 + loop % 23);
      RunEach(threads + loop % 2, runs.size(), [&](int64_t number, int worker) {
        runs[number] += worker < threads + loop % 2;
        if (loop % 100 == 0) std::this_thread::sleep_for(100us);
      });
      ASSERT_EQ(runs, std::vector<int>(runs.size(), 1));
    }
  };
  const auto first = std::async(call, 2), second = std::async(call, 7);
}

TEST(Team, TheCallerTakesTheTasksOfAHelperThatIsHeldUp) {
  std::atomic<int> done = 0, by_helper = 0;
  std::atomic<bool> helper_has_begun = false;
  RunEach(2, 100, [&](int64_t, int worker) {
    if (worker == 0) return void(done += Eventually([&] { return helper_has_begun.load(); }));
    helper_has_begun = true;
    by_helper += Eventually([&] { return done == 99; });
  });
  EXPECT_EQ(std::pair(done.load(), by_helper.load()), std::pair(99, 1));
}

TEST(Team, HelpersEndWhenIdleAndComeBack) {
  EXPECT_TRUE(TwoTasksMeet());
  EXPECT_TRUE(Eventually([] { return ThreadsOfProcess() <= 2; }));  // a team adds two, and a sanitizer may add one
  std::this_thread::sleep_for(50ms);
  EXPECT_TRUE(TwoTasksMeet());
}

#ifndef __SANITIZE_THREAD__  // it allows no thread after a fork
TEST(Team, TheCallerDoesNotWaitForHelpersThatNeverRun) {
  EXPECT_EXIT(
      {
        StartHelpersWith([](int, void (*)(void*, int), void*) { std::this_thread::sleep_for(1h); });
        int done = 0;
        RunEach(5, 40, [&](int64_t, int) { ++done; });
        _exit(done);
      },
      testing::ExitedWithCode(40), "");
}

TEST(Team, AForkedChildGetsHelpersOfItsOwn) {
  EXPECT_TRUE(TwoTasksMeet());
  EXPECT_EXIT(_exit(TwoTasksMeet()), testing::ExitedWithCode(1), "");
}
#endif

}  // namespace
}  // namespace torchrun::kernels
