// What torch._inductor.aoti_compile_and_package writes: machine code, which libtorch's own loader runs.
#include <ATen/ops/empty_strided.h>
#include <link.h>
#include <torch/version.h>

#include <cinttypes>
#include <filesystem>

#include "common/host.h"
#include "common/json.h"
#include "common/model_file.h"
#include "model/convert.h"
#include "model/exported/native_call.h"
#include "model/exported/nesting.h"
#include "model/newer_operators.h"
#include "model/operator_library.h"

#if __has_include(<torch/csrc/inductor/aoti_package/model_package_loader.h>)
#include <torch/csrc/inductor/aoti_package/model_package_loader.h>
#define TORCHRUN_HAS_AOTI_LOADER
#endif

namespace torchrun {
namespace exported {
namespace {

constexpr char kPackages[] = "data/aotinductor/";
constexpr char kOrExport[] = "save the program with torch.export.save, which runs on every SDK.";

// What the package needs and this machine lacks. Empty if nothing.
std::string WrongMachine(const Archive& archive, const std::string& folder) {
  for (const std::string& library : archive.NamesLike(folder, ".so")) {
    const c10::Storage code = archive.ReadStorage(library);
    const std::string machine = ForeignMachineOf({static_cast<const char*>(code.data()), code.nbytes()});
    if (!machine.empty()) return machine;
  }
  for (const std::string& member : archive.NamesLike(folder, "_metadata.json")) {
    const Json metadata = Json::parse(archive.ReadText(member), nullptr, /*allow_exceptions=*/false);
    const auto text = [&](const char* key) {
      return metadata.contains(key) && metadata[key].is_string() ? metadata[key].get<std::string>() : "";
    };
    if (const std::string device = text("AOTI_DEVICE_KEY"); !device.empty() && device != "cpu")
      return "the device " + device;
    for (const std::string& unit : Split(text("AOTI_CPU_ISA"), ' ')) {
      if (LacksVectorUnit(unit)) return "a CPU with " + unit;
    }
  }
  return "";
}

#ifdef TORCHRUN_HAS_AOTI_LOADER

// The compiled code trusts its arguments. Its source, which the package holds, has checks that are off by default.
struct CompiledInputs {
  explicit CompiledInputs(const std::string& source) {
    std::string dtype;
    const std::vector<std::string> lines = Split(source, '\n');
    for (size_t i = 0; i + 1 < lines.size(); ++i) {
      char word[64];
      size_t input, axis;
      int64_t number;
      const auto after = [&](size_t line, const char* mark) {
        return lines[line].c_str() + std::min(lines[line].find(mark), lines[line].size());
      };
      if (std::sscanf(after(i, "_expected_dtype = "), "_expected_dtype = aoti_torch_dtype_%63[a-z0-9]", word) == 1)
        dtype = word;
      const char* message = after(i, "\"input_handles[");
      if (Contains(message, "unmatched dtype")) leaves.push_back({ScalarTypeNamed(dtype), {}}), strides.emplace_back();
      if (std::sscanf(message, "\"input_handles[%zu]: %63[a-z ]%zu", &input, word, &axis) != 3 || leaves.empty() ||
          axis >= kMaxRank || std::sscanf(after(i + 1, "\"expected"), "\"expected%*[^0-9]%" SCNd64, &number) != 1)
        continue;
      Add(word, axis, number);
    }
  }

  void Add(std::string_view check, size_t axis, int64_t number) {
    std::vector<Size>& sizes = leaves.back().sizes;
    const auto symbol = [&](size_t of) { return Format("s%zu_%zu", leaves.size(), of); };
    while (sizes.size() <= axis) sizes.push_back({"Symbol('" + symbol(sizes.size()) + "')", {}});
    if (Contains(check, "unmatched dim")) sizes[axis] = {"", number};
    if (Contains(check, "too small")) ranges[symbol(axis)].least = number;
    if (Contains(check, "too large")) ranges[symbol(axis)].most = number;
    if (Contains(check, "stride")) strides.back()[axis] = number;
  }

