#include "lowering/census.h"

#include <ATen/core/function_schema.h>
#include <ATen/record_function.h>
#include <c10/util/ScopeExit.h>

#include "base/text.h"

namespace torchrun {
namespace {

struct Taking {
  OperatorCounts counts;
  int depth = 0;
  bool has_copied = false;
  int64_t items_read = 0;
};

thread_local Taking* taking = nullptr;

template <typename Values>
int64_t ItemsOf(const Values& values) {
  int64_t items = 0;
  for (const c10::IValue& value : values) {
    if (value.isTensor() && value.toTensor().defined()) items += value.toTensor().numel();
    if (value.isTensorList()) items += ItemsOf(value.toListRef());
  }
  return items;
}

std::unique_ptr<at::ObserverContext> EnterOperator(const at::RecordFunction& call) {
  if (!taking) return nullptr;  // a thread that the model forked
  if (taking->depth++ == 0) {
    taking->has_copied = false;
    taking->items_read = ItemsOf(call.inputs());
  }
  taking->has_copied |= std::string_view(call.name()) == "aten::copy_";
  return nullptr;
}

void LeaveOperator(const at::RecordFunction& call, at::ObserverContext*) {
  if (!taking || --taking->depth > 0 || StartsWith(call.name(), "torchrun::")) return;
  const auto schema = call.operator_schema();
  const c10::AliasInfo* alias = schema && !schema->returns().empty() ? schema->returns()[0].alias_info() : nullptr;
  if (alias && !alias->isWrite() && !taking->has_copied) return;
  OperatorCount& count = taking->counts[call.name()];
  ++count.calls;
  count.items_read += taking->items_read;
  count.items_written += ItemsOf(call.outputs());
}

}  // namespace

OperatorCounts CountOperators(const std::function<void()>& call) {
  Taking own;
  taking = &own;
  const auto observer = at::addThreadLocalCallback(at::RecordFunctionCallback(EnterOperator, LeaveOperator)
                                                       .needsInputs(true)
                                                       .needsOutputs(true)
                                                       .scopes({at::RecordScope::FUNCTION}));
  const auto stop = c10::make_scope_exit([&] {
    at::removeCallback(observer);
    taking = nullptr;
  });
  call();
  return std::move(own.counts);
}

}  // namespace torchrun
