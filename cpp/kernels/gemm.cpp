// A tile of sums stays in registers. A slice of a panel stays near the core while a block's rows pass by, and those
// rows stay in L2 while the block's panels pass by.
#include "kernels/gemm.h"

namespace torchrun::kernels {
namespace {

constexpr int64_t kBlockRows = 96, kBlockColumns = 256;
constexpr int64_t kMostPanelColumns = 64;
constexpr int kMostRuns = 32;
constexpr int64_t kDepthUnit = 16;  // a multiple of every kernel's depth_multiple

const float kZeros[kMostPanelColumns] = {};

// Walks the depth in slices of even size, each a list of runs.
class Slices {
 public:
  explicit Slices(const Gemm& gemm)
      : left_(gemm.left),
        number_bytes_(gemm.right.kernel->number_bytes),
        run_length_(left_.run_length ? left_.run_length : gemm.right.depth),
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
  const Run* runs() const { return runs_; }
  int count() const { return count_; }

 private:
  void NextRun() {
    within_ -= run_length_;
    if (++across_ == left_.runs_across) {
      across_ = 0;
      ++down_;
    }
  }

  const Rows& left_;
  const int64_t number_bytes_, run_length_, last_;
  int64_t even_;
  Range range_;
  int64_t within_, across_ = 0, down_ = 0;
  Run runs_[kMostRuns];
  int count_ = 0;
};

void FindRows(const Rows& left, int64_t group, Range rows, const char** starts, Scale* scales) {
  int64_t x = rows.begin, y = 0, image = 0;
  if (x >= left.width) {
    y = x / left.width;
    x -= y * left.width;
  }
  if (y >= left.height) {
    image = y / left.height;
    y -= image * left.height;
  }
  for (const char** const end = starts + Size(rows); starts != end; x = 0) {
    const char* start = left.data + group * left.group_stride + image * left.image_stride + y * left.y_stride;
    const int64_t x_stride = left.x_stride, stop = x + std::min(left.width - x, end - starts);
#pragma GCC unroll 4
    for (; x < stop; ++x) *starts++ = start + x * x_stride;
    if (++y == left.height) {
      y = 0;
      ++image;
    }
  }
  if (!left.scales) return;
  const Scale* scale = left.scales + rows.begin / left.rows_per_scale;
  for (int64_t i = 0, used = rows.begin % left.rows_per_scale; i < Size(rows); ++i) {
    scales[i] = *scale;
    if (++used == left.rows_per_scale) {
      used = 0;
      ++scale;
    }
  }
}

void MultiplyBlock(const Context& context, const Gemm& gemm, int64_t group, Range rows, Range columns) {
  const Panels& right = gemm.right;
  const GemmKernel& kernel = *right.kernel;
  const Epilogue& epilogue = gemm.epilogue;
  const char* starts[kBlockRows + kDepthUnit];
  alignas(Scale) char scale_storage[sizeof(Scale) * std::size(starts)];
  auto* const scales = reinterpret_cast<Scale*>(scale_storage);
  // A last panel that ends inside a vector is worked on here.
  alignas(64) float ragged[std::size(starts) * kMostPanelColumns];
  FindRows(gemm.left, group, rows, starts, scales);

  GemmStrip strip{};
  strip.rows = starts;
  strip.row_count = Size(rows);
  strip.row_scales = scales;
  strip.low = epilogue.activation.low;
  strip.high = epilogue.activation.high;
  for (Slices slices(gemm); slices.Advance();) {
    const Range depth = slices.range();
    const bool is_first = depth.begin == gemm.depth.begin, is_last = depth.end == gemm.depth.end;
    strip.runs = slices.runs();
    strip.run_count = slices.count();
    strip.clamps = is_last && epilogue.clamps();
    strip.upcoming_quarter = Size(depth) * kernel.panel_columns * kernel.number_bytes / 4;
    for (int64_t column = columns.begin; column < columns.end; column += kernel.panel_columns) {
      const int64_t place = group * right.padded_columns + column, at = group * gemm.output_group_stride + column;
      const int64_t width = right.WidthAt(column), used = std::min(width, right.columns - column);
      const Out output = At(gemm.output, rows.begin, at);
      const In residual = is_last && epilogue.adds_early() ? At(epilogue.residual, rows.begin, at) : In{};
      const bool is_ragged = used < width;
      strip.columns = width;
      strip.panel = right.At(group, column, depth.begin);
      strip.upcoming = column + width < columns.end ? right.At(group, column + width, depth.begin)
                       : is_last                    ? strip.panel + Size(depth) * width * kernel.number_bytes
                                                    : right.At(group, columns.begin, depth.end);
      strip.output = is_ragged ? Out{ragged, width} : output;
      strip.start = !is_first ? AsInput(strip.output) : In{right.bias && !depth.begin ? right.bias + place : kZeros};
      strip.residual = is_ragged ? In{} : residual;
      if (right.scales) {
        strip.column_scales = right.scales + place;
        strip.column_sums = depth.begin ? kZeros : right.sums + place;
      }
      if (is_ragged) strip.clamps = false;  // no other panel follows
      kernel.multiply(strip);
      if (!is_last) continue;
      if (is_ragged) {
        if (residual.data) context.vectors->add(AsInput(strip.output), residual, strip.output, Size(rows), used);
        context.vectors->activate(AsInput(strip.output), output, Size(rows), used,
                                  epilogue.clamps() ? epilogue.activation : Activation{});
      }
      Finish(context, epilogue, output, rows.begin, at, Size(rows), used);
    }
  }
}

// Calls work(group, columns) for a range of panels, which are numbered through all groups.
template <typename Work>
void ForEachGroup(const Gemm& gemm, int64_t panels_per_group, Range panels, const Work& work) {
  const int64_t width = gemm.right.kernel->panel_columns;
  for (int64_t group = gemm.right.groups == 1 ? 0 : panels.begin / panels_per_group;
       group * panels_per_group < panels.end; ++group) {
    const int64_t first = std::max<int64_t>(0, panels.begin - group * panels_per_group);
    work(group, Range{first * width, std::min(gemm.columns, (panels.end - group * panels_per_group) * width)});
  }
}

// With few rows and columns there are too few tiles for a server's cores. Each task then takes part of the depth.
void MultiplyInParts(const Context& context, const Gemm& gemm, int64_t parts, int64_t work) {
  const GemmKernel& kernel = *gemm.right.kernel;
  const int64_t rows = gemm.left.count, columns = gemm.columns;
  const int64_t part_depth = RoundUp(DivideUp(Size(gemm.depth), parts), kDepthUnit);
  parts = DivideUp(Size(gemm.depth), part_depth);
  const Floats sums(context, parts * rows * columns);
  const auto sums_of = [&](int64_t part) { return Out{sums.data() + part * rows * columns, columns}; };
  ForEachBlock(context, {columns, kernel.panel_columns}, {parts, 1, 1}, work, [&](Range own, Range part) {
    Gemm partial = gemm;
    partial.output = sums_of(part.begin);
    partial.epilogue = {};
    partial.depth = {part.begin * part_depth, std::min(gemm.depth.end, part.end * part_depth)};
    MultiplyBlock(context, partial, 0, {0, rows}, own);
  });
  const Epilogue& epilogue = gemm.epilogue;
  ForEachBlock(context, {rows}, {columns, 16}, parts * rows * columns, [&](Range own_rows, Range own_columns) {
    const auto block = [&](auto whole) { return At(whole, own_rows.begin, own_columns.begin); };
    const int64_t height = Size(own_rows), width = Size(own_columns);
    const Out total = block(sums_of(0));
    for (int64_t part = 1; part < parts; ++part)
      context.vectors->add(AsInput(total), AsInput(block(sums_of(part))), total, height, width);
    if (epilogue.adds_early()) context.vectors->add(AsInput(total), block(epilogue.residual), total, height, width);
    context.vectors->activate(AsInput(total), block(gemm.output), height, width,
                              epilogue.clamps() ? epilogue.activation : Activation{});
    Finish(context, epilogue, block(gemm.output), own_rows.begin, own_columns.begin, height, width);
  });
}

}  // namespace

void Finish(const Context& context, const Epilogue& epilogue, Out output, int64_t row, int64_t column, int64_t rows,
            int64_t columns) {
  // Beside the sums, the costlier activations would not fit in the registers.
  if (epilogue.activation.kind > Activation::kClamp)
    context.vectors->activate(AsInput(output), output, rows, columns, epilogue.activation);
  if (epilogue.residual.data && epilogue.residual_is_last)
    context.vectors->add(AsInput(output), At(epilogue.residual, row, column), output, rows, columns);
}

void Multiply(const Context& context, const Gemm& gemm) {
  const GemmKernel& kernel = *gemm.right.kernel;
  const int64_t rows = gemm.left.count, groups = gemm.right.groups, width = kernel.panel_columns;
  const int64_t panels = DivideUp(gemm.columns, width), depth = Size(gemm.depth);
  const int64_t work = std::max(rows, kRowsPerWeightLoad) * groups * gemm.columns * depth;
  if (groups == 1 && rows <= kBlockRows && !gemm.depth.begin && IsWorthSharing(work, context.threads)) {
    const int64_t tiles = DivideUp(rows, kernel.tile_rows) * panels;
    if (tiles < context.threads && depth >= 8 * kDepthUnit)
      return MultiplyInParts(context, gemm, std::min(DivideUp(2 * context.threads, panels), depth / (2 * kDepthUnit)),
                             work);
  }
  const Axis row_axis{rows, kernel.tile_rows, kBlockRows};
  const Axis panel_axis{groups * panels, 1, kBlockColumns / width, width};
  const auto run = [&](Range own_rows, Range own_panels) {
    ForEachGroup(gemm, panels, own_panels,
                 [&](int64_t group, Range columns) { MultiplyBlock(context, gemm, group, own_rows, columns); });
  };
  // The larger operand is read once: its tasks follow one another, and so fall to one thread.
  if (rows > groups * gemm.columns) return ForEachBlock(context, row_axis, panel_axis, work, run);
  ForEachBlock(context, panel_axis, row_axis, work,
               [&](Range own_panels, Range own_rows) { run(own_rows, own_panels); });
}

}  // namespace torchrun::kernels
