#include "lowering/model/samples.h"

#include <sstream>

#include "base/npy.h"
#include "lowering/model/arguments.h"
#include "reader/zip.h"

namespace torchrun {
namespace {

constexpr uint64_t kMostArrayBytes = 1 << 30;
constexpr char kSaveSample[] = "Save it again with numpy.savez(), with an array for each argument.";

std::string BytesOfMember(const Zip& archive, const Zip::Member& member) {
  if (member.size > kMostArrayBytes) throw BadInput(archive.path() + " holds an array of over 1 GiB.", "Split it.");
  std::string bytes = archive.Read(member);
  if (Crc32(bytes) != member.crc) throw Damaged(archive.path(), "the checksum of an array is wrong");
  return bytes;
}

struct NamedArray {
  std::string name;
  Array array;
};

// In the order in which they were saved.
std::vector<NamedArray> ReadNpz(const std::string& path) {
  const Zip archive(path);
  std::map<uint64_t, NamedArray> by_place;
  for (const auto& [name, member] : archive.members()) {
    std::istringstream stream(BytesOfMember(archive, member));
    by_place[*member.offset] = {name.substr(0, name.rfind(".npy")), ReadNpy(stream, name + " in " + path)};
  }
  if (by_place.empty()) throw BadInput(path + " holds no array.", kSaveSample);
  std::vector<NamedArray> arrays;
  for (auto& [place, array] : by_place) arrays.push_back(std::move(array));
  return arrays;
}

// A copy. NumPy makes float64 unasked, and int32 on Windows, so those take the example's type.
at::Tensor AsInExample(const at::Tensor& stored, const Method& method, size_t argument) {
  at::ScalarType type = stored.scalar_type();
  if (const auto& example = method.example(); example && argument < example->arguments.size()) {
    const c10::IValue& seen = example->arguments[argument];
    const at::ScalarType wanted = seen.isTensor() ? seen.toTensor().scalar_type() : type;
    if ((type == at::kDouble && at::isFloatingType(wanted)) || (type == at::kInt && wanted == at::kLong)) type = wanted;
  }
  return stored.to(type, /*non_blocking=*/false, /*copy=*/true);
}

}  // namespace

Stack ReadSample(const std::string& path, const Method& method) {
  const c10::FunctionSchema& schema = method.schema();
  std::vector<NamedArray> arrays;
  try {
    IsNpzName(path) ? void(arrays = ReadNpz(path)) : arrays.push_back({"", ReadNpyFile(path)});
  } catch (const Error& error) {
    throw Error(error.status(), error.what(), code::kBadInput);  // it is not the model that is damaged
  }
  const auto& parameters = schema.arguments();
  // Names count only if they are the model's: a trace often calls its arguments argument_1 and so on.
  const bool by_name = std::any_of(arrays.begin(), arrays.end(),
                                   [&](const NamedArray& each) { return schema.argumentIndexWithName(each.name) > 0; });
  try {
    std::vector<std::optional<c10::IValue>> arguments(parameters.size() - 1);
    if (arrays.size() > arguments.size())
      throw BadInput(Format("it has %zu arrays, and the model takes %zu.", arrays.size(), arguments.size()),
                     kSaveSample);
    for (size_t i = 0, position = 0; i < arrays.size(); ++i) {
      const bool is_unnamed = !by_name || arrays[i].name.rfind("arr_", 0) == 0;
      const size_t index = is_unnamed ? position++ : IndexOfArgument(schema, arrays[i].name);
      if (arguments[index])
        throw BadInput("it has two arrays for the argument " + parameters[index + 1].name() + ".", kSaveSample);
      const at::Tensor tensor = AsInExample(BorrowTensor(arrays[i].array.View()), method, index);
      const bool is_number = tensor.dim() == 0 && !c10::TensorType::get()->isSubtypeOf(*parameters[index + 1].type());
      arguments[index] = is_number ? c10::IValue(tensor.item()) : tensor;
    }
    return WithDefaults(std::move(arguments), schema);
  } catch (const Error& error) {
    throw error.After("The sample " + path + ": ");
  }
}

}  // namespace torchrun
