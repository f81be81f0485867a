#include "base/machine/vector_length.h"

#include "base/error.h"
#include "base/sdk.h"
#include "base/text.h"

namespace torchrun {

std::string ObjectionTo(const VectorLengths& lengths, const std::string& unit) {
  if (unit.empty() || unit == "neon") return "";
  const int wanted = unit == "sve" ? 256 : 512;
  const auto objection = [&](const char* name, int bits) {
    return Format("the %s build of the BLAS needs %d-bit %s, and a thread has %s", unit.c_str(), wanted, name,
                  bits ? Format("%d bits", bits).c_str() : "none");
  };
  if (lengths.sve != wanted) return objection("SVE", lengths.sve);
  // The sve512 LAPACK is reported to go wrong with a shorter SME too.
  const bool uses_sme = unit == "sme" || (unit == "sve512" && lengths.sme != 0);
  return uses_sme && lengths.sme != wanted ? objection("SME", lengths.sme) : "";
}

std::string VectorUnitOfBlas() {
  const Json unit = Manifest().value("vector_unit", Json());
  return unit.is_string() ? unit.get<std::string>() : "";
}

void RequireVectorLengthOfBlas() {
  const std::string objection = ObjectionTo(VectorLengths::OfThisThread(), VectorUnitOfBlas());
  if (!objection.empty())
    throw Failed("This SDK would give wrong numbers here: " + objection + ".", kVectorLengthCure, code::kWrongCpu);
}

}  // namespace torchrun
