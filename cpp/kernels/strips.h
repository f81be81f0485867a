// The contract between the code that blocks, packs and threads, which is the same on every CPU, and the functions that
// are compiled for one instruction set. Each of those micro-kernels works on one strip of the output, on the
// calling thread.
#pragma once

#include <cstdint>

namespace torchrun::kernels {

struct Range {
  int64_t begin, end;
};

// Rows of adjacent numbers. A stride of 0 repeats one row.
template <typename Number>
struct Strided {
  Number* data = nullptr;
  int64_t stride = 0;
};
using In = Strided<const float>;
using Out = Strided<float>;

struct Activation {
  enum Kind {
    kNone,
    kClamp,
    kLeakyRelu,
    kElu,
    kGelu,
    kGeluTanh,
    kSilu,
    kMish,
    kSigmoid,
    kTanh,
    kHardSwish,
    kHardSigmoid
  };
  static constexpr int kKinds = kHardSigmoid + 1;

  Kind kind = kNone;
  float low = 0, high = __builtin_inff();  // of a clamp, which by default is ReLU
  float slope = 0;                         // of leaky ReLU and ELU
  bool is_rough = false;                   // SiLU may be off by 2e-4 of itself, which is less than fp16's rounding
};

// A stored number is round(x * factor), within `low` and `high`, plus `zero_point`. Floats use `factor` alone.
struct Encoding {
  float factor = 1, low = 0, high = 0;
  int zero_point = 0;
};

// Adding this rounds a float to the even whole number, and leaves that in its low bits.
constexpr float kRounder = 0x1.8p23f;

// The way back: x = (stored + offset) * scale. In that order, a row of zeros gives exactly 0.
struct Scale {
  float scale = 1, offset = 0;
};

using Encode = void (*)(const float* from, int64_t count, const Encoding& encoding, void* to);

// Part of every left row, in bytes from the row's start.
struct Run {
  int64_t offset, length;
};

// How a strip ends whose output stays in the kernel's numbers. The strip's `start` is the bias, and its bounds are in
// stored numbers. Before those, an output is
//   (sum + left_offset * column_sum) * column_scale * sum_factor + bias * bias_factor + residual * residual_factor +
//   addend
struct NarrowEnding {
  float left_offset, sum_factor, bias_factor, residual_factor, addend;
  Strided<const char> residual;
  Strided<char> output;
  // Halves alone take the depth in slices. Later ones add to the output, and the last raises `peak` to its magnitudes.
  bool is_first, is_last;
  float peak;
};

// output = clamp(start + left x panel + residual), for some rows and part of the depth.
struct GemmStrip {
  const char* const* rows;
  int64_t row_count;
  const Run* runs;
  int64_t run_count;
  const char* panel;  // may be read up to kPanelSlack bytes past its end
  int64_t columns;    // a multiple of the kernel's column_multiple
  In start, residual;
  Out output;
  bool clamps;
  float low, high;
  // Each tile prefetches a quarter of the weights that come next.
  const char* upcoming;
  int64_t upcoming_quarter;
  const Scale* row_scales;
  const float *column_scales, *column_sums;
  NarrowEnding* narrow;
};

// Weights of depthwise 3x3 windows lie in blocks of so many channels.
constexpr int kTapChannels = 16;

// Part of one line of a depthwise 3x3 convolution, for channels that fill whole vectors. Strides are in bytes.
//
// As floats or halves, a block of `taps` has each tap's weights in turn, and an output is start + sum.
// As bytes, it has for each of the 3 columns a word for each channel, in the order of ChannelOfWord. A word holds the
// weights of the first two lines, and that of the third in byte 2 for an even channel, or 3 for an odd one. An output
// is start + sum * factor, with those two as floats in the same order.
struct DepthwiseStrip {
  Strided<const char> lines[3];  // pixel by pixel. One outside the image repeats `padding`
  const char* padding;           // a pixel that stands for zeros
  int64_t width, stride, before, channels;
  Range pixels;
  const void *taps, *starts;
  const float* factors;
  Strided<char> output;
  bool clamps;
  float low, high;
};

constexpr int ChannelOfWord(int word) { return word % 4 * 4 + word / 4; }

// What a GEMM kernel may have for tensors that stay in its numbers. Without these, they pass through floats in the
// cache.
struct NarrowKernels {
  void (*multiply)(const GemmStrip&);
  float (*convolve_depthwise)(const DepthwiseStrip&);  // may be null. Of halves, it gives the largest magnitude
  // Only halves have these two, which take rows of whole vectors and give the largest magnitude.
  // GELU, SiLU or hard swish in place, for a scale that is a normal half.
  float (*activate)(Strided<char> numbers, int64_t rows, int64_t columns, Activation::Kind, float scale) = nullptr;
  // Each column times its factor.
  float (*scale)(const char* from, const char* factors, int64_t rows, int64_t columns, char* to) = nullptr;
};

constexpr int64_t kPanelSlack = 64;

enum class Scaling {
  kNone,
  kPeak,    // each row and column is scaled so that its largest magnitude is the kernel's highest number
  kAffine,  // the same for columns; a row's least and greatest values become the lowest and the highest number
};

// A GEMM micro-kernel, and the layout that it reads. The depth is GEMM's K.
// A panel holds `panel_columns` columns: for each `interleave` numbers of the depth, those of every column in turn.
struct GemmKernel {
  void (*multiply)(const GemmStrip&);
  Encode encode;  // null where floats are used as they are
  int number_bytes, interleave;
  int depth_multiple, column_multiple;  // the depth and the columns are padded to these
  int tile_rows, panel_columns, slice_depth;
  Scaling scaling = Scaling::kNone;
  int lowest_left = 0, highest_left = 0, highest_weight = 0;
  bool pairs_in_16_bits = false;  // overflows if the two weights whose products it adds are both -128
  NarrowKernels narrow = {};
};

// Weights with a scale for each block of a filter. A panel has kPanelColumns filters, block after block. A block has
// their scales as bf16, and then a line for every 4 numbers of the depth, with those of each column in turn.
constexpr int kBlockDepth = 64, kPanelColumns = 32, kScaleBytes = 2 * kPanelColumns;
constexpr int BlockBytes(int bits) { return kScaleBytes + kPanelColumns * kBlockDepth * bits / 8; }

struct LeftBlock {
  int8_t numbers[kBlockDepth];
  float scale;
  int32_t start;  // of its sums, where the kernel adds an offset to the weights
};

// output = bias + left x panel
struct BlockStrip {
  const LeftBlock* left;  // the first block of each row, then the second, and so on
  int64_t row_count;
  const uint8_t* panel;
  int64_t blocks;
  const int8_t* levels;  // what each number of 4 bits stands for
  const float* bias;
  Out output;
};

struct GroupKernel;

struct BlockKernel {
  void (*multiply)(const BlockStrip&);
  // False if a NaN or an infinity leaves no scale to choose.
  bool (*encode)(const float* from, bool rotates, LeftBlock& to);
  // Of every 16 numbers, an even row has its first 8 and the next row's, and that row has the last 8 of both.
  bool pairs_rows;
  const GroupKernel* groups = nullptr;  // on the same instruction, if it has one
};

// A window that slides along one line of a channels-last image.
struct WindowStrip {
  enum Kind { kConvolve, kMaximum, kAverage };

