// A linear layer's weights in 8 or 4 bits, with a scale for each block of a filter. Every CPU reads this one layout.
//
// A transformer's activations have a few features that are hundreds of times larger than the rest. A scale for each
// block keeps those from ruining the other blocks. In 8 bits, each block of the input and of the weights is also
// rotated by Hadamard's transform, which spreads such a feature over its block and leaves the products as they were.
// In 4 bits that loses more than it gains, since the levels are fitted to weights as they are.
#pragma once

#include <array>
#include <vector>

#include "kernels/gemm.h"

namespace torchrun::kernels {

struct BlockPanels {
  int bits;
  int64_t inputs, outputs;
  bool is_rotated;
  std::array<int8_t, 16> levels;  // what each number of 4 bits stands for
  const uint8_t* data = nullptr;
  const float* bias = nullptr;  // padded to whole panels

  int64_t blocks() const { return DivideUp(inputs, kBlockDepth); }
  int64_t panels() const { return DivideUp(outputs, kPanelColumns); }
  int64_t bytes() const { return panels() * blocks() * BlockBytes(bits); }
  const uint8_t* At(int64_t panel, int64_t block = 0) const {
    return data + (panel * blocks() + block) * BlockBytes(bits);
  }
};

class BlockWeights {
 public:
  // Each image of `filters` is one pixel.
  BlockWeights(const Context& context, int bits, const Image& filters, const float* bias);
  // They must outlive it.
  explicit BlockWeights(const BlockPanels& panels) : panels_(panels) {}
  BlockWeights(BlockWeights&&) = default;

  const BlockPanels& panels() const { return panels_; }
  // The numbers that one filter stands for.
  void UnpackFilter(int64_t filter, float* to) const;

 private:
  BlockPanels panels_;
  Memory memory_;
  std::vector<float> bias_;
};

// Whether one scale for each filter would lose much more than one for each block.
bool HaveOutliers(const Image& filters);

}  // namespace torchrun::kernels
