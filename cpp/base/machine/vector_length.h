// KML's SVE and SME builds assume one length of vector. At another, they give wrong numbers and no error.
#pragma once

#include <string>

#include "base/machine/cpu_features.h"

namespace torchrun {

constexpr char kVectorLengthCure[] =
    "Build with --blas-variant neon, which is right at any length, or set that length, in bytes, in "
    "/proc/sys/abi/sve_default_vector_length or sme_default_vector_length.";

// Why a BLAS for that unit, as the manifest names it, cannot be trusted at these lengths. Empty if it can.
std::string ObjectionTo(const VectorLengths& lengths, const std::string& unit);
// The unit that the SDK's BLAS is for, if it needs one.
std::string VectorUnitOfBlas();
void RequireVectorLengthOfBlas();

}  // namespace torchrun
