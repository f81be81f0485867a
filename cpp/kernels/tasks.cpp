#include "kernels/tasks.h"

#include "kernels/team.h"

namespace torchrun::kernels {
namespace {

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
  const auto run = [&](int64_t task, int worker) {
    call(work, outer_.Piece(task / inner_.pieces), inner_.Piece(task % inner_.pieces), worker);
  };
  const Task erased = [](const void* each, int64_t task, int worker) {
    (*static_cast<decltype(&run)>(each))(task, worker);
  };
  RunTasks(context.threads, tasks(), erased, &run);
}

}  // namespace torchrun::kernels
