// Whether this CPU can run the machine code in an AOTInductor package. Each function gives what it lacks, if anything.
#pragma once

#include <string>

namespace torchrun::exported {

// By the package's AOTI_CPU_ISA, such as "AVX512 AMX_TILE". That serves only on x86: it is ASIMD for NEON and SVE
// alike.
std::string LackedVectorUnit(const std::string& units);
// By the compiler's command, which ends each C++ source in the package. That serves on ARM.
std::string LackedByCompileCommand(const std::string& source);

}  // namespace torchrun::exported
