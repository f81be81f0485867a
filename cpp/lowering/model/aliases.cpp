#include "lowering/model/aliases.h"

#include <torch/csrc/jit/passes/inliner.h>

#include "base/text.h"

namespace torchrun {
namespace {

bool HidesAnAlias(const Node* node) {
  if (node->kind() == c10::aten::einsum) {  // of one operand, it may only permute
    const Value* operands = node->input(1);
    return operands->node()->kind() != c10::prim::ListConstruct || operands->uses().size() > 1 ||
           operands->node()->inputs().size() < 2;
  }
  // clang-format off
  return StartsWith(node->kind().toUnqualString(), "_cast_") || Is(node, {
      "aten::dropout", "aten::feature_dropout", "aten::alpha_dropout", "aten::feature_alpha_dropout",
      "aten::unsafe_chunk", "aten::unsafe_split", "aten::unsafe_split_with_sizes", "aten::_unsafe_view",
      "aten::atleast_1d", "aten::atleast_2d", "aten::atleast_3d", "aten::broadcast_tensors", "aten::meshgrid",
      "aten::cartesian_prod", "aten::type_as", "aten::sum_to_size", "aten::conj_physical", "aten::to_dense",
      "aten::dequantize", "aten::data", "aten::lift", "aten::diff", "aten::_reshape_from_tensor",
      "aten::flatten_dense_tensors", "aten::unflatten_dense_tensors", "aten::_saturate_weight_to_fp16"});
  // clang-format on
}

// With running statistics, which its schema does not say that it updates.
bool UpdatesStatistics(const Node* node) {
  return Is(node, {"aten::batch_norm", "aten::native_batch_norm", "aten::instance_norm"}) &&
         torch::jit::constant_as<bool>(node->input(5)) != false;
}

// One of the dispatcher's, as opposed to the interpreter's own, which handle lists and dicts.
bool IsTensorOperator(const Node* node) {
  const torch::jit::Operator* found = node->maybeOperator();
  return found && (found->isC10Op() || StartsWith(node->kind().toQualString(), "torchrun::"));
}

bool IsImmutable(const c10::TypePtr& type) {
  using K = c10::TypeKind;
  for (K kind : {K::IntType, K::FloatType, K::BoolType, K::ComplexType, K::NumberType, K::StringType, K::NoneType,
                 K::DeviceObjType, K::FunctionType}) {
    if (type->kind() == kind) return true;
  }
  return type->kind() == K::OptionalType && IsImmutable(type->containedType(0));
}

bool MayBeTensor(const c10::TypePtr& type) { return c10::TensorType::get()->isSubtypeOf(*c10::unshapedType(type)); }
bool MayBeContainer(const c10::TypePtr& type) { return !type->isSubtypeOf(*c10::OptionalType::ofTensor()); }

}  // namespace

bool IsForeign(const Node* node) {
  const std::string_view space = node->kind().ns().toUnqualString();
  // torchvision's write to no input, and take any layout. Some of torchaudio's do not.
  const auto known = {"aten", "prim", "quantized", "torchrun", "torchvision"};
  return std::count(known.begin(), known.end(), space) == 0;
}

bool IsPure(const Node* node) {
  const c10::FunctionSchema* schema = node->maybeSchema();
  if (!schema || IsForeign(node) || HidesAnAlias(node) || UpdatesStatistics(node) || schema->hasAnyAliasInfo())
    return false;
  const auto outputs = node->outputs();
  return IsTensorOperator(node) || Is(node, {"aten::size"}) ||
         std::all_of(outputs.begin(), outputs.end(), [](const Value* output) { return IsImmutable(output->type()); });
}

Aliases::Aliases(const GraphPtr& graph) {
  holds_[kStateContainers] = {kStateTensors, kStateContainers};
  holds_[kConstantContainers] = {kConstantTensors, kConstantContainers};
  Flow(graph->inputs()[0], {kStateContainers});
  Origins arguments;
  for (const Value* argument : graph->inputs().slice(1)) {
    const Origin own = OriginOf(argument);
    Flow(argument, holds_[own + 1] = {own, own + 1});
    arguments.insert({own, own + 1});
  }
  while (std::exchange(has_grown_, false)) ForEachNode(graph->block(), [&](Node* node) { Visit(node); });

  const Origins state = Reachable({kStateContainers});
  bool writes_arguments = false;
  for (const Value* argument : graph->inputs().slice(1)) {
    for (const Origin origin : {OriginOf(argument), OriginOf(argument) + 1}) {
      const bool is_written = written_.count(origin) || suspected_.count(origin);
      if (is_written || state.count(origin)) changed_arguments_.insert(argument);
      writes_arguments |= is_written;
    }
  }
  if (writes_arguments) Add(written_, arguments);  // a caller may pass the same memory twice
  lasting_ = Within(static_cast<const torch::jit::Graph&>(*graph).outputs());
  returns_state_ = std::any_of(state.begin(), state.end(), [&](Origin origin) { return lasting_.count(origin); });
  Add(lasting_, state);
  Add(lasting_, Reachable({arguments.begin(), arguments.end()}));
}

Aliases::Origin Aliases::OriginOf(const Value* value) {
  return own_.emplace(value, static_cast<Origin>(2 * own_.size() + kFirstOwn)).first->second;
}

void Aliases::Add(Origins& to, const Origins& more) {
  for (const Origin origin : more) has_grown_ |= to.insert(origin).second;
}

void Aliases::Flow(const Value* to, const Origins& from) {
  if (IsImmutable(to->type())) return;
  const bool takes[] = {MayBeTensor(to->type()), MayBeContainer(to->type())};
  Origins& is = is_[to];
  for (const Origin origin : from) has_grown_ |= takes[origin % 2] && is.insert(origin).second;
}

void Aliases::Flow(at::ArrayRef<Value*> to, at::ArrayRef<Value*> from) {
  for (size_t i = 0; i < to.size(); ++i) Flow(to[i], Origins(is_[from[i]]));
}

Aliases::Origins Aliases::Within(at::ArrayRef<const Value*> values) const {
  std::vector<Origin> pending;
  for (const Value* value : values) {
    if (const auto is = is_.find(value); is != is_.end())
      pending.insert(pending.end(), is->second.begin(), is->second.end());
  }
  return Reachable(std::move(pending));
}

Aliases::Origins Aliases::Reachable(std::vector<Origin> pending) const {
  Origins found;
  while (!pending.empty()) {
    const Origin origin = pending.back();
    pending.pop_back();
    const auto held = holds_.find(origin);
    if (found.insert(origin).second && held != holds_.end())
      pending.insert(pending.end(), held->second.begin(), held->second.end());
  }
  return found;
}

void Aliases::Write(const Value* value, const Node* node) {
  // An operator on a list of tensors writes to the tensors.
  Add(written_,
      IsTensorOperator(node) || Is(node, {"prim::CallMethod", "prim::CallFunction"}) ? Within({value}) : is_[value]);
  for (const Origin origin : is_[value]) {
    if (origin % 2) Add(holds_[origin], Within(node->inputs()));
  }
}

void Aliases::Visit(Node* node) {
  const c10::Symbol kind = node->kind();
  if (kind == c10::prim::Constant) return Flow(node->output(), {kConstantTensors, kConstantContainers});
  if (kind == c10::prim::If) {
    for (torch::jit::Block* branch : node->blocks()) Flow(node->outputs(), branch->outputs());
  } else if (kind == c10::prim::Loop) {
    torch::jit::Block* body = node->blocks()[0];
    for (const auto carried : {node->inputs().slice(2), body->outputs().slice(1)}) {
      Flow(body->inputs().slice(1), carried);
      Flow(node->outputs(), carried);
    }
  } else if (node->hasAttribute(c10::attr::Subgraph)) {
    GraphPtr& body = forked_[node];
    if (!body) torch::jit::Inline(*(body = node->g(c10::attr::Subgraph)->copy()));
    Flow(body->inputs(), node->inputs());
    ForEachNode(body->block(), [&](Node* inner) { Visit(inner); });
    for (const Value* future : node->outputs()) {
      Flow(future, {OriginOf(future) + 1});
      Add(holds_[OriginOf(future) + 1], Within(static_cast<const torch::jit::Graph&>(*body).outputs()));
    }
  } else {
    VisitOperator(node);
  }
}

void Aliases::VisitOperator(const Node* node) {
  const c10::FunctionSchema* schema = node->maybeSchema();
  const bool hides = HidesAnAlias(node), is_foreign = IsForeign(node);
  const bool is_declared = IsTensorOperator(node) && !hides && !is_foreign;
  // What could not be inlined, such as a method of a C++ class, may do anything.
  const bool writes_all = Is(node, {"prim::CallMethod", "prim::CallFunction", "aten::set_"});
  std::vector<const Value*> passed;
  for (size_t i = 0; i < node->inputs().size(); ++i) {
    const c10::AliasInfo* alias =
        schema && i < schema->arguments().size() ? schema->arguments()[i].alias_info() : nullptr;
    if (writes_all || (alias && alias->isWrite()) || (i == 0 && node->kind() == c10::prim::SetAttr) ||
        ((i == 3 || i == 4) && UpdatesStatistics(node)))
      Write(node->input(i), node);
    if (alias || !is_declared) passed.push_back(node->input(i));
  }
  const Origins reached = Within(passed);
  if (hides) hiding_.insert(node);
  if (is_foreign) Add(suspected_, reached);
  const bool constructs = Is(node, {"prim::ListConstruct", "prim::TupleConstruct", "prim::DictConstruct"});
  for (size_t i = 0; i < node->outputs().size(); ++i) {
    const Value* output = node->output(i);
    if (IsImmutable(output->type())) continue;
    const Origin own = OriginOf(output);
    // A copy of a list is new, though its tensors are not.
    const bool is_new_list = schema && i < schema->returns().size() && !schema->returns()[i].alias_info() &&
                             output->type()->kind() == c10::TypeKind::ListType && node->kind().is_aten();
    Flow(output, {own, own + 1});
    if (!constructs && !is_new_list) Flow(output, reached);
    if (!MayBeContainer(output->type())) continue;
    Add(holds_[own + 1], reached);
    if (!constructs) Add(holds_[own + 1], {own});
  }
}

bool Aliases::IsWritten(const Value* value) const {
  const Origins origins = Within({value});
  return std::any_of(origins.begin(), origins.end(), [&](Origin origin) {
    return written_.count(origin) || (origin >= kFirstOwn && suspected_.count(origin));
  });
}

bool Aliases::IsLasting(const Value* value) const {
  const auto own = own_.find(value);
  return own != own_.end() && (lasting_.count(own->second) || lasting_.count(own->second + 1));
}

bool Aliases::keeps_constants() const {
  const Origins& kept = holds_.at(kStateContainers);
  return kept.count(kConstantTensors) || kept.count(kConstantContainers);
}

bool Aliases::BecomesState(const Value* attribute) const {
  const auto own = own_.find(attribute);
  if (own == own_.end()) return false;
  const auto becomes = [&](Origin origin) {
    return written_.count(origin) || holds_.at(kStateContainers).count(origin);
  };
  return becomes(own->second) || becomes(own->second + 1);
}

bool Aliases::MayBe(const Value* value, const Value* argument) const {
  return Within({value}).count(own_.at(argument));
}

const Node* Aliases::FindHiddenWrite() const {
  for (const Node* node : hiding_) {
    for (const Origin origin : Within(node->outputs())) {
      if (origin % 2 == 0 && written_.count(origin)) return node;
    }
  }
  return nullptr;
}

}  // namespace torchrun
