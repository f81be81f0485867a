// The micro-kernels for weights with their own scale for each group, on the instructions of block_tile.h.
//
// A group's products are summed exactly, in registers. Those sums are then scaled, and join floats that lie in L1.
#pragma once

#include "kernels/group_strips.h"
#include "kernels/isa/byte_vectors.h"

namespace torchrun::kernels {
namespace {

// Without a dot product, two products are summed in 16 bits. AVX2 also gives the left numbers' signs to the weights.
#if defined(__ARM_FEATURE_DOTPROD) || defined(__AVX512VNNI__)
constexpr LeastBytes kLeastBytesTaken = LeastBytes::kPaired;
#elif defined(__aarch64__)
constexpr LeastBytes kLeastBytesTaken = LeastBytes::kApart;
#else
constexpr LeastBytes kLeastBytesTaken = LeastBytes::kNone;
#endif
constexpr bool kHasDotProduct = kLeastBytesTaken == LeastBytes::kPaired;

constexpr int8_t kSignedNibbles[16] = {0, 1, 2, 3, 4, 5, 6, 7, -8, -7, -6, -5, -4, -3, -2, -1};
constexpr LeftBlock kNoStart = {};

// R rows by V vectors of one group.
template <typename I, int kBits, int R, int V>
struct GroupTile {
  static constexpr int kUnits = R / I::kRowsAtOnce;
  // A number of 4 bits is the fastest to unpack into the high half of its byte.
  static constexpr int kWeightFactor = kBits == 4 && kHasDotProduct && !I::kWeightOffset ? 16 : 1;
  using Sums = typename I::Sums;

  template <int kHalf>
  static TORCHRUN_INLINE void Step(Sums (&sums)[kUnits][V], const typename I::Left (&left)[kUnits], const uint8_t* line,
                                   Bytes levels) {
    TORCHRUN_UNROLL
    for (int j = 0; j < V; ++j) {
      const uint8_t* const own = line + j * kVectorBytes + kHalf * kLineBytes * kBits / 4;
      Bytes first = Read<Bytes>(own), second;
      if constexpr (kWeightFactor == 16) {
        second = first & 0xF0;
        first <<= 4;
      } else if constexpr (kBits == 4) {
        second = LookUp(levels, first >> 4);
        first = LookUp(levels, first & 15);
      } else {
        second = Read<Bytes>(own + kLineBytes) ^ I::kWeightOffset;
        first ^= I::kWeightOffset;
      }
      I::Arrange(first, second);
      TORCHRUN_UNROLL
      for (int i = 0; i < kUnits; ++i) I::template MultiplyAdd<kHalf>(sums[i][j], first, second, left[i]);
    }
  }

