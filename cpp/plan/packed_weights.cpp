#include "plan/packed_weights.h"

namespace torchrun::plan {

void PackedWeights::Pack() {
  if (matrix_ || blocks_ || in_groups_ || depthwise_) return;
  const Filters filters = source_();
  if (!kernel_) return void(depthwise_.emplace(filters.weights, filters.bias));
  if (filters.in_groups)
    return void(
        in_groups_.emplace(context_, FactsOf(kernel_->precision).weight_bits, *filters.in_groups, filters.bias));
  if (kernel_->blocks)
    return void(blocks_.emplace(context_, FactsOf(kernel_->precision).weight_bits, filters.weights, filters.bias));
  const bool is_int8 = kernel_->precision == Precision::kInt8;
  matrix_.emplace(context_, *kernel_->gemm, filters.weights, filters.bias, groups_, is_int8 ? filters.scales : nullptr);
}

void PackedWeights::Unpack() {
  if (!source_) return;
  derived_.Free();
  matrix_.reset();
  blocks_.reset();
  in_groups_.reset();
}

void PackedWeights::Seal() {
  if (!source_) return;
  Pack();
  if (matrix_) derived_.Restore(context_, *matrix_);
  source_ = nullptr;
}

bool PackedWeights::Fit(int64_t inputs, int64_t outputs, int64_t taps, int64_t groups) const {
  if (depthwise_) {
    const int64_t channels = depthwise_->bias().size();
    return groups > 1 && groups == channels && inputs == channels && outputs == channels &&
           taps * channels == static_cast<int64_t>(depthwise_->taps().size());
  }
  return matrix_ && matrix_->inputs() == inputs && matrix_->outputs() == outputs && groups_ == groups &&
         matrix_->panels().depth == taps * matrix_->padded_channels();
}

bool PackedWeights::FitLinear(int64_t inputs, int64_t outputs) const {
  return blocks_ ? blocks_->panels().inputs == inputs && blocks_->panels().outputs == outputs : Fit(inputs, outputs);
}

bool PackedWeights::FitInGroups(int64_t inputs, int64_t outputs) const {
  return in_groups_ && in_groups_->panels().inputs == inputs && in_groups_->panels().outputs == outputs;
}

size_t PackedWeights::UnsealedBytes() const {
  if (source_ && in_groups_) return in_groups_->panels().bytes();
  if (source_ && blocks_) return blocks_->panels().bytes();
  return source_ && matrix_ ? matrix_->panels().bytes() + derived_.bytes() : 0;
}

}  // namespace torchrun::plan
