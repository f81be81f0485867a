// The index's JSON for the things that both its writer and its reader know.
#pragma once

#include "base/inputs/signature.h"
#include "base/json.h"

namespace torchrun::plan {

constexpr size_t kAlignment = 64;  // of each blob
constexpr size_t kMostIndexBytes = 64 << 20;
constexpr int kMostNesting = 32;  // of blocks, of values, and of types

// Within the limits on its size and its nesting.
Json ParseIndex(std::string_view mapped);

// A number, or "inf", "-inf" or "nan".
Json SpellReal(double number);
double RealIn(const Json& spelling);

Json SpellType(const ValueType& type);
ValueType TypeIn(const Json& spelling, int depth = 0);

int64_t IntegerIn(const Json& spelling, int64_t least, int64_t most);
// Empty if the object lacks it.
const Json::array_t& ListIn(const Json& object, const char* key);

}  // namespace torchrun::plan
