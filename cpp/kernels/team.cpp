#include "kernels/team.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <climits>
#include <map>
#include <memory>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace torchrun::kernels {
namespace {

using Clock = std::chrono::steady_clock;

// Longer than the gap between two layers, and far shorter than a time slice.
constexpr auto kHelperSpin = std::chrono::microseconds(300), kLeastCallerSpin = std::chrono::microseconds(30);
constexpr timespec kIdleLife = {1, 0};
constexpr int kPausesBetweenLooks = 32, kEmptySharesTried = 3;

// A futex, since waking a condition variable may wait for a thread that holds its lock.
using Word = std::atomic<uint32_t>;

void SleepWhile(const Word& word, uint32_t value, const timespec* timeout = nullptr) {
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, value, timeout);
}

void WakeAll(const Word& word) { syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX); }

template <typename Condition>
bool SpinBriefly(const Condition& holds) {
  for (int i = 0; i < kPausesBetweenLooks; ++i) {
    if (holds()) return true;
#ifdef __aarch64__
    asm volatile("isb");
#else
    __builtin_ia32_pause();
#endif
  }
  return false;
}

void StartOrdinaryThreads(int threads, void (*member)(void*, int), void* team) {
  std::vector<std::thread> others;
  try {
    for (int number = 1; number < threads; ++number) others.emplace_back(member, team, number);
  } catch (const std::exception&) {
    // The caller does the work of those that could not start.
  }
  member(team, 0);
  for (std::thread& other : others) other.join();
}

std::atomic<StartThreads> start_threads = StartOrdinaryThreads;

// The tasks of one worker that nobody has begun. It has the same ones each time, so their data is still in its cache.
class alignas(64) Share {
 public:
  void Set(uint64_t first, uint64_t end) { range_.store(end << 32 | first, std::memory_order_release); }

  // The owner takes the first, and the others the last. -1 if there is none.
  int64_t Take(bool is_owner) {
    for (uint64_t range = range_.load(std::memory_order_relaxed);;) {
      const uint32_t first = range, end = range >> 32;
      if (first >= end) return -1;
      if (range_.compare_exchange_weak(range, is_owner ? range + 1 : range - (uint64_t{1} << 32),
                                       std::memory_order_acquire, std::memory_order_relaxed))
        return is_owner ? first : end - 1;
    }
  }

 private:
  std::atomic<uint64_t> range_ = 0;
};

class Team : public std::enable_shared_from_this<Team> {
 public:
  explicit Team(int threads) : threads_(threads), shares_(threads) {}

  void Run(int64_t count, Task task, const void* work) {
    task_ = task;
    work_ = work;
    unfinished_.store(count, std::memory_order_relaxed);
    for (int i = 0; i < threads_; ++i) shares_[i].Set(FirstOf(i, count), FirstOf(i + 1, count));
    ++loops_;
    if (!has_helpers_.load(std::memory_order_acquire)) StartHelpers();
    if (has_sleepers_ && has_sleepers_.exchange(false)) WakeAll(loops_);
    const Clock::time_point start = Clock::now();
    const int64_t done = Work(0, threads_);
    if (unfinished_.fetch_sub(done) != done) AwaitBegunTasks((Clock::now() - start) / std::max<int64_t>(done, 1));
  }

  void Dismiss() {
    is_dismissed_ = 1;
    ++loops_;
    WakeAll(loops_);
    WakeAll(is_dismissed_);
  }

 private:
  int64_t FirstOf(int worker, int64_t count) const { return (count * worker + threads_ - 1) / threads_; }

  // Returns how many tasks it ran. The loop cannot end while one is taken, so only then is it safe to read.
  int64_t Work(int worker, int most_empty_shares) {
    int64_t done = 0;
    for (int i = 0, empty = 0; i < threads_ && empty <= most_empty_shares; ++i, ++empty) {
      Share& share = shares_[(worker + i) % threads_];
      for (int64_t number; (number = share.Take(i == 0)) >= 0; ++done, empty = 0) task_(work_, number, worker);
    }
    return done;
  }

  // A task that takes much longer than the caller's own has lost its core, and may have this one.
  void AwaitBegunTasks(Clock::duration usual_task) {
    const Clock::time_point deadline = Clock::now() + 2 * usual_task + kLeastCallerSpin;
    do {
      if (SpinBriefly([&] { return unfinished_ == 0; })) return;
    } while (Clock::now() < deadline);
    caller_sleeps_ = true;
    for (uint32_t left; (left = unfinished_) != 0;) SleepWhile(unfinished_, left);
    caller_sleeps_ = false;
  }

  void StartHelpers() try {
    is_dismissed_ = 0;
    has_helpers_ = true;
    std::thread([self = shared_from_this()] {
      const auto member = [](void* team, int number) {
        number ? static_cast<Team*>(team)->Help(number) : static_cast<Team*>(team)->DismissOnceIdle();
      };
      start_threads.load()(self->threads_, member, self.get());
      self->has_helpers_ = false;
    }).detach();
  } catch (const std::system_error&) {
    // The caller works alone from now on.
  }

  void DismissOnceIdle() {
    for (uint32_t before = loops_ - 1; !is_dismissed_ && before != loops_;) {
      before = loops_;
      SleepWhile(is_dismissed_, 0, &kIdleLife);
    }
    Dismiss();
  }

  void Help(int worker) {
    for (uint32_t loop = loops_; !is_dismissed_; loop = AwaitLoopAfter(loop)) {
      const int64_t done = Work(worker, kEmptySharesTried);
      if (done && unfinished_.fetch_sub(done) == done && caller_sleeps_) WakeAll(unfinished_);
    }
  }

  uint32_t AwaitLoopAfter(uint32_t loop) {
    for (const Clock::time_point start = Clock::now(); !SpinBriefly([&] { return loops_ != loop; });) {
      if (Clock::now() - start < kHelperSpin) {
        sched_yield();  // whoever else wants this core has real work
      } else {
        has_sleepers_ = true;
        SleepWhile(loops_, loop);
      }
    }
    return loops_;
  }

  const int threads_;
  std::vector<Share> shares_;
  Task task_ = nullptr;
  const void* work_ = nullptr;
  alignas(64) Word loops_ = 0;
  Word is_dismissed_ = 0;
  std::atomic<bool> has_helpers_ = false, has_sleepers_ = false, caller_sleeps_ = false;
  alignas(64) Word unfinished_ = 0;
};

// Those of one calling thread, by their size.
struct Teams {
  ~Teams() {
    for (const auto& [threads, team] : all) team->Dismiss();
  }

  std::map<int, std::shared_ptr<Team>> all;
};

thread_local Teams* own_teams = nullptr;

// A key, and not a destructor of the variable: exit() would run that before a program's last calls.
Teams& TeamsOfThisThread() {
  static const pthread_key_t key = [] {
    pthread_key_t made;
    pthread_key_create(&made, [](void*) { delete std::exchange(own_teams, nullptr); });
    pthread_atfork(nullptr, nullptr, [] { own_teams = nullptr; });  // a child has none of the helpers
    return made;
  }();
  if (!own_teams) pthread_setspecific(key, own_teams = new Teams);
  return *own_teams;
}

}  // namespace

void RunTasks(int threads, int64_t count, Task task, const void* work) {
  std::shared_ptr<Team>& team = TeamsOfThisThread().all[threads];
  if (!team) team = std::make_shared<Team>(threads);
  team->Run(count, task, work);
}

void StartHelpersWith(StartThreads start) { start_threads = start; }

}  // namespace torchrun::kernels