  // For these columns of all groups.
  template <bool kHasZeroPoints>
  static TORCHRUN_INLINE void AddGroups(const GroupStrip& s, int first_row, int column, float* totals) {
    const Bytes levels = TableOf(kSignedNibbles) ^ I::kWeightOffset;
    const int64_t row_count = s.row_count, depth = s.layout.group_depth;
    const LeftBlock* rows = s.left + first_row;
    const int32_t* group_sums = s.group_sums + first_row;
    const uint8_t* line = s.panel + 4 * column;
    int at = 0;
    for (int64_t groups_left = s.layout.groups; groups_left > 0; --groups_left, group_sums += row_count) {
      const auto* const header = reinterpret_cast<const float*>(line);
      line += (1 + kHasZeroPoints) * kLineBytes;
      Sums sums[kUnits][V];
      TORCHRUN_FOR_TILE(kUnits, V) sums[i][j] = I::Start(kNoStart);
      const uint8_t* const end = line + depth * kPanelColumns * kBits / 8;
#pragma GCC unroll 1
      do {
        typename I::Left left[kUnits];
        TORCHRUN_UNROLL
        for (int i = 0; i < kUnits; ++i) left[i] = I::LoadLeft(rows + i * I::kRowsAtOnce, at);
        Step<0>(sums, left, line, levels);
        Step<1>(sums, left, line, levels);
        line += kLineBytes * kBits / 2;
        at = (at + kGroupUnit) & (kBlockDepth - 1);
        rows += at ? 0 : row_count;
      } while (line != end);
      TORCHRUN_UNROLL
      for (int j = 0; j < V; ++j) {
        const Vec scales = Load(header + j * kLanes);
        const Vec zero_points =
            kHasZeroPoints ? Load(header + kPanelColumns + j * kLanes) * float{kWeightFactor} : Vec{};
        TORCHRUN_UNROLL
        for (int i = 0; i < R; ++i) {
          IntVec whole = I::SumsOfRow(sums[i / I::kRowsAtOnce][j], i % I::kRowsAtOnce);
          if constexpr (I::kWeightOffset != 0) whole -= I::kWeightOffset * group_sums[i];
          Vec sum = __builtin_convertvector(whole, Vec);
          if constexpr (kHasZeroPoints) sum -= zero_points * static_cast<float>(group_sums[i]);
          float* const total = totals + i * kPanelColumns + column + j * kLanes;
          Store(total, Load(total) + sum * scales);
        }
      }
    }
  }
};

template <typename I, int kBits, int R>
__attribute__((noinline)) void AddRowsOfGroups(const GroupStrip& s, int first_row, float* totals) {
  // One row waits for memory, which is fastest when it is read in order.
  constexpr int V = R == 1 ? kPanelColumns / kLanes : I::kVectors;
  using Tile = GroupTile<I, kBits, R, V>;
  totals += first_row * kPanelColumns;
#pragma GCC unroll 1
  for (int column = 0; column < kPanelColumns; column += V * kLanes) {
    s.layout.has_zero_points ? Tile::template AddGroups<true>(s, first_row, column, totals)
                             : Tile::template AddGroups<false>(s, first_row, column, totals);
  }
}

// In tiles of R rows, half as many, and so on. The parts of a last row go together.
template <typename I, int kBits, int R = I::kRows>
void AddGroups(const GroupStrip& s, int row, float* totals) {
  if constexpr (R < I::kRowsAtOnce) {
    AddGroups<typename I::Single, kBits, 1>(s, row, totals);
  } else {
    for (; row + R <= s.row_count; row += R) AddRowsOfGroups<I, kBits, R>(s, row, totals);
    if constexpr (R == 4 && I::kRowsAtOnce == 1) {
      if (row + kPartsOfFloat == s.row_count) return AddRowsOfGroups<I, kBits, kPartsOfFloat>(s, row, totals);
    }
    if constexpr (R > 1) AddGroups<I, kBits, R / 2>(s, row, totals);
  }
}

template <typename I, int kBits>
void MultiplyGroups(const GroupStrip& s) {
  if constexpr (I::kRowsAtOnce == 2) {
    if (s.row_count <= kMostUnpairedRows) return MultiplyGroups<typename I::Single, kBits>(s);
  }
  alignas(64) float totals[kMostGroupRows * kPanelColumns];
  for (float* row = totals; row < totals + s.row_count * kPanelColumns; row += kPanelColumns) {
    TORCHRUN_UNROLL
    for (int column = 0; column < kPanelColumns; column += kLanes) Store(row + column, Vec{});
  }
  AddGroups<I, kBits>(s, 0, totals);
  constexpr float kFactor = GroupTile<I, kBits, I::kRows, 1>::kWeightFactor;
  const float* parts = totals;
  for (int64_t row = 0; row * s.parts < s.row_count; ++row, parts += s.parts * kPanelColumns) {
    const float scale = s.grids[row].scale * (1 / kFactor), zero_point = s.grids[row].zero_point * kFactor;
    float* const output = s.output.data + row * s.output.stride;
    const auto finish = [&](const auto& sum_at) TORCHRUN_LAMBDA {
      TORCHRUN_UNROLL
      for (int at = 0; at < kPanelColumns; at += kLanes) Store(output + at, Load(s.bias + at) + sum_at(at) * scale);
    };
    if (s.parts == 1) {
      finish([&](int at) TORCHRUN_LAMBDA { return Load(parts + at) - Load(s.filter_sums + at) * zero_point; });
    } else {
      finish([&](int at) TORCHRUN_LAMBDA {
        return (Load(parts + at) * 256 + Load(parts + kPanelColumns + at)) * 256 + Load(parts + 2 * kPanelColumns + at);
      });
    }
  }
}

// Into digits from -128 to 127. Those are the bytes of a number that is 0x8080 larger, less 128 in the lower two.
inline void SplitBlock(const float* from, float factor, LeftBlock* to) {
  TORCHRUN_UNROLL
  for (int at = 0; at < kBlockDepth; at += kLanes) {
    const IntVec digits = (As<IntVec>(Load(from + at) * factor + kRounder) + (0x8080 - kHighestSplit)) ^ 0x8080;
#ifdef __aarch64__
    const auto sorted = As<BitVec>(LookUp(As<Bytes>(digits), Bytes{2, 6, 10, 14, 1, 5, 9, 13, 0, 4, 8, 12}));
#endif
    TORCHRUN_UNROLL
    for (int part = 0; part < kPartsOfFloat; ++part) {
#ifdef __aarch64__
      const uint32_t bytes = sorted[part];
#else
      const ByteVec bytes = LowBytes(digits >> 8 * (kPartsOfFloat - 1 - part));
#endif
      __builtin_memcpy(to[part].numbers + at, &bytes, kLanes);
    }
  }
}

template <bool kSubtracts>
TORCHRUN_INLINE void UnpackLines(const uint8_t* from, int64_t lines, const uint8_t* zero_points, uint8_t* to) {
  constexpr int kCount = kPanelColumns / kLanes;
  const Bytes levels = TableOf(kSignedNibbles);
  Bytes zeros[kCount] = {};
  TORCHRUN_UNROLL
  for (int j = 0; j < kCount * kSubtracts; ++j) {
    const IntVec whole = __builtin_convertvector(Read<Vec>(zero_points + j * kVectorBytes), IntVec);
    zeros[j] = As<Bytes>((As<BitVec>(whole) & 255) * 0x01010101);
  }
  for (; lines > 0; --lines, from += kLineBytes, to += 2 * kLineBytes) {
    TORCHRUN_UNROLL
    for (int j = 0; j < kCount; ++j) {
      const Bytes both = Read<Bytes>(from + j * kVectorBytes);
      const Bytes first = LookUp(levels, both & 15) - zeros[j], second = LookUp(levels, both >> 4) - zeros[j];
      __builtin_memcpy(to + j * kVectorBytes, &first, kVectorBytes);
      __builtin_memcpy(to + kLineBytes + j * kVectorBytes, &second, kVectorBytes);
    }
  }
}

inline void UnpackGroups(const GroupLayout& given, const uint8_t* from, uint8_t* to) {
  const GroupLayout layout = given;
  const bool subtracts = layout.has_zero_points && layout.zero_points_fit;
  const int64_t lines = layout.group_depth / 8;
  for (int64_t groups_left = layout.groups; groups_left > 0; --groups_left) {
    for (int line = 0; line < 1 + layout.has_zero_points - subtracts; ++line, from += kLineBytes, to += kLineBytes)
      __builtin_memcpy(to, from, kLineBytes);
    subtracts ? UnpackLines<true>(from + kLineBytes, lines, from, to) : UnpackLines<false>(from, lines, nullptr, to);
    from += (subtracts + lines) * kLineBytes;
    to += 2 * lines * kLineBytes;
  }
}

template <int kBits>
void WidenGroups(const GroupLayout& given, const uint8_t* panel, Range columns, Out to) {
  constexpr int kInLine = 32 / kBits;
  const GroupLayout layout = given;
  for (int64_t column = columns.begin; column < columns.end; column += kLanes) {
    const uint8_t* line = panel + 4 * column;
    float* row = to.data + (column - columns.begin);
    for (int64_t group = 0; group < layout.groups; ++group) {
      const Vec scales = Read<Vec>(line), zero_points = layout.has_zero_points ? Read<Vec>(line + kLineBytes) : Vec{};
      line += (1 + layout.has_zero_points) * kLineBytes;
      for (int64_t k = 0; k < layout.group_depth; k += kInLine, line += kLineBytes) {
        const auto bits = Read<BitVec>(line);
        TORCHRUN_UNROLL
        for (int i = 0; i < kInLine; ++i, row += to.stride) {
          const IntVec numbers = As<IntVec>(bits << (32 - kBits - i % 4 * 8 - i / 4 * 4)) >> (32 - kBits);
          Store(row, (__builtin_convertvector(numbers, Vec) - zero_points) * scales);
        }
      }
    }
  }
}

template <typename I, int kBits>
constexpr GroupKernel GroupKernelOf(const GroupKernel* in_bytes) {
  return {MultiplyGroups<I, kBits>,
          SplitBlock,
          UnpackGroups,
          WidenGroups<kBits>,
          in_bytes,
          kLeastBytesTaken,
          /*outruns_floats=*/kHasDotProduct,
          /*needs_sums=*/I::kWeightOffset != 0};
}

template <typename I>
constexpr GroupKernel kInt8Groups = GroupKernelOf<I, 8>(nullptr);
template <typename I>
constexpr GroupKernel kInt4Groups = GroupKernelOf<I, 4>(&kInt8Groups<I>);

}  // namespace
}  // namespace torchrun::kernels
