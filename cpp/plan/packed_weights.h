// A layer's weights, in the layout that its kernel reads. Steps, methods and threads share them.
#pragma once

#include <functional>
#include <optional>

#include "kernels/block_weights.h"
#include "kernels/depthwise.h"
#include "kernels/group_weights.h"
#include "kernels/table.h"
#include "plan/derived_weights.h"

namespace torchrun::plan {

// In fp32. Each image of `weights` makes one output channel.
struct Filters {
  kernels::Image weights;
  const float* bias;
  const float* scales;  // where they were saved as int8, each filter's
  std::shared_ptr<const void> owner;
  std::optional<kernels::QuantisedFilters> in_groups = {};  // in the place of `weights`, for a kernel of blocks
};

// Filters are made only while they are packed, so that a model's weights are never in memory twice.
using FilterSource = std::function<Filters()>;

class PackedWeights {
 public:
  // With no kernel, they are a depthwise convolution's. `context` must allocate memory that lasts.
  PackedWeights(const kernels::Context& context, FilterSource source, const kernels::Kernel* kernel, int64_t groups = 1)
      : context_(context), source_(std::move(source)), kernel_(kernel), groups_(groups) {}

  // Of a file: packed and sealed already.
  PackedWeights(const kernels::Context& context, kernels::Weights matrix, const kernels::Kernel& kernel)
      : context_(context), kernel_(&kernel), groups_(matrix.panels().groups), matrix_(std::move(matrix)) {}
  PackedWeights(const kernels::Context& context, kernels::BlockWeights blocks, const kernels::Kernel& kernel)
      : context_(context), kernel_(&kernel), groups_(1), blocks_(std::move(blocks)) {}
  PackedWeights(const kernels::Context& context, kernels::GroupWeights in_groups, const kernels::Kernel& kernel)
      : context_(context), kernel_(&kernel), groups_(1), in_groups_(std::move(in_groups)) {}

  // These three must not run beside any other use.
  void Pack();
  // Frees what Pack made, unless it is sealed.
  void Unpack();
  // Packs them for good, and lets go of their source.
  void Seal();

  const kernels::Kernel* kernel() const { return kernel_; }
  int64_t groups() const { return groups_; }
  // Of those that are not sealed.
  Filters Source() const { return source_(); }
  // Whether they are packed, and are those of such a layer. A depthwise one has as many groups as channels.
  bool Fit(int64_t inputs, int64_t outputs, int64_t taps = 1, int64_t groups = 1) const;
  // The same for a linear layer, whose weights may be in blocks.
  bool FitLinear(int64_t inputs, int64_t outputs) const;
  // The same for weights that keep their own scales, which fit no other layer.
  bool FitInGroups(int64_t inputs, int64_t outputs) const;
  // Of those that are packed and not yet sealed.
  size_t UnsealedBytes() const;

  const kernels::Weights& matrix() const { return *matrix_; }
  const kernels::BlockWeights& blocks() const { return *blocks_; }
  const kernels::GroupWeights& in_groups() const { return *in_groups_; }
  // The numbers that one filter of a linear layer stands for.
  void UnpackFilter(const kernels::Context& context, int64_t filter, float* to) const {
    if (in_groups_) return in_groups_->UnpackFilter(filter, to);
    blocks_ ? blocks_->UnpackFilter(filter, to) : matrix_->UnpackFilter(context, filter, to);
  }
  const kernels::Depthwise& depthwise() const { return *depthwise_; }
  bool WouldOverflow() const {
    return matrix_ && matrix_->kernel().pairs_in_16_bits && derived_.WouldOverflow(*matrix_);
  }
  const kernels::Weights& InFp32(int threads) const { return derived_.InFp32(Lasting(threads), *matrix_); }
  const kernels::Winograd& Transformed(int threads, kernels::WinogradMethod method) const {
    return derived_.Transformed(Lasting(threads), *matrix_, method);
  }

 private:
  kernels::Context Lasting(int threads) const { return {context_.vectors, threads, context_.allocate}; }

  const kernels::Context context_;
  FilterSource source_;
  const kernels::Kernel* const kernel_;
  const int64_t groups_;
  std::optional<kernels::Weights> matrix_;
  std::optional<kernels::BlockWeights> blocks_;
  std::optional<kernels::GroupWeights> in_groups_;
  std::optional<kernels::Depthwise> depthwise_;
  mutable DerivedWeights derived_;
};

}  // namespace torchrun::plan
