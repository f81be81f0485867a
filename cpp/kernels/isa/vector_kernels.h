// Everything but GEMM, for the instruction set of the file that includes this.
#pragma once

#include "kernels/isa/attention_strips.h"
#include "kernels/isa/depthwise_strips.h"
#include "kernels/isa/encodings.h"
#include "kernels/isa/row_strips.h"
#include "kernels/isa/window_strips.h"
#include "kernels/isa/winograd_strips.h"

namespace torchrun::kernels {
namespace {

constexpr VectorKernels kVectorKernels = {kLanes,
                                          Activate,
                                          Combine<'+'>,
                                          Combine<'-'>,
                                          Combine<'*'>,
                                          MultiplyAndAdd,
                                          Normalise,
                                          NormaliseRms,
                                          TurnHalves,
                                          AddMultiple,
                                          Blend,
                                          AttendToStrip<>,
                                          SoftmaxOfRow,
                                          SoftmaxOfColumns,
                                          Slide,
                                          ConvolveDepthwise<FloatLanes>,
                                          {TransformInput<2>, TransformOutput<2>},
                                          {TransformInput<4>, TransformOutput<4>},
                                          FindExtremes,
                                          EncodeBytes,
                                          DecodeBytes<false>,
                                          DecodeBytes<kLeftBytesHaveSigns>,
                                          DecodeHalves};

}  // namespace
}  // namespace torchrun::kernels
