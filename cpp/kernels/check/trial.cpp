#include "kernels/check/trial.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <cstring>
#include <map>
#include <tuple>

#include "base/text.h"
#include "kernels/check/check.h"

namespace torchrun::kernels {
namespace {

// It touches a page that cannot be read, after it or before it, and starts out as NaNs.
template <bool kGuardFollows>
Memory Guarded(size_t bytes) {
  const size_t page = sysconf(_SC_PAGESIZE), usable = RoundUp(bytes, page), whole = usable + 2 * page;
  auto* start = static_cast<char*>(mmap(nullptr, whole, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (start == MAP_FAILED || mprotect(start + page, usable, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  std::memset(start + page, 0xFF, usable);
  static std::map<void*, std::pair<char*, size_t>> mappings;
  char* const data = start + page + (kGuardFollows ? usable - bytes : 0);
  mappings[data] = {start, whole};
  const auto unmap = [](void* given) { std::apply(munmap, mappings.extract(given).mapped()); };
  return {data, {unmap}};
}

}  // namespace

Trial::Trial(const Kernel& kernel, unsigned seed) : kernel_(kernel), seed_(seed), random_(seed) {
  context_ = {kernel.vectors ? kernel.vectors : Select(Operation::kVectors)->vectors, OneIn(2) ? 1 : 3,
              OneIn(4) ? Guarded<false> : Guarded<true>};
}

float* Trial::Unwritten(int64_t count) {
  float* numbers = buffers_.emplace_back(context_, count).data();
  std::fill_n(numbers, count, kUnwritten);
  return numbers;
}

float* Trial::Numbers(int64_t count, float size) {
  float* numbers = buffers_.emplace_back(context_, count).data();
  std::generate_n(numbers, count, [&] { return size * 0x1p-31f * static_cast<int32_t>(random_()); });
  return numbers;
}

Image Trial::AnyImage(int64_t images, int64_t height, int64_t width, int64_t channels, float size) {
  const auto gap = [&] { return OneIn(3) ? Between(1, 5) : 0; };
  Image image{nullptr, images, height, width, channels, 0, 0, 0};
  if (OneIn(4)) {
    image.x_stride = OneIn(4) ? 2 : 1;
    image.y_stride = width * image.x_stride + gap();
    image.channel_stride = height * image.y_stride;
    image.image_stride = channels * image.channel_stride;
  } else {
    image.x_stride = channels + gap();
    image.y_stride = width * image.x_stride + gap();
    image.image_stride = height * image.y_stride;
  }
  image.data = Numbers((images - 1) * image.image_stride + (height - 1) * image.y_stride +
                           (width - 1) * image.x_stride + (channels - 1) * image.channel_stride + 1,
                       size);
  return image;
}

Span Trial::AnySpan(int64_t most_taps) {
  return {Between(1, most_taps), OneIn(3) ? Between(2, 3) : 1, OneIn(4) ? 2 : 1, Between(0, 2), Between(0, 2)};
}

Activation Trial::AnyActivation() {
  const int64_t kind = OneIn(2) ? Between(0, Activation::kClamp) : Between(0, Activation::kKinds - 1);
  return {static_cast<Activation::Kind>(kind), OneIn(2) ? 0 : -0.5f, OneIn(2) ? INFINITY : 0.75f, 0.3f};
}

Epilogue Trial::AnyEpilogue(int64_t rows, int64_t columns) {
  const int64_t stride = columns + Between(0, 2);
  return {AnyActivation(), OneIn(2) ? In{Numbers((rows - 1) * stride + columns), stride} : In{}, OneIn(2)};
}

Out Trial::AnyOutput(int64_t rows, int64_t columns) {
  const int64_t stride = columns + (OneIn(2) ? Between(1, 3) : 0);
  return {Unwritten((rows - 1) * stride + columns), stride};
}

void Trial::Describe(const char* operation, std::initializer_list<int64_t> sizes) {
  std::vector<std::string> texts;
  for (int64_t size : sizes) texts.push_back(std::to_string(size));
  description_ = Format("%s of %s (seed %u)", operation, Join(texts, "x").c_str(), seed_);
}

void Trial::Expect(double actual, double expected, double tolerance) const {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return;
  if (std::isfinite(expected) && std::abs(actual - expected) <= tolerance) return;
  throw std::runtime_error(
      Format("%s gives %.9g for %.9g in %s", kernel_.name, actual, expected, description_.c_str()));
}

void Trial::ExpectFinished(Out actual, Expected sum, const Epilogue& epilogue, int64_t row, int64_t column) const {
  const double residual = epilogue.residual.data ? *At(epilogue.residual, row, column).data : 0;
  const double expected = epilogue.residual_is_last ? Activated(epilogue.activation, sum.value) + residual
                                                    : Activated(epilogue.activation, sum.value + residual);
  // No activation is steeper than 1.5.
  Expect(*actual.data, expected, 1.5 * sum.tolerance + 1e-6 * (1 + std::abs(expected)));
}

double Activated(const Activation& activation, double x) {
  const auto clamp = [](double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
  };
  // clang-format off
  switch (activation.kind) {
    case Activation::kNone: break;
    case Activation::kClamp: return clamp(x, activation.low, activation.high);
    case Activation::kLeakyRelu: return x > 0 ? x : x * activation.slope;
    case Activation::kElu: return x > 0 ? x : std::expm1(x) * activation.slope;
    case Activation::kGelu: return x * std::erfc(-x / std::sqrt(2)) / 2;
    case Activation::kGeluTanh: return x * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))) / 2;
    case Activation::kSilu: return x / (1 + std::exp(-x));
    case Activation::kMish: return x * std::tanh(std::log1p(std::exp(x)));
    case Activation::kSigmoid: return 1 / (1 + std::exp(-x));
    case Activation::kTanh: return std::tanh(x);
    case Activation::kHardSwish: return x * clamp(x + 3, 0, 6) / 6;
    case Activation::kHardSigmoid: return clamp(x + 3, 0, 6) / 6;
  }
  // clang-format on
  return x;
}

int Check(const Kernel& kernel, int rounds, unsigned seed) {
  const std::vector<Case> cases = kernel.gemm ? GemmCases(kernel) : kernel.blocks ? BlockCases(kernel) : VectorCases();
  for (int round = 0; round < rounds; ++round) {
    for (const Case check : cases) {
      Trial trial(kernel, seed + round);
      check(trial);
    }
  }
  return rounds * static_cast<int>(cases.size());
}

}  // namespace torchrun::kernels
