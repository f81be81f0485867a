// What torch.export.save writes, from PyTorch 2.9 on.
#include <ATen/ops/empty.h>
#include <torch/csrc/jit/serialization/pickle.h>

#include "model/convert.h"
#include "model/exported/importer.h"
#include "model/reader/recompose.h"

namespace torchrun {
namespace exported {
namespace {

std::vector<int64_t> Numbers(const std::vector<Size>& sizes) {
  std::vector<int64_t> numbers;
  for (const Size& size : sizes) numbers.push_back(size.value.value_or(-1));
  return numbers;
}

// Tensors that were tied, or were views of one another, share a member of the archive, and so its memory.
class WeightStore {
 public:
  WeightStore(const Archive& archive, const std::string& program, c10::Device device)
      : archive_(archive), device_(device) {
    for (const std::string kind : {"weights", "constants"}) {
      const std::string folder = "data/" + kind + "/";
      for (auto& [name, weight] :
           ReadWeights(archive.ReadText(folder + program + "_" + kind + "_config.json"), archive.path()))
        weights_[name] = {folder + weight.member, std::move(weight.type)};
    }
  }

  at::Tensor Read(const std::string& name) {
    const std::string& path = archive_.path();
    if (!weights_.count(name)) throw Damaged(path, "it lacks the weight " + name.substr(0, 200));
    const auto& [member, type] = weights_[name];
    if (!type.is_dense) throw Unsupported(path, "holds " + name + " as a sparse tensor", "Export it as a dense one.");
    const at::ScalarType dtype = ScalarTypeOf(type.dtype, path);
    const std::vector<int64_t> sizes = Numbers(type.sizes), strides = Numbers(type.strides);
    if (std::count(sizes.begin(), sizes.end(), 0)) return at::empty(sizes, at::dtype(dtype).device(device_));
    c10::Storage& storage = storages_[member];
    if (!storage) storage = archive_.ReadStorage(member);
    if (storage.nbytes() == 0)
      throw Unsupported(path, "has no numbers for " + name + ", as when a model is exported on the meta device",
                        "Export it with its weights loaded.");
    // In doubles, which cannot overflow.
    const int64_t offset = type.offset.value.value_or(-1);
    bool fits = offset >= 0 && sizes.size() == strides.size() && sizes.size() <= kMaxRank;
    double last = offset;
    for (size_t i = 0; fits && i < sizes.size(); ++i)
      fits = sizes[i] > 0 && strides[i] >= 0, last += (sizes[i] - 1.0) * strides[i];
    if (!fits || (last + 1) * c10::elementSize(dtype) > storage.nbytes())
      throw Damaged(path, "the weight " + name + " does not fit its data");
    return at::empty({0}, dtype).set_(storage, offset, sizes, strides).to(device_);
  }

