#include "model/samples.h"

#include <caffe2/serialize/inline_container.h>
#include <strings.h>

#include <filesystem>
#include <sstream>

#include "common/npy.h"
#include "model/arguments.h"
#include "model/reader/zip.h"

namespace torchrun {
namespace {

constexpr size_t kMostSamples = 1'000'000;
constexpr uint64_t kMostArrayBytes = 1 << 30;
constexpr char kSaveSample[] = "Save it again with numpy.savez(), with an array for each argument.";

bool HasSuffix(const std::filesystem::path& path, const char* suffix) {
  return strcasecmp(path.extension().c_str(), suffix) == 0;
}

std::string BytesOfMember(const Zip& archive, const Zip::Member& member) {
  if (member.size > kMostArrayBytes) throw BadInput(archive.path() + " holds an array of over 1 GiB.", "Split it.");
  std::string bytes(member.size, '\0');
  if (member.is_compressed) {
    try {
      std::istringstream alone(archive.AsPyTorchArchive(member, "array"));
      const auto [data, size] = caffe2::serialize::PyTorchStreamReader(&alone).getRecord("array");
      bytes.assign(static_cast<const char*>(data.get()), size);
    } catch (const c10::Error&) {
      throw Damaged(archive.path(), "an array cannot be unpacked");
    }
  } else {
    archive.Read(member, bytes.data());
  }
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
    by_place[member.header_offset] = {name.substr(0, name.rfind(".npy")), ReadNpy(stream, name + " in " + path)};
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

std::vector<std::string> ListSamples(const std::string& folder) try {
  namespace fs = std::filesystem;
  std::vector<std::string> names;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const fs::path& path = entry->path();
    if (StartsWith(path.filename().native(), ".")) {
      entry.disable_recursion_pending();  // macOS leaves a ._x.npy beside each x.npy
    } else if ((HasSuffix(path, ".npy") || HasSuffix(path, ".npz")) && !entry->is_directory()) {
      if (!entry->is_regular_file()) throw BadInput(path.string() + " is not a file that can be read.", "Remove it.");
      names.push_back(path.lexically_relative(folder));
    }
    if (names.size() > kMostSamples) throw BadInput(folder + " has over 1,000,000 samples.", "Take a part of them.");
  }
  if (names.empty()) throw BadInput(folder + " has no .npy or .npz file.", "Save each sample with numpy.save().");
  std::sort(names.begin(), names.end());
  return names;
} catch (const std::filesystem::filesystem_error& error) {
  throw BadInput("Cannot read the data set " + folder + ": " + error.code().message() + ".",
                 "Name a folder with a .npy or .npz file for each sample.");
}

Stack ReadSample(const std::string& path, const Method& method) {
  const c10::FunctionSchema& schema = method.schema();
  std::vector<NamedArray> arrays;
  try {
    HasSuffix(path, ".npz") ? void(arrays = ReadNpz(path)) : arrays.push_back({"", ReadNpyFile(path)});
  } catch (const Error& error) {
    throw Error(error.status(), error.what(), code::kBadInput);  // it is not the model that is damaged
  }
  const auto& parameters = schema.arguments();
  // Names count only if they are the model's: a trace often calls its arguments argument_1 and so on.
  const bool by_name = std::any_of(arrays.begin(), arrays.end(),
                                   [&](const NamedArray& each) { return schema.argumentIndexWithName(each.name) > 0; });
  try {
    std::vector<std::optional<c10::IValue>> arguments(parameters.size() - 1);
    if (arrays.size() > arguments.size() && !by_name)
      throw BadInput(Format("it has %zu arrays, and the model takes %zu.", arrays.size(), arguments.size()),
                     kSaveSample);
    for (size_t i = 0; i < arrays.size(); ++i) {
      const bool is_unnamed = !by_name || arrays[i].name.rfind("arr_", 0) == 0;
      const size_t index =
          is_unnamed ? std::min<size_t>(i, arguments.size() - 1) : IndexOfArgument(schema, arrays[i].name);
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
