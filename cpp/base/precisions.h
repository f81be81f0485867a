// The choices of --precision, and all that the runner and Python know of each. Its kernels are in kernels/table.cpp.
#pragma once

#include <optional>
#include <string_view>

namespace torchrun {

enum class Precision { kFp32, kFp16, kBf16, kInt8, kInt4 };

struct PrecisionFacts {
  Precision precision;
  const char* name;
  int weight_bits;
  // Of the layers that have no scales for blocks: convolutions, recurrent layers and narrow linear ones.
  Precision without_blocks;
  const char *linear, *convolution;  // the operations, in reports
  double usual_error;                // relative, in a model's answer, at the most
};

// clang-format off
inline constexpr PrecisionFacts kPrecisions[] = {
    {Precision::kFp32, "fp32", 32, Precision::kFp32, "packed_linear", "packed_conv", 0},
    {Precision::kFp16, "fp16", 16, Precision::kFp16, "fp16_linear",   "fp16_conv",   0.02},
    {Precision::kBf16, "bf16", 16, Precision::kBf16, "bf16_linear",   "bf16_conv",   0.05},
    {Precision::kInt8, "int8",  8, Precision::kInt8, "int8_linear",   "int8_conv",   0.15},
    {Precision::kInt4, "int4",  4, Precision::kInt8, "int4_linear",   nullptr,       0.3},
};
// clang-format on

constexpr const PrecisionFacts& FactsOf(Precision precision) { return kPrecisions[static_cast<int>(precision)]; }
constexpr const char* NameOf(Precision precision) { return FactsOf(precision).name; }

constexpr std::optional<Precision> PrecisionNamed(std::string_view name) {
  for (const PrecisionFacts& each : kPrecisions) {
    if (name == each.name) return each.precision;
  }
  return std::nullopt;
}

}  // namespace torchrun
