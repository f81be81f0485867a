// Calls of operators, whose arguments the file gives by name and only where they differ from the defaults.
#include "lowering/model/exported/importer.h"
#include "lowering/model/exported/own_operators.h"
#include "lowering/model/follow_release.h"
#include "lowering/model/newer_operators.h"
#include "lowering/model/reach.h"

namespace torchrun::exported {
namespace {

// "torch.ops.aten.add.Tensor" gives aten::add and Tensor.
c10::OperatorName NameOfTarget(const std::string& target) {
  const std::vector<std::string> parts = Split(target, '.');
  return {parts.at(2) + "::" + parts.at(3), parts.at(4) == "default" ? "" : parts[4]};
}

// As Python passes a number for a tensor: one that does not widen the type of the result.
Value* WrappedNumber(torch::jit::Graph& graph, Value* number) {
  return graph.insertNode(graph.create(c10::Symbol::fromQualString("torchrun::number"), {number}))
      ->output()
      ->setType(c10::TensorType::get());
}

// The interpreter's types have no Scalar that is a bool, though its operators take one. As this one may have effects,
// nothing folds it into a constant, which would be a bool again.
Value* BoolAsScalar(torch::jit::Graph& graph, Value* flag) {
  return graph.insert(c10::Symbol::fromQualString("torchrun::scalar"), {flag});
}

bool IsBool(const Argument& argument) {
  return argument.kind == Argument::kBool || argument.kind == Argument::kBoolName;
}

// libtorch finds a node's operator by the types of its inputs. These have one that takes a number there.
bool TakesNumber(const c10::FunctionSchema& schema, size_t input, std::optional<at::ScalarType> result) {
  // That of mul_ rounds the number to a half type first.
  if (schema.name() == "aten::mul_" && (result == at::kHalf || result == at::kBFloat16)) return false;
  return input == 1 && StartsWith(schema.overload_name(), "Tensor") &&
         IsOneOf(schema.name(), {"aten::add", "aten::sub", "aten::mul", "aten::div", "aten::add_", "aten::sub_",
                                 "aten::mul_", "aten::div_"});
}

}  // namespace

const c10::FunctionSchema& Importer::SchemaOf(const std::string& target) const {
  const c10::OperatorName name = NameOfTarget(target);
  auto found = IsOnlyDeclared(name.name) ? nullptr : torch::jit::findOperatorFor(name);
  if (!found && IsOneOf(Split(target, '.')[2], {"aten", "transformers"}))
    found = torch::jit::findOperatorFor({"torchrun::" + Split(target, '.')[3], name.overload_name});
  if (!found || StartsWith(name.name, "torchrun::"))
    throw UnknownOperator(source_.path, c10::toString(name).substr(0, 200), source_.torch_version);
  return found->schema();
}

Value* Importer::Converted(const Argument& argument, c10::TypePtr type, std::optional<int32_t> length) {
  if (const auto optional = type->cast<c10::OptionalType>()) {
    if (argument.kind == Argument::kNone) return ValueOf(argument);
    type = optional->getElementType();
  }
  if (const auto list = type->cast<c10::ListType>()) {
    Values items;
    for (const Argument& item : argument.items) items.push_back(Converted(item, list->getElementType()));
    if (argument.kind != Argument::kList) items.assign(length.value_or(1), Converted(argument, list->getElementType()));
    return graph_.insertNode(graph_.createList(list->getElementType(), items))->output();
  }
  Value* value = ValueOf(argument);
  const bool is_bool = value->type() == c10::BoolType::get();
  if (type == c10::TensorType::get() && (is_bool || value->type()->isSubtypeOf(*c10::NumberType::get())))
    return WrappedNumber(graph_, value);
  return As(value, is_bool && type == c10::NumberType::get() ? c10::IntType::get() : type);
}

Values Importer::ArgumentsFor(const Step& step, const c10::FunctionSchema& schema, size_t first_input) {
  for (size_t i = first_input; i < step.inputs.size(); ++i) {
    // Every argument that an operator has gained since 2.5 is None by default.
    const auto& [name, given] = step.inputs[i];
    if (given.kind != Argument::kNone && !schema.argumentIndexWithName(name))
      throw UnknownOperator(source_.path, schema.name() + "." + name.substr(0, 80), source_.torch_version);
  }
  Values arguments;
  for (const c10::Argument& wanted : schema.arguments()) {
    const Argument* given = step.Input(wanted.name());
    if (!given && !wanted.default_value()) throw Garbled(step);
    if (!given) {
      arguments.push_back(graph_.insertConstant(*wanted.default_value()));
    } else if (IsBool(*given) && c10::NumberType::get()->isSubtypeOf(*wanted.type()) && schema.is_mutable() &&
               !IsOneOf(wanted.name(), {"value", "fill_value"}) && ResultType(step) == at::kBool) {
      arguments.push_back(BoolAsScalar(graph_, ValueOf(*given)));  // as an int, it would widen what is written
    } else {
      const bool stays_a_number = TakesNumber(schema, arguments.size(), ResultType(step)) &&
                                  given->kind != Argument::kTensor && !IsBool(*given);
      arguments.push_back(Converted(*given, stays_a_number ? c10::NumberType::get() : wanted.type(), wanted.N()));
    }
  }
  return arguments;
}

Values Importer::Call(const Step& step, const c10::FunctionSchema& schema, const Values& arguments) {
  Node* node = graph_.insertNode(graph_.create(c10::Symbol::fromQualString(schema.name()), arguments, 0));
  for (const c10::Argument& result : schema.returns()) node->addOutput()->setType(result.type());
  const c10::FunctionSchema* found = node->maybeSchema();
  if (!found || found->returns().size() != schema.returns().size() || schema.is_vararg() || schema.is_varret())
    throw Garbled(step);
  ElementTypes types = InputTypes(step);
  if (const auto result = ResultType(step)) types.insert(*result);
  return FollowRelease(node, types, ReleaseOf(source_.torch_version))->outputs().vec();
}

// libtorch would drop an operator that neither gives nor writes anything, such as an assertion.
void Importer::InsertForEffect(const Step& step, const c10::FunctionSchema& schema, const Values& arguments) {
  const auto found = torch::jit::findOperatorFor(schema.operator_name());
  if (schema.is_mutable() || !found->isC10Op() || found->aliasAnalysisKind() == c10::AliasAnalysisKind::CONSERVATIVE)
    return void(Call(step, schema, arguments));
  DeclareOperators(InsertCheck(graph_, schema.operator_name(), arguments), {schema.name()});
}

// Those that only a tracer has a use for, and those that give sizes and numbers.
bool Importer::InsertSpecial(const Step& step) {
  const c10::OperatorName name = NameOfTarget(step.target);
  const auto input = [&](size_t index) { return ValueOf(step.inputs.at(index).second); };
  if (name.name == "aten::_assert_scalar") {
    InsertAssertion(graph_, As(input(0), c10::BoolType::get()), step.inputs.at(1).second.text);
  } else if (IsOneOf(name.name, {"aten::item", "aten::_local_scalar_dense", "aten::detach_"})) {
    BindAll(step, {input(0)});
  } else if (name.name == "aten::lift_fresh_copy") {
    BindAll(step, {graph_.insert(c10::aten::clone, {input(0)})});
  } else if (IsOneOf(name.name, {"aten::sym_size", "aten::sym_stride", "aten::sym_numel", "aten::sym_storage_offset",
                                 "aten::sym_is_contiguous"})) {
    const Values operands = Flat(step, 0);
    BindAll(step, {graph_.insert(c10::Symbol::aten(Split(step.target, '.')[3].substr(4)),
                                 std::vector<torch::jit::NamedValue>(operands.begin(), operands.end()))});
  } else {
    // The contract has checked the types that all others follow from.
    return IsOneOf(name.name, {"aten::_assert_tensor_metadata", "profiler::_record_function_enter_new",
                               "profiler::_record_function_exit"});
  }
  return true;
}

// A bool that is passed as an int widens the result, and libtorch's executor drops a `* 1` that would have. There, the
// type that the file records decides.
bool Importer::NeedsCast(const Step& step, const c10::FunctionSchema& schema, const Values& arguments) const {
  const auto type = ResultType(step);
  if (!type || step.outputs.size() != 1 || step.outputs[0].kind != Argument::kTensor || schema.is_mutable())
    return false;
  return std::any_of(step.inputs.begin(), step.inputs.end(), [&](const auto& input) {
    const auto index = schema.argumentIndexWithName(input.first);
    if (!index || IsTensor(arguments[*index])) return false;
    if (IsBool(input.second)) return arguments[*index]->type() == c10::IntType::get();
    return input.first == "other" && TypesIn(step.inputs[0].second) != std::vector{*type} &&
           IsOneOf(schema.name(), {"aten::add", "aten::sub", "aten::mul", "aten::div"});
  });
}

void Importer::InsertOperator(const Step& given) {
  if (InsertSpecial(given) || InsertQuantising(given)) return;
  const std::optional<Step> spelled_out = WithTypesSpelledOut(given, SchemaOf(given.target));
  const Step& step = spelled_out ? *spelled_out : given;
  const c10::FunctionSchema& schema = SchemaOf(step.target);
  const Values arguments = ArgumentsFor(step, schema);
  if (schema.returns().empty()) return InsertForEffect(step, schema, arguments);
  Values results = Call(step, schema, arguments);
  if (results.size() != step.outputs.size()) throw Garbled(step);
  results[0] = NeedsCast(step, schema, arguments)
                   ? graph_.insert(c10::aten::to, {results[0], c10::IValue(*ResultType(step))})
                   : WithTypeChecked(step, schema, results[0]);
  for (size_t i = 0; i < results.size(); ++i) Bind(step.outputs[i], results[i]);
}

}  // namespace torchrun::exported
