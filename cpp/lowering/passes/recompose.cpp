#include "lowering/passes/recompose.h"

#include <cmath>
#include <unordered_set>

#include "lowering/model/aliases.h"
#include "lowering/passes/match.h"

namespace torchrun {
namespace {

using SymbolicSizes = std::vector<exported::Size>;

SymbolicSizes Leading(const SymbolicSizes& sizes, size_t dropped) {
  return {sizes.begin(), sizes.end() - std::min(dropped, sizes.size())};
}

bool HasOrder(const Node* permute, const std::vector<int64_t>& axes) {
  return IntegersConstant(permute->input(1)) == axes;
}

class Recomposer {
 public:
  Recomposer(const GraphPtr& graph, RecordedTypes types) : aliases_(graph), types_(std::move(types)) {
    for (Node* view : NodesOf(graph, {"aten::view"})) {
      end_ = view;
      if (!AsLinear(view)) AsAttention(view);
    }
    std::vector<Node*> nodes;
    ForEachNode(graph->block(), [&](Node* node) { nodes.push_back(node); });
    // Backwards, so that what only fed a dropped node goes too.
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
      if (absorbed_.count(*node) && !(*node)->hasUses()) (*node)->destroy();
    }
  }

 private:
  // The node that makes this input of another, if it is of that kind. It goes once nothing uses it.
  // Its operands are then read later than they were, so nothing may write to them until then.
  Node* From(Node* user, size_t input, std::string_view kind, size_t inputs) {
    Node* const maker = user ? user->input(input)->node() : nullptr;
    if (!Is(maker, {kind}) || maker->inputs().size() != inputs) return nullptr;
    const auto is_written = [&](const Value* value) { return aliases_.IsWritten(value); };
    if ((is_written(maker->output()) || std::any_of(maker->inputs().begin(), maker->inputs().end(), is_written)) &&
        (maker->owningBlock() != end_->owningBlock() || WritesBetween(maker, end_)))
      return nullptr;
    absorbed_.insert(maker);
    return maker;
  }

  SymbolicSizes SizesOf(const Value* value) const {
    const auto found = types_.find(value);
    return found == types_.end() ? SymbolicSizes() : found->second->sizes;
  }

  // The view stays until the end, since the analysis knows values by their addresses.
  void Replace(Node* view, Node* product, c10::Symbol kind, at::ArrayRef<Value*> inputs) {
    Node* layer = view->owningGraph()->create(kind, inputs)->insertBefore(view)->copyMetadata(product);
    view->output()->replaceAllUsesWith(layer->output());
    types_[layer->output()] = types_.at(view->output());
    absorbed_.insert(view);
  }

  // view(addmm(bias, view(x), permute(weight))), or the same with mm.
  bool AsLinear(Node* view) {
    Node* const with_bias = From(view, 0, "aten::addmm", 5);
    Node* const product = with_bias ? with_bias : From(view, 0, "aten::mm", 2);
    const size_t first = with_bias ? 1 : 0;
    Node *rows = From(product, first, "aten::view", 2), *turned = From(product, first + 1, "aten::permute", 2);
    if (!rows || !turned || !HasOrder(turned, {1, 0}) || product->output()->uses().size() != 1 ||
        (with_bias && !(IsConstant(product->input(3), 1) && IsConstant(product->input(4), 1))))
      return false;
    const SymbolicSizes in = SizesOf(rows->input(0)), out = SizesOf(view->output());
    if (in.empty() || out.empty() || Leading(in, 1) != Leading(out, 1) ||
        SizesOf(turned->input(0)) != SymbolicSizes{out.back(), in.back()} ||
        (with_bias && SizesOf(product->input(0)) != SymbolicSizes{out.back()}))
      return false;
    Replace(view, product, c10::aten::linear,
            {rows->input(0), turned->input(0), with_bias ? product->input(0) : ConstantBefore(view, {})});
    return true;
  }

