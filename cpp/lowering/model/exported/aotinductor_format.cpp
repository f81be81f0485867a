// What torch._inductor.aoti_compile_and_package writes: machine code, which libtorch's own loader runs.
#include <ATen/ops/empty_strided.h>
#include <link.h>
#include <torch/version.h>

#include <filesystem>

#include "base/json.h"
#include "base/machine/host.h"
#include "base/model_file.h"
#include "lowering/model/convert.h"
#include "lowering/model/exported/native_call.h"
#include "lowering/model/exported/nesting.h"
#include "lowering/model/newer_operators.h"
#include "lowering/model/operator_library.h"
#include "reader/compiled_for.h"
#include "reader/compiled_source.h"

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
    if (const std::string unit = LackedVectorUnit(text("AOTI_CPU_ISA")); !unit.empty()) return "a CPU with " + unit;
  }
  for (const std::string& member : archive.NamesLike(folder, ".cpp")) {
    if (const std::string lacked = LackedByCompileCommand(archive.ReadText(member)); !lacked.empty())
      return "a CPU with " + lacked;
  }
  return "";
}

CompiledSource SourceOf(const Archive& archive, const std::string& name) {
  std::string text;
  for (const std::string& member : archive.NamesLike(kPackages + name + "/", ".cpp")) text += archive.ReadText(member);
  return ReadCompiledSource(text);
}

// Each program has its own copy of the module's buffers, inside its code.
void RefuseSharedState(const std::string& path, const std::map<std::string, CompiledSource>& sources) {
  for (const auto& [name, source] : sources) {
    for (const auto& [other_name, other] : sources) {
      for (const std::string& buffer : source.written_constants) {
        if (name == other_name || !other.constants.count(buffer)) continue;
        throw Unsupported(path, "has the programs " + name + " and " + other_name + ", which cannot share " + buffer,
                          std::string("Package each by itself, or ") + kOrExport);
      }
    }
  }
}

#ifdef TORCHRUN_HAS_AOTI_LOADER

at::Tensor LaidOutAs(const at::Tensor& given, const CompiledInput& input) {
  if (!input.axis_order.empty()) return InAxisOrder(given, input.axis_order);
  const std::map<size_t, int64_t>& strides = input.fixed_strides;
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
        static_cast<std::vector<std::string>*>(names)->emplace_back(each->dlpi_name);
        return 0;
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

void AddPackage(Loaded& loaded, const Archive& archive, const std::string& name, const std::string& method,
                const CompiledSource& source) {
  const std::string& path = archive.path();
  std::vector<Leaf> leaves;
  for (const CompiledInput& input : source.inputs) leaves.push_back({ScalarTypeNamed(input.dtype), input.sizes});
  OfferLibtorch();
  std::shared_ptr<torch::inductor::AOTIModelPackageLoader> loader;
  try {
    loader = std::make_shared<torch::inductor::AOTIModelPackageLoader>(archive.file().path(), name);
  } catch (const std::exception& error) {
    throw Unsupported(
        path, "cannot be loaded by PyTorch " TORCH_VERSION ": " + Condense(error.what()),
        std::string("Compile the package with that release, on a system no newer than this one, or ") + kOrExport);
  }
  for (const std::string& library : archive.NamesLike(kPackages + name + "/", ".so")) RemoveUnpacked(archive, library);
  const std::vector<std::string> specs = loader->get_call_spec();
  Signature signature = ReadSignature(specs.at(0), specs.at(1), path);
  if (leaves.empty() && signature.arguments.Leaves() > 0)
    throw Unsupported(path, "does not say what arguments its code takes",
                      std::string("Package it with its C++ source, as is the default, or ") + kOrExport);
  if (signature.arguments.Leaves() != leaves.size()) {  // the others were constants, and are compiled in
    signature.arguments.children.assign(leaves.size(), {});
    signature.names.clear();
    for (size_t i = 0; i < leaves.size(); ++i) signature.names.push_back(Format("input_%zu", i));
  }
  const size_t count = signature.result.Leaves();
  const auto run = [loader, count, inputs = source.inputs](at::ArrayRef<c10::IValue> given) {
    std::vector<at::Tensor> tensors;
    for (size_t i = 0; i < given.size(); ++i) tensors.push_back(LaidOutAs(given[i].toTensor(), inputs[i]));
    const std::vector<at::Tensor> results = loader->run(tensors);
    TORCH_CHECK(results.size() == count, "The package gives ", results.size(), " results, and describes ", count, ".");
    return Stack(results.begin(), results.end());
  };
  AddNestedMethod(loaded, method, std::make_shared<Contract>(signature, leaves, source.ranges, source.guards),
                  [&](torch::jit::Graph& graph, const Values& arguments) {
                    return InsertNativeCall(loaded.module, graph, run, arguments,
                                            std::vector<c10::TypePtr>(count, c10::TensorType::get()))
                        ->outputs()
                        .vec();
                  });
}

#else

void AddPackage(Loaded&, const Archive& archive, const std::string&, const std::string&, const CompiledSource&) {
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

Loaded LoadAotInductor(const LoadRequest& request) {
  using namespace exported;
  const Archive& archive = request.archive;
  if (request.mode == "eval") {
    throw BadInput("An AOTInductor package is machine code, which --mode eval cannot change.",
                   "Leave that out. If the model was exported in training mode, export it after eval().");
  }
  if (!request.device.is_cpu())
    throw BadInput("An AOTInductor package cannot run on --device.", std::string("Leave that out, or ") + kOrExport);
  std::set<std::string> names;
  for (const std::string& member : archive.NamesLike(kPackages, "")) names.insert(Split(member, '/')[2]);
  std::map<std::string, CompiledSource> sources;
  for (const std::string& name : names) sources[name] = SourceOf(archive, name);
  RefuseSharedState(archive.path(), sources);
  Loaded loaded{EmptyModule()};
  const bool has_state = std::any_of(sources.begin(), sources.end(),
                                     [](const auto& each) { return !each.second.written_constants.empty(); });
  loaded.module.register_attribute(kMachineCodeMark, c10::BoolType::get(), has_state);
  for (const std::string& name : names) {
    if (const std::string wanted = WrongMachine(archive, kPackages + name + "/"); !wanted.empty()) {
      throw BadInput(
          archive.path() + " is an AOTInductor package that was compiled for " + wanted + ", and not for this CPU.",
          std::string("Compile it on the machine that is to run it, or ") + kOrExport, code::kWrongCpu);
    }
    AddPackage(loaded, archive, name, MethodOfProgram(name, names.size()), sources[name]);
  }
  return loaded;
}

}  // namespace torchrun
