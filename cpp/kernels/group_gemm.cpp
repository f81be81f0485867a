// The weights stay in their few bits, and meet the input in one of three ways:
//   - An input that the model rounds is one row of bytes for each row.
//   - Any other is split into three, which hold it as well as fp32 holds its sums.
//   - Where neither would be right or fast, each panel is widened near the core, for the fp32 kernel.
#include "kernels/group_gemm.h"

#include <cmath>
#include <cstring>
#include <numeric>

#include "kernels/block_gemm.h"

namespace torchrun::kernels {
namespace {

constexpr int64_t kMostRowsInTask = 4 * kMostGroupRows, kMostPanelsInTask = 16;

// The layout that the kernel reads. With many rows of bytes, it pays to unpack a panel of 4 bits once for all.
GroupLayout LayoutFor(const GroupLayout& stored, int64_t byte_rows) {
  return stored.bits == 4 && byte_rows >= 12 ? stored.Unpacked() : stored;
}

// Whether the parts of so many rows of floats are faster than widened weights.
bool SplittingPays(const BlockKernel& kernel, const GroupLayout& layout, int64_t rows) {
  if (!kernel.groups->outruns_floats) return rows < 3;
  return rows < 12 || layout.group_depth > kGroupUnit || kernel.pairs_rows;
}

// The input, in strips of up to kMostGroupRows rows of bytes.
class ByteRows {
 public:
  ByteRows(const Context& context, const BlockKernel& kernel, In input, int64_t rows,
           const std::optional<OwnGrid>& grid, const GroupPanels& weights)
      : context_(context),
        kernel_(kernel),
        layout_(LayoutFor(weights.layout, grid ? rows : rows * kPartsOfFloat)),
        rows_(rows),
        inputs_(weights.inputs),
        blocks_(DivideUp(inputs_, kBlockDepth)),
        parts_(grid ? 1 : kPartsOfFloat),
        numbers_(context, rows * parts_ * blocks_),
        sums_(context, rows * parts_ * layout_.groups),
        grids_(grid ? ChooseGrids(context, *grid, input, rows, inputs_) : Array<RowGrid>(context, rows)) {
    ForEachBlock(context, {rows, strip_rows()}, {1}, rows * inputs_ * kWorkPerNumber, [&](Range own, Range) {
      for (int64_t first = own.begin; first < own.end; first += strip_rows()) {
        const int64_t count = ByteRowsFrom(first);
        LeftBlock* const strip = &numbers_[first * parts_ * blocks_];
        for (int64_t row = first; (row - first) * parts_ < count; ++row) {
          LeftBlock* const own_blocks = strip + (row - first) * parts_;
          grid ? Round(*grid, At(input, row, 0).data, grids_[row], own_blocks, count)
               : Split(At(input, row, 0).data, grids_[row], own_blocks, count);
        }
        if (layout_.has_zero_points || kernel.groups->needs_sums) SumGroups(strip, count, SumsFrom(first));
        if (kernel.pairs_rows && count > kMostUnpairedRows) PairRows(strip, count);
      }
    });
  }

  int64_t strip_rows() const { return kMostGroupRows / parts_; }
  const GroupLayout& layout() const { return layout_; }
  int parts() const { return parts_; }
  bool AreFinite() const {
    return std::none_of(grids_.data(), grids_.data() + rows_, [](RowGrid grid) { return std::isnan(grid.scale); });
  }

  // Without its weights and its output.
  GroupStrip StripFrom(int64_t row) const {
    GroupStrip strip{};
    strip.left = &numbers_[row * parts_ * blocks_];
    strip.group_sums = SumsFrom(row);
    strip.row_count = ByteRowsFrom(row);
    strip.parts = parts_;
    strip.layout = layout_;
    strip.grids = &grids_[row];
    return strip;
  }

 private:
  int64_t ByteRowsFrom(int64_t row) const { return std::min(strip_rows(), rows_ - row) * parts_; }
  int32_t* SumsFrom(int64_t row) const { return &sums_[row * parts_ * layout_.groups]; }

