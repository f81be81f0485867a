// The matrix product. A tile of 6 x 16 sums stays in registers; a slice of a panel stays in L1
// while the rows pass by; a block's rows stay in L2 while its panels pass by.
#include "kernels/simd.h"

namespace torchrun::kernels {
namespace {

constexpr int kTileRows = 6;
constexpr int kTileVectors = kPanelWidth / kLanes;
constexpr int64_t kSliceDepth = 256;
constexpr int64_t kBlockRows = 144;
constexpr int64_t kBlockPanels = 8;
constexpr int kMaxRuns = 16;
constexpr int64_t kLeastWorkToShare = 1 << 16;  // multiplications

// Part of the depth, as runs of the left rows.
struct Slice {
  int64_t start = 0, end = 0;
  int runs = 0;
  int64_t offset[kMaxRuns], length[kMaxRuns];
};

void Advance(Slice& slice, const Product& product) {
  const Rows& left = product.left;
  const int64_t run_length = left.run_length ? left.run_length : product.depth;
  const int64_t even_depth = DivideUp(product.depth, DivideUp(product.depth, kSliceDepth));
  slice.start = slice.end;
  const int64_t limit = Min(product.depth, slice.start + even_depth);
  for (slice.runs = 0; slice.end < limit && slice.runs < kMaxRuns; ++slice.runs) {
    const int64_t run = slice.end / run_length, within = slice.end % run_length;
    slice.offset[slice.runs] =
        run / left.runs_across * left.down_step + run % left.runs_across * left.across_step + within;
    slice.length[slice.runs] = Min(run_length - within, limit - slice.end);
    slice.end += slice.length[slice.runs];
  }
}

struct Tile {
  const float* const* rows;
  const float* weights;
  const float* start;  // what the sums start from: the bias, or the sums of the slices before
  int64_t start_step;
  float* output;
  int64_t step;
  const float* residual;
  Activation activation;
};

template <int kRows>
void MultiplyTile(const Tile& tile, const Slice& slice) {
  Vec sums[kRows][kTileVectors];
#pragma GCC unroll 6
  for (int i = 0; i < kRows; ++i) {
    __builtin_prefetch(tile.output + i * tile.step, 1);
    if (tile.residual) __builtin_prefetch(tile.residual + i * tile.step);
#pragma GCC unroll 4
    for (int j = 0; j < kTileVectors; ++j) sums[i][j] = Vec{};
  }
  const float* weights = tile.weights;
  for (int run = 0; run < slice.runs; ++run) {
    const float* rows[kRows];
#pragma GCC unroll 6
    for (int i = 0; i < kRows; ++i) rows[i] = tile.rows[i] + slice.offset[run];
    const int64_t length = slice.length[run];
#pragma GCC unroll 4
    for (int64_t k = 0; k < length; ++k, weights += kPanelWidth) {
#pragma GCC unroll 6
      for (int i = 0; i < kRows; ++i) {
#pragma GCC unroll 4
        for (int j = 0; j < kTileVectors; ++j) sums[i][j] += rows[i][k] * Load(weights + j * kLanes);
      }
    }
  }
  const Tile local = tile;  // or each store would make the compiler read it again
  const bool is_relu = local.activation == Activation::kRelu;
#pragma GCC unroll 6
  for (int i = 0; i < kRows; ++i) {
#pragma GCC unroll 4
    for (int j = 0; j < kTileVectors; ++j) {
      Vec sum = sums[i][j] + Load(local.start + i * local.start_step + j * kLanes);
      if (local.residual) sum += Load(local.residual + i * local.step + j * kLanes);
      Store(local.output + i * local.step + j * kLanes, is_relu ? Activate(Activation::kRelu, sum) : sum);
    }
  }
}

// The costlier activations are a pass of their own: beside the sums, they would not fit in the registers.
void ActivateTile(const Tile& tile, int rows) {
  const Activation activation = tile.activation;
  for (int i = 0; i < rows; ++i) {
    float* row = tile.output + i * tile.step;
#pragma GCC unroll 4
    for (int j = 0; j < kTileVectors; ++j) Store(row + j * kLanes, Activate(activation, Load(row + j * kLanes)));
  }
}

void RunTile(const Tile& tile, const Slice& slice, int rows) {
  static constexpr void (*kByRows[])(const Tile&, const Slice&) = {MultiplyTile<1>, MultiplyTile<2>, MultiplyTile<3>,
                                                                   MultiplyTile<4>, MultiplyTile<5>, MultiplyTile<6>};
  kByRows[rows - 1](tile, slice);
  if (tile.activation > Activation::kRelu) ActivateTile(tile, rows);
}

// The last panel may be narrower than a tile: it is worked on in a copy.
void RunNarrowTile(const Tile& tile, const Slice& slice, int rows, int64_t columns) {
  float sums[kTileRows][kPanelWidth] = {}, residual[kTileRows][kPanelWidth] = {};
  for (int i = 0; i < rows; ++i) {
    std::memcpy(sums[i], tile.start + i * tile.start_step, columns * sizeof(float));
    if (tile.residual) std::memcpy(residual[i], tile.residual + i * tile.step, columns * sizeof(float));
  }
  RunTile({tile.rows, tile.weights, sums[0], kPanelWidth, sums[0], kPanelWidth, residual[0], tile.activation}, slice,
          rows);
  for (int i = 0; i < rows; ++i) std::memcpy(tile.output + i * tile.step, sums[i], columns * sizeof(float));
}

struct Range {
  int64_t begin, end;
};

Range Part(int64_t total, int64_t parts, int64_t index) { return {total * index / parts, total * (index + 1) / parts}; }

void FindRows(const Rows& left, Range range, const float** starts) {
  int64_t x = range.begin % left.width, y = range.begin / left.width % left.height,
          image = range.begin / left.width / left.height;
  for (int64_t i = 0; i < range.end - range.begin; ++i) {
    starts[i] = left.data + image * left.image_step + y * left.y_step + x * left.x_step;
    if (++x < left.width) continue;
    x = 0;
    if (++y == left.height) y = 0, ++image;
  }
}

void MultiplyBlock(const Product& product, Range rows, Range panels) {
  static const float kNoBias[kPanelWidth] = {};
  const Epilogue& epilogue = product.epilogue;
  const float* starts[kBlockRows];
  FindRows(product.left, rows, starts);
  // Tiles of even height: one of a single row would leave the multipliers waiting.
  const int64_t count = rows.end - rows.begin, tiles = DivideUp(count, kTileRows);
  const int64_t least_rows = count / tiles, taller_tiles = count % tiles;
  const auto weights_at = [&](int64_t panel, int64_t k) {
    return product.packed + (panel * product.depth + k) * kPanelWidth;
  };

  for (Slice slice; slice.end < product.depth;) {
    Advance(slice, product);
    const bool is_first = slice.start == 0, is_last = slice.end == product.depth;
    const int64_t lines_per_tile = DivideUp(slice.end - slice.start, tiles);
    for (int64_t panel = panels.begin; panel < panels.end; ++panel) {
      const int64_t column = panel * kPanelWidth, columns = Min(kPanelWidth, product.columns - column);
      // Weights come from memory. Each tile fetches a share of those that are needed next.
      const float* upcoming = panel + 1 < panels.end ? weights_at(panel + 1, slice.start)
                              : is_last              ? weights_at(panels.end, 0)
                                                     : weights_at(panels.begin, slice.end);
      for (int64_t number = 0, row = 0; number < tiles; ++number) {
        for (int64_t line = 0; tiles > 1 && line < lines_per_tile; ++line, upcoming += kPanelWidth)
          __builtin_prefetch(upcoming, 0, 2);
        const int height = static_cast<int>(least_rows + (number < taller_tiles));
        const int64_t at = (rows.begin + row) * product.output_step + column;
        const Tile tile{starts + row,
                        weights_at(panel, slice.start),
                        !is_first       ? product.output + at
                        : epilogue.bias ? epilogue.bias + column
                                        : kNoBias,
                        is_first ? 0 : product.output_step,
                        product.output + at,
                        product.output_step,
                        is_last && epilogue.residual ? epilogue.residual + at : nullptr,
                        is_last ? epilogue.activation : Activation::kNone};
        columns == kPanelWidth ? RunTile(tile, slice, height) : RunNarrowTile(tile, slice, height, columns);
        row += height;
      }
    }
  }
}

}  // namespace

void Pack(const float* matrix, int64_t depth, int64_t columns, int64_t depth_step, int64_t column_step, float* packed) {
  for (int64_t first = 0; first < columns; first += kPanelWidth) {
    const int64_t width = Min(kPanelWidth, columns - first);
    for (int64_t k = 0; k < depth; ++k, packed += kPanelWidth) {
      const float* from = matrix + k * depth_step + first * column_step;
      if (width == kPanelWidth && column_step == 1) {
        std::memcpy(packed, from, sizeof(float) * kPanelWidth);
        continue;
      }
      if (width < kPanelWidth) std::memset(packed, 0, sizeof(float) * kPanelWidth);
      for (int64_t j = 0; j < width; ++j) packed[j] = from[j * column_step];
    }
  }
}

void MultiplyOnThisThread(const Product& product) {
  const int64_t blocks = DivideUp(product.left.count, kBlockRows), panels = DivideUp(product.columns, kPanelWidth);
  for (int64_t block = 0; block < blocks; ++block)
    MultiplyBlock(product, Part(product.left.count, blocks, block), {0, panels});
}

void Multiply(const Product& product) {
  const int64_t rows = product.left.count, panels = DivideUp(product.columns, kPanelWidth);
  const int64_t threads = omp_get_max_threads();
  if (rows * product.columns * product.depth < kLeastWorkToShare) return MultiplyOnThisThread(product);
  int64_t row_parts = DivideUp(rows, kBlockRows), panel_parts = DivideUp(panels, kBlockPanels);
  // Several tasks for each thread, and the same number for all. Splitting the columns keeps a weight on one core.
  const int64_t wanted = threads > 1 ? 4 * threads : 1;
  while (panel_parts < panels && (row_parts * panel_parts < wanted || (row_parts < wanted && panel_parts % threads)))
    ++panel_parts;
  while (row_parts * panel_parts < threads && rows / row_parts > 2 * kTileRows) ++row_parts;
  // The larger operand is read once: its tasks follow one another.
  const bool rows_outside = rows > product.columns;
  ForEachTask(row_parts * panel_parts, [&](int64_t task) {
    MultiplyBlock(product, Part(rows, row_parts, rows_outside ? task / panel_parts : task % row_parts),
                  Part(panels, panel_parts, rows_outside ? task % panel_parts : task / row_parts));
  });
}

}  // namespace torchrun::kernels
