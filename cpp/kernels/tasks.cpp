#include "kernels/tasks.h"

#include <omp.h>

#include <atomic>
#include <vector>

namespace torchrun::kernels {
namespace {

constexpr int kNeighboursHelped = 3;

struct alignas(64) Cursor {
  std::atomic<int64_t> taken{0};
};

// Several for each thread, so that a slow core holds nobody up.
int64_t WantedTasks(int threads) { return std::max(std::min(8 * threads, 64), 4 * threads); }

}  // namespace

Grid::Cut Grid::CutInto(const Axis& axis, int64_t pieces) {
  if (pieces == 1) return {axis.count, axis.count, 1};
  const int64_t length = DivideUp(axis.count, pieces * axis.unit) * axis.unit;
  return {axis.count, length, DivideUp(axis.count, length)};
}

Grid::Grid(int threads, const Axis& outer, const Axis& inner, int64_t work)
    : work_(work), is_shared_(IsWorthSharing(work, threads)) {
  const auto for_caches = [](const Axis& a) { return CutInto(a, a.count <= a.most ? 1 : DivideUp(a.count, a.most)); };
  outer_ = for_caches(outer);
  inner_ = for_caches(inner);
  const int64_t wanted = is_shared_ ? std::min(WantedTasks(threads), work / kLeastTaskWork) : 1;
  while (tasks() < wanted && (outer_.length > outer.unit || inner_.length > inner.unit)) {
    const bool outer_is_larger = outer_.length * outer.weight >= inner_.length * inner.weight;
    if (inner_.length <= inner.unit || (outer_.length > outer.unit && outer_is_larger)) {
      outer_ = CutInto(outer, 2 * outer_.pieces);
    } else {
      inner_ = CutInto(inner, 2 * inner_.pieces);
    }
  }
  is_shared_ &= tasks() > 1;
}

void Grid::Run(const Context& context, void (*call)(const void*, Range, Range, int), const void* work) const {
  if (context.split && work_ >= context.split->work) {
    const double mean = static_cast<double>(outer_.count) * inner_.count / tasks();
    *context.split = is_shared_ ? Split{work_, tasks(), mean / (outer_.length * inner_.length)} : Split{work_, 1};
  }
  if (!is_shared_) {
    for (int64_t i = 0; i < outer_.pieces; ++i) {
      for (int64_t j = 0; j < inner_.pieces; ++j) call(work, outer_.Piece(i), inner_.Piece(j), 0);
    }
    return;
  }
  // A thread has the same share each time, so that its weights and pixels are still in its cache. Then it helps others.
  std::vector<Cursor> cursors(context.threads);
#pragma omp parallel num_threads(context.threads)
  {
    const int team = omp_get_num_threads(), worker = omp_get_thread_num();
    for (int helped = 0; helped < std::min(team, 1 + kNeighboursHelped); ++helped) {
      const int owner = (worker + helped) % team;
      const int64_t first = DivideUp(tasks() * owner, team), end = DivideUp(tasks() * (owner + 1), team);
      for (int64_t task; (task = first + cursors[owner].taken.fetch_add(1, std::memory_order_relaxed)) < end;)
        call(work, outer_.Piece(task / inner_.pieces), inner_.Piece(task % inner_.pieces), worker);
    }
  }
}

}  // namespace torchrun::kernels
