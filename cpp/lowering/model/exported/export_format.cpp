// What torch.export.save writes, from PyTorch 2.9 on.
#include <ATen/ops/empty.h>

#include <list>

#include "lowering/model/adapt.h"
#include "lowering/model/convert.h"
#include "lowering/model/exported/importer.h"
#include "lowering/model/exported/saved_example.h"
#include "lowering/model/exported/weights.h"
#include "lowering/model/training.h"
#include "reader/respell.h"

namespace torchrun {
namespace exported {
namespace {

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
      leaves.push_back({ScalarTypeOf(type.dtype, path), type.sizes, {}, input.text});
    } else if (input.kind == Argument::kIntName && graph.integers.count(input.text)) {
      leaves.push_back({std::nullopt, {graph.integers.at(input.text)}, {}, input.text});
    } else {
      leaves.push_back({std::nullopt, {}, importer.ConstantOf(input)});
    }
  }
  return leaves;
}

Values InsertProgram(const Program& program, Source& source, ProgramWeights& store, torch::jit::Graph& graph,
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
    const std::string& attribute = store.AttributeOf(role.weight, module);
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

void AddProgram(Loaded& loaded, const LoadRequest& request, const std::string& name, const std::string& method,
                std::list<ProgramWeights>& all_weights) {
  const Archive& archive = request.archive;
  Program program = ReadProgram(archive.ReadJson("models/" + name + ".json"), archive.path());
  Respell(program.graph);
  loaded.saved_by = program.torch_version;
  Source source{archive.path(), program.torch_version, request.device, loaded};
  ProgramWeights own(archive, name, program, request.device);
  own.ShareWith(all_weights);
  ProgramWeights& weights = all_weights.emplace_back(std::move(own));
  torch::jit::Graph unused;
  std::vector<Leaf> leaves = LeavesOf(program, Importer(source, unused, program.graph), archive.path());
  const auto contract =
      std::make_shared<Contract>(program.signature, std::move(leaves), program.ranges, program.guards);
  AddNestedMethod(loaded, method, contract, [&](torch::jit::Graph& body, const Values& arguments) {
    return InsertProgram(program, source, weights, body, arguments);
  });
  const GraphPtr graph = loaded.module.get_method(method).graph();
  RecomposeQuantised(graph, source.types, source.quantising);
  Recompose(graph, std::move(source.types));
  LetViewsTakeAnyLayout(graph);  // the example, or another release's operators, may have had other strides
  if (const auto example = loaded.examples.find(method); example != loaded.examples.end()) {
    example->second.has_lost_values =
        !TakeSavedValues(archive, "data/sample_inputs/" + name + ".pt", *contract, example->second);
  }
  if (source.named_a_gpu && request.device.is_cpu()) loaded.warnings.push_back(SavedForGpu());
  SettleExportedMode(loaded, request, graph, program.module_classes);
}

}  // namespace
}  // namespace exported

bool IsExported(const Archive& archive) {
  return !archive.NamesLike("models/", ".json").empty() &&
         !archive.NamesLike("data/weights/", "_weights_config.json").empty();
}

Loaded LoadExported(const LoadRequest& request) {
  using namespace exported;
  Loaded loaded{EmptyModule()};
  const std::vector<std::string> members = request.archive.NamesLike("models/", ".json");
  std::list<ProgramWeights> weights;
  for (const std::string& member : members) {
    const std::string name = member.substr(sizeof "models/" - 1, member.size() - sizeof "models/.json" + 1);
    AddProgram(loaded, request, name, MethodOfProgram(name, members.size()), weights);
  }
  for (const ProgramWeights& own : weights) {
    const GraphPtr graph = loaded.module.get_method(MethodOfProgram(own.name(), members.size())).graph();
    for (const ProgramWeights& other : weights) {
      if (&other != &own) own.CheckStateIsOwn(graph, other);
    }
  }
  return loaded;
}

}  // namespace torchrun
