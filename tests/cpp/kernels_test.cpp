// Each kernel against plain loops in double precision, on random and awkward sizes.
#include "kernels/kernels.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace torchrun::kernels {
namespace {

class Kernels : public testing::Test {
 protected:
  int64_t Between(int64_t least, int64_t most) { return least + random_() % (most - least + 1); }

  std::vector<float> Numbers(int64_t count, float size = 1) {
    std::vector<float> numbers(count);
    for (float& number : numbers) number = size * (Between(-1000, 1000) / 1000.f);
    return numbers;
  }

  std::mt19937 random_{6};
};

double Activated(Activation activation, double x) {
  // clang-format off
  switch (activation) {
    case Activation::kRelu: return std::max(x, 0.0);
    case Activation::kRelu6: return std::min(std::max(x, 0.0), 6.0);
    case Activation::kGelu: return x * std::erfc(-x / std::sqrt(2)) / 2;
    case Activation::kGeluTanh: return x * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))) / 2;
    case Activation::kSilu: return x / (1 + std::exp(-x));
    default: return x;
  }
  // clang-format on
}

TEST_F(Kernels, Multiply) {
  for (int trial = 0; trial < 60; ++trial) {
    const int64_t rows = Between(1, trial % 4 ? 14 : 300), depth = Between(1, trial % 4 == 1 ? 600 : 20),
                  columns = Between(1, 150);
    const auto left = Numbers(rows * depth), right = Numbers(depth * columns);
    const auto bias = Numbers(PaddedColumns(columns)), residual = Numbers(rows * columns);
    const Epilogue epilogue{trial % 5 ? bias.data() : nullptr, trial % 7 ? residual.data() : nullptr,
                            static_cast<Activation>(trial % 6)};
    std::vector<float> packed(depth * PaddedColumns(columns)), output(rows * columns, NAN);
    Pack(right.data(), depth, columns, columns, 1, packed.data());
    Multiply({{left.data(), rows, depth}, packed.data(), depth, columns, output.data(), columns, epilogue});
    for (int64_t at = 0; at < rows * columns; ++at) {
      double sum = (epilogue.bias ? bias[at % columns] : 0) + (epilogue.residual ? residual[at] : 0);
      for (int64_t k = 0; k < depth; ++k)
        sum += double{left[at / columns * depth + k]} * right[k * columns + at % columns];
      ASSERT_NEAR(output[at], Activated(epilogue.activation, sum), 5e-5) << "trial " << trial;
    }
  }
}

TEST_F(Kernels, ActivationsHoldOverTheWholeRangeAndPassNanOn) {
  std::vector<float> inputs{-1e30f, -200, 200, 1e30f, NAN}, packed(kPanelWidth, 1);
  for (float x = -20; x < 20; x += 0.01f) inputs.push_back(x);
  for (int kind = 0; kind < 6; ++kind) {
    const auto activation = static_cast<Activation>(kind);
    std::vector<float> output(inputs.size());
    Multiply({{inputs.data(), static_cast<int64_t>(inputs.size()), 1},
              packed.data(),
              1,
              1,
              output.data(),
              1,
              {nullptr, nullptr, activation}});
    for (size_t i = 0; i < inputs.size(); ++i) {
      const double expected = Activated(activation, inputs[i]);
      ASSERT_TRUE(std::isnan(inputs[i]) ? std::isnan(output[i])
                                        : std::abs(output[i] - expected) <= 1e-6 * std::max(1.0, std::abs(expected)))
          << "activation " << kind << " of " << inputs[i] << " is " << output[i];
    }
  }
}

