#include "lowering/patterns/cache.h"

#include "lowering/patterns/patterns.h"
#include "plan/steps/cache.h"

namespace torchrun {
namespace {

// An argument, or a leaf of one.
bool IsArgument(const Value* value) {
  const Node* maker = value->node();
  if (Is(maker, {"prim::TupleUnpack", "prim::ListUnpack", "prim::TupleIndex", "aten::__getitem__"})) {
    const auto only_unpacks = [&](const torch::jit::Use& use) {
      return use.user == maker || Is(use.user, {"torchrun::check"});
    };
    return std::all_of(maker->input(0)->uses().begin(), maker->input(0)->uses().end(), only_unpacks) &&
           IsArgument(maker->input(0));
  }
  return maker == value->owningGraph()->param_node();
}

// Whether nothing can see a write to this argument, once `write` has run.
bool IsLastUse(const Value* argument, const Node* write) {
  const auto is_harmless = [&](const torch::jit::Use& use) {
    return use.user == write || Is(use.user, {"torchrun::check", "aten::size", "aten::sym_size"});
  };
  return write->owningBlock() == write->owningGraph()->block() &&
         std::all_of(argument->uses().begin(), argument->uses().end(), is_harmless);
}

bool WritesPositions(const Node* node) { return Is(node, {"aten::index_copy_", "aten::index_put_"}); }

// Null unless it is known to be a tensor of the state, or a view of one.
const void* StorageOf(const Matcher& matcher, const Value* value) {
  while (WritesPositions(value->node()) || Is(value->node(), {"aten::slice", "aten::select", "aten::narrow"}))
    value = value->node()->input(0);
  const auto found = matcher.storages().find(value);
  return found == matcher.storages().end() ? nullptr : found->second;
}

// cache.index_copy_(axis, positions, new) and cache[:, :, positions] = new, and the forms that give a copy.
void MatchCacheWrite(Matcher& matcher, Node* write) {
  Value* const cache = write->input(0);
  plan::CacheWrite form;
  form.is_of_copy = Is(write, {"aten::index_copy", "aten::index_put"});
  const bool is_given = IsArgument(cache) && (!form.is_of_copy || IsLastUse(cache, write));
  if (!is_given && (form.is_of_copy || !IsCache(matcher, cache))) return;
  if (write->inputs().size() != 4 || !IsTensor(write->input(2))) return;
  Chain chain{{write}, {cache, write->input(2), write->input(3)}};
  if (Is(write, {"aten::index_copy", "aten::index_copy_"})) {
    form.axis = NumberConstant(write->input(1)).value_or(INT32_MAX);
  } else {
    Node* const list = write->input(1)->node();
    if (!Is(list, {"prim::ListConstruct"}) || list->inputs().empty() || OnlyUser(list->output()) != write ||
        list->owningBlock() != write->owningBlock() || !IsConstant(write->input(3), false) ||
        !std::all_of(list->inputs().begin(), list->inputs().end() - 1,
                     [](const Value* each) { return each->mustBeNone(); }))
      return;
    form.axis = list->inputs().size() - 1;
    form.counts_back = true;
    chain = {{list, write}, {cache, list->inputs().back(), write->input(2)}};
  }
  if (std::abs(form.axis) < plan::kMostAxes) matcher.Add(rewrite::kPackedAttention, {chain, plan::WriteCache(form)});
}

}  // namespace

bool IsCache(const Matcher& matcher, const Value* value) {
  const Node* const maker = value->node();
  if (Is(maker,
         {"aten::index_copy", "aten::index_copy_", "aten::index_put", "aten::index_put_", "aten::slice_scatter"}))
    return IsArgument(maker->input(0)) || IsCache(matcher, maker->input(0));
  if (Is(maker, {"aten::cat"})) {
    const Node* const list = maker->input(0)->node();
    return Is(list, {"prim::ListConstruct"}) && list->inputs().size() == 2 && IsArgument(list->input(0));
  }
  if (Is(maker, {"aten::slice", "aten::select", "aten::narrow", "aten::transpose", "aten::permute", "aten::alias",
                 "aten::to", "aten::expand"}))
    return IsCache(matcher, maker->input(0));
  return maker->kind() == c10::prim::GetAttr || (IsArgument(value) && !matcher.IsStable(value));
}

bool ChangesBetween(const Matcher& matcher, const Value* cache, const Node* earlier, const Node* later) {
  const void* const own = StorageOf(matcher, cache);
  return WritesBetween(earlier, later, [&](const Node* node) {
    const void* const written = WritesPositions(node) ? StorageOf(matcher, node->input(0)) : nullptr;
    return own && written && written != own;
  });
}

void MatchCacheWrites(Matcher& matcher) {
  if (!matcher.WantsOurs(rewrite::kPackedAttention)) return;
  for (Node* write : matcher.Find({"aten::index_copy", "aten::index_copy_", "aten::index_put", "aten::index_put_"}))
    MatchCacheWrite(matcher, write);
}

}  // namespace torchrun