  // The expand of view(clone(expand(x))), as bmm's operands come. The clone is there only at times.
  Node* Unbatched(Node* product, size_t input) {
    Node *view = From(product, input, "aten::view", 2), *clone = From(view, 0, "aten::clone", 2);
    Node* const expand = From(clone ? clone : view, 0, "aten::expand", 3);
    if (!expand) return nullptr;
    const SymbolicSizes sizes = SizesOf(expand->input(0)), flat = SizesOf(view->output());
    const bool only_folds = sizes.size() == 4 && sizes == SizesOf(expand->output()) && flat.size() == 3 &&
                            flat[1] == sizes[2] && flat[2] == sizes[3];
    return only_folds ? expand : nullptr;
  }

  // where(not any(not (scores == -inf)), 0, softmax(scores)), which is 0 for a row that is all masked.
  Node* SafeSoftmax(Node* where) {
    Node *softmax = From(where, 2, "aten::softmax", 3), *zeros = From(where, 1, "aten::full_like", 7);
    Node* const any = From(From(where, 0, "aten::logical_not", 1), 0, "aten::any", 3);
    Node* const masked = From(From(any, 0, "aten::logical_not", 1), 0, "aten::eq", 2);
    const bool fits = softmax && zeros && masked && IsConstant(zeros->input(1), 0) &&
                      IsConstant(softmax->input(1), -1) && softmax->input(2)->mustBeNone() &&
                      IsConstant(any->input(1), -1) && IsConstant(any->input(2), true) &&
                      IsConstant(masked->input(1), -double{INFINITY}) && softmax->input(0) == masked->input(0);
    return fits ? softmax : nullptr;
  }

  void AsAttention(Node* view) {
    Node* const mixing = From(view, 0, "aten::bmm", 2);
    Node *values = Unbatched(mixing, 1), *softmax = SafeSoftmax(From(Unbatched(mixing, 0), 0, "aten::where", 3));
    Node* const masking = From(softmax, 0, "aten::add", 3);
    Node *scores = From(masking ? masking : softmax, 0, "aten::view", 2), *scoring = From(scores, 0, "aten::bmm", 2);
    Node *queries = From(Unbatched(scoring, 0), 0, "aten::mul", 2),
         *scaled = From(Unbatched(scoring, 1), 0, "aten::mul", 2);
    Node* const keys = From(scaled, 0, "aten::permute", 2);
    if (!values || !queries || !keys || !HasOrder(keys, {0, 1, 3, 2})) return;
    Value *query = queries->input(0), *key = keys->input(0), *value = values->input(0);
    const std::optional<double> root = NumberConstant(queries->input(1));
    const SymbolicSizes q = SizesOf(query), k = SizesOf(key), v = SizesOf(value);
    if (!root || NumberConstant(scaled->input(1)) != root || q.size() != 4 || k.size() != 4 ||
        Leading(q, 2) != Leading(k, 2) || Leading(k, 1) != Leading(v, 1) ||
        SizesOf(view->output()) != SymbolicSizes{q[0], q[1], q[2], v[3]} ||
        SizesOf(scores->output()) != SymbolicSizes{q[0], q[1], q[2], k[2]} ||
        SizesOf(softmax->output()) != SizesOf(scores->output()))
      return;
    if (masking && (!IsPlainSum(masking) || SizesOf(masking->input(1)).size() < 2 ||
                    types_.at(masking->input(1))->dtype != types_.at(query)->dtype))
      return;
    const auto constant = [&](const c10::IValue& given) { return ConstantBefore(view, given); };
    Replace(view, mixing, c10::aten::scaled_dot_product_attention,
            {query, key, value, masking ? masking->input(1) : constant({}), /*dropout_p=*/constant(0.0),
             /*is_causal=*/constant(false), /*scale=*/constant(*root * *root), /*enable_gqa=*/constant(false)});
  }

  const Aliases aliases_;
  RecordedTypes types_;
  const Node* end_ = nullptr;  // of the pattern that is being tried
  std::unordered_set<const Node*> absorbed_;
};

}  // namespace

void Recompose(const GraphPtr& graph, RecordedTypes types) {
  if (!NodesOf(graph, {"aten::addmm", "aten::mm", "aten::bmm"}).empty()) Recomposer(graph, std::move(types));
}

}  // namespace torchrun
