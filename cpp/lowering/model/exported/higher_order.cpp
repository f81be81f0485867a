// Operators that take graphs. Most become branches and loops, so that rewrites reach the layers within.
#include <ATen/autocast_mode.h>
#include <torch/csrc/jit/runtime/interpreter.h>

#include "lowering/model/aliases.h"
#include "lowering/model/exported/importer.h"
#include "lowering/model/exported/native_call.h"
#include "lowering/model/exported/own_operators.h"
#include "lowering/model/reach.h"

namespace torchrun::exported {
namespace {

Values Joined(Values first, const Values& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Error WritesToList(const std::string& path, const c10::FunctionSchema& schema) {
  return Unsupported(path, "has " + schema.name() + " write to a list", "Export it without run_decompositions().");
}

class WithAutocast {
 public:
  WithAutocast(bool is_on, at::ScalarType type) { Set(is_on, type); }
  ~WithAutocast() {
    Set(was_on_, type_before_);
    at::autocast::clear_cache();
  }

 private:
  static void Set(bool is_on, at::ScalarType type) {
    at::autocast::set_autocast_enabled(at::kCPU, is_on);
    at::autocast::set_autocast_dtype(at::kCPU, type);
  }

  const bool was_on_ = at::autocast::is_autocast_enabled(at::kCPU);
  const at::ScalarType type_before_ = at::autocast::get_autocast_dtype(at::kCPU);
};

}  // namespace

Values Importer::InsertSubgraph(const Step& step, size_t input, const Values& operands) {
  const auto& subgraph = step.inputs.at(input).second.graph;
  if (!subgraph) throw Garbled(step);
  return Importer(source_, graph_, *subgraph, is_autocast_).Insert(operands);
}

// `round` gets the round's number and the carried values. It returns whether to go on, and their next values.
Values Importer::InsertLoop(Value* most_rounds, Value* starts, const Values& carried,
                            const std::function<Values(Value*, const Values&)>& round) {
  Node* loop = graph_.insertNode(graph_.create(c10::prim::Loop, Joined({most_rounds, starts}, carried), 0));
  torch::jit::Block* body = loop->addBlock();
  Value* number = body->addInput()->setType(c10::IntType::get());
  for (const Value* value : carried) {
    body->addInput()->setType(value->type());
    loop->addOutput()->setType(value->type());
  }
  const torch::jit::WithInsertPoint inside(body);
  const Values next = round(number, body->inputs().slice(1).vec());
  body->registerOutput(As(next.at(0), c10::BoolType::get()));
  for (size_t i = 0; i < carried.size(); ++i) body->registerOutput(As(next.at(i + 1), carried[i]->type()));
  return loop->outputs().vec();
}

Values Importer::Branch(const Step& step) {
  Value* condition = As(ValueOf(step.inputs.at(0).second), c10::BoolType::get());
  const Values operands = Flat(step, 3);
  Node* branch = graph_.insertNode(graph_.create(c10::prim::If, {condition}, 0));
  for (size_t side : {1, 2}) {
    torch::jit::Block* block = branch->addBlock();
    const torch::jit::WithInsertPoint inside(block);
    const Values results = InsertSubgraph(step, side, operands);
    if (side == 2 && results.size() != branch->outputs().size()) throw Garbled(step);
    for (size_t i = 0; i < results.size(); ++i) {
      if (side == 1) branch->addOutput()->setType(results[i]->type());
      block->registerOutput(As(results[i], branch->output(i)->type()));
    }
  }
  return branch->outputs().vec();
}

Values Importer::While(const Step& step) {
  const Values initial = Flat(step, 2, 3), others = Flat(step, 3);
  const auto goes_on = [&](const Values& carried) {
    return As(InsertSubgraph(step, 0, Joined(carried, others)).at(0), c10::BoolType::get());
  };
  return InsertLoop(graph_.insertConstant(INT64_MAX), goes_on(initial), initial, [&](Value*, const Values& carried) {
    const Values next = InsertSubgraph(step, 1, Joined(carried, others));
    return Joined({goes_on(next)}, next);
  });
}

// The graph gives the next carried values, and then a row of each result. An associative scan starts from the first
// rows, and what it carries is also its result.
Values Importer::Scan(const Step& step, const Values& initial, const Values& sequences, const Values& others,
                      bool is_associative) {
  const auto rows_at = [&](Value* index) {
    Values rows;
    for (Value* sequence : sequences) rows.push_back(graph_.insert(c10::aten::select, {sequence, 0, index}));
    return rows;
  };
  const auto& subgraph = step.inputs.at(0).second.graph;
  if (!subgraph || subgraph->outputs.size() < initial.size()) throw Garbled(step);
  const Values start = is_associative ? rows_at(graph_.insertConstant(0)) : initial;
  Values lists;
  for (size_t i = initial.size(); i < subgraph->outputs.size(); ++i)
    lists.push_back(
        graph_.insertNode(graph_.createList(c10::TensorType::get(), is_associative ? Values{start.at(i)} : Values{}))
            ->output());
  Value* rounds =
      graph_.insert(c10::aten::sub, {graph_.insert(c10::aten::size, {sequences.at(0), 0}), int64_t{is_associative}});
  Value* yes = graph_.insertConstant(true);
  Values results = InsertLoop(rounds, yes, start, [&](Value* number, const Values& carried) {
    const Values rows = rows_at(graph_.insert(c10::aten::add, {number, int64_t{is_associative}}));
    const Values made = InsertSubgraph(step, 0, Joined(Joined(carried, rows), others));
    for (size_t i = 0; i < lists.size(); ++i) graph_.insert(c10::aten::append, {lists[i], made[initial.size() + i]});
    return Joined({yes}, made);
  });
  results.resize(initial.size());
  for (Value* list : lists) results.push_back(graph_.insert(c10::aten::stack, {list}));
  return results;
}

// Under autocast, operators choose their types as they run. So that region runs apart, and is not rewritten.
Values Importer::Autocast(const Step& step) {
  const Values operands = Flat(step, 5);
  const bool is_on = step.inputs.at(2).second.integer != 0, is_for_cpu = step.inputs[0].second.text == "cpu";
  if (!is_on && !is_autocast_) return InsertSubgraph(step, 4, operands);
  if (!is_for_cpu)
    throw Unsupported(source_.path, "uses autocast for a GPU", "Export the model on the CPU, or without autocast.");
  const Argument &dtype = step.inputs[1].second, &subgraph = step.inputs.at(4).second;
  if (!subgraph.graph) throw Garbled(step);
  const at::ScalarType type =
      dtype.kind == Argument::kScalarType ? ScalarTypeOf(dtype.integer, source_.path) : at::kBFloat16;

  // It gets a module of its own, for the regions within it.
  Loaded inner{EmptyModule()};
  Source source{source_.path, source_.torch_version, source_.device, inner, source_.steps_left, source_.default_type};
  const auto region = std::make_shared<torch::jit::Graph>();
  region->addInput()->setType(inner.module.type());
  for (const Value* operand : operands) region->addInput()->setType(operand->type());
  std::vector<c10::TypePtr> types;
  for (Value* result : Importer(source, *region, *subgraph.graph, true).Insert(region->inputs().slice(1).vec())) {
    region->registerOutput(IsTensor(result) ? region->insert(c10::aten::clone, {result}) : result);
    types.push_back(result->type());
  }
  source_.steps_left = source.steps_left;
  if (Aliases(region).changes_arguments())
    throw Unsupported(source_.path, "changes a tensor in place under autocast",
                      "Export it again after run_decompositions().");
  const auto run = [=, self = inner.module._ivalue(),
                    code = torch::jit::Code(region, "autocast")](at::ArrayRef<c10::IValue> inputs) {
    torch::jit::Stack stack{self};
    stack.insert(stack.end(), inputs.begin(), inputs.end());
    const WithAutocast autocast(is_on, type);
    torch::jit::InterpreterState(code).run(stack);
    return stack;
  };
  Node* call = InsertNativeCall(source_.loaded.module, graph_, run, operands, types);
  std::vector<std::string> operators = OperatorsOf(region);
  operators.push_back("aten::_autocast_to_reduced_precision");  // as TorchScript spells such a region
  DeclareOperators(call, std::move(operators));
  return call->outputs().vec();
}

// An operator that writes to its arguments, called on copies. They follow its own results.
Values Importer::Functionalised(const Step& step) {
  const c10::FunctionSchema& schema = SchemaOf(step.inputs.at(0).second.text);
  Values arguments = ArgumentsFor(step, schema, 1), written;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const c10::AliasInfo* alias = schema.arguments()[i].alias_info();
    if (!alias || !alias->isWrite()) continue;
    if (IsTensor(arguments[i])) arguments[i] = graph_.insert(c10::aten::clone, {arguments[i]});
    if (!IsTensor(arguments[i]) && !arguments[i]->mustBeNone()) throw WritesToList(source_.path, schema);
    written.push_back(arguments[i]);
  }
  const Values results = Call(step, schema, arguments);
  return Joined(results.empty() ? Values{graph_.insertConstant({})} : results, written);
}

// The same, where each argument that is written to is described as a view of one of a list of tensors.
Values Importer::FunctionalisedOnBases(const Step& step) {
  const c10::FunctionSchema& schema = SchemaOf(step.inputs.at(0).second.text);
  if (!step.Input("_all_bases")) throw Garbled(step);
  Values bases;
  for (const Argument& base : step.Input("_all_bases")->items)
    bases.push_back(graph_.insert(c10::aten::clone, {ValueOf(base)}));
  Step call{step.inputs[0].second.text, {}, {}, step.module};
  for (const c10::Argument& wanted : schema.arguments()) {
    const std::string& name = wanted.name();
    const auto detail = [&](const char* suffix) { return step.Input("_" + name + "_" + suffix); };
    const auto value = [&](const char* suffix, const c10::TypePtr& type) {
      return detail(suffix) ? Converted(*detail(suffix), type) : throw Garbled(step);
    };
    if (step.Input(name)) call.inputs.emplace_back(name, *step.Input(name));
    if (detail("length")) throw WritesToList(source_.path, schema);
    if (!detail("base_index")) continue;
    if (detail("base_index")->kind == Argument::kNone) {
      call.inputs.emplace_back(name, Argument());
      continue;
    }
    const c10::TypePtr one = c10::IntType::get(), several = c10::ListType::ofInts();
    Value* view = bases.at(detail("base_index")->integer);
    if (detail("slice_dim"))
      view = graph_.insert(c10::aten::slice,
                           {view, value("slice_dim", one), value("slice_start", one), value("slice_end", one)});
    if (detail("size"))
      view = graph_.insert(c10::aten::as_strided,
                           {view, value("size", several), value("stride", several), value("storage_offset", one)});
    call.inputs.emplace_back(name, Temporary(view));
  }
  const Values results = Call(call, schema, ArgumentsFor(call, schema));
  return Joined(results.empty() ? Values{graph_.insertConstant({})} : results, bases);
}

// A token, an operator and its arguments. The order of the graph is kept anyway.
Values Importer::WithEffects(const Step& step) {
  const c10::FunctionSchema& schema = SchemaOf(step.inputs.at(1).second.text);
  Step call{step.inputs[1].second.text, {step.inputs.begin() + 2, step.inputs.end()}, {}, step.module};
  for (size_t i = 0; i < call.inputs.size() && call.inputs[i].first.empty(); ++i)
    call.inputs[i].first = schema.arguments().at(i).name();
  const Values arguments = ArgumentsFor(call, schema);
  const Values results = schema.returns().empty()
                             ? (InsertForEffect(call, schema, arguments), Values{graph_.insertConstant({})})
                             : Call(call, schema, arguments);
  return Joined({ValueOf(step.inputs[0].second)}, results);
}

Values Importer::HigherOrder(const Step& step, const std::string& name) {
  if (name == "cond") return Branch(step);
  if (name == "while_loop") return While(step);
  if (name == "map_impl") return Scan(step, {}, Flat(step, 1, 2), Flat(step, 2), false);
  if (name == "scan") return Scan(step, Flat(step, 1, 2), Flat(step, 2, 3), Flat(step, 3), false);
  if (name == "associative_scan") return Scan(step, {}, Flat(step, 1, 2), Flat(step, 2), true);
  if (name == "wrap_with_autocast") return Autocast(step);
  if (name == "auto_functionalized_v2") return FunctionalisedOnBases(step);
  if (name == "with_effects") return WithEffects(step);
  if (name == "auto_functionalized") return Functionalised(step);
  if (name == "wrap_with_set_grad_enabled") return InsertSubgraph(step, 1, Flat(step, 2));
  if (name == "invoke_subgraph") return InsertSubgraph(step, 0, Flat(step, 2));
  if (name == "hints_wrapper" || name == "strict_mode") return InsertSubgraph(step, 0, Flat(step, 1, 2));
  throw Unsupported(source_.path, "uses the higher-order operator " + name.substr(0, 200) + ", which the runner lacks",
                    "Write that part of the model with ordinary operators, and export it again.");
}

}  // namespace torchrun::exported
