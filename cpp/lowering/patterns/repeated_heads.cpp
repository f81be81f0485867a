#include "lowering/patterns/repeated_heads.h"

#include "lowering/patterns/cache.h"

namespace torchrun {
namespace {

// A constant, or the value that gives it.
using ListItem = std::variant<int64_t, const Value*>;

std::vector<ListItem> SizesIn(const Value* list) {
  if (const auto constants = IntegersConstant(list)) return {constants->begin(), constants->end()};
  std::vector<ListItem> items;
  if (list->node()->kind() != c10::prim::ListConstruct) return items;
  for (const Value* item : list->node()->inputs()) {
    const auto constant = torch::jit::constant_as<int64_t>(item);
    items.push_back(constant ? ListItem(*constant) : ListItem(item));
  }
  return items;
}

int64_t KnownSize(const ListItem& item) {
  const int64_t* const size = std::get_if<int64_t>(&item);
  return size && *size > 0 && *size < INT32_MAX ? *size : 0;
}

// How often x[:, :, None].expand(expanded).reshape(joined) repeats each head. 0 if it may do anything else.
int64_t TimesRepeated(const std::vector<ListItem>& expanded, const std::vector<ListItem>& joined) {
  if (expanded.size() != 5 || joined.size() != 4) return 0;
  const auto is_kept = [&](int before, int after) {
    return expanded[before] == joined[after] && joined[after] != ListItem(int64_t{-1});
  };
  const int64_t times = KnownSize(expanded[2]);
  const bool joins_heads = KnownSize(joined[1]) && KnownSize(joined[1]) == KnownSize(expanded[1]) * times;
  return joins_heads && is_kept(0, 0) + is_kept(3, 2) + is_kept(4, 3) >= 2 ? times : 0;
}

}  // namespace

std::optional<RepeatedHeads> FindRepeatedHeads(const Matcher& matcher, Value* value, const Node* user) {
  RepeatedHeads found{value, 0, {}};
  const auto take = [&](Kinds kinds) -> Node* {
    Node* const maker = found.source->node();
    if (!Is(maker, kinds) || !OnlyUser(found.source) || maker->owningBlock() != user->owningBlock()) return nullptr;
    found.nodes.insert(found.nodes.begin(), maker);
    found.source = maker->input(0);
    return maker;
  };
  if (const Node* repeat = take({"aten::repeat_interleave"})) {
    if (repeat->inputs().size() == 4 && IsConstant(repeat->input(2), 1))
      found.times = NumberConstant(repeat->input(1)).value_or(0);
  } else if (const Node* join = take({"aten::reshape", "aten::view", "aten::_unsafe_view"})) {
    take({"aten::clone", "aten::contiguous"});
    const Node *const expand = take({"aten::expand"}), *const unsqueeze = expand ? take({"aten::unsqueeze"}) : nullptr;
    if (unsqueeze && IsConstant(unsqueeze->input(1), 2))
      found.times = TimesRepeated(SizesIn(expand->input(1)), SizesIn(join->input(1)));
  }
  if (found.times < 1 || ChangesBetween(matcher, found.source, found.nodes[0], user)) return std::nullopt;
  return found;
}

}  // namespace torchrun
