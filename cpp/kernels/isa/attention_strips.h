// Attention for a few queries, on keys and values where they lie. Each key and value is loaded once for all of them.
#pragma once

#include "kernels/isa/row_strips.h"

namespace torchrun::kernels {
namespace {

// The sum of the lanes of each of four vectors.
TORCHRUN_INLINE void StoreFourSums(const Vec (&x)[4], float* to) {
#ifdef __aarch64__
  Store(to, vpaddq_f32(vpaddq_f32(x[0], x[1]), vpaddq_f32(x[2], x[3])));
#else
  // Each step leaves half as many vectors, whose lanes take turns.
  const auto join = [](Vec a, Vec b, int bit) TORCHRUN_LAMBDA {
    const IntVec is_second = (LaneNumbers() & bit) != 0;
    return (is_second ? b : a) + __builtin_shuffle(is_second ? a : b, LaneNumbers() ^ bit);
  };
  Vec sums = join(join(x[0], x[1], 1), join(x[2], x[3], 1), 2);
  TORCHRUN_UNROLL
  for (int bit = 4; bit < kLanes; bit *= 2) sums += __builtin_shuffle(sums, LaneNumbers() ^ bit);
  __builtin_memcpy(to, &sums, 4 * sizeof(float));
#endif
}

template <int R>
TORCHRUN_INLINE void ScoreKeys(const AttentionStrip& s, float (&scores)[R][kStripKeys]) {
  const int64_t features = s.features;
  for (int64_t first = 0; first < s.count; first += 4) {
    const float* keys[4];
    TORCHRUN_UNROLL
    for (int j = 0; j < 4; ++j) keys[j] = s.keys.data + Lesser(first + j, s.count - 1) * s.keys.stride;
    Vec sums[R][4] = {};
    const auto add = [&](int64_t at, auto extent) TORCHRUN_LAMBDA {
      TORCHRUN_FOR_TILE(R, 4) sums[i][j] += Load(s.queries[i] + at, extent) * Load(keys[j] + at, extent);
    };
    int64_t at = 0;
    for (; at + kLanes <= features; at += kLanes) add(at, Whole{});
    if (at < features) add(at, Part{static_cast<int>(features - at)});
    TORCHRUN_UNROLL
    for (int i = 0; i < R; ++i) StoreFourSums(sums[i], scores[i] + first);
  }
}

template <int R, int V, typename Extent>
TORCHRUN_INLINE void MixValues(const AttentionStrip& s, const float (&weights)[R][kStripKeys], int64_t at,
                               Extent extent) {
  Vec sums[R][V] = {};
  const float* values = s.values.data + at;
  for (int64_t key = 0, stride = s.values.stride; key < s.count; ++key, values += stride) {
    TORCHRUN_FOR_TILE(R, V) sums[i][j] += Load(values + j * kLanes, extent) * weights[i][key];
  }
  TORCHRUN_FOR_TILE(R, V) Store(s.sums.data + i * s.sums.stride + at + j * kLanes, sums[i][j], extent);
}

template <int R = kStripQueries>
void AttendToStrip(const AttentionStrip& s) {
  if constexpr (R > 1) {
    if (s.query_count < R) return AttendToStrip<R - 1>(s);
  }
  alignas(64) float scores[R][kStripKeys];
  ScoreKeys(s, scores);
  for (int i = 0; i < R; ++i) {
    SoftmaxRow row = s.softmax;
    row.input = row.output = scores[i];
    row.count = s.count;
    row.mask = s.masks[i];
    const float peak = ScoreRow(row);
    s.shares[i] = {peak, Exponentiate(scores[i], s.count, peak == -kInfinity ? 0 : peak)};
  }
  int64_t at = 0;
  for (; at + 4 * kLanes <= s.value_features; at += 4 * kLanes) MixValues<R, 4>(s, scores, at, Whole{});
  for (; at + kLanes <= s.value_features; at += kLanes) MixValues<R, 1>(s, scores, at, Whole{});
  if (at < s.value_features) MixValues<R, 1>(s, scores, at, Part{static_cast<int>(s.value_features - at)});
}

}  // namespace
}  // namespace torchrun::kernels
