#include "kernels/rows.h"

#include <cmath>
#include <utility>

namespace torchrun::kernels {
namespace {

constexpr int64_t kNumbersInL1 = 4096, kRowUnit = 64, kLeastBlock = 16;

template <typename Work>
void ForEachRow(const Context& context, int64_t rows, int64_t work, const Work& task) {
  ForEachBlock(context, {rows}, {1}, work, [&](Range own, Range) {
    for (int64_t row = own.begin; row < own.end; ++row) task(row);
  });
}

// An operation's axes, with those joined that follow each other in every operand. The first two are a block's columns,
// which are adjacent in the output, and its rows.
struct Levels {
  enum Part { kInput, kFactor, kAddend, kOutput, kParts };
  struct Level {
    int64_t size, strides[kParts];
  };

  explicit Levels(const Elementwise& e) {
    all[0] = {1, {1, 1, 1, 1}};
    for (int axis = 0; axis < e.rank; ++axis) {
      if (e.sizes[axis] == 1) continue;
      const Level next{e.sizes[axis],
                       {e.input.strides[axis], e.factor.strides[axis], e.addend.strides[axis], e.output_strides[axis]}};
      Level& last = all[count - 1];
      bool joins = last.size > 1;
      for (int part = 0; part < kParts; ++part) joins &= next.strides[part] == last.strides[part] * last.size;
      if (joins) {
        last.size *= next.size;
      } else {
        (last.size == 1 && next.strides[kOutput] == 1 ? last : all[count++]) = next;
      }
    }
    if (count == 1) all[count++] = {1, {}};
    for (int level = 1; level < count; ++level) rows *= all[level].size;
    Level* const of_rows = all + LevelForRows();
    std::rotate(all + 1, of_rows, of_rows + 1);
  }

  // One along which the input is adjacent, if it is not along the columns. Or one that makes a tiny block worth a call.
  int LevelForRows() const {
    for (int level = 1; all[0].strides[kInput] > 1 && all[0].size >= 4 && level < count; ++level) {
      if (all[level].strides[kInput] == 1 && all[level].size >= 4) return level;
    }
    for (int level = 1; level < count; ++level) {
      if (all[0].size * all[level].size >= kLeastBlock) return level;
    }
    return 1;
  }
  bool Transposes() const { return all[0].strides[kInput] > 1 && all[1].strides[kInput] == 1; }

  // Where each part's block starts.
  void Find(int64_t row, int64_t column, int64_t (&offsets)[kParts]) const {
    for (int level = 0; level < count; ++level) {
      int64_t index = level ? row : column;
      if (level && level + 1 < count) index -= (row /= all[level].size) * all[level].size;
      for (int part = 0; part < kParts; ++part) offsets[part] += index * all[level].strides[part];
    }
  }

