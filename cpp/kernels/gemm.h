// The GEMM (matrix product) under every layer: blocking and threading, for any micro-kernel of the table.
#pragma once

#include "kernels/weights.h"

namespace torchrun::kernels {

// output = activation(sum + residual), or activation(sum) + residual.
struct Epilogue {
  Activation activation = {};
  In residual = {};
  bool residual_is_last = false;

  // What a strip can do in its registers, and what is then left for Finish.
  bool adds_early() const { return residual.data && !residual_is_last; }
  bool clamps() const { return activation.kind == Activation::kClamp; }
};

// Applies to a block what its strips did not. `row` and `column` place the block.
void Finish(const Context& context, const Epilogue& epilogue, Out output, int64_t row, int64_t column, int64_t rows,
            int64_t columns);

// The left matrix, read in place, in the kernel's numbers. A row starts at a pixel of a padded channels-last image and
// is made of runs at fixed offsets from there, so a convolution needs no unfolded copy. Strides are in bytes.
struct Rows {
  const char* data;
  int64_t count, x_stride;
  int64_t width = INT64_MAX, height = 1;  // of the output image
  int64_t y_stride = 0, image_stride = 0, group_stride = 0;
  int64_t run_length = 0;  // in numbers; 0 is one run of the whole depth
  int64_t runs_across = 1, across_stride = 0, down_stride = 0;
  const Scale* scales = nullptr;
  int64_t rows_per_scale = 1;
  // Where the padding of a single image gives zeros: to the rows before `top.row` up to `top.depth`, and to those from
  // `bottom.row` on, from `bottom.depth`. In a small image, that is much of the work.
  struct Corner {
    int64_t row, depth;
  } top = {0, 0}, bottom = {INT64_MAX, INT64_MAX};

  static Rows Of(In rows, int64_t count) {
    return {reinterpret_cast<const char*>(rows.data), count, rows.stride * int64_t{sizeof(float)}};
  }
};

struct Gemm {
  Rows left;
  Panels right;
  Out output;
  Epilogue epilogue = {};
  int64_t output_group_stride = right.columns;
  Range depth = {0, right.depth};
  int64_t columns = right.columns;  // may stop short, at the end of a panel
};

void Multiply(const Context& context, const Gemm& gemm);

}  // namespace torchrun::kernels
