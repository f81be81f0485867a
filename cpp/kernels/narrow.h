// Tensors that stay in a GEMM kernel's numbers from one layer to the next: bytes on a fixed grid, or halves with a
// scale.
#pragma once

#include <atomic>
#include <optional>

#include "kernels/tasks.h"

namespace torchrun::kernels {

struct Image;

// The numbers (0 - zero_point) * scale to (levels - zero_point) * scale.
struct ByteGrid {
  float scale = 1;
  int zero_point = 0, levels = 255;
  int level_of_nan = 0;  // where it must be rounded too, as PyTorch does

  bool SuitsKernel(const GemmKernel& kernel) const { return kernel.highest_left - kernel.lowest_left >= levels; }
};

// Rows with no gaps. A number stands for (stored - encoding.zero_point) * scale.
struct Narrow {
  const GemmKernel* kernel;
  char* data;
  float scale = 1;
  Encoding encoding = {};
  float peak = 0;  // of halves: no magnitude is larger

  static Narrow OnGrid(const GemmKernel& kernel, const ByteGrid& grid, void* data);

  bool is_bytes() const { return kernel->number_bytes == 1; }
  char* At(int64_t index) const { return data + index * kernel->number_bytes; }

  // Scales halves so that no magnitude up to `bound` overflows, here or in the next layer's sums. False if none does.
  bool MakeRoomFor(float bound);
  // False for halves that the bound left so much room for that the faint ones lost digits.
  bool HasKeptDigits() const;

  // Whether the kernel's `activate` serves, at this scale.
  bool ActivatesInPlace(const Activation& activation) const;

  // These two work on the calling thread. Writing gives the largest magnitude among halves.
  void Read(const Context& context, int64_t first, int64_t count, float* to) const;
  float Write(const Context& context, const float* from, int64_t first, int64_t count) const;
};

// The largest of what several tasks find.
class SharedPeak {
 public:
  void Raise(float found) {
    for (float known = peak_; found > known && !peak_.compare_exchange_weak(known, found);) {
    }
  }
  float get() const { return peak_; }

 private:
  std::atomic<float> peak_{0};
};

// What limits a layer's outputs: over its filters, the largest sum of the weights' magnitudes, and the largest bias.
struct Gain {
  float weights = 1, bias = 0;

  float Bound(float input_peak, float residual_peak, const Activation& activation) const;
};

// An activation's clamp, in the stored numbers of its output. Bytes are always limited to their grid.
struct StoredBounds {
  StoredBounds(const Narrow& output, const Activation& activation);

  float low, high;
  bool clamps;  // beyond what the numbers' type does
};

// Nothing if there is a NaN or an infinity.
std::optional<float> PeakOf(const Context& context, In rows, int64_t count, int64_t columns);

void Widen(const Context& context, const Narrow& from, int64_t count, float* to);
void ToBytes(const Context& context, const float* from, int64_t count, const ByteGrid& grid, const Narrow& to);
// May work in place.
void RoundToGrid(const Context& context, const float* from, int64_t count, const ByteGrid& grid, float* to);
// activation(one + other), where `other` may be null. False, with nothing of use written, if that does not suit halves.
bool MapNarrow(const Context& context, const Narrow& one, const Narrow* other, int64_t count,
               const Activation& activation, Narrow& output);
// The same for channels-last images of halves, each times a row of `factors`, as in squeeze-and-excitation.
bool ScaleChannels(const Context& context, const Image& input, In factors, Narrow& output);

}  // namespace torchrun::kernels
