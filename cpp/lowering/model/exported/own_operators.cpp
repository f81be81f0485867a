#include "lowering/model/exported/own_operators.h"

#include <ATen/ScalarOps.h>
#include <torch/csrc/jit/runtime/custom_operator.h>
#include <torch/csrc/jit/runtime/jit_exception.h>
#include <torch/version.h>

#include <mutex>

#include "base/model_file.h"
#include "lowering/model/convert.h"

namespace torchrun::exported {
namespace {

using CheckFunction = std::function<void(at::ArrayRef<c10::IValue>)>;

CheckFunction ParseCheck(const std::string& text) {
  const Json given = Json::parse(text);
  if (given.contains("contract"))
    return [contract = Contract::FromJson(given["contract"])](auto arguments) { contract->Check(arguments); };
  const auto found = torch::jit::findOperatorFor({given.at("operator"), given.at("overload")});
  TORCH_CHECK(found, "Unknown builtin op: ", given["operator"].get<std::string>());
  return [found](at::ArrayRef<c10::IValue> arguments) {
    TORCH_CHECK(arguments.size() == found->schema().arguments().size(), "a check has the wrong arguments");
    Stack stack = arguments.vec();
    found->getOperation()(stack);
  };
}

// A graph's code holds the same string for every call, so each is parsed once.
std::shared_ptr<const CheckFunction> CheckSpelledBy(const c10::IValue& text) {
  using Entry = std::pair<c10::IValue, std::shared_ptr<const CheckFunction>>;
  static std::mutex mutex;
  static auto& parsed = *new std::map<const void*, Entry>;
  const std::lock_guard lock(mutex);
  if (const auto found = parsed.find(text.internalToPointer()); found != parsed.end()) return found->second.second;
  for (auto entry = parsed.begin(); entry != parsed.end();)
    entry = entry->second.first.use_count() == 1 ? parsed.erase(entry) : std::next(entry);
  const auto check = std::make_shared<const CheckFunction>(ParseCheck(text.toStringRef()));
  parsed[text.internalToPointer()] = {text, check};
  return check;
}

void RunCheck(Stack& stack) {
  const size_t count = torch::jit::pop(stack).toInt();
  const auto inputs = torch::jit::last(stack, count);
  try {
    (*CheckSpelledBy(inputs[0]))(inputs.slice(1));
  } catch (const std::exception& error) {
    throw torch::jit::JITException(error.what());
  }
  torch::jit::drop(stack, count);
  stack.emplace_back(true);
}

void CheckType(Stack& stack) {
  const c10::IValue version = torch::jit::pop(stack), name = torch::jit::pop(stack);
  const at::ScalarType recorded = torch::jit::pop(stack).toScalarType(), made = stack.back().toTensor().scalar_type();
  if (made == recorded) return;
  throw OfNewerPyTorch("The model's aten::" + name.toStringRef() + " gives " + NameOf(made) +
                           " on PyTorch " TORCH_VERSION ", and its file records " + NameOf(recorded) + ".",
                       version.toStringRef());
}

void WrapNumber(Stack& stack) { stack.back() = at::native::wrapped_scalar_tensor(stack.back().toScalar()); }

Node* InsertSpelledCheck(torch::jit::Graph& graph, const Json& check, at::ArrayRef<Value*> arguments) {
  const std::string text = check.dump(-1, ' ', /*ensure_ascii=*/true);
  Node* call = graph.create(c10::Symbol::fromQualString("torchrun::check"), {graph.insertConstant(text)});
  for (Value* argument : arguments) call->addInput(argument);
  // An assertion that always holds keeps libtorch from dropping the call as unused.
  InsertAssertion(graph, graph.insertNode(call)->output()->setType(c10::BoolType::get()), "");
  return call;
}

}  // namespace

void RegisterOwnOperators() {
  using Kind = c10::AliasAnalysisKind;
  const auto define = [](const char* schema, void (*run)(Stack&), Kind kind) {
    return torch::jit::Operator(schema, torch::jit::Operation(run), kind);
  };
  // As the last two may have effects, nothing folds them into constants.
  static const torch::jit::RegisterOperators registered({
      define("torchrun::check(str spelling, ...) -> bool", RunCheck, Kind::PURE_FUNCTION),
      define("torchrun::number(Any number) -> Tensor", WrapNumber, Kind::FROM_SCHEMA),
      define("torchrun::of_type(Tensor(a) self, int dtype, str name, str version) -> Tensor(a)", CheckType,
             Kind::FROM_SCHEMA),
      define(
          "torchrun::scalar(bool flag) -> Scalar", [](Stack&) {}, Kind::CONSERVATIVE),
      define(
          "torchrun::negative_zero() -> float", [](Stack& stack) { stack.emplace_back(-0.0); }, Kind::CONSERVATIVE),
  });
}

Node* InsertCheck(torch::jit::Graph& graph, const Contract& contract, at::ArrayRef<Value*> arguments) {
  return InsertSpelledCheck(graph, {{"contract", contract.ToJson()}}, arguments);
}

Node* InsertCheck(torch::jit::Graph& graph, const c10::OperatorName& name, at::ArrayRef<Value*> arguments) {
  return InsertSpelledCheck(graph, {{"operator", name.name}, {"overload", name.overload_name}}, arguments);
}

void InsertAssertion(torch::jit::Graph& graph, Value* holds, const std::string& message) {
  Node* branch = graph.insertNode(graph.create(c10::prim::If, {holds}, 0));
  branch->addBlock();
  const torch::jit::WithInsertPoint otherwise(branch->addBlock());
  graph.insert(c10::prim::RaiseException, {message, "builtins.RuntimeError"});
}

}  // namespace torchrun::exported
