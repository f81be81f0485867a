// What every kernel is given, and how it splits its work among threads.
#pragma once

#include <algorithm>
#include <memory>

#include "kernels/strips.h"

namespace torchrun::kernels {

constexpr int64_t DivideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }
constexpr int64_t RoundUp(int64_t a, int64_t b) { return DivideUp(a, b) * b; }
constexpr int64_t Size(Range range) { return range.end - range.begin; }

template <typename Number>
Strided<Number> At(Strided<Number> rows, int64_t row, int64_t column) {
  return {rows.data ? rows.data + row * rows.stride + column : nullptr, rows.stride};
}

inline In AsInput(Out rows) { return {rows.data, rows.stride}; }

// A function that frees, as std::unique_ptr takes it.
struct Free {
  void (*function)(void*) = nullptr;
  void operator()(void* data) const { function(data); }
};
using Memory = std::unique_ptr<void, Free>;
using Allocate = Memory (*)(size_t bytes);

// How the costliest loop so far was split.
struct Split {
  int64_t work = 0, tasks = 0;
  double balance = 1;  // the mean task, over the largest
};

struct Context {
  const VectorKernels* vectors;
  int threads;
  Allocate allocate;  // never called from inside a task
  Split* split = nullptr;

  Context OnOneThread() const { return {vectors, 1, allocate}; }
};

// Numbers, or structs of them, that are not initialised.
template <typename Item>
class Array {
 public:
  Array() = default;
  Array(const Context& context, int64_t count) : memory_(context.allocate(count * sizeof(Item))) {}
  Item* data() const { return static_cast<Item*>(memory_.get()); }
  Item& operator[](int64_t index) const { return data()[index]; }

 private:
  Memory memory_;
};
using Floats = Array<float>;

// One dimension of a loop. It is cut at multiples of `unit`, into pieces that the caches would like to be `most` long.
struct Axis {
  int64_t count, unit = 1, most = INT64_MAX;
  int64_t weight = 1;  // of two pieces, the one whose length times this is larger is cut first
};

// Work is counted in multiply-adds. Reading and writing one number costs about this many.
constexpr int64_t kWorkPerNumber = 16;
constexpr int64_t kRowsPerWeightLoad = 4;  // with fewer rows, a GEMM's time goes to loading the weights
constexpr int64_t kLeastWorkToShare = 1 << 18, kLeastTaskWork = 1 << 14;

class Grid {
 public:
  Grid(int threads, const Axis& outer, const Axis& inner, int64_t work);

  // Otherwise the calling thread does it all, and wakes nobody.
  bool is_shared() const { return is_shared_; }
  int64_t tasks() const { return outer_.pieces * inner_.pieces; }
  int workers(const Context& context) const { return is_shared_ ? context.threads : 1; }
  int64_t longest_outer() const { return outer_.length; }

  // Calls work(outer range, inner range, worker) for each task, with `worker` below workers().
  template <typename Work>
  void Run(const Context& context, const Work& work) const {
    const auto call = [](const void* erased, Range outer, Range inner, int worker) {
      (*static_cast<const Work*>(erased))(outer, inner, worker);
    };
    Run(context, call, &work);
  }

 private:
  struct Cut {
    int64_t count, length, pieces;

    Range Piece(int64_t index) const { return {index * length, std::min(count, (index + 1) * length)}; }
  };

  static Cut CutInto(const Axis& axis, int64_t pieces);
  void Run(const Context& context, void (*call)(const void*, Range, Range, int), const void* work) const;

  Cut outer_, inner_;
  int64_t work_;
  bool is_shared_;
};

template <typename Work>
void ForEachBlock(const Context& context, const Axis& outer, const Axis& inner, int64_t work, const Work& task) {
  Grid(context.threads, outer, inner, work).Run(context, [&](Range a, Range b, int) { task(a, b); });
}

// Whether so much work is worth waking so many threads for.
constexpr bool IsWorthSharing(int64_t work, int threads) {
  return threads > 1 && work >= std::max(kLeastWorkToShare, std::min(threads, 64) * kLeastTaskWork);
}

}  // namespace torchrun::kernels
