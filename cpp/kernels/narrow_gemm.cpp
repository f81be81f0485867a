#include "kernels/narrow_gemm.h"

#include "kernels/gemm_blocks.h"

namespace torchrun::kernels {
namespace {

class NarrowGemm {
 public:
  NarrowGemm(const Gemm& gemm, const Narrow* residual, const Narrow& output)
      : gemm_(gemm), residual_(residual), output_(output), width_(gemm.right.groups * gemm.columns) {}

  // Whether the micro-kernel can do all of it in its registers.
  bool EndsInRegisters() const {
    const Panels& right = gemm_.right;
    const Epilogue& epilogue = gemm_.epilogue;
    const bool activates = epilogue.activation.kind != Activation::kNone;
    if (!right.kernel->narrow.multiply || right.columns != right.padded_columns ||
        gemm_.left.rows_per_scale < gemm_.left.count ||
        (activates && !epilogue.clamps() && !output_.ActivatesInPlace(epilogue.activation)) ||
        (residual_ ? activates && epilogue.residual_is_last : epilogue.residual.data != nullptr))
      return false;
    Slices slices(gemm_);
    return !output_.is_bytes() || (slices.Advance() && slices.is_last());  // bytes cannot hold part of a sum
  }

  // These two give the block's peak.
  float MultiplyInRegisters(int64_t group, Range rows, Range columns, const StoredBounds& bounds) const {
    const Panels& right = gemm_.right;
    const char* starts[kMostBlockRows];
    FindRows(gemm_.left, group, rows, starts, nullptr);
    const float factor = output_.encoding.factor;
    const int64_t stride = width_ * right.kernel->number_bytes;
    NarrowEnding ending{};
    ending.left_offset = gemm_.left.scales->offset;
    ending.sum_factor = gemm_.left.scales->scale * factor;
    ending.bias_factor = factor;
    ending.addend = output_.encoding.zero_point;
    if (residual_) {
      ending.residual_factor = residual_->scale * factor;
      ending.addend -= residual_->encoding.zero_point * ending.residual_factor;
    }
    GemmStrip strip{};
    strip.clamps = bounds.clamps;
    strip.low = bounds.low;
    strip.high = bounds.high;
    strip.narrow = &ending;
    for (Slices slices(gemm_); slices.Advance();) {
      ending.is_first = slices.is_first();
      ending.is_last = slices.is_last();
      const Range own = slices.RowsWithWork(rows);
      if (Size(own) <= 0) continue;
      strip.rows = starts + (own.begin - rows.begin);
      strip.row_count = Size(own);
      slices.ForEachPanel(strip, right, group, columns, [&](int64_t at) {
        const int64_t place = group * right.columns + columns.begin + at, first = own.begin * width_ + place;
        strip.start = {right.bias + place};
        strip.column_scales = right.scales + place;
        strip.column_sums = right.sums + place;
        ending.output = {output_.At(first), stride};
        if (residual_) ending.residual = {residual_->At(first), stride};
        right.kernel->narrow.multiply(strip);
      });
    }
    if (const Activation& activation = gemm_.epilogue.activation; output_.ActivatesInPlace(activation)) {
      const Strided<char> block{output_.At(rows.begin * width_ + group * right.columns + columns.begin), stride};
      ending.peak = right.kernel->narrow.activate(block, Size(rows), Size(columns), activation.kind, output_.scale);
    }
    return ending.peak * output_.scale;
  }

  // `scratch` has room for the block, and as much again for a narrow residual.
  float MultiplyThroughFloats(const Context& context, int64_t group, Range rows, Range columns, float* scratch) const {
    const int64_t width = Size(columns), column = group * gemm_.columns + columns.begin;
    const auto for_each_run = [&](const auto& work) {
      if (width == width_) return work(rows.begin * width_, Size(rows) * width, 0);
      for (int64_t i = 0; i < Size(rows); ++i) work((rows.begin + i) * width_ + column, width, i * width);
    };
    Epilogue epilogue = gemm_.epilogue;
    epilogue.residual = At(epilogue.residual, rows.begin, column);
    if (residual_) {
      float* const floats = scratch + Size(rows) * width;
      for_each_run(
          [&](int64_t first, int64_t count, int64_t at) { residual_->Read(context, first, count, floats + at); });
      epilogue.residual = {floats, width};
    }
    MultiplyBlock(context, gemm_, group, rows, columns, {scratch, width}, epilogue);
    float peak = 0;
    for_each_run([&](int64_t first, int64_t count, int64_t at) {
      peak = std::max(peak, output_.Write(context, scratch + at, first, count));
    });
    return peak;
  }

 private:
  const Gemm& gemm_;
  const Narrow* const residual_;
  const Narrow& output_;
  const int64_t width_;
};

}  // namespace

void MultiplyToNarrow(const Context& context, const Gemm& gemm, const Narrow* residual, Narrow& output) {
  const NarrowGemm narrow(gemm, residual, output);
  const GemmBlocks blocks(context, gemm);
  SharedPeak peak;
  if (narrow.EndsInRegisters()) {
    const StoredBounds bounds(output, gemm.epilogue.activation);
    blocks.Run(context, [&](int64_t group, Range rows, Range columns, int) {
      peak.Raise(narrow.MultiplyInRegisters(group, rows, columns, bounds));
    });
  } else {
    const int64_t block = std::min(kMostBlockRows, gemm.left.count) * std::min(kBlockColumns, gemm.columns);
    const int64_t own = RoundUp(residual ? 2 * block : block, 16);
    const Floats scratch(context, blocks.workers(context) * own);
    blocks.Run(context, [&](int64_t group, Range rows, Range columns, int worker) {
      peak.Raise(narrow.MultiplyThroughFloats(context, group, rows, columns, scratch.data() + worker * own));
    });
  }
  output.peak = peak.get();
}

}  // namespace torchrun::kernels
