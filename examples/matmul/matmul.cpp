// A tiled matrix product, as the TorchScript operator tiled::matmul. README.md says how to tune it.
#include <ATen/Parallel.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/zeros.h>
#include <torch/library.h>

#include <algorithm>
#include <cstring>
#include <vector>

#if defined(__aarch64__)
#include <arm_neon.h>
#elif defined(__AVX2__) && defined(__FMA__)
#include <immintrin.h>
#else
#error "This kernel needs NEON, or AVX2 and FMA."
#endif

namespace {

template <int64_t Rows, int64_t Columns, int64_t Depth = 1>
struct Shape {
  static constexpr int64_t kRows = Rows, kColumns = Columns, kDepth = Depth;
};

// The block that one thread takes through the caches, and the part of it whose sums stay in registers.
using CacheTile = Shape<48, 96, 64>;  // tunable
using RegisterTile = Shape<4, 8>;     // tunable

#if defined(__aarch64__)
using Vector = float32x4_t;
inline Vector Load(const float* from) { return vld1q_f32(from); }
inline Vector MultiplyAdd(float a, Vector b, Vector sum) { return vfmaq_n_f32(sum, b, a); }
#else
using Vector = __m256;
inline Vector Load(const float* from) { return _mm256_loadu_ps(from); }
inline Vector MultiplyAdd(float a, Vector b, Vector sum) { return _mm256_fmadd_ps(_mm256_set1_ps(a), b, sum); }
#endif

constexpr int64_t kLanes = sizeof(Vector) / sizeof(float);
constexpr int64_t kRows = RegisterTile::kRows, kColumns = RegisterTile::kColumns, kVectors = kColumns / kLanes;
static_assert(kColumns % kLanes == 0, "a register tile's row is whole vectors");
static_assert(CacheTile::kRows % kRows == 0 && CacheTile::kColumns % kColumns == 0, "a cache tile is whole ones");

// Strips of kWidth, each in the order in which MultiplyStrips reads it. Past the edge there are zeros.
template <int64_t kWidth>
void Pack(const float* from, int64_t across, int64_t along, int64_t width, int64_t depth, float* to) {
  for (int64_t first = 0; first < width; first += kWidth) {
    const int64_t inside = std::min(kWidth, width - first);
    for (int64_t k = 0; k < depth; ++k, to += kWidth) {
      const float* line = from + first * across + k * along;
      if (inside == kWidth) {
        for (int64_t i = 0; i < kWidth; ++i) to[i] = line[i * across];
      } else {
        for (int64_t i = 0; i < kWidth; ++i) to[i] = i < inside ? line[i * across] : 0;
      }
    }
  }
}

void MultiplyStrips(const float* a, const float* b, int64_t depth, float* c, int64_t stride, int64_t rows,
                    int64_t columns) {
  Vector sums[kRows][kVectors] = {};
  for (int64_t k = 0; k < depth; ++k, a += kRows, b += kColumns) {
#pragma GCC unroll 16
    for (int64_t i = 0; i < kRows; ++i) {
#pragma GCC unroll 16
      for (int64_t j = 0; j < kVectors; ++j) sums[i][j] = MultiplyAdd(a[i], Load(b + j * kLanes), sums[i][j]);
    }
  }
  float tile[kRows][kColumns];
#pragma GCC unroll 16
  for (int64_t i = 0; i < kRows; ++i) {
#pragma GCC unroll 16
    for (int64_t j = 0; j < kVectors; ++j) {
      const Vector sum = sums[i][j];
      std::memcpy(&tile[i][j * kLanes], &sum, sizeof sum);
    }
  }
  for (int64_t i = 0; i < rows; ++i) {
    for (int64_t j = 0; j < columns; ++j) c[i * stride + j] += tile[i][j];
  }
}

at::Tensor Matmul(const at::Tensor& left, const at::Tensor& right) {
  TORCH_CHECK(left.dim() == 2 && right.dim() == 2 && left.size(1) == right.size(0), "tiled::matmul takes MxK and KxN");
  const at::Tensor a = left.contiguous(), b = right.contiguous();
  const int64_t m = a.size(0), k = a.size(1), n = b.size(1);
  const at::Tensor c = at::zeros({m, n}, a.options());
  const float *a_data = a.data_ptr<float>(), *b_data = b.data_ptr<float>();
  float* c_data = c.data_ptr<float>();

  const int64_t down = (m + CacheTile::kRows - 1) / CacheTile::kRows;
  const int64_t across = (n + CacheTile::kColumns - 1) / CacheTile::kColumns;
  at::parallel_for(0, down * across, 1, [&](int64_t first, int64_t last) {
    std::vector<float> a_strips(CacheTile::kRows * CacheTile::kDepth),
        b_strips(CacheTile::kColumns * CacheTile::kDepth);
    for (int64_t block = first; block < last; ++block) {
      const int64_t top = block / across * CacheTile::kRows, start = block % across * CacheTile::kColumns;
      const int64_t rows = std::min(CacheTile::kRows, m - top), columns = std::min(CacheTile::kColumns, n - start);
      for (int64_t front = 0; front < k; front += CacheTile::kDepth) {
        const int64_t depth = std::min(CacheTile::kDepth, k - front);
        Pack<kRows>(a_data + top * k + front, k, 1, rows, depth, a_strips.data());
        Pack<kColumns>(b_data + front * n + start, 1, n, columns, depth, b_strips.data());
        for (int64_t j = 0; j < columns; j += kColumns) {
          for (int64_t i = 0; i < rows; i += kRows) {
            MultiplyStrips(&a_strips[i * depth], &b_strips[j * depth], depth, c_data + (top + i) * n + start + j, n,
                           std::min(kRows, rows - i), std::min(kColumns, columns - j));
          }
        }
      }
    }
  });
  return c;
}

}  // namespace

TORCH_LIBRARY(tiled, library) { library.def("matmul", Matmul); }
