#include "plan/file/spelling.h"

#include <cmath>

#include "plan/fields.h"

namespace torchrun::plan {
namespace {

// In the order of ValueType's kinds.
constexpr const char* kTypeKinds[] = {"any",     "none", "bool",     "int",   "float",  "number",
                                      "complex", "str",  "device",   "enum",  "tensor", "tuple",
                                      "list",    "dict", "optional", "union", "other"};

}  // namespace

Json ParseIndex(std::string_view mapped) {
  // The library copies a value by recursion, and takes time by the square of an object's keys.
  constexpr int kMostDepth = 8 * kMostNesting, kMostKeys = 64;
  RequireInFile(mapped.size() <= kMostIndexBytes, "its index has more than 64 MiB");
  const std::string text(mapped);  // which cannot change between the two readings
  int keys[kMostDepth] = {}, depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    while (letter == '"' && ++at < text.size() && text[at] != '"') at += text[at] == '\\';
    if (letter == '[' || letter == '{') {
      RequireInFile(++depth < kMostDepth, "its index is nested too deeply");
      keys[depth] = 0;
    } else if ((letter == ']' || letter == '}') ? --depth < 0 : letter == ':' && ++keys[depth] > kMostKeys) {
      RequireInFile(false, "its index is garbled");
    }
  }
  return Json::parse(text);
}

Json SpellReal(double number) {
  return std::isfinite(number) ? Json(number) : std::isnan(number) ? "nan" : number > 0 ? "inf" : "-inf";
}

double RealIn(const Json& spelling) {
  if (!spelling.is_string()) return spelling.get<double>();
  RequireInFile(spelling == "nan" || spelling == "inf" || spelling == "-inf", "a number is garbled");
  return spelling == "nan" ? NAN : spelling == "inf" ? INFINITY : -INFINITY;
}

Json SpellType(const ValueType& type) {
  Json spelling = {{"kind", kTypeKinds[type.kind]}, {"name", type.name}};
  for (const ValueType& part : type.parts) spelling["parts"].push_back(SpellType(part));
  for (const std::string& member : type.members) spelling["members"].push_back(member);
  return spelling;
}

ValueType TypeIn(const Json& spelling, int depth) {
  const auto kind = std::find(std::begin(kTypeKinds), std::end(kTypeKinds), spelling.at("kind").get<std::string>());
  RequireInFile(kind != std::end(kTypeKinds) && depth < kMostNesting, "a type is garbled");
  ValueType type{static_cast<ValueType::Kind>(kind - kTypeKinds), spelling.at("name")};
  for (const Json& part : ListIn(spelling, "parts")) type.parts.push_back(TypeIn(part, depth + 1));
  for (const Json& member : ListIn(spelling, "members")) type.members.push_back(member);
  const size_t parts =
      type.kind == ValueType::kDict ? 2 : type.kind == ValueType::kList || type.kind == ValueType::kOptional;
  RequireInFile(type.kind == ValueType::kTuple || type.kind == ValueType::kUnion || type.parts.size() == parts,
                "a type is garbled");
  return type;
}

int64_t IntegerIn(const Json& spelling, int64_t least, int64_t most) {
  const bool is_integer =
      spelling.is_number_unsigned() ? spelling.get<uint64_t>() <= INT64_MAX : spelling.is_number_integer();
  const int64_t number = is_integer ? spelling.get<int64_t>() : 0;
  RequireInFile(is_integer && number >= least && number <= most, "a number is out of range");
  return number;
}

const Json::array_t& ListIn(const Json& object, const char* key) {
  static const Json::array_t kNone;
  const auto found = object.find(key);
  return found == object.end() ? kNone : found->get_ref<const Json::array_t&>();
}

}  // namespace torchrun::plan
