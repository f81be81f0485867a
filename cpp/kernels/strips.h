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
};

// A stored number is round(x * factor), within `low` and `high`, plus `zero_point`. Floats use `factor` alone.
struct Encoding {
  float factor = 1, low = 0, high = 0;
  int zero_point = 0;
};

// The way back: x = (stored + offset) * scale. In that order, a row of zeros gives exactly 0.
struct Scale {
  float scale = 1, offset = 0;
};

using Encode = void (*)(const float* from, int64_t count, const Encoding& encoding, void* to);

// Part of every left row, in bytes from the row's start.
struct Run {
  int64_t offset, length;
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
  Out output;  // a row for each pixel of the line
  bool clamps;
  float low, high;
  int64_t counted_lines;  // an average's divisor is these, times the taps that fall within `counted`
  Range counted;
};

// One 6x6 patch of Winograd's input, or one 4x4 patch of its output. `points` has a row for each of the 36.
struct InputPatch {
  const float* const* pixels;  // the 36, then 4 more: every output's window has one of those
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

struct SoftmaxRow {
  const float* input;
  float* output;
  int64_t count;
  float scale = 1;
  const float* mask = nullptr;  // added after the scale
  bool mask_fills = false;      // instead, where it is not 0 the score is `fill`
  float fill = 0;
  bool hidden_gives_zeros = false;  // where all scores are minus infinity; otherwise NaN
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
  void (*normalise)(const float* x, const float* weight, const float* bias, float epsilon, float* y, int64_t count);
  void (*softmax_row)(const SoftmaxRow&);
  void (*softmax_columns)(In x, Out y, int64_t rows, int64_t columns);
  void (*slide)(const WindowStrip&);
  PatchEnergy (*transform_input)(const InputPatch&);
  void (*transform_output)(const OutputPatch&);
  Extremes (*extremes)(const float* x, int64_t count);
  Encode encode_bytes;
  void (*decode_bytes)(const uint8_t* from, int64_t count, int zero_point, float scale, float* to);
};

}  // namespace torchrun::kernels