  void Round(const OwnGrid& grid, const float* row, RowGrid& own, LeftBlock* block, int64_t stride) const {
    constexpr int64_t kPiece = 16 * kBlockDepth;
    const int shift = grid.high > INT8_MAX ? INT8_MIN : 0;
    int8_t bytes[kPiece + kBlockDepth];
    for (int64_t first = 0; first < inputs_; first += kPiece) {
      const int64_t count = std::min(kPiece, inputs_ - first);
      RoundToGrid(context_, grid, own, row + first, count, shift, bytes);
      std::memset(bytes + count, 0, kBlockDepth);
      for (int64_t at = 0; at < count; at += kBlockDepth, block += stride)
        std::memcpy(block->numbers, bytes + at, kBlockDepth);
    }
    own.zero_point += shift;
  }

  void Split(const float* row, RowGrid& own, LeftBlock* block, int64_t stride) const {
    const auto [least, greatest] = context_.vectors->extremes(row, inputs_);
    const bool is_finite = std::isfinite(least) && std::isfinite(greatest);
    // A power of two, so that whole numbers and simple fractions stay exact.
    const int exponent = is_finite ? std::ilogb(std::max({-least, greatest, 0x1p-100f})) + 1 : 0;
    const float factor = std::ldexp(float{kHighestSplit}, -exponent);
    own = {is_finite ? 1 / factor : NAN, 0};
    for (int64_t left = inputs_; left > 0; left -= kBlockDepth, row += kBlockDepth, block += stride) {
      float padded[kBlockDepth];
      if (left < kBlockDepth) std::fill(std::copy_n(row, left, padded), std::end(padded), 0.f);
      kernel_.groups->split(left < kBlockDepth ? padded : row, factor, block);
    }
  }

  void SumGroups(const LeftBlock* strip, int64_t count, int32_t* sums) const {
    std::fill_n(sums, count * layout_.groups, 0);
    for (int64_t k = 0; k < inputs_; k += kGroupUnit) {
      const LeftBlock* const rows = strip + k / kBlockDepth * count;
      int32_t* const of_group = sums + k / layout_.group_depth * count;
      for (int64_t row = 0; row < count; ++row) {
        const int8_t* const unit = rows[row].numbers + k % kBlockDepth;
        of_group[row] += std::accumulate(unit, unit + kGroupUnit, int16_t{0});
      }
    }
  }

  void PairRows(LeftBlock* strip, int64_t count) const {
    for (LeftBlock* rows = strip; rows < strip + blocks_ * count; rows += count) {
      for (int64_t row = 1; row < count; row += 2) {
        for (int at = 0; at < kBlockDepth; at += 16)
          std::swap_ranges(rows[row].numbers + at, rows[row].numbers + at + 8, rows[row - 1].numbers + at + 8);
      }
    }
  }

