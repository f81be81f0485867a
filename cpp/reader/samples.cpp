#include "reader/samples.h"

#include <algorithm>
#include <sstream>

#include "base/inputs/from_specs.h"
#include "base/sample_files.h"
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

// NumPy makes float64 unasked, and int32 on Windows, so those take the example's type.
Given AsArgument(Array stored, const Parameter& parameter) {
  if (stored.shape.empty() && !parameter.type.Admits(ValueType::kTensor)) {
    const char kind = DTypeOf(stored.dtype).numpy_kind;
    const Number number = ElementOf(stored.View(), 0);
    if (kind == 'f' || kind == 'c')
      return {{kind == 'f' ? ValueType::kFloat : ValueType::kComplex}, 0, number.real(), number.imag()};
    const bool is_long = stored.dtype == TORCHRUN_INT64;
    return {{kind == 'b' ? ValueType::kBool : ValueType::kInt},
            is_long ? *reinterpret_cast<const int64_t*>(stored.bytes.data()) : static_cast<int64_t>(number.real())};
  }
  const std::string wanted = parameter.example ? parameter.example->dtype : "";
  const bool converts = (stored.dtype == TORCHRUN_FLOAT64 && Contains(wanted, "float")) ||
                        (stored.dtype == TORCHRUN_INT32 && wanted == "int64");
  return Given::OfTensor(std::move(stored), converts ? wanted : "");
}

}  // namespace

GivenArguments ReadSample(const std::string& path, const MethodSignature& method) {
  std::vector<NamedArray> arrays;
  try {
    IsNpzName(path) ? void(arrays = ReadNpz(path)) : arrays.push_back({"", ReadNpyFile(path)});
  } catch (const Error& error) {
    throw Error(error.status(), error.what(), code::kBadInput);  // it is not the model that is damaged
  }
  // Names count only if they are the model's: a trace often calls its arguments argument_1 and so on.
  const bool by_name =
      std::any_of(arrays.begin(), arrays.end(), [&](const NamedArray& each) { return method.Find(each.name); });
  try {
    GivenArguments arguments(method.parameters.size());
    if (arrays.size() > arguments.size())
      throw BadInput(Format("it has %zu arrays, and the model takes %zu.", arrays.size(), arguments.size()),
                     kSaveSample);
    for (size_t i = 0, position = 0; i < arrays.size(); ++i) {
      const bool is_unnamed = !by_name || arrays[i].name.rfind("arr_", 0) == 0;
      const size_t index = is_unnamed ? position++ : method.IndexOf(arrays[i].name);
      if (arguments[index])
        throw BadInput("it has two arrays for the argument " + method.parameters[index].name + ".", kSaveSample);
      arguments[index] = AsArgument(std::move(arrays[i].array), method.parameters[index]);
    }
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (!arguments[i] && !method.parameters[i].has_default) throw MissingArgument(method.parameters[i].name);
    }
    return arguments;
  } catch (const Error& error) {
    throw error.After("The sample " + path + ": ");
  }
}

GivenArguments ArgumentsForRequest(const MethodSignature& method, const Settings& settings) {
  const std::optional<std::string>& folder = settings.first_of ? settings.first_of : settings.dataset;
  if (folder && settings.inputs.empty()) return ReadSample(*folder + "/" + ListSamples(*folder)[0], method);
  return ArgumentsFromSpecs(method, settings);
}

}  // namespace torchrun
