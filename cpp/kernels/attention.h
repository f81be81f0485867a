// softmax(scale * query key^T, masked) value, and the products of two activations that other attention has. All fp32.
#pragma once

#include "kernels/gemm.h"

namespace torchrun::kernels {

// A [batch][head][position][feature] tensor.
struct Heads {
  const float* data = nullptr;
  int64_t batch_stride = 0, head_stride = 0, position_stride = 0, feature_stride = 1;

  const float* At(int64_t batch, int64_t head, int64_t position) const {
    return data ? data + batch * batch_stride + head * head_stride + position * position_stride : nullptr;
  }
};

struct Attention {
  Heads query, key, value;  // the query's features are adjacent
  Heads mask;               // its features are the key's positions, and adjacent; it may have no data
  int64_t batches, heads, queries, keys, features, value_features;
  SoftmaxRow softmax;         // the scale, and what the mask means
  bool is_causal = false;     // a query sees the keys up to its own position
  int64_t heads_per_key = 1;  // that share a head of the key and the value
  // Whether the later keys are hidden by adding minus infinity, which a NaN among their scores survives.
  bool adds_causal_mask = false;
  // For each query, how many of the first keys need be read. Null for all.
  const int64_t* seen = nullptr;
};

// The output is [batch][position][head][feature].
void Attend(const Context& context, const GemmKernel& kernel, const Attention& attention, float* output);

// The same with no packing, for the few queries of a decoder's token.
bool CanAttendInPlace(const Attention& attention);
void AttendInPlace(const Context& context, const Attention& attention, float* output);

// For each batch and head, rows x depth times depth x columns. The left side's features are adjacent.
struct HeadProducts {
  Heads left, right;
  int64_t batches, heads, rows, depth, columns;
};

// The output is dense.
void MultiplyHeads(const Context& context, const GemmKernel& kernel, const HeadProducts& products, float* output);

}  // namespace torchrun::kernels