TEST_F(Kernels, RowsAreNormalisedAndRestored) {
  for (int trial = 0; trial < 30; ++trial) {
    const int64_t rows = Between(2, 40), columns = Between(1, 30);
    auto input = Numbers(rows * columns, 50);
    input[0] = trial % 2 ? NAN : INFINITY;
    const auto bias = Numbers(columns);
    std::vector<float> data(input.size()), scales(rows);
    NormaliseRows(input.data(), rows, columns, data.data(), scales.data());
    for (float value : data) ASSERT_LE(std::abs(value), 1.000001);
    RescaleRows(data.data(), rows, columns, scales.data(), {bias.data(), input.data()});
    EXPECT_TRUE(std::isnan(data[0]));
    for (int64_t at = columns; at < rows * columns; ++at)
      ASSERT_NEAR(data[at], 2 * input[at] + bias[at % columns], 1e-4);
  }
}

TEST_F(Kernels, Winograd) {
  for (int trial = 0; trial < 12; ++trial) {
    const int64_t images = Between(1, 2), height = Between(3, 11), width = Between(3, 11), pad_y = Between(0, 2),
                  pad_x = Between(0, 1);
    const int64_t channels = 16 * Between(1, 2), filters = 16 * Between(1, 2), down = height + 2 * pad_y - 2,
                  across = width + 2 * pad_x - 2;
    const auto input = Numbers(images * height * width * channels), weight = Numbers(filters * channels * 9);
    std::vector<float> packed(kWinogradPoints * channels * filters), output(images * down * across * filters, NAN);
    PackWinograd(weight.data(), filters, channels, packed.data());
    const kernels::Winograd convolution{input.data(), images,   height,  width,         pad_y,
                                        pad_x,        channels, filters, packed.data(), output.data()};
    Convolve(convolution, std::vector<float>(WinogradScratchSize(convolution)).data());
    for (int64_t at = 0; at < static_cast<int64_t>(output.size()); ++at) {
      const int64_t filter = at % filters, pixel = at / filters, image = pixel / across / down;
      double sum = 0;
      for (int64_t tap = 0; tap < channels * 9; ++tap) {
        const int64_t y = pixel / across % down + tap / 3 % 3 - pad_y, x = pixel % across + tap % 3 - pad_x;
        if (y < 0 || y >= height || x < 0 || x >= width) continue;
        sum += double{input[((image * height + y) * width + x) * channels + tap / 9]} *
               weight[filter * channels * 9 + tap];
      }
      ASSERT_NEAR(output[at], sum, 5e-4) << "trial " << trial;
    }
  }
}

TEST_F(Kernels, Attention) {
  for (int trial = 0; trial < 20; ++trial) {
    const int64_t heads = Between(1, 3), queries = Between(1, 60), keys = Between(1, 40), features = Between(1, 20),
                  widths = Between(1, 20);
    const auto q = Numbers(heads * queries * features, 3), k = Numbers(heads * keys * features),
               v = Numbers(heads * keys * widths);
    auto mask = Numbers(queries * keys);
    for (int64_t at = 0; at < queries * keys; ++at) mask[at] = at < keys || mask[at] < -0.5 ? -INFINITY : mask[at];
    std::vector<float> output(queries * heads * widths, NAN);
    const kernels::Attention attention{{q.data(), 0, queries * features, features},
                                       {k.data(), 0, keys * features, features},
                                       {v.data(), 0, keys * widths, widths},
                                       {mask.data(), 0, 0, keys},
                                       1,
                                       heads,
                                       queries,
                                       keys,
                                       features,
                                       widths,
                                       0.5f,
                                       output.data()};
    Attend(attention, std::vector<float>(AttentionScratchSize(attention), NAN).data());
    for (int64_t at = 0; at < queries * heads * widths; ++at) {
      const int64_t head = at / widths % heads, query = at / widths / heads;
      double sum = 0, total = 0;
      for (int64_t key = 0; key < keys; ++key) {
        double score = mask[query * keys + key];
        for (int64_t f = 0; f < features; ++f)
          score += 0.5 * q[(head * queries + query) * features + f] * k[(head * keys + key) * features + f];
        sum += std::exp(score) * v[(head * keys + key) * widths + at % widths];
        total += std::exp(score);
      }
      ASSERT_NEAR(output[at], total == 0 ? 0 : sum / total, 1e-5) << "trial " << trial;
    }
  }
}

}  // namespace
}  // namespace torchrun::kernels
