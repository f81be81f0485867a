// The passes before and after an int8 product that give each row, such as a token, a scale of its own.
#include "kernels/simd.h"

namespace torchrun::kernels {
namespace {

constexpr int64_t kRowsPerTask = 16;

// Calls `work` with each vector's place and its number of lanes, which is full for all but the last.
template <typename Work>
TORCHRUN_INLINE void ForEachVector(int64_t columns, const Work& work) {
  int64_t at = 0;
  for (; at + kLanes <= columns; at += kLanes) work(at, kLanes);
  if (at < columns) work(at, columns - at);
}

TORCHRUN_INLINE Vec LoadSome(const float* from, int64_t lanes) {
  if (lanes == kLanes) return Load(from);
  float some[kLanes] = {};
  std::memcpy(some, from, lanes * sizeof(float));
  return Load(some);
}

TORCHRUN_INLINE void StoreSome(float* to, Vec vector, int64_t lanes) {
  if (lanes == kLanes) return Store(to, vector);
  for (int64_t lane = 0; lane < lanes; ++lane) to[lane] = vector[lane];
}

template <typename Work>
void ForEachRow(int64_t rows, const Work& work) {
  ForEachTask(DivideUp(rows, kRowsPerTask), [&](int64_t task) {
    for (int64_t row = task * kRowsPerTask; row < Min(rows, (task + 1) * kRowsPerTask); ++row) work(row);
  });
}

}  // namespace

void NormaliseRows(const float* input, int64_t rows, int64_t columns, float* output, float* scales) {
  ForEachRow(rows, [=](int64_t row) {
    const float* from = input + row * columns;
    Vec peaks = {}, poison = {};
    ForEachVector(columns, [&](int64_t at, int64_t lanes) {
      const Vec x = LoadSome(from + at, lanes), size = x < 0 ? -x : x;
      peaks = size > peaks ? size : peaks;
      poison += x * 0;
    });
    float scale = 1e-30f;
    for (int lane = 0; lane < kLanes; ++lane) scale = (peaks[lane] > scale ? peaks[lane] : scale) + poison[lane];
    // A row with a NaN or an infinity comes back as NaN through its scale, and spoils no other row.
    scales[row] = scale;
    ForEachVector(columns, [&](int64_t at, int64_t lanes) {
      StoreSome(output + row * columns + at, scale == scale ? LoadSome(from + at, lanes) * (1 / scale) : Vec{}, lanes);
    });
  });
}

void RescaleRows(float* data, int64_t rows, int64_t columns, const float* scales, const Epilogue& given) {
  ForEachRow(rows, [=, epilogue = given](int64_t row) {
    ForEachVector(columns, [&](int64_t at, int64_t lanes) {
      const int64_t place = row * columns + at;
      Vec sum = LoadSome(data + place, lanes) * scales[row];
      if (epilogue.bias) sum += LoadSome(epilogue.bias + at, lanes);
      if (epilogue.residual) sum += LoadSome(epilogue.residual + place, lanes);
      StoreSome(data + place, Activate(epilogue.activation, sum), lanes);
    });
  });
}

}  // namespace torchrun::kernels