  Kind kind;
  const float* input;  // the first pixel of the window's first line inside the image
  int64_t lines, line_stride, x_stride, width;
  int64_t across, stride, dilation, padding;
  Range pixels;
  int64_t channels;
  In weights;  // a row for each tap, from that line on
  const float* bias;
  const float* zeros;  // a pixel of the padding. Null if a weight is not finite, and so must not multiply it
  Out output;          // a row for each pixel of the line
  bool clamps;
  float low, high;
  int64_t counted_lines;  // an average's divisor is these, times the taps that fall within `counted`
  Range counted;
};

// One patch of Winograd's input, or of its output: 6x6 and 4x4, or 4x4 and 2x2. `points` has a row for each input.
struct InputPatch {
  const float* const* pixels;  // those inputs, then 4 more: every output's window has one of those
  int64_t channels;
  Out points;
};

// Sums of squares: of the whole patch, and of each of those four pixels.
struct PatchEnergy {
  float all, central[4];
};

struct OutputPatch {
  In points;
  int64_t channels, lines, pixels;
  const float* bias;
  In residual;
  Out output;  // these two have a row for each pixel
  int64_t width;
  bool clamps;
  float low, high;
};

struct WinogradTransforms {
  PatchEnergy (*input)(const InputPatch&);
  void (*output)(const OutputPatch&);
};

struct SoftmaxRow {
  const float* input;
  float* output;
  int64_t count;
  float scale = 1;
  const float* mask = nullptr;  // added after the scale
  bool mask_fills = false;      // instead, where it is not 0 the score is `fill`
  float fill = 0;
  bool hidden_gives_zeros = false;  // where all scores are minus infinity; otherwise NaN
  float cap = 0;                    // unless it is 0, a scaled score x becomes cap * tanh(x / cap)
};

constexpr int kStripQueries = 4, kStripKeys = 128;

// What some keys give to a query's softmax: their largest score, and the sum of e^(score - peak).
struct SoftmaxShare {
  float peak, total;
};

// A few queries on a few keys. Each has a share, and a row of `sums`: the values, each times e^(score - peak).
struct AttentionStrip {
  const float *queries[kStripQueries], *masks[kStripQueries];
  int query_count;
  In keys, values;
  int64_t count, features, value_features;
  SoftmaxRow softmax;  // the scale, and what the masks mean
  SoftmaxShare* shares;
  Out sums;
};

struct Extremes {
  float least, greatest;  // one is NaN if any number is
};

struct VectorKernels {
  int lanes;
  void (*activate)(In x, Out y, int64_t rows, int64_t columns, const Activation&);
  void (*add)(In a, In b, Out y, int64_t rows, int64_t columns);
  void (*subtract)(In a, In b, Out y, int64_t rows, int64_t columns);
  void (*multiply)(In a, In b, Out y, int64_t rows, int64_t columns);
  // y = a * b + c, within `low` and `high`
  void (*multiply_add)(In a, In b, In c, Out y, int64_t rows, int64_t columns, float low, float high);
  void (*normalise)(const float* x, const float* weight, const float* bias, float epsilon, float* y, int64_t count);
  // The weight may be null.
  void (*normalise_rms)(const float* x, const float* weight, float epsilon, float* y, int64_t count);
  // y = x * cosines + (-x's second half, its first half) * sines
  void (*turn_halves)(const float* x, const float* cosines, const float* sines, float* y, int64_t half);
  // y += x * factor
  void (*add_multiple)(const float* x, float factor, float* y, int64_t count);
  // y = a * (1 - share) + b * share
  void (*blend)(const float* a, const float* b, float share, float* y, int64_t count);
  void (*attend)(const AttentionStrip&);
  void (*softmax_row)(const SoftmaxRow&);
  void (*softmax_columns)(In x, Out y, int64_t rows, int64_t columns);
  void (*slide)(const WindowStrip&);
  float (*convolve_depthwise)(const DepthwiseStrip&);
  WinogradTransforms two_by_two, four_by_four;
  Extremes (*extremes)(const float* x, int64_t count);
  Encode encode_bytes;
  void (*decode_bytes)(const uint8_t* from, int64_t count, int zero_point, float scale, float* to);
  // The numbers of this architecture's int8 and fp16 kernels. x86 has none of the latter.
  void (*decode_left_bytes)(const uint8_t* from, int64_t count, int zero_point, float scale, float* to);
  void (*decode_halves)(const void* from, int64_t count, float scale, float* to);
};

}  // namespace torchrun::kernels
