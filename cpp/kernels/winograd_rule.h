// Which of Winograd's methods a convolution takes, if any. `torchpkg estimate` reads it too.
#pragma once

#include "kernels/image.h"
#include "kernels/table.h"

namespace torchrun::kernels {

enum class WinogradMethod {
  kNone,
  kFourByFour,      // a quarter of the multiplications, and four times the weights, in fp32
  kTwoByTwo,        // 4/9 of the multiplications, and 16/9 of the weights, in fp32
  kNarrowTwoByTwo,  // the same, multiplied in 16 bits, for which the larger transform is too inexact
};

constexpr int SideOf(WinogradMethod method) { return method == WinogradMethod::kFourByFour ? 4 : 2; }

struct WinogradRule {
  static constexpr int64_t kChannelMultiple = 16;  // whole vectors, on every CPU

  static bool SuitsWidth(int64_t count) { return count >= kChannelMultiple && count % kChannelMultiple == 0; }
  static bool Suits(const Window& window, int64_t channels, int64_t filters) {
    const auto is_plain = [](const Span& span) { return span.taps == 3 && span.stride == 1 && span.dilation == 1; };
    return is_plain(window.y) && is_plain(window.x) && SuitsWidth(channels) && SuitsWidth(filters);
  }

  int64_t channels, filters;
  int64_t images, height, width;  // of the output

  // For a layer on `own`, where `exact` is the CPU's fp32 kernel. One that `is_chained` takes and gives narrow numbers,
  // which Winograd's transforms do not.
  WinogradMethod MethodFor(const Kernel& own, const Kernel& exact, bool is_chained) const {
    if (own.precision == Precision::kFp32) return InFp32(*exact.blocking);
    return own.only_rounds() ? WinogradMethod::kNone : InLowerPrecision(*own.blocking, *exact.blocking, is_chained);
  }

 private:
  WinogradMethod InFp32(const Blocking& exact) const {
    if (HasLargePatches()) return WinogradMethod::kFourByFour;
    const bool is_light = channels * filters <= 256 * 256;
    return is_light && HasSmallPatchesFor(exact) ? WinogradMethod::kTwoByTwo : WinogradMethod::kNone;
  }

  // The one with the fewest instructions, so that a lower precision is no slower than fp32.
  WinogradMethod InLowerPrecision(const Blocking& own, const Blocking& exact, bool is_chained) const {
    const double weights = channels * filters;
    const auto passes = [&](double for_input, double for_output) {
      return (for_input * channels + for_output * filters) / exact.multiply_adds;
    };
    const double recoding = Patches(1) * passes(is_chained ? 3 : -10, is_chained ? 10 : -4);
    const double direct = Patches(1) * 9 * weights / own.multiply_adds - recoding;
    // Beyond this, fp32 points would outweigh all that the precision saves.
    const bool may_widen = HasLargePatches() && weights <= 128 * 128;
    const double large = may_widen ? Patches(4) * (36 * weights / exact.multiply_adds + passes(230, 170)) : direct;
    const bool may_halve = own.number_bytes == 2 && HasSmallPatchesFor(own);
    const double small = may_halve ? Patches(2) * (16 * weights / own.multiply_adds + passes(130, 110)) : direct;
    if (std::min(large, small) >= direct) return WinogradMethod::kNone;
    return large < small ? WinogradMethod::kFourByFour : WinogradMethod::kNarrowTwoByTwo;
  }

  int64_t Patches(int side) const { return images * DivideUp(height, side) * DivideUp(width, side); }
  // With few patches, reading the larger weights takes longer than the arithmetic saved.
  bool HasLargePatches() const { return Patches(4) >= 9 && Patches(1) >= 6 * Patches(4); }
  // It saves less, so wider vectors, which wait for memory sooner, need more.
  bool HasSmallPatchesFor(const Blocking& kernel) const {
    return 16 * Patches(2) >= 9 * kernel.multiply_adds * kernel.number_bytes && 2 * Patches(1) >= 5 * Patches(2);
  }
};

}  // namespace torchrun::kernels