  const Context& context_;
  const BlockKernel& kernel_;
  const GroupLayout layout_;
  const int64_t rows_, inputs_, blocks_;
  const int parts_;
  const Array<LeftBlock> numbers_;
  const Array<int32_t> sums_;
  const Array<RowGrid> grids_;
};

void MultiplyBytes(const Context& context, const GroupKernel& given, const ByteRows& left, int64_t rows,
                   const GroupPanels& right, Out output, const Epilogue& epilogue) {
  const GroupLayout& layout = left.layout();
  const bool unpacks = layout.bits != right.layout.bits;
  const GroupKernel& kernel = unpacks ? *given.in_bytes : given;
  const Axis panels{right.panels(), 1, rows > 1 ? kMostPanelsInTask : INT64_MAX, kPanelColumns * kMostGroupRows};
  const Grid grid(context.threads, panels, {rows, left.strip_rows(), kMostRowsInTask},
                  std::max(rows * left.parts(), kRowsPerWeightLoad) * right.inputs * right.outputs);
  Array<uint8_t> unpacked;
  if (unpacks) unpacked = {context, grid.workers(context) * layout.panel_bytes()};
  grid.Run(context, [&](Range own_panels, Range own_rows, int worker) {
    float ragged[kMostGroupRows][kPanelColumns];
    for (int64_t panel = own_panels.begin; panel < own_panels.end; ++panel) {
      const int64_t column = panel * kPanelColumns, used = std::min<int64_t>(kPanelColumns, right.outputs - column);
      uint8_t* const own = unpacks ? &unpacked[worker * layout.panel_bytes()] : nullptr;
      if (unpacks) given.unpack(right.layout, right.At(panel), own);
      for (int64_t row = own_rows.begin; row < own_rows.end; row += left.strip_rows()) {
        GroupStrip strip = left.StripFrom(row);
        strip.panel = unpacks ? own : right.At(panel);
        strip.bias = right.bias + column;
        strip.filter_sums = right.filter_sums + column;
        strip.output = used < kPanelColumns ? Out{ragged[0], kPanelColumns} : At(output, row, column);
        kernel.multiply(strip);
        for (int64_t i = 0; used < kPanelColumns && i * strip.parts < strip.row_count; ++i)
          std::copy_n(ragged[i], used, At(output, row + i, column).data);
      }
    }
    const Range columns{own_panels.begin * kPanelColumns, std::min(right.outputs, own_panels.end * kPanelColumns)};
    FinishBlock(context, epilogue, output, own_rows, columns);
  });
}

void MultiplyWidened(const Context& context, const GroupKernel& kernel, In input, int64_t rows,
                     const GroupPanels& right, Out output, const Epilogue& epilogue) {
  const GemmKernel& floats = *Select(Operation::kGemm)->gemm;
  const int64_t depth = right.layout.groups * right.layout.group_depth;
  const int64_t each = Panels::Of(floats, 1, depth, kPanelColumns).bytes();
  const Grid grid(context.threads, {right.panels(), 1, INT64_MAX, rows * kPanelColumns}, {rows, kMostRowsInTask},
                  std::max(rows, kRowsPerWeightLoad) * right.inputs * right.outputs);
  const Array<char> widened(context, grid.workers(context) * each);
  grid.Run(context, [&](Range own_panels, Range own_rows, int worker) {
    for (int64_t panel = own_panels.begin; panel < own_panels.end; ++panel) {
      const int64_t first = panel * kPanelColumns;
      Panels own = Panels::Of(floats, 1, depth, std::min<int64_t>(kPanelColumns, right.outputs - first));
      own.data = &widened[worker * each];
      own.bias = right.bias + first;
      for (int64_t column = 0; column < own.columns; column += floats.panel_columns) {
        const Range columns{column, std::min<int64_t>(kPanelColumns, column + own.WidthAt(column))};
        kernel.widen(right.layout, right.At(panel), columns,
                     {reinterpret_cast<float*>(own.At(0, column, 0)), own.WidthAt(column)});
      }
      Gemm gemm{Rows::Of(At(input, own_rows.begin, 0), Size(own_rows)), own, At(output, own_rows.begin, first),
                epilogue};
      gemm.epilogue.residual = At(epilogue.residual, own_rows.begin, first);
      gemm.depth.end = right.inputs;
      Multiply(context.OnOneThread(), gemm);
    }
  });
}

}  // namespace

const Kernel* SelectForGroups(Precision precision) {
  for (const Kernel& kernel : UsableKernels()) {
    if (kernel.precision == precision && kernel.blocks && kernel.blocks->groups) return &kernel;
  }
  return nullptr;
}

void Linear(const Context& context, const BlockKernel& kernel, In input, int64_t rows,
            const std::optional<OwnGrid>& grid, const GroupWeights& weights, Out output, const Epilogue& epilogue) {
  const GroupPanels& right = weights.panels();
  const GroupKernel& groups = *kernel.groups;
  if (right.least_bytes <= groups.takes && (grid || SplittingPays(kernel, right.layout, rows))) {
    const ByteRows left(context, kernel, input, rows, grid, right);
    // Rounding makes NaN of a whole row that is not finite, and so does its scale here.
    if (grid || left.AreFinite()) return MultiplyBytes(context, groups, left, rows, right, output, epilogue);
  }
  Floats rounded;
  if (grid) {
    rounded = {context, rows * right.inputs};
    PutOnOwnGrid(context, *grid, input, rows, right.inputs, rounded.data());
    input = {rounded.data(), right.inputs};
  }
  MultiplyWidened(context, groups, input, rows, right, output, epilogue);
}

}  // namespace torchrun::kernels
