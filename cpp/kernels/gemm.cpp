// A tile of sums stays in registers. A slice of a panel stays near the core while a block's rows pass by, and those
// rows stay in L2 while the block's panels pass by.
#include "kernels/gemm.h"

#include "kernels/gemm_blocks.h"

namespace torchrun::kernels {
namespace {

constexpr int64_t kMostPanelColumns = 64;

const float kZeros[kMostPanelColumns] = {};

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
    partial.depth = {part.begin * part_depth, std::min(gemm.depth.end, part.end * part_depth)};
    MultiplyBlock(context, partial, 0, {0, rows}, own, At(sums_of(part.begin), 0, own.begin), {});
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
  if (!left.scales || !scales) return;
  if (left.rows_per_scale >= left.count) return void(std::fill_n(scales, Size(rows), *left.scales));
  const Scale* scale = left.scales + rows.begin / left.rows_per_scale;
  for (int64_t i = 0, used = rows.begin % left.rows_per_scale; i < Size(rows); ++i) {
    scales[i] = *scale;
    if (++used == left.rows_per_scale) {
      used = 0;
      ++scale;
    }
  }
}

void MultiplyBlock(const Context& context, const Gemm& gemm, int64_t group, Range rows, Range columns, Out block,
                   const Epilogue& epilogue) {
  const Panels& right = gemm.right;
  const GemmKernel& kernel = *right.kernel;
  const char* starts[kMostBlockRows];
  alignas(Scale) char scale_storage[sizeof(Scale) * kMostBlockRows];
  auto* const scales = reinterpret_cast<Scale*>(scale_storage);
  // A last panel that ends inside a vector is worked on here.
  alignas(64) float ragged[kMostBlockRows * kMostPanelColumns];
  FindRows(gemm.left, group, rows, starts, scales);

  GemmStrip strip{};
  strip.low = epilogue.activation.low;
  strip.high = epilogue.activation.high;
  // Whole vectors end here, and so do all panels but a ragged last one.
  const int64_t even_end = right.columns == right.padded_columns
                               ? columns.end
                               : std::min(columns.end, right.columns / kernel.panel_columns * kernel.panel_columns);
  for (Slices slices(gemm); slices.Advance();) {
    const Range depth = slices.range(), own = slices.RowsWithWork(rows);
    const bool is_first = depth.begin == gemm.depth.begin, is_last = slices.is_last();
    const int64_t skipped = own.begin - rows.begin, place = group * right.padded_columns + columns.begin;
    if (Size(own) <= 0) continue;
    strip.rows = starts + skipped;
    strip.row_count = Size(own);
    strip.row_scales = scales + skipped;
    strip.clamps = is_last && epilogue.clamps();
    const float* const bias = right.bias && !depth.begin ? right.bias + place : nullptr;
    const In residual = is_last && epilogue.adds_early() ? epilogue.residual : In{};
    const Out output = At(block, skipped, 0);
    slices.ForEachPanel(strip, right, group, columns, [&](int64_t at) {
      const bool is_ragged = columns.begin + at >= even_end;
      strip.output =
          is_ragged ? Out{ragged + skipped * strip.columns, strip.columns} : Out{output.data + at, output.stride};
      strip.start = !is_first ? AsInput(strip.output) : In{bias ? bias + at : kZeros};
      strip.residual = is_ragged ? In{} : At(residual, 0, at);
      if (right.scales) {
        strip.column_scales = right.scales + place + at;
        strip.column_sums = depth.begin ? kZeros : right.sums + place + at;
      }
      if (is_ragged) strip.clamps = false;  // no other panel follows
      kernel.multiply(strip);
      if (!is_ragged || !is_last) return;
      const int64_t used = right.columns - even_end;
      if (residual.data)
        context.vectors->add(AsInput(strip.output), At(residual, 0, at), strip.output, Size(rows), used);
      context.vectors->activate(AsInput(strip.output), At(output, 0, at), Size(rows), used,
                                epilogue.clamps() ? epilogue.activation : Activation{});
    });
  }
  Finish(context, epilogue, block, 0, 0, Size(rows), std::min(columns.end, right.columns) - columns.begin);
}

GemmBlocks::GemmBlocks(const Context& context, const Gemm& gemm)
    : gemm_(gemm),
      panels_(DivideUp(gemm.columns, gemm.right.kernel->panel_columns)),
      has_rows_outside_(gemm.left.count > gemm.right.groups * gemm.columns),
      grid_(context.threads, AxisOf(has_rows_outside_), AxisOf(!has_rows_outside_), WorkOf(gemm)) {}

Axis GemmBlocks::AxisOf(bool rows) const {
  const GemmKernel& kernel = *gemm_.right.kernel;
  if (rows) return {gemm_.left.count, kernel.tile_rows, kBlockRows};
  return {gemm_.right.groups * panels_, 1, kBlockColumns / kernel.panel_columns, kernel.panel_columns};
}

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
  const int64_t rows = gemm.left.count, depth = Size(gemm.depth), work = GemmBlocks::WorkOf(gemm);
  if (gemm.right.groups == 1 && rows <= kBlockRows && !gemm.depth.begin && IsWorthSharing(work, context.threads)) {
    const int64_t panels = DivideUp(gemm.columns, kernel.panel_columns);
    if (DivideUp(rows, kernel.tile_rows) * panels < context.threads && depth >= 8 * kDepthUnit)
      return MultiplyInParts(context, gemm, std::min(DivideUp(2 * context.threads, panels), depth / (2 * kDepthUnit)),
                             work);
  }
  GemmBlocks(context, gemm).Run(context, [&](int64_t group, Range own_rows, Range columns, int) {
    const int64_t column = group * gemm.output_group_stride + columns.begin;
    Epilogue epilogue = gemm.epilogue;
    epilogue.residual = At(epilogue.residual, own_rows.begin, column);
    MultiplyBlock(context, gemm, group, own_rows, columns, At(gemm.output, own_rows.begin, column), epilogue);
  });
}

}  // namespace torchrun::kernels
