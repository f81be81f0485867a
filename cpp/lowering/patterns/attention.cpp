// Attention, as one operator or written out as products and a softmax.
#include "plan/steps/attention.h"

#include "lowering/patterns/cache.h"
#include "lowering/patterns/patterns.h"
#include "lowering/patterns/repeated_heads.h"

namespace torchrun {
namespace {

bool IsProduct(const Node* node) { return Is(node, {"aten::matmul", "aten::bmm"}) && node->inputs().size() == 2; }

// Where the key and the value are repeated for the query's heads, the chain takes that in, and gets their sources.
// `transposition` is the key's, if it has one.
plan::KeysAndValues ReadKeysAndValues(const Matcher& matcher, Chain& chain, Node* transposition = nullptr) {
  Value *&key = chain.inputs[1], *&value = chain.inputs[2];
  const Node* const last = chain.nodes.back();
  const auto keys = FindRepeatedHeads(matcher, transposition ? transposition->input(0) : key, last),
             values = FindRepeatedHeads(matcher, value, last);
  const bool shares_heads = keys && values && keys->times == values->times;
  if (shares_heads) {
    key = keys->source;
    value = values->source;
    if (transposition) chain.nodes.insert(chain.nodes.begin(), transposition);
    for (const auto& repeated : {values, keys})
      chain.nodes.insert(chain.nodes.begin(), repeated->nodes.begin(), repeated->nodes.end());
  }
  return {shares_heads, /*skips_hidden=*/IsCache(matcher, key) && IsCache(matcher, value)};
}

// Of the last two of four axes.
bool TransposesHeads(const Node* node) {
  if (!Is(node, {"aten::transpose"}) || !OnlyUser(node->output())) return false;
  const auto axis = [&](int input) { return static_cast<int64_t>(NumberConstant(node->input(input)).value_or(0)) & 3; };
  return axis(1) + axis(2) == 5;
}

// The number of tanh(scores / number) * number, from its division.
std::optional<double> CapFrom(const Node* division) {
  if (!Is(division, {"aten::div"}) || division->inputs().size() != 2) return std::nullopt;
  const std::optional<double> cap = NumberConstant(division->input(1));
  const Node *const tanh = OnlyUser(division->output()), *const product = Is(tanh, {"aten::tanh"})
                                                                              ? OnlyUser(tanh->output())
                                                                              : nullptr;
  const bool fits = cap && std::isnormal(static_cast<float>(*cap)) && Is(product, {"aten::mul"}) &&
                    WithNumber(product->output(), "mul", *cap);
  return fits ? cap : std::nullopt;
}

// Follows the scores from the product that makes them.
void MatchWrittenOut(Matcher& matcher, Node* product) {
  const bool adds_mask = product->kind() == c10::aten::baddbmm;
  if (adds_mask ? product->inputs().size() != 5 || !IsConstant(product->input(3), 1) : !IsProduct(product)) return;
  Chain chain{{product},
              {product->input(adds_mask), product->input(1 + adds_mask), nullptr, nullptr, nullptr, nullptr}};
  Value *&value = chain.inputs[2], *&mask = chain.inputs[3], *&scale = chain.inputs[4], *&fill = chain.inputs[5];
  if (adds_mask) {
    mask = product->input(0);
    scale = product->input(4);
  }
  plan::WrittenAttention form;
  Node* next = matcher.Next(chain, /*reads_caches=*/true);
  const auto scores_are_first = [&] { return next->input(0) == chain.nodes.back()->output(); };
  const auto advance = [&] {
    chain.nodes.push_back(next);
    next = matcher.Next(chain, /*reads_caches=*/true);
  };
  if (!adds_mask && (IsArithmetic(next, "mul") || IsArithmetic(next, "div"))) {
    form.divides = IsArithmetic(next, "div");
    if (form.divides && !scores_are_first()) return;
    scale = next->input(scores_are_first());
    advance();
  }
  if (const std::optional<double> cap = adds_mask ? std::nullopt : CapFrom(next)) {
    form.cap = *cap;
    for (int taken = 0; taken < 3; ++taken) {
      if (!next) return;
      advance();
    }
  }
  if (!adds_mask && IsPlainSum(next)) {
    mask = next->input(scores_are_first());
    advance();
  } else if (!adds_mask && Is(next, {"aten::masked_fill"}) && scores_are_first()) {
    form.mask_hides = true;
    mask = next->input(1);
    fill = next->input(2);
    advance();
  }
  if (!Is(next, {"aten::softmax"}) || !NumberConstant(next->input(1)) ||
      !(next->input(2)->mustBeNone() || IsFloatType(next->input(2))))
    return;
  form.axis = *NumberConstant(next->input(1));
  advance();
  const auto is_constant = [](const Value* input) { return input->node()->kind() == c10::prim::Constant; };
  if (Is(next, {"aten::to"}) && IsFloatType(next->input(1)) &&
      std::all_of(next->inputs().begin() + 1, next->inputs().end(), is_constant))
    advance();
  if (!IsProduct(next) || !scores_are_first()) return;
  value = next->input(1);
  form.needs_three_axes = product->kind() != c10::aten::matmul || next->kind() != c10::aten::matmul;
  chain.nodes.push_back(next);
  Node* const key = chain.inputs[1]->node();
  form.reading = TransposesHeads(key) && !form.needs_three_axes
                     ? ReadKeysAndValues(matcher, chain, key)
                     : plan::KeysAndValues{false, IsCache(matcher, chain.inputs[1]) && IsCache(matcher, value)};
  matcher.Add(rewrite::kPackedAttention, {chain, plan::Attention(form)});
}

}  // namespace

void MatchAttention(Matcher& matcher) {
  if (!matcher.WantsOurs(rewrite::kPackedAttention)) return;
  for (Node* node : matcher.Find({"aten::scaled_dot_product_attention"})) {
    if (node->inputs().size() != 8 || !matcher.MayChangeLayout(node)) continue;
    Chain chain{{node}, node->inputs().vec()};
    const plan::KeysAndValues reading = ReadKeysAndValues(matcher, chain);
    matcher.Add(rewrite::kPackedAttention, {chain, plan::AttentionOperator(reading)});
  }
  for (Node* node : matcher.Find({"aten::matmul", "aten::bmm", "aten::baddbmm"})) MatchWrittenOut(matcher, node);
  for (Node* node : matcher.Find({"aten::matmul", "aten::bmm"})) {
    if (!IsProduct(node) || !matcher.MayChangeLayout(node)) continue;
    matcher.Add(rewrite::kPackedAttention,
                {{{node}, node->inputs().vec()}, plan::BatchedProduct(node->kind() == c10::aten::bmm)});
  }
}

}  // namespace torchrun
