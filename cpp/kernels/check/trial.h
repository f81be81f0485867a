// What one case of the tester has to hand.
#pragma once

#include <random>
#include <string>

#include "kernels/gemm.h"
#include "kernels/table.h"

namespace torchrun::kernels {

class Trial {
 public:
  Trial(const Kernel& kernel, unsigned seed);

  const Kernel& kernel() const { return kernel_; }
  const Context& context() const { return context_; }

  int64_t Between(int64_t least, int64_t most) { return least + random_() % (most - least + 1); }
  bool OneIn(int chances) { return Between(1, chances) == 1; }
  // These last as long as the trial. Random numbers are from -size to size.
  float* Numbers(int64_t count, float size = 1);
  float* Unwritten(int64_t count);
  // In a random layout, with gaps.
  Image AnyImage(int64_t images, int64_t height, int64_t width, int64_t channels, float size = 1);
  Span AnySpan(int64_t most_taps);
  Activation AnyActivation();
  Epilogue AnyEpilogue(int64_t rows, int64_t columns);
  // Rows with a gap after each, which ExpectRows finds untouched.
  Out AnyOutput(int64_t rows, int64_t columns);

  void Describe(const char* operation, std::initializer_list<int64_t> sizes);
  void Expect(double actual, double expected, double tolerance) const;

  struct Expected {
    double value, tolerance;
  };

  // `expected(row, column)` is what comes before the epilogue.
  template <typename Function>
  void ExpectRows(Out output, int64_t rows, int64_t columns, const Epilogue& epilogue, const Function& expected) const {
    for (int64_t i = 0; i < rows; ++i) {
      for (int64_t j = 0; j < columns; ++j) ExpectFinished(At(output, i, j), expected(i, j), epilogue, i, j);
      for (int64_t j = columns; i + 1 < rows && j < output.stride; ++j) Expect(*At(output, i, j).data, kUnwritten, 0);
    }
  }

 private:
  static constexpr float kUnwritten = -12345;

  void ExpectFinished(Out actual, Expected sum, const Epilogue& epilogue, int64_t row, int64_t column) const;

  const Kernel& kernel_;
  const unsigned seed_;
  std::mt19937 random_;
  Context context_;
  std::vector<Floats> buffers_;
  std::string description_;
};

double Activated(const Activation& activation, double x);

// The cases. Each checks one random instance.
using Case = void (*)(Trial&);
std::vector<Case> GemmCases(const Kernel& kernel);
std::vector<Case> BlockCases(const Kernel& kernel);
std::vector<Case> GroupCases();
std::vector<Case> VectorCases();
void CheckWinograd(Trial& trial);

}  // namespace torchrun::kernels
