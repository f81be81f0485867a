#include "base/inputs/signature.h"

#include <algorithm>

namespace torchrun {

bool ValueType::Admits(Kind simple) const {
  if (kind == kAny || kind == simple || (kind == kOptional && simple == kNone)) return true;
  if (kind == kNumber) return simple == kInt || simple == kFloat || simple == kComplex;
  return is_choice() && std::any_of(parts.begin(), parts.end(), [&](const auto& part) { return part.Admits(simple); });
}

Given Given::OfTensor(Array array, const std::string& dtype) {
  const std::string wanted = dtype.empty() ? DTypeOf(array.dtype).name : dtype;
  return {{ValueType::kTensor, "Tensor"}, 0, 0, 0, "", std::move(array), wanted};
}

std::optional<size_t> MethodSignature::Find(const std::string& parameter) const {
  for (size_t index = 0; index < parameters.size(); ++index) {
    if (parameters[index].name == parameter) return index;
  }
  return std::nullopt;
}

size_t MethodSignature::IndexOf(const std::string& parameter) const {
  if (const std::optional<size_t> index = Find(parameter)) return *index;
  std::vector<std::string> names;
  for (const Parameter& each : parameters) names.push_back(each.name);
  throw BadInput(name + " has no argument '" + parameter + "'.",
                 names.empty() ? "It takes none." : "It takes: " + Join(names, ", ") + ".", code::kBadArguments);
}

void CheckText(const std::string& text, const ValueType& type) {
  if (type.kind == ValueType::kDevice && text != "cpu")
    throw BadInput("A device cannot be '" + text + "'.", "Give cpu.", code::kBadArguments);
  if (type.kind == ValueType::kEnum && !std::count(type.members.begin(), type.members.end(), text))
    throw BadInput(type.name + " has no member '" + text + "'.", "Give one of: " + Join(type.members, ", ") + ".",
                   code::kBadArguments);
}

Error MissingArgument(const std::string& name) {
  return BadInput("The argument '" + name + "' is missing.", "Give it too.", code::kBadArguments);
}

Error RepeatedArgument(const std::string& name) {
  return BadInput("The argument '" + name + "' is given twice.", "Give it once.", code::kBadArguments);
}

void CheckNesting(int depth) {
  if (depth > kMaxNesting) throw BadInput(Format("A value is nested more than %d deep.", kMaxNesting), "Flatten it.");
}

}  // namespace torchrun
