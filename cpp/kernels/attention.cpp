// Scores exist for a block of queries at a time, and stay in the cache.
#include "kernels/attention.h"

#include <cmath>

namespace torchrun::kernels {
namespace {

constexpr int64_t kQueryBlock = 48;

// Whole heads come first, since each task packs its head's right sides again.
Grid GridOfHeads(const Context& context, const GemmKernel& kernel, int64_t heads, int64_t rows, int64_t work_per_row) {
  const int64_t unit = heads >= 4 * context.threads ? rows : kernel.tile_rows;
  return {context.threads, {heads, 1, INT64_MAX, rows}, {rows, unit}, heads * (rows + kWorkPerNumber) * work_per_row};
}

bool IsFinite(const Context& context, const Panels& panels) {
  const auto [least, greatest] =
      context.vectors->extremes(reinterpret_cast<float*>(panels.data), panels.depth * panels.padded_columns);
  return std::isfinite(least) && std::isfinite(greatest);
}

// `keys` and `values` are this head's. Those that no query of the block sees may be skipped only if all are finite.
void AttendToBlock(const Context& context, const Attention& a, int64_t batch, int64_t head, Range queries,
                   const Panels& keys, const Panels& values, bool may_skip, Out scores, float* output) {
  const int64_t count = Size(queries);
  const int64_t seen = a.seen     ? *std::max_element(a.seen + queries.begin, a.seen + queries.end)
                       : may_skip ? std::min(a.keys, queries.end)
                                  : a.keys;
  Gemm scoring{Rows::Of({a.query.At(batch, head, queries.begin), a.query.position_stride}, count), keys, scores};
  scoring.right.columns = keys.padded_columns;  // the scores have room for the padding
  scoring.columns = std::min(keys.padded_columns, RoundUp(seen, keys.kernel->panel_columns));
  Multiply(context, scoring);
  SoftmaxRow row = a.softmax;
  for (int64_t i = 0; i < count; ++i) {
    row.input = row.output = scores.data + i * scores.stride;
    row.count = a.is_causal ? std::min(seen, queries.begin + i + 1) : seen;
    row.mask = a.mask.At(batch, head, queries.begin + i);
    for (int64_t hidden = row.count; !may_skip && a.adds_causal_mask && hidden < seen; ++hidden) {
      if (!(row.input[hidden] * row.scale < INFINITY)) row.output[0] = NAN;
    }
    context.vectors->softmax_row(row);
    std::fill(row.output + row.count, row.output + seen, 0.f);
  }
  const Out rows{output + head * a.value_features, a.heads * a.value_features};
  Gemm mixing{Rows::Of(AsInput(scores), count), values, At(rows, batch * a.queries + queries.begin, 0)};
  mixing.depth.end = seen;
  Multiply(context, mixing);
}

}  // namespace

void Attend(const Context& context, const GemmKernel& kernel, const Attention& a, float* output) {
  const Panels key_shape = Panels::Of(kernel, 1, a.features, a.keys);
  const Panels value_shape = Panels::Of(kernel, 1, a.keys, a.value_features);
  const int64_t key_floats = key_shape.bytes() / sizeof(float), value_floats = value_shape.bytes() / sizeof(float);
  const int64_t own = RoundUp(key_floats + value_floats + kQueryBlock * key_shape.padded_columns, 16);
  const int64_t work_per_query = a.keys * (a.features + a.value_features + kWorkPerNumber);
  const Grid grid = GridOfHeads(context, kernel, a.batches * a.heads, a.queries, work_per_query);
  const Floats scratch(context, grid.workers(context) * own);
  grid.Run(context, [&](Range own_heads, Range queries, int worker) {
    const Context alone = context.OnOneThread();
    float* const space = scratch.data() + worker * own;
    Panels keys = key_shape, values = value_shape;
    keys.data = reinterpret_cast<char*>(space);
    values.data = reinterpret_cast<char*>(space + key_floats);
    const Out scores{space + key_floats + value_floats, keys.padded_columns};
    bool may_skip = false;
    for (int64_t number = own_heads.begin; number < own_heads.end; ++number) {
      const int64_t batch = number / a.heads, head = number % a.heads;
      if (number == own_heads.begin || head % a.heads_per_key == 0) {
        const int64_t shared = head / a.heads_per_key;
        PackMatrix(alone, a.key.At(batch, shared, 0), a.key.feature_stride, a.key.position_stride, keys);
        PackMatrix(alone, a.value.At(batch, shared, 0), a.value.position_stride, a.value.feature_stride, values);
        may_skip = a.is_causal && IsFinite(alone, keys) && IsFinite(alone, values);
      }
      for (int64_t first = queries.begin; first < queries.end; first += kQueryBlock) {
        const Range block{first, std::min(queries.end, first + kQueryBlock)};
        AttendToBlock(alone, a, batch, head, block, keys, values, may_skip, scores, output);
      }
    }
  });
}

void MultiplyHeads(const Context& context, const GemmKernel& kernel, const HeadProducts& p, float* output) {
  const Panels shape = Panels::Of(kernel, 1, p.depth, p.columns);
  const int64_t heads = p.batches * p.heads, own = RoundUp(shape.bytes() / sizeof(float), 16);
  const Grid grid = GridOfHeads(context, kernel, heads, p.rows, p.depth * p.columns);
  const Floats scratch(context, grid.workers(context) * own);
  grid.Run(context, [&](Range own_heads, Range rows, int worker) {
    const Context alone = context.OnOneThread();
    Panels right = shape;
    right.data = reinterpret_cast<char*>(scratch.data() + worker * own);
    for (int64_t number = own_heads.begin; number < own_heads.end; ++number) {
      const int64_t batch = number / p.heads, head = number % p.heads;
      PackMatrix(alone, p.right.At(batch, head, 0), p.right.position_stride, p.right.feature_stride, right);
      const Rows left = Rows::Of({p.left.At(batch, head, rows.begin), p.left.position_stride}, Size(rows));
      Multiply(alone, {left, right, At(Out{output, p.columns}, number * p.rows + rows.begin, 0)});
    }
  });
}

}  // namespace torchrun::kernels
