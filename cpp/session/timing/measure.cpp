#include "session/timing/measure.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <thread>

namespace torchrun {
namespace {

constexpr double kDefaultSeconds = 2;
constexpr size_t kLeastDefaultCalls = 10;
constexpr double kLeastWarmupMs = 100, kMostWarmupMs = 10'000;

struct Stream {
  std::vector<double> samples;
  int64_t warmup = 0;
  bool settled = true;
  double start = 0, end = 0;
};

void WarmUp(const std::function<double()>& call, const Settings& settings, const Clock& clock, Stream& stream) {
  if (settings.warmup) {
    for (; stream.warmup < *settings.warmup; ++stream.warmup) call();
    return;
  }
  std::vector<double> times;
  const double start = clock();
  do {
    times.push_back(call());
    stream.settled = HasSettled(times);
  } while (clock() - start < (stream.settled ? kLeastWarmupMs : kMostWarmupMs));
  stream.warmup = static_cast<int64_t>(times.size());
}

bool IsDone(const Stream& stream, const Settings& settings, const Clock& clock) {
  const size_t calls = stream.samples.size();
  if (settings.iterations) return static_cast<int64_t>(calls) >= *settings.iterations;
  if (calls * settings.streams >= kMostTimedCalls) return true;
  const bool long_enough = clock() - stream.start >= 1000 * settings.duration.value_or(kDefaultSeconds);
  return long_enough && (settings.duration || calls >= kLeastDefaultCalls);
}

}  // namespace

double NowMs() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Measurement Measure(const TimedCall& call, const Settings& settings, const Clock& clock) {
  std::vector<Stream> streams(settings.streams);
  std::atomic<int> warming = settings.streams;
  std::atomic<bool> failed = false;
  const auto work = [&](int number) {
    Stream& stream = streams[number];
    try {
      WarmUp([&] { return call(number); }, settings, clock, stream);
      // No stream is timed while it has the machine to itself.
      for (--warming; warming > 0 && !failed;) std::this_thread::sleep_for(std::chrono::microseconds(100));
      stream.start = clock();
      do {
        stream.samples.push_back(call(number));
      } while (!failed && !IsDone(stream, settings, clock));
      stream.end = clock();
    } catch (...) {
      failed = true;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  try {
    for (int number = 1; number < settings.streams; ++number)
      others.push_back(std::async(std::launch::async, work, number));
  } catch (...) {
    failed = true;
    throw;
  }
  work(0);
  for (auto& other : others) other.get();

  Measurement measurement;
  double start = streams[0].start, end = streams[0].end;
  bool settled = true;
  for (const Stream& stream : streams) {
    measurement.samples_ms.insert(measurement.samples_ms.end(), stream.samples.begin(), stream.samples.end());
    measurement.warmup += stream.warmup;
    start = std::min(start, stream.start);
    end = std::max(end, stream.end);
    settled &= stream.settled;
  }
  measurement.wall_ms = end - start;
  if (!settled) {
    measurement.warnings.push_back({"unsettled", "Times had not settled after 10 s of warm-up. Give --warmup N."});
  }
  if (settings.warmup == 0) {
    measurement.warnings.push_back({"no_warmup", "With --warmup 0, the slow first calls are among those measured."});
  }
  return measurement;
}

}  // namespace torchrun
