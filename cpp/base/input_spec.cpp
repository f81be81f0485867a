#include "base/input_spec.h"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <optional>

#include "base/error.h"
#include "base/text.h"

namespace torchrun {
namespace {

std::optional<std::string> DTypeNamed(const std::string& name) {
  static const std::map<std::string, std::string> kOthers = {
      {"bfloat16", "bfloat16"}, {"bf16", "bfloat16"}, {"float", "float32"}, {"fp32", "float32"}, {"double", "float64"},
      {"half", "float16"},      {"fp16", "float16"},  {"long", "int64"},    {"int", "int32"}};
  for (const DType& dtype : kDTypes) {
    if (name == dtype.name) return name;
  }
  const auto other = kOthers.find(name);
  if (other == kOthers.end()) return std::nullopt;
  return other->second;
}

std::optional<Shape> ParseShape(std::string text) {
  if (text == "scalar") return Shape{};
  std::replace_if(text.begin(), text.end(), [](char c) { return c == ',' || c == 'X'; }, 'x');
  Shape shape;
  for (const std::string& part : Split(text, 'x')) {
    const auto size = ParseInteger(Trim(part));
    if (!size) return std::nullopt;
    shape.push_back(*size);
  }
  return shape;
}

}  // namespace

TensorSpec ParseTensorSpec(const std::string& text) {
  const auto is_file = [](const std::string& name) {
    return EndsWith(name, ".npy") || access(name.c_str(), F_OK) == 0;
  };
  if (const auto shape = ParseShape(text)) return {"", *shape, ""};
  if (is_file(text)) return {text, {}, ""};
  const size_t colon = text.rfind(':');
  if (colon != text.npos) {
    const std::string subject = text.substr(0, colon), type = text.substr(colon + 1);
    const auto shape = ParseShape(subject);
    if (shape || is_file(subject)) {
      const auto dtype = DTypeNamed(type);
      if (!dtype)
        throw BadInput("'" + type + "' in --input " + text + " is not a type.", "Use bfloat16, " + DTypeNames() + ".");
      return {shape ? "" : subject, shape.value_or(Shape{}), *dtype};
    }
  }
  throw BadInput("--input " + text + " is neither a shape nor a file.",
                 "Write it as 1x3x224x224, 1x128:int64 or x.npy.");
}

}  // namespace torchrun
