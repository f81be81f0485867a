// Attention, one head for each task. Scores exist for a block of queries at a time, and stay in the cache.
#include "kernels/simd.h"

namespace torchrun::kernels {
namespace {

constexpr int64_t kQueryBlock = 48;
constexpr float kMinusInfinity = -__builtin_inff();

int64_t ThreadScratchSize(const Attention& a) {
  return (a.features + kQueryBlock) * PaddedColumns(a.keys) + a.keys * PaddedColumns(a.value_features);
}

// `scores` has room for PaddedColumns(count).
void Softmax(float* scores, int64_t count, float scale, const float* mask) {
  const int64_t padded = PaddedColumns(count);
  int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes)
    Store(scores + i, Load(scores + i) * scale + (mask ? Load(mask + i) : Vec{}));
  for (; i < padded; ++i) scores[i] = i < count ? scores[i] * scale + (mask ? mask[i] : 0) : kMinusInfinity;

  Vec peaks = Splat(kMinusInfinity);
  for (i = 0; i < padded; i += kLanes) peaks = Load(scores + i) > peaks ? Load(scores + i) : peaks;
  float peak = kMinusInfinity;
  for (int lane = 0; lane < kLanes; ++lane) peak = peaks[lane] > peak ? peaks[lane] : peak;
  if (peak == kMinusInfinity) peak = 0;

  Vec sums = {};
  for (i = 0; i < padded; i += kLanes) {
    const Vec weight = Exp(Load(scores + i) - peak);
    Store(scores + i, weight);
    sums += weight;
  }
  float sum = 0;
  for (int lane = 0; lane < kLanes; ++lane) sum += sums[lane];
  // A query that may see no key gets zeros, as in libtorch.
  const float factor = sum == 0 ? 0 : 1 / sum;
  for (i = 0; i < padded; i += kLanes) Store(scores + i, Load(scores + i) * factor);
}

void AttendWithHead(const Attention& a, int64_t batch, int64_t head, float* scratch) {
  const auto at = [&](const Heads& heads, int64_t position) {
    return heads.data ? heads.data + batch * heads.batch_step + head * heads.head_step + position * heads.position_step
                      : nullptr;
  };
  const int64_t padded = PaddedColumns(a.keys), output_step = a.heads * a.value_features;
  float* keys = scratch;
  float* scores = keys + a.features * padded;
  float* values = scores + kQueryBlock * padded;
  Pack(at(a.key, 0), a.features, a.keys, 1, a.key.position_step, keys);
  Pack(at(a.value, 0), a.keys, a.value_features, a.value.position_step, 1, values);
  for (int64_t first = 0; first < a.queries; first += kQueryBlock) {
    const int64_t count = Min(kQueryBlock, a.queries - first);
    MultiplyOnThisThread(
        {{at(a.query, first), count, a.query.position_step}, keys, a.features, padded, scores, padded});
    for (int64_t i = 0; i < count; ++i) Softmax(scores + i * padded, a.keys, a.scale, at(a.mask, first + i));
    float* output = a.output + (batch * a.queries + first) * output_step + head * a.value_features;
    MultiplyOnThisThread({{scores, count, padded}, values, a.keys, a.value_features, output, output_step});
  }
}

}  // namespace

int64_t AttentionScratchSize(const Attention& attention) {
  return omp_get_max_threads() * ThreadScratchSize(attention);
}

void Attend(const Attention& attention, float* scratch) {
  ForEachTask(attention.batches * attention.heads, [&](int64_t task) {
    float* own = scratch + omp_get_thread_num() * ThreadScratchSize(attention);
    AttendWithHead(attention, task / attention.heads, task % attention.heads, own);
  });
}

}  // namespace torchrun::kernels
