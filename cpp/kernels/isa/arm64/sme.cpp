// Flags: -march=armv9-a+sme+bf16
// Products as sums of outer products, at any streaming length. The layout of the weights is that of SVE's kernels,
// which take the strips with too few rows to pay for streaming mode.
//
// All that runs in streaming mode is one statement of assembly, so the compiler can put no NEON there. The compilers'
// own attributes for it would call routines that only a recent libgcc has.
#include "kernels/isa/arm64/scalable_formats.h"

namespace torchrun::kernels {

extern const GemmKernel kSveFp32, kSveFp16, kSveBfdot, kSveSdot;

namespace {

constexpr int kLeastStreamingRows = 5, kTiles = 4;

enum Numbers { kFloats, kHalves, kBfloats, kBytes };

TORCHRUN_INLINE int64_t StreamingBytes() {
  int64_t bytes;
  asm volatile("rdsvl %0, #1" : "=r"(bytes));
  return bytes;
}

// A caller may have left its own data in ZA, with a note of where to save it should another function need ZA: the
// "lazy saving scheme" of AAPCS64. Clearing the note tells that caller to load it again.
void SaveCallersZa() {
  const struct Note {
    char* buffer;
    uint16_t slices, reserved[3];
  }* note;
  asm volatile("mrs %0, tpidr2_el0" : "=r"(note) : : "memory");
  if (!note) return;
  if (note->reserved[0] | note->reserved[1] | note->reserved[2]) __builtin_trap();  // of a later ABI
  for (int slice = 0; note->buffer && slice < note->slices; ++slice) {
    asm volatile("mov w12, %w0\n str za[w12, 0], [%1]"
                 :
                 : "r"(slice), "r"(note->buffer + slice * StreamingBytes())
                 : "x12", "memory");
  }
  asm volatile("msr tpidr2_el0, xzr" : : : "memory");
}

// sums = left x panel, with `columns` to a row. It takes a vector's worth of rows at a time: it transposes them into
// `transposed`, and multiplies that by kVectors vectors of columns at a time, one in each tile of ZA.
template <Numbers kNumbers, int kVectors>
__attribute__((noinline)) void SumOuterProducts(const GemmStrip& s, void* transposed, float* sums) {
  const char* const* rows = s.rows;
  int64_t rows_left = s.row_count;
  asm volatile(
      R"(
      mrs x8, fpsr                    // a change of mode sets every flag of it
      smstart
      ptrue p4.b
  1:  cntw x9                         // x9: the rows of this round
      cmp %[rows_left], x9
      csel x9, %[rows_left], x9, lt

      mov x10, %[transposed]          // x10: its end so far
      mov x11, %[runs]
  2:  ldp x13, x14, [x11], #16        // x13 to x14: what is left of a run
      add x14, x13, x14
  3:  whilelt p0.b, x13, x14
      mov w12, #0
  4:  ldr x15, [%[rows], x12, lsl #3] // into a tile by rows
      add x15, x15, x13
      ld1w {za0h.s[w12, 0]}, p0/z, [x15]
      add w12, w12, #1
      cmp x12, x9
      b.lt 4b
      cntp x15, p4, p0.s
      mov w12, #0
  5:  st1w {za0v.s[w12, 0]}, p4, [x10] // and out of it by columns
      addvl x10, x10, #1
      add w12, w12, #1
      cmp x12, x15
      b.lt 5b
      incb x13
      cmp x13, x14
      b.lt 3b
      cmp x11, %[runs_end]
      b.ne 2b

      mov x11, #0                     // x11: the next column
  6:  add x13, %[panel], x11, lsl #2
      add x15, %[sums], x11, lsl #2
      .irp j, 0, 1, 2, 3
      whilelt p\j\().s, x11, %[columns]
      incw x11
      .endr
      zero {za}
      mov x14, %[transposed]
  7:  ld1w {z4.s}, p4/z, [x14]
      .irp j, 0, 1, 2, 3
      .if \j < %c[vectors]
      ld1w {z\j\().s}, p\j/z, [x13, #\j, mul vl]
      .if %c[numbers] == %c[floats]
      fmopa za\j\().s, p4/m, p4/m, z4.s, z\j\().s
      .elseif %c[numbers] == %c[halves]
      fmopa za\j\().s, p4/m, p4/m, z4.h, z\j\().h
      .elseif %c[numbers] == %c[bfloats]
      bfmopa za\j\().s, p4/m, p4/m, z4.h, z\j\().h
      .else
      smopa za\j\().s, p4/m, p4/m, z4.b, z\j\().b
      .endif
      .endif
      .endr
      add x13, x13, %[columns], lsl #2
      addvl x14, x14, #1
      cmp x14, x10
      b.ne 7b

      mov w12, #0
  8:  .irp j, 0, 1, 2, 3
      .if \j < %c[vectors]
      addvl x13, x15, #\j
      st1w {za\j\()h.s[w12, 0]}, p\j, [x13]
      .endif
      .endr
      add x15, x15, %[columns], lsl #2
      add w12, w12, #1
      cmp x12, x9
      b.lt 8b
      cmp x11, %[columns]
      b.lt 6b

      mul x13, x9, %[columns]
      add %[sums], %[sums], x13, lsl #2
      add %[rows], %[rows], x9, lsl #3
      subs %[rows_left], %[rows_left], x9
      b.ne 1b
      smstop
      msr fpsr, x8
      )"
      : [rows] "+&r"(rows), [rows_left] "+&r"(rows_left), [sums] "+&r"(sums)
      : [runs] "r"(s.runs), [runs_end] "r"(s.runs + s.run_count), [panel] "r"(s.panel), [columns] "r"(s.columns),
        [transposed] "r"(transposed), [vectors] "i"(kVectors), [numbers] "i"(kNumbers), [floats] "i"(kFloats),
        [halves] "i"(kHalves), [bfloats] "i"(kBfloats)
      // A change of mode clears every vector and predicate register, with those that the caller counts on.
      : "cc", "memory", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15", "z0", "z1", "z2", "z3", "z4", "z5", "z6",
        "z7", "z8", "z9", "z10", "z11", "z12", "z13", "z14", "z15", "z16", "z17", "z18", "z19", "z20", "z21", "z22",
        "z23", "z24", "z25", "z26", "z27", "z28", "z29", "z30", "z31", "p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7",
        "p8", "p9", "p10", "p11", "p12", "p13", "p14", "p15");
}

template <Numbers kNumbers, int kVectors = kTiles>
TORCHRUN_INLINE void SumInFewestTiles(const GemmStrip& strip, void* transposed, float* sums) {
  if constexpr (kVectors > 1) {
    if (strip.columns * kStepBytes <= (kVectors - 1) * StreamingBytes())
      return SumInFewestTiles<kNumbers, kVectors - 1>(strip, transposed, sums);
  }
  SumOuterProducts<kNumbers, kVectors>(strip, transposed, sums);
}

template <Numbers kNumbers, Scaling kScaling>
void FinishSums(const GemmStrip& given, const float* sums) {
  const GemmStrip s = given;
  for (int64_t column = 0; column < s.columns; column += Lanes()) {
    const svbool_t lanes = svwhilelt_b32(column, s.columns);
    for (int64_t row = 0; row < s.row_count; ++row) {
      svfloat32_t x = LoadLanes(lanes, sums + row * s.columns + column);
      if constexpr (kNumbers == kBytes) x = svcvt_f32_x(lanes, svreinterpret_s32(x));
      x = ScaledBack<kScaling>(s, row, column, 0, lanes, x);
      if (s.residual.data) x = svadd_x(lanes, x, LoadLanes(lanes, s.residual.data + row * s.residual.stride + column));
      if (s.clamps) x = svmin_x(lanes, svmax_x(lanes, x, s.low), s.high);
      svst1(lanes, s.output.data + row * s.output.stride + column, x);
    }
  }
}

template <Numbers kNumbers, Scaling kScaling, const GemmKernel& kForFewRows>
void MultiplyStreaming(const GemmStrip& strip) {
  if (strip.row_count < kLeastStreamingRows) return kForFewRows.multiply(strip);
  int64_t steps = 0;
  for (int64_t run = 0; run < strip.run_count; ++run) steps += strip.runs[run].length / kStepBytes;
  // At 512 bits, up to 16 KB and 24 KB.
  void* const transposed = __builtin_alloca_with_align(steps * StreamingBytes(), 512);
  auto* const sums = static_cast<float*>(__builtin_alloca_with_align(strip.row_count * strip.columns * 4, 512));
  SaveCallersZa();
  SumInFewestTiles<kNumbers>(strip, transposed, sums);
  FinishSums<kNumbers, kScaling>(strip, sums);
}

template <Numbers kNumbers, Scaling kScaling, const GemmKernel& kForFewRows, const Blocking& kBlocking>
constexpr GemmKernel StreamingKernelOf(Format format) {
  return ScalableKernelOf<kBlocking>(MultiplyStreaming<kNumbers, kScaling, kForFewRows>, kScaling, format);
}

}  // namespace

extern const GemmKernel kSmeFp32 =
    StreamingKernelOf<kFloats, Scaling::kNone, kSveFp32, kSmeFp32Blocking>({/*encode=*/nullptr});
extern const GemmKernel kSmeFp16 =
    StreamingKernelOf<kHalves, Scaling::kPeak, kSveFp16, kSmeHalfBlocking>(ScalableHalves<kSmeHalfBlocking>());
extern const GemmKernel kSmeBf16 =
    StreamingKernelOf<kBfloats, Scaling::kNone, kSveBfdot, kSmeHalfBlocking>({EncodeScalableBfloats});
extern const GemmKernel kSmeInt8 =
    StreamingKernelOf<kBytes, Scaling::kAffine, kSveSdot, kSmeInt8Blocking>(kScalableBytes);

}  // namespace torchrun::kernels
