// How a GEMM is cut into blocks, and a block into strips, whatever numbers it ends in.
#pragma once

#include "kernels/gemm.h"

namespace torchrun::kernels {

constexpr int64_t kBlockRows = 96, kBlockColumns = 256;
constexpr int kMostRuns = 32;
constexpr int64_t kDepthUnit = 16;  // a multiple of every kernel's depth_multiple
constexpr int64_t kMostBlockRows = kBlockRows + kDepthUnit;

// Walks the depth in slices of even size, each a list of runs.
class Slices {
 public:
  explicit Slices(const Gemm& gemm)
      : left_(gemm.left),
        number_bytes_(gemm.right.kernel->number_bytes),
        run_length_(left_.run_length ? left_.run_length : gemm.right.depth),
        first_(gemm.depth.begin),
        last_(gemm.depth.end),
        even_(Size(gemm.depth)),
        range_{gemm.depth.begin, gemm.depth.begin},
        within_(gemm.depth.begin) {
    const int64_t most = gemm.right.kernel->slice_depth;
    if (even_ > most) even_ = RoundUp(DivideUp(even_, DivideUp(even_, most)), kDepthUnit);
    while (within_ >= run_length_) NextRun();
  }

  bool Advance() {
    range_.begin = range_.end;
    const int64_t limit = std::min(last_, range_.begin + even_);
    for (count_ = 0; range_.end < limit && count_ < kMostRuns; ++count_) {
      const int64_t length = std::min(run_length_ - within_, limit - range_.end);
      runs_[count_] = {down_ * left_.down_stride + across_ * left_.across_stride + within_ * number_bytes_,
                       length * number_bytes_};
      range_.end += length;
      if ((within_ += length) == run_length_) NextRun();
    }
    return count_ > 0;
  }

  Range range() const { return range_; }
  bool is_last() const { return range_.end == last_; }

  // Those of a block to which this slice adds anything. The first slice starts all sums, and the last finishes them.
  Range RowsWithWork(Range rows) const {
    if (range_.begin == first_ || is_last()) return rows;
    return {range_.end <= left_.top.depth ? std::max(rows.begin, left_.top.row) : rows.begin,
            range_.begin >= left_.bottom.depth ? std::min(rows.end, left_.bottom.row) : rows.end};
  }

  // Calls work(distance from the block's first column) with the strip's runs and weights set to each panel's slice.
  template <typename Work>
  void ForEachPanel(GemmStrip& strip, const Panels& right, int64_t group, Range columns, const Work& work) const {
    const int64_t width = right.kernel->panel_columns, column_bytes = Size(range_) * number_bytes_;
    strip.runs = runs_;
    strip.run_count = count_;
    strip.upcoming = right.At(group, columns.begin, range_.begin);
    for (int64_t column = columns.begin; column < columns.end; column += width) {
      strip.columns = std::min(width, right.padded_columns - column);
      strip.panel = strip.upcoming;
      strip.upcoming_quarter = strip.columns * column_bytes >> 2;
      if (column + 2 * width <= columns.end) {
        strip.upcoming += width * right.depth * number_bytes_;
      } else if (column + width < columns.end) {
        strip.upcoming = right.At(group, column + width, range_.begin);
      } else {
        strip.upcoming =
            is_last() ? strip.panel + strip.columns * column_bytes : right.At(group, columns.begin, range_.end);
      }
      work(column - columns.begin);
    }
  }

 private:
  void NextRun() {
    within_ -= run_length_;
    if (++across_ == left_.runs_across) {
      across_ = 0;
      ++down_;
    }
  }

  const Rows& left_;
  const int64_t number_bytes_, run_length_, first_, last_;
  int64_t even_;
  Range range_;
  int64_t within_, across_ = 0, down_ = 0;
  Run runs_[kMostRuns];
  int count_ = 0;
};

// Where each row starts, and unless `scales` is null, its scale.
void FindRows(const Rows& left, int64_t group, Range rows, const char** starts, Scale* scales);

// In floats. `output` and the epilogue's residual start at the block, and those of `gemm` are not read.
void MultiplyBlock(const Context& context, const Gemm& gemm, int64_t group, Range rows, Range columns, Out output,
                   const Epilogue& epilogue);

class GemmBlocks {
 public:
  GemmBlocks(const Context& context, const Gemm& gemm);

  static int64_t WorkOf(const Gemm& gemm) {
    return std::max(gemm.left.count, kRowsPerWeightLoad) * gemm.right.groups * gemm.columns * Size(gemm.depth);
  }
  int workers(const Context& context) const { return grid_.workers(context); }

  // Calls work(group, rows, columns, worker) for each block.
  template <typename Work>
  void Run(const Context& context, const Work& work) const {
    const int64_t width = gemm_.right.kernel->panel_columns;
    grid_.Run(context, [&](Range outer, Range inner, int worker) {
      const Range rows = has_rows_outside_ ? outer : inner, panels = has_rows_outside_ ? inner : outer;
      for (int64_t group = gemm_.right.groups == 1 ? 0 : panels.begin / panels_; group * panels_ < panels.end;
           ++group) {
        const int64_t first = std::max<int64_t>(0, panels.begin - group * panels_);
        work(group, rows, Range{first * width, std::min(gemm_.columns, (panels.end - group * panels_) * width)},
             worker);
      }
    });
  }

 private:
  Axis AxisOf(bool rows) const;

  const Gemm& gemm_;
  const int64_t panels_;  // of one group. The grid numbers them through all groups
  // The larger operand is read once: its tasks follow one another, and so fall to one thread.
  const bool has_rows_outside_;
  const Grid grid_;
};

}  // namespace torchrun::kernels
