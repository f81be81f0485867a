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
};

thread_local Taking* taking = nullptr;

std::unique_ptr<at::ObserverContext> EnterOperator(const at::RecordFunction& call) {
  if (!taking) return nullptr;  // a thread that the model forked
  if (taking->depth++ == 0) taking->has_copied = false;
  taking->has_copied |= std::string_view(call.name()) == "aten::copy_";
  return nullptr;
}

void LeaveOperator(const at::RecordFunction& call, at::ObserverContext*) {
  if (!taking || --taking->depth > 0 || StartsWith(call.name(), "torchrun::")) return;
  const auto schema = call.operator_schema();
  const c10::AliasInfo* alias = schema && !schema->returns().empty() ? schema->returns()[0].alias_info() : nullptr;
  if (!alias || alias->isWrite() || taking->has_copied) ++taking->counts[call.name()];
}

}  // namespace

OperatorCounts CountOperators(const std::function<void()>& call) {
  Taking own;
  taking = &own;
  const auto observer = at::addThreadLocalCallback(
      at::RecordFunctionCallback(EnterOperator, LeaveOperator).scopes({at::RecordScope::FUNCTION}));
  const auto stop = c10::make_scope_exit([&] {
    at::removeCallback(observer);
    taking = nullptr;
  });
  call();
  return std::move(own.counts);
}

}  // namespace torchrun