 private:
  const Archive& archive_;
  const c10::Device device_;
  std::map<std::string, Weight> weights_;
  std::map<std::string, c10::Storage> storages_;
};

std::vector<Leaf> LeavesOf(const Program& program, const Importer& importer, const std::string& path) {
  std::vector<Leaf> leaves;
  const Graph& graph = program.graph;
  for (size_t i = 0; i < graph.inputs.size(); ++i) {
    const Argument& input = graph.inputs[i];
    if (program.input_roles[i].kind != Role::kUser) continue;
    if (input.kind == Argument::kTensor && graph.tensors.count(input.text)) {
      const TensorType& type = graph.tensors.at(input.text);
      if (!type.is_dense)
        throw Unsupported(path, "takes " + input.text + " as a sparse tensor", "Export it with a dense one.");
      leaves.push_back({ScalarTypeOf(type.dtype, path), type.sizes});
    } else if (input.kind == Argument::kIntName && graph.integers.count(input.text)) {
      leaves.push_back({std::nullopt, {graph.integers.at(input.text)}});
    } else {
      leaves.push_back({std::nullopt, {}, importer.ConstantOf(input)});
    }
  }
  return leaves;
}

Values InsertProgram(const Program& program, Source& source, WeightStore& store, torch::jit::Graph& graph,
                     const Values& arguments) {
  torch::jit::Module& module = source.loaded.module;
  std::map<std::string, Value*> weights;
  Values inputs, results;
  auto argument = arguments.begin();
  for (const Role& role : program.input_roles) {
    if (role.kind != Role::kWeight) {
      inputs.push_back(role.kind == Role::kUser ? *argument++ : graph.insertConstant(at::empty({0})));
      continue;
    }
    std::string attribute = Join(Split(role.weight, '.'), "_");
    while (attribute.empty() || module.hasattr(attribute) || module.find_method(attribute) || attribute == "forward")
      attribute += Format("_%zu", module.type()->numAttributes());
    module.register_attribute(attribute, c10::TensorType::get(), store.Read(role.weight));
    inputs.push_back(weights[role.weight] = graph.insertGetAttr(graph.inputs()[0], attribute));
  }
  const Values outputs = Importer(source, graph, program.graph).Insert(inputs);
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Role& role = program.output_roles[i];
    if (role.kind == Role::kUser) results.push_back(outputs[i]);
    if (role.kind != Role::kWeight) continue;
    if (!weights.count(role.weight) || !IsTensor(outputs[i]))
      throw Damaged(source.path, "it writes to a weight that it lacks");
    graph.insert(c10::aten::copy_, {weights[role.weight], outputs[i]});
  }
  return results;
}

// Dropout that drops, or a batch norm that updates its statistics.
bool Trains(const Step& step) {
  const Argument *drops = step.Input("train"), *share = step.Input("p"), *updates = step.Input("training"),
                 *mean = step.Input("running_mean");
  return (drops && drops->integer && share && share->real > 0) ||
         (updates && updates->integer && mean && mean->kind == Argument::kTensor);
}

std::vector<at::Tensor> TensorsIn(const c10::IValue& whole) {
  std::vector<at::Tensor> tensors;
  whole.visit([&](const c10::IValue& part) {
    if (part.isTensor()) tensors.push_back(part.toTensor());
    return false;
  });
  return tensors;
}

// Masks, positions and ids are only sure to be valid as they were in the example.
void TakeSavedValues(const Archive& archive, const std::string& member, Example& example) try {
  const std::string bytes = archive.ReadText(member);
  const std::vector<at::Tensor> saved = TensorsIn(torch::jit::pickle_load({bytes.begin(), bytes.end()}));
  const c10::IValue shapes = c10::ivalue::Tuple::create(example.arguments);
  const std::vector<at::Tensor> wanted = TensorsIn(shapes);
  const auto is_alike = [](const at::Tensor& a, const at::Tensor& b) {
    return a.sizes() == b.sizes() && a.dtype() == b.dtype();
  };
  if (!std::equal(saved.begin(), saved.end(), wanted.begin(), wanted.end(), is_alike)) return;
  auto next = saved.begin();
  example = {MapTensors(shapes, [&](const at::Tensor&) { return (next++)->detach().contiguous(); })
                 .toTupleRef()
                 .elements()
                 .vec(),
             true};
} catch (const std::exception&) {
  // It holds a Python class, or tensors of a GPU. Random numbers of those shapes serve.
}

}  // namespace
}  // namespace exported

bool IsExported(const Archive& archive) {
  return !archive.NamesLike("models/", ".json").empty() &&
         !archive.NamesLike("data/weights/", "_weights_config.json").empty();
}

Loaded LoadExported(const Archive& archive, c10::Device device) {
  using namespace exported;
  Loaded loaded{EmptyModule()};
  const std::vector<std::string> members = archive.NamesLike("models/", ".json");
  for (const std::string& member : members) {
    const std::string name = member.substr(sizeof "models/" - 1, member.size() - sizeof "models/.json" + 1);
    Program program = ReadProgram(archive.ReadText(member), archive.path());
    Recompose(program.graph);
    Source source{archive.path(), program.torch_version, device, loaded};
    WeightStore store(archive, name, device);
    torch::jit::Graph unused;
    std::vector<Leaf> leaves = LeavesOf(program, Importer(source, unused, program.graph), archive.path());
    const std::string method = MethodOfProgram(name, members.size());
    AddNestedMethod(loaded, method,
                    std::make_shared<Contract>(program.signature, std::move(leaves), program.ranges, program.guards),
                    [&](torch::jit::Graph& graph, const Values& arguments) {
                      return InsertProgram(program, source, store, graph, arguments);
                    });
    if (loaded.examples.count(method))
      TakeSavedValues(archive, "data/sample_inputs/" + name + ".pt", loaded.examples[method]);
    if (source.named_a_gpu && device.is_cpu()) loaded.warnings.push_back(SavedForGpu());
    if (std::any_of(program.graph.steps.begin(), program.graph.steps.end(), Trains)) {
      loaded.warnings.push_back(
          {"exported_in_training",
           "The model was exported in training mode, and runs so, as in Python. Export it after eval()."});
    }
  }
  return loaded;
}

}  // namespace torchrun
