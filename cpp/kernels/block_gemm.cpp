// A panel stays near the core while a task's rows pass by, so a prompt reads each weight from memory once.
#include "kernels/block_gemm.h"

#include <cstring>
#include <numeric>

namespace torchrun::kernels {
namespace {

constexpr int64_t kStripRows = 8, kMostTaskRows = 64;
constexpr int64_t kMostTaskPanels = 16;  // whose outputs are still in the cache for the epilogue

// The input, in strips of up to kStripRows rows. A strip has the first block of each row, then the second, and so on.
class EncodedRows {
 public:
  EncodedRows(const Context& context, const BlockKernel& kernel, In input, int64_t rows, const BlockPanels& weights)
      : rows_(rows), blocks_(weights.blocks()), all_(context, rows * blocks_), are_finite_(context, rows) {
    const int64_t work = rows * weights.inputs * kWorkPerNumber;
    ForEachBlock(context, {rows, kStripRows}, {1}, work, [&](Range own, Range) {
      for (int64_t row = own.begin; row < own.end; ++row) Encode(kernel, At(input, row, 0).data, row, weights);
    });
  }

  LeftBlock* StripFrom(int64_t row) const { return &all_[row * blocks_]; }
  int64_t RowsFrom(int64_t row) const { return std::min(kStripRows, rows_ - row); }
  bool IsFinite(int64_t row) const { return are_finite_[row]; }

 private:
  void Encode(const BlockKernel& kernel, const float* numbers, int64_t row, const BlockPanels& weights) {
    const int64_t first = row - row % kStripRows;
    LeftBlock* block = StripFrom(first) + (row - first);
    are_finite_[row] = true;
    for (int64_t left = weights.inputs; left > 0; left -= kBlockDepth, numbers += kBlockDepth) {
      float padded[kBlockDepth];
      if (left < kBlockDepth) std::fill(std::copy_n(numbers, left, padded), std::end(padded), 0.f);
      are_finite_[row] &= kernel.encode(left < kBlockDepth ? padded : numbers, weights.is_rotated, *block);
      for (int at = 0; kernel.pairs_rows && row % 2 && at < kBlockDepth; at += 16)
        std::swap_ranges(block->numbers + at, block->numbers + at + 8, block[-1].numbers + at + 8);
      block += RowsFrom(first);
    }
  }

  const int64_t rows_, blocks_;
  Array<LeftBlock> all_;
  Array<bool> are_finite_;
};

void MultiplyPanel(const BlockKernel& kernel, const EncodedRows& left, const BlockPanels& right, int64_t panel,
                   Range rows, Out output) {
  const int64_t column = panel * kPanelColumns, used = std::min<int64_t>(kPanelColumns, right.outputs - column);
  float ragged[kStripRows][kPanelColumns];
  for (int64_t row = rows.begin; row < rows.end; row += kStripRows) {
    const int64_t count = left.RowsFrom(row);
    kernel.multiply({left.StripFrom(row), count, right.At(panel), right.blocks(), right.levels.data(),
                     right.bias + column,
                     used < kPanelColumns ? Out{ragged[0], kPanelColumns} : At(output, row, column)});
    for (int64_t i = 0; used < kPanelColumns && i < count; ++i)
      std::copy_n(ragged[i], used, At(output, row + i, column).data);
  }
}

void MultiplyInFloats(const Context& context, const EncodedRows& left, In input, int64_t rows,
                      const BlockWeights& weights, Out output, const Epilogue& epilogue) {
  const BlockPanels& right = weights.panels();
  const Floats filter(context, right.inputs);
  for (int64_t column = 0; column < right.outputs; ++column) {
    weights.UnpackFilter(column, filter.data());
    for (int64_t row = 0; row < rows; ++row) {
      if (left.IsFinite(row)) continue;
      *At(output, row, column).data =
          std::inner_product(filter.data(), filter.data() + right.inputs, At(input, row, 0).data, right.bias[column]);
    }
  }
  for (int64_t row = 0; row < rows; ++row) {
    if (!left.IsFinite(row)) FinishBlock(context, epilogue, output, {row, row + 1}, {0, right.outputs});
  }
}

}  // namespace

void FinishBlock(const Context& context, const Epilogue& epilogue, Out output, Range rows, Range columns) {
  const Out block = At(output, rows.begin, columns.begin);
  if (epilogue.adds_early()) {
    context.vectors->add(AsInput(block), At(epilogue.residual, rows.begin, columns.begin), block, Size(rows),
                         Size(columns));
  }
  if (epilogue.clamps())
    context.vectors->activate(AsInput(block), block, Size(rows), Size(columns), epilogue.activation);
  Finish(context, epilogue, block, rows.begin, columns.begin, Size(rows), Size(columns));
}

void Linear(const Context& context, const BlockKernel& kernel, In input, int64_t rows, const BlockWeights& weights,
            Out output, const Epilogue& epilogue) {
  const BlockPanels& right = weights.panels();
  const EncodedRows left(context, kernel, input, rows, right);
  const int64_t work = std::max(rows, kRowsPerWeightLoad) * right.inputs * right.outputs;
  const Axis panels{right.panels(), 1, rows > 1 ? kMostTaskPanels : INT64_MAX, kPanelColumns * kStripRows};
  ForEachBlock(context, panels, {rows, kStripRows, kMostTaskRows}, work, [&](Range own_panels, Range own_rows) {
    for (int64_t panel = own_panels.begin; panel < own_panels.end; ++panel)
      MultiplyPanel(kernel, left, right, panel, own_rows, output);
    const Range columns{own_panels.begin * kPanelColumns, std::min(right.outputs, own_panels.end * kPanelColumns)};
    FinishBlock(context, epilogue, output, own_rows, columns);
  });
  for (int64_t row = 0; row < rows; ++row) {
    if (!left.IsFinite(row)) return MultiplyInFloats(context, left, input, rows, weights, output, epilogue);
  }
}

}  // namespace torchrun::kernels