  Level all[kMostAxes + 1];
  int count = 1;
  int64_t rows = 1;
};

// The block itself if its columns are adjacent, else a copy in `room`.
In WithAdjacentColumns(In block, int64_t column_stride, int64_t rows, int64_t columns, Out room) {
  if (column_stride == 1) return block;
  if (column_stride && block.stride == 1) {
    Transpose({block.data, column_stride}, columns, rows, room);
    return AsInput(room);
  }
  for (int64_t i = 0; i < rows; ++i) {
    const float* const from = At(block, i, 0).data;
    float* const to = At(room, i, 0).data;
    if (column_stride == 0) std::fill_n(to, columns, *from);
    for (int64_t j = 0; column_stride && j < columns; ++j) to[j] = from[j * column_stride];
  }
  return AsInput(room);
}

void MapBlock(const VectorKernels& vectors, const Elementwise& e, const Levels& levels, Range rows, Range columns,
              float* output) {
  const int64_t height = Size(rows), width = Size(columns);
  const auto &across = levels.all[0].strides, &down = levels.all[1].strides;
  int64_t offsets[Levels::kParts] = {};
  levels.Find(rows.begin, columns.begin, offsets);
  const auto block = [&](const Spread& x, Levels::Part part, Out room) {
    return WithAdjacentColumns({x.data + offsets[part], down[part]}, across[part], height, width, room);
  };
  float scratch[kNumbersInL1];
  const Out y{output + offsets[Levels::kOutput], down[Levels::kOutput]}, room{scratch, width};
  In x = block(e.input, Levels::kInput, y);
  if (e.factor.data && e.addend.data && across[Levels::kFactor] == 1) {  // so that `room` is left for the addend
    const Activation& a = e.activation;
    const bool clamps = a.kind == Activation::kClamp;
    vectors.multiply_add(x, block(e.factor, Levels::kFactor, room), block(e.addend, Levels::kAddend, room), y, height,
                         width, clamps ? a.low : -INFINITY, clamps ? a.high : INFINITY);
    if (a.kind > Activation::kClamp) vectors.activate(AsInput(y), y, height, width, a);
    return;
  }
  if (e.factor.data)
    vectors.multiply(std::exchange(x, AsInput(y)), block(e.factor, Levels::kFactor, room), y, height, width);
  if (e.addend.data)
    vectors.add(std::exchange(x, AsInput(y)), block(e.addend, Levels::kAddend, room), y, height, width);
  if (e.activation.kind != Activation::kNone || x.data != y.data) vectors.activate(x, y, height, width, e.activation);
}

}  // namespace

void Map(const Context& context, const Elementwise& e, float* output) {
  const Levels levels(e);
  const int64_t columns = levels.all[0].size, rows = levels.all[1].size;
  const auto run = [&](Range own_rows, Range own_columns) {
    for (int64_t first = own_rows.begin, end; first < own_rows.end; first = end) {
      end = levels.count == 2 ? own_rows.end : std::min(own_rows.end, RoundUp(first + 1, rows));
      MapBlock(*context.vectors, e, levels, {first, end}, own_columns, output);
    }
  };
  // A block goes through up to three passes, and stays in L1 between them.
  if (levels.rows * columns <= kNumbersInL1 && !context.split) return run({0, levels.rows}, {0, columns});
  // A transposition reads whole lines of the cache only if it has enough rows.
  const int64_t unit = levels.Transposes() ? 16 : 1, width = std::min(columns, kNumbersInL1 / unit);
  ForEachBlock(context, {levels.rows, unit, kNumbersInL1 / width / unit * unit, columns},
               {columns, kRowUnit, kNumbersInL1 / unit}, levels.rows * columns * kWorkPerNumber, run);
}

void LayerNorm(const Context& context, In input, int64_t rows, int64_t columns, const float* weight, const float* bias,
               float epsilon, float* output) {
  ForEachRow(context, rows, rows * columns * kWorkPerNumber, [&](int64_t row) {
    context.vectors->normalise(input.data + row * input.stride, weight, bias, epsilon, output + row * columns, columns);
  });
}

void RmsNorm(const Context& context, In input, int64_t rows, int64_t columns, const float* weight, float epsilon,
             float* output) {
  ForEachRow(context, rows, rows * columns * kWorkPerNumber, [&](int64_t row) {
    context.vectors->normalise_rms(input.data + row * input.stride, weight, epsilon, output + row * columns, columns);
  });
}

void Gate(const Context& context, In gates, In values, int64_t rows, int64_t columns, const Activation& activation,
          float* output) {
  ForEachRow(context, rows, 2 * rows * columns * kWorkPerNumber, [&](int64_t row) {
    const Out gated{output + row * columns};
    context.vectors->activate(At(gates, row, 0), gated, 1, columns, activation);
    context.vectors->multiply(AsInput(gated), At(values, row, 0), gated, 1, columns);
  });
}

void Softmax(const Context& context, const float* input, int64_t outer, int64_t count, int64_t inner, float* output) {
  const int64_t work = 2 * outer * count * inner * kWorkPerNumber;
  if (inner == 1) {
    return ForEachRow(context, outer, work, [&](int64_t row) {
      context.vectors->softmax_row({input + row * count, output + row * count, count});
    });
  }
  ForEachBlock(context, {outer, 1, 1}, {inner, kRowUnit}, work, [&](Range one, Range columns) {
    const int64_t at = one.begin * count * inner + columns.begin;
    context.vectors->softmax_columns({input + at, inner}, {output + at, inner}, count, Size(columns));
  });
}

void Quantise(const Context& context, const float* input, int64_t count, float scale, int zero_point, uint8_t* output) {
  const Encoding encoding{1 / scale, 0.f - zero_point, 255.f - zero_point, zero_point};
  ForEachBlock(context, {count, kRowUnit}, {1}, count * kWorkPerNumber, [&](Range own, Range) {
    context.vectors->encode_bytes(input + own.begin, Size(own), encoding, output + own.begin);
  });
}

void Dequantise(const Context& context, const uint8_t* input, int64_t count, float scale, int zero_point,
                float* output) {
  ForEachBlock(context, {count, kRowUnit}, {1}, count * kWorkPerNumber, [&](Range own, Range) {
    context.vectors->decode_bytes(input + own.begin, Size(own), zero_point, scale, output + own.begin);
  });
}

}  // namespace torchrun::kernels