  std::vector<Leaf> leaves;
  std::map<std::string, Range> ranges;
  std::vector<std::map<size_t, int64_t>> strides;  // those that are fixed
};

at::Tensor LaidOutAs(const at::Tensor& given, const std::map<size_t, int64_t>& strides) {
  const auto fits = [&](const at::Tensor& tensor) {
    return std::all_of(strides.begin(), strides.end(), [&](const auto& each) {
      return tensor.size(each.first) <= 1 || tensor.stride(each.first) == each.second;
    });
  };
  if (const at::Tensor dense = given.contiguous(); fits(dense)) return dense;
  if (static_cast<int64_t>(strides.size()) == given.dim()) {
    std::vector<int64_t> all;
    for (const auto& each : strides) all.push_back(each.second);
    return at::empty_strided(given.sizes(), all, given.options()).copy_(given);
  }
  const at::Tensor image = given.dim() == 4 ? given.contiguous(at::MemoryFormat::ChannelsLast) : given;
  TORCH_CHECK(fits(image), "The package was compiled for another layout. Compile it with contiguous examples.");
  return image;
}

// The loader unpacks into a new temporary folder, which a process that is killed or exits at once would leave behind.
// Once the code is loaded, its files can go.
void RemoveUnpacked(const Archive& archive, const std::string& library) {
  namespace fs = std::filesystem;
  std::vector<std::string> loaded;
  dl_iterate_phdr(
      [](dl_phdr_info* each, size_t, void* names) {
        return static_cast<std::vector<std::string>*>(names)->emplace_back(each->dlpi_name), 0;
      },
      &loaded);
  const auto newest = std::find_if(loaded.rbegin(), loaded.rend(),
                                   [&](const std::string& name) { return EndsWith(name, "/" + library); });
  if (newest == loaded.rend()) return;
  const std::string root = newest->substr(0, newest->size() - library.size());
  std::error_code ignored;
  for (const std::string& member : archive.NamesLike("data/", "")) {
    if (Contains(member, "..")) continue;
    // Then each folder that this leaves empty, short of the system's own.
    for (fs::path path = root + member; path.parent_path().has_relative_path() &&
                                        path != fs::temp_directory_path(ignored) && fs::remove(path, ignored);)
      path = path.parent_path();
  }
}

void AddPackage(Loaded& loaded, const Archive& archive, const std::string& name, const std::string& method) {
  const std::string& path = archive.path();
  std::string source;
  for (const std::string& member : archive.NamesLike(kPackages + name + "/", ".cpp"))
    source += archive.ReadText(member);
  const CompiledInputs inputs(source);
  OfferLibtorch();
  std::shared_ptr<torch::inductor::AOTIModelPackageLoader> loader;
  try {
    loader = std::make_shared<torch::inductor::AOTIModelPackageLoader>(path, name);
  } catch (const std::exception& error) {
    throw Unsupported(
        path, "cannot be loaded by PyTorch " TORCH_VERSION ": " + Condense(error.what()),
        std::string("Compile the package with that release, on a system no newer than this one, or ") + kOrExport);
  }
  for (const std::string& library : archive.NamesLike(kPackages + name + "/", ".so")) RemoveUnpacked(archive, library);
  const std::vector<std::string> specs = loader->get_call_spec();
  Signature signature = ReadSignature(specs.at(0), specs.at(1), path);
  if (inputs.leaves.empty() && signature.arguments.Leaves() > 0)
    throw Unsupported(path, "does not say what arguments its code takes",
                      std::string("Package it with its C++ source, as is the default, or ") + kOrExport);
  if (signature.arguments.Leaves() != inputs.leaves.size()) {  // the others were constants, and are compiled in
    signature.arguments.children.assign(inputs.leaves.size(), {});
    signature.names.clear();
    for (size_t i = 0; i < inputs.leaves.size(); ++i) signature.names.push_back(Format("input_%zu", i));
  }
  const size_t count = signature.result.Leaves();
  const auto run = [loader, count, strides = inputs.strides](at::ArrayRef<c10::IValue> given) {
    std::vector<at::Tensor> tensors;
    for (size_t i = 0; i < given.size(); ++i) tensors.push_back(LaidOutAs(given[i].toTensor(), strides[i]));
    const std::vector<at::Tensor> results = loader->run(tensors);
    TORCH_CHECK(results.size() == count, "The package gives ", results.size(), " results, and describes ", count, ".");
    return Stack(results.begin(), results.end());
  };
  AddNestedMethod(loaded, method,
                  std::make_shared<Contract>(signature, inputs.leaves, inputs.ranges, std::vector<std::string>()),
                  [&](torch::jit::Graph& graph, const Values& arguments) {
                    return InsertNativeCall(loaded.module, graph, run, arguments,
                                            std::vector<c10::TypePtr>(count, c10::TensorType::get()))
                        ->outputs()
                        .vec();
                  });
}

#else

void AddPackage(Loaded&, const Archive& archive, const std::string&, const std::string&) {
  throw BadInput(
      archive.path() + " is an AOTInductor package, and PyTorch " TORCH_VERSION
                       " has no loader for those. 2.6 and later do.",
      std::string("Make an SDK of the release that compiled it, with `torchpkg build --torch VERSION`, or ") +
          kOrExport,
      code::kNewerPyTorch);
}

#endif

}  // namespace
}  // namespace exported

bool IsAotInductor(const Archive& archive) { return !archive.NamesLike(exported::kPackages, "").empty(); }

Loaded LoadAotInductor(const Archive& archive, c10::Device device) {
  using namespace exported;
  if (!device.is_cpu())
    throw BadInput("An AOTInductor package cannot run on --device.", std::string("Leave that out, or ") + kOrExport);
  std::set<std::string> names;
  for (const std::string& member : archive.NamesLike(kPackages, "")) names.insert(Split(member, '/')[2]);
  Loaded loaded{EmptyModule()};
  loaded.module.register_attribute(kMachineCodeMark, c10::BoolType::get(), true);
  for (const std::string& name : names) {
    if (const std::string wanted = WrongMachine(archive, kPackages + name + "/"); !wanted.empty()) {
      throw BadInput(
          archive.path() + " is an AOTInductor package that was compiled for " + wanted + ", and not for this CPU.",
          std::string("Compile it on the machine that is to run it, or ") + kOrExport, code::kWrongCpu);
    }
    AddPackage(loaded, archive, name, MethodOfProgram(name, names.size()));
  }
  return loaded;
}

}  // namespace torchrun
