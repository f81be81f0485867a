#include "kernels/check/command/streaming_abi.h"

#include <stdexcept>

#include "base/machine/cpu_features.h"
#include "base/text.h"

namespace torchrun::kernels {

#ifdef __aarch64__
namespace {

struct LazySaveNote {
  uint8_t* buffer;
  uint16_t slices, reserved[3];
};

struct AfterCall {
  uint64_t note, modes, flags;  // TPIDR2_EL0, SVCR and FPSR
  double kept[8];               // d8 to d15
};

// Fills ZA, leaves it dormant, and calls the kernel. SME's instructions are numbers here, since this file has no flags.
AfterCall CallWithDormantZa(const GemmKernel& kernel, const GemmStrip& strip, const uint8_t* za,
                            const LazySaveNote& note) {
  AfterCall after;
  asm volatile(
      R"(
      .inst 0xd503457f                // smstart za
      mov x0, %[za]
      mov w12, #0
  1:  .inst 0xe1000000                // ldr za[w12, 0], [x0]
      add x0, x0, %[bytes]
      add w12, w12, #1
      cmp x12, %[bytes]
      b.lt 1b
      msr s3_3_c13_c0_5, %[note]
      msr fpsr, xzr
      .irp n, 8, 9, 10, 11, 12, 13, 14, 15
      fmov d\n, #\n\().0
      .endr
      mov x0, %[strip]
      blr %[multiply]
      mrs x0, s3_3_c13_c0_5
      mrs x1, s3_3_c4_c2_2
      mrs x2, fpsr
      stp x0, x1, [%[after]]
      str x2, [%[after], #16]
      .irp n, 8, 9, 10, 11, 12, 13, 14, 15
      str d\n, [%[after], #24 + 8 * (\n - 8)]
      .endr
      msr s3_3_c13_c0_5, xzr
      .inst 0xd503467f                // smstop
      )"
      :
      : [za] "r"(za), [bytes] "r"(int64_t{note.slices}), [note] "r"(&note), [strip] "r"(&strip),
        [multiply] "r"(kernel.multiply), [after] "r"(&after)
      : "cc", "memory", "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14",
        "x15", "x16", "x17", "x18", "x30", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11",
        "v12", "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27",
        "v28", "v29", "v30", "v31");
  return after;
}

void CheckCall(const Kernel& kernel, int rows, bool should_stream) {
  constexpr int kColumns = 16;
  const uint16_t bytes = VectorLengths::OfThisThread().sme / 8;
  std::vector<uint8_t> za(bytes * bytes), saved(za.size());
  for (size_t i = 0; i < za.size(); ++i) za[i] = 1 + i % 251;
  const LazySaveNote note{saved.data(), bytes, {}};

  const std::vector<float> zeros(kColumns + kPanelSlack);
  const std::vector<const char*> starts(rows, reinterpret_cast<const char*>(zeros.data()));
  const std::vector<Scale> scales(rows);
  std::vector<float> output(rows * kColumns);
  const Run run{0, sizeof(float)};
  GemmStrip strip{};
  strip.rows = starts.data();
  strip.row_count = rows;
  strip.runs = &run;
  strip.run_count = 1;
  strip.panel = strip.upcoming = starts[0];
  strip.columns = kColumns;
  strip.start = {zeros.data()};
  strip.output = {output.data(), kColumns};
  strip.row_scales = scales.data();
  strip.column_scales = strip.column_sums = zeros.data();

  const AfterCall after = CallWithDormantZa(*kernel.gemm, strip, za.data(), note);
  const auto require = [&](bool holds, const char* fault) {
    if (!holds) throw std::runtime_error(Format("%s, with %d rows, %s", kernel.name, rows, fault));
  };
  constexpr uint64_t kZaIsOn = 2;
  if (should_stream) {
    require(saved == za && !after.note, "does not save its caller's ZA");
    require(after.modes == 0, "leaves streaming mode or ZA on");
  } else {
    require(after.note && after.modes == kZaIsOn, "takes ZA from its caller");
  }
  require(after.flags == 0, "raises floating-point flags");
  for (int i = 0; i < 8; ++i) require(after.kept[i] == 8 + i, "changes a register that its caller counts on");
}

}  // namespace

void CheckStreamingAbi(const Kernel& kernel) {
  CheckCall(kernel, /*rows=*/16, /*should_stream=*/true);
  CheckCall(kernel, /*rows=*/4, /*should_stream=*/false);
}
#else
void CheckStreamingAbi(const Kernel& kernel) { throw std::runtime_error(Format("%s is ARM64's", kernel.name)); }
#endif

}  // namespace torchrun::kernels
