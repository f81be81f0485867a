// fp32 kernels for NEON and AVX2, over weights that are packed once. They use OpenMP's threads
// and know nothing of libtorch. On x86_64, call them only where the CPU has AVX2 and FMA.
#pragma once

#include <cstdint>

namespace torchrun::kernels {

constexpr int64_t kPanelWidth = 16;

constexpr int64_t PaddedColumns(int64_t columns) { return (columns + kPanelWidth - 1) / kPanelWidth * kPanelWidth; }

enum class Activation { kNone, kRelu, kRelu6, kGelu, kGeluTanh, kSilu };

// output = activation(sum + bias + residual)
struct Epilogue {
  const float* bias = nullptr;      // PaddedColumns() of them, or none
  const float* residual = nullptr;  // laid out as the output, or none
  Activation activation = Activation::kNone;
};

// Lays a depth x columns matrix out as panels of kPanelWidth columns: depth * PaddedColumns() floats.
void Pack(const float* matrix, int64_t depth, int64_t columns, int64_t depth_step, int64_t column_step, float* packed);

// The left matrix of a product, read in place. A row starts at a pixel of a padded channels-last image
// and is made of runs at fixed offsets from there, so a convolution needs no unfolded copy.
struct Rows {
  const float* data;
  int64_t count;
  int64_t x_step;                         // between rows
  int64_t width = INT64_MAX, height = 1;  // of the output image
  int64_t y_step = 0, image_step = 0;
  int64_t run_length = 0;  // 0: one run of the whole depth
  int64_t runs_across = 1, across_step = 0, down_step = 0;
};

struct Product {
  Rows left;
  const float* packed;
  int64_t depth, columns;
  float* output;
  int64_t output_step;
  Epilogue epilogue = {};
};

void Multiply(const Product& product);
void MultiplyOnThisThread(const Product& product);

// Divides each row by its largest magnitude, which goes to `scales`.
void NormaliseRows(const float* input, int64_t rows, int64_t columns, float* output, float* scales);
// In place: the epilogue, over each row times its scale.
void RescaleRows(float* data, int64_t rows, int64_t columns, const float* scales, const Epilogue& epilogue);

// A 3x3 convolution of stride 1 by Winograd's F(4x4, 3x3): a quarter of the multiplications.
// See Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks", 2015.
constexpr int64_t kWinogradPoints = 36;

struct Winograd {
  const float* input;  // channels-last, not padded
  int64_t images, height, width, padding_y, padding_x;
  int64_t channels, filters;  // both multiples of kPanelWidth
  const float* packed;
  float* output;
  Epilogue epilogue = {};
};

// From [filters][channels][3][3] to kWinogradPoints * channels * filters floats.
void PackWinograd(const float* weight, int64_t filters, int64_t channels, float* packed);
int64_t WinogradScratchSize(const Winograd& convolution);
void Convolve(const Winograd& convolution, float* scratch);

// A [batch][head][position][feature] tensor whose features are adjacent.
struct Heads {
  const float* data;
  int64_t batch_step, head_step, position_step;
};

// softmax(scale * query key^T + mask) value, written as [batch][position][head][feature].
struct Attention {
  Heads query, key, value;
  Heads mask;  // added to the scores; its features are the key's positions; data may be null
  int64_t batches, heads, queries, keys, features, value_features;
  float scale;
  float* output;
};

int64_t AttentionScratchSize(const Attention& attention);
void Attend(const Attention& attention, float* scratch);

}  // namespace torchrun::kernels
