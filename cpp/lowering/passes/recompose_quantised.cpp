#include "lowering/passes/recompose_quantised.h"

#include "lowering/model/aliases.h"
#include "lowering/model/exported/importer.h"
#include "lowering/model/grid_operators.h"
#include "lowering/passes/match.h"

namespace torchrun {
namespace {

// Reads the arithmetic that rounds a tensor to bytes, and that which chooses its scale.
class RoundingReader {
 public:
  using Sizes = std::vector<exported::Size>;
  using Choice = QuantisingFacts::Choice;

  // bytes = clamp(round(x / scale) + zero_point, low, high)
  struct Rounding {
    Value *x, *scale, *zero_point;
    Node* cast;
    int64_t low, high;
    std::optional<kernels::OwnGrid> own;
  };

  RoundingReader(const GraphPtr& graph, const RecordedTypes& types, const QuantisingFacts& facts)
      : aliases_(graph), types_(types), facts_(facts) {
    for (const Choice& choice : facts.choices) choices_.emplace(Origin(choice.scale), &choice);
  }

  Sizes SizesOf(const Value* value) const { return types_.count(value) ? types_.at(value)->sizes : Sizes(); }
  std::optional<at::ScalarType> TypeOf(const Value* value) const {
    return types_.count(value) ? std::optional(exported::ScalarTypeOf(types_.at(value)->dtype, "The model"))
                               : CastType(value->node());
  }

  // Whether it gives its first input as it is.
  bool IsIdle(const Node* node) const {
    if (Is(node, {"torchrun::of_type"})) return true;
    if (CastType(node)) return CastType(node) == TypeOf(node->input(0));
    return IsReshape(node) && types_.count(node->output()) && types_.count(node->input(0)) &&
           SizesOf(node->output()) == SizesOf(node->input(0));
  }
  Value* Plain(Value* value) const {
    while (IsIdle(value->node())) value = value->node()->input(0);
    return value;
  }

  // The node that makes this input of another, if it is that operator with no `alpha` or rounding mode.
  Node* Maker(Node* user, size_t input, std::string_view name) const {
    Node* const node = user ? Plain(user->input(input))->node() : nullptr;
    return IsPlainly(node, name) ? node : nullptr;
  }
  static bool IsPlainly(const Node* node, std::string_view name) {
    if (!node || !node->kind().is_aten() || node->kind().toUnqualString() != name) return false;
    if (name == "round" || name == "div") return node->inputs().size() == (name == "div" ? 2 : 1);
    return !node->hasNamedInput("alpha") || IsConstant(node->namedInput("alpha"), 1);
  }

  // Where the numbers of a scale or a zero point come from, in whatever shape and type.
  static Value* Origin(Value* value) {
    for (;; value = value->node()->input(0)) {
      const Node* const node = value->node();
      const bool keeps_numbers = IsReshape(node) || Is(node, {"torchrun::of_type", "torchrun::number", "aten::item"}) ||
                                 Is(node, {"aten::Float"}) || CastType(node) == at::kFloat ||
                                 CastType(node) == at::kDouble;
      if (!keeps_numbers) return value;
    }
  }
  static bool AreSame(Value* one, Value* other) {
    if (!one || !other) return false;
    return Origin(one) == Origin(other) || (NumberConstant(one) && NumberConstant(one) == NumberConstant(other));
  }

  // Null unless this input has one number for each row of x, or one for all.
  Value* Parameter(Node* user, size_t input, const Value* x) const {
    Value* value = user ? user->input(input) : nullptr;
    while (value && !types_.count(value) && CastType(value->node()) == at::kFloat) value = value->node()->input(0);
    if (!value || !IsTensor(value) || facts_.for_rows.count(value)) return value;
    const Sizes own = SizesOf(value), rows = SizesOf(x);
    const bool fits = IsSingle(value) ? own.size() <= rows.size()
                                      : !own.empty() && own.size() == rows.size() && own.back().IsAlways(1) &&
                                            std::equal(own.begin(), own.end() - 1, rows.begin());
    return fits ? value : nullptr;
  }

  std::optional<Rounding> Read(Value* bytes) const {
    Node* const cast = Plain(bytes)->node();
    if (!IsByte(CastType(cast))) return std::nullopt;
    Node *const clamp = Maker(cast, 0, "clamp"), *const early_sum = Maker(Maker(clamp, 0, "round"), 0, "add");
    Node* const sum = early_sum ? early_sum : Maker(clamp, 0, "add");
    Node* const product = Maker(early_sum ? sum : Maker(sum, 0, "round"), 0, "mul");
    if (!product) return std::nullopt;
    const auto low = torch::jit::toIValue(clamp->input(1)), high = torch::jit::toIValue(clamp->input(2));
    Value* const x = Plain(product->input(0));
    if (!low || !low->isInt() || !high || !high->isInt() || TypeOf(x) != at::kFloat) return std::nullopt;
    Rounding rounding{x, Inverted(product, x), Parameter(sum, 1, x), cast, low->toInt(), high->toInt(), {}};
    const int64_t least = CastType(cast) == at::kChar ? -128 : 0;
    if (!rounding.scale || !rounding.zero_point || rounding.low < least || rounding.high > least + 255 ||
        rounding.low > 0 || rounding.high <= 0)
      return std::nullopt;
    const std::optional<Choice> choice = ChoiceOf(rounding);
    if (choice ? !Agrees(*choice, rounding, early_sum) : early_sum || !IsFixed(rounding)) return std::nullopt;
    if (choice) rounding.own = choice->grid;
    return MayBeChanged(x, choice ? choice->first : product, cast) ? std::nullopt : std::optional(rounding);
  }

  // Whether its bytes, scale and zero point are still the same at this later node.
  bool Lasts(const Rounding& rounding, const Node* until) const {
    for (const Value* value : {rounding.cast->output(), rounding.scale, rounding.zero_point}) {
      if (MayBeChanged(value, rounding.cast, until)) return false;
    }
    return true;
  }

  bool MayBeChanged(const Value* value, const Node* from, const Node* until) const {
    return aliases_.IsWritten(value) && (from->owningBlock() != until->owningBlock() || WritesBetween(from, until));
  }

  bool IsSingle(const Value* value) const {
    const Sizes sizes = SizesOf(value);
    return !IsTensor(value) ||
           (types_.count(value) &&
            std::all_of(sizes.begin(), sizes.end(), [](const exported::Size& size) { return size.IsAlways(1); }));
  }

 private:
  // The scale of x * (1 / scale).
  Value* Inverted(Node* product, const Value* x) const {
    if (Node* quotient = Maker(product, 1, "div"); quotient && !IsTensor(quotient->output()))
      return IsConstant(quotient->input(0), 1) ? quotient->input(1) : nullptr;
    Node* const by_one = Maker(product, 1, "mul");
    if (by_one && !IsConstant(by_one->input(1), 1)) return nullptr;
    return Parameter(by_one ? Maker(by_one, 0, "reciprocal") : Maker(product, 1, "reciprocal"), 0, x);
  }

  bool IsFixed(const Rounding& rounding) const {
    const Value *const scale = Origin(rounding.scale), *const zero_point = Origin(rounding.zero_point);
    const std::optional<at::ScalarType> zero_type = TypeOf(zero_point);
    return IsSingle(scale) && IsSingle(zero_point) && (!IsTensor(rounding.scale) || TypeOf(scale) == at::kFloat) &&
           (zero_type ? at::isIntegralType(*zero_type, false) : zero_point->type() == c10::IntType::get());
  }

  bool Agrees(const Choice& choice, const Rounding& rounding, bool adds_first) const {
    const kernels::OwnGrid& grid = choice.grid;
    const bool is_nudged = grid.rule == kernels::OwnGrid::kNudged;
    // choose_qparams gives doubles, and only quantize_per_tensor multiplies by those as floats.
    const bool is_in_doubles = IsTensor(rounding.scale) && CastType(choice.scale->node()) == at::kDouble;
    const bool adds_nothing = grid.rule == kernels::OwnGrid::kSymmetric && grid.middle() == 0;
    return Plain(choice.x) == rounding.x && AreSame(choice.zero_point, rounding.zero_point) && grid.IsValid() &&
           grid.low == rounding.low && grid.high == rounding.high && is_in_doubles == is_nudged &&
           (adds_nothing || adds_first == is_nudged);
  }

  std::optional<Choice> ChoiceOf(const Rounding& rounding) const {
    const auto found = choices_.find(Origin(rounding.scale));
    return found == choices_.end() ? DecomposedChoice(rounding) : *found->second;
  }

  // Whether it makes a tensor that is all this number.
  static bool IsFilled(const Node* node, double number) {
    return Is(node, {"aten::full_like"}) && IsConstant(node->input(1), number);
  }

  // The amin of minimum(amin(x), 0), or the same for the maximum.
  Node* Extreme(Node* bound, std::string_view name) const {
    return bound && IsFilled(Plain(bound->input(1))->node(), 0) ? Maker(bound, 0, name) : nullptr;
  }

  // torchao's choose_qparams_affine, as run_decompositions() leaves it.
  std::optional<Choice> DecomposedChoice(const Rounding& rounding) const {
    Node* const scale = Origin(rounding.scale)->node();
    Node* const quotient = IsPlainly(scale, "clamp") ? Maker(scale, 0, "div") : nullptr;
    Node *const range = Maker(quotient, 0, "sub"), *const peak = Maker(quotient, 0, "maximum");
    Node* const least = range ? Maker(range, 1, "minimum") : Maker(Maker(peak, 0, "neg"), 0, "minimum");
    Node* const amin = Extreme(least, "amin");
    Node* const amax = Extreme(range ? Maker(range, 0, "maximum") : Maker(peak, 1, "maximum"), "amax");
    if (!amin || !amax || Plain(amin->input(0)) != Plain(amax->input(0)) || !scale->input(2)->mustBeNone())
      return std::nullopt;
    const auto levels = NumberConstant(quotient->input(1)), least_scale = NumberConstant(scale->input(1));
    const auto axes = IntegersConstant(amin->input(1));
    if (!levels || !least_scale || !axes || axes != IntegersConstant(amax->input(1)) ||
        SizesOf(amin->output()) != SizesOf(amax->output()) || TypeOf(scale->output()) != at::kFloat)
      return std::nullopt;
    const int64_t rank = SizesOf(amin->input(0)).size();
    const kernels::OwnGrid grid{range ? kernels::OwnGrid::kAffine : kernels::OwnGrid::kSymmetric,
                                axes == std::vector{rank - 1},
                                static_cast<float>(*levels),
                                static_cast<float>(*least_scale),
                                static_cast<int>(rounding.low),
                                static_cast<int>(rounding.high)};
    Node* zero_point = Origin(rounding.zero_point)->node();
    if (CastType(zero_point) == at::kInt || CastType(zero_point) == CastType(rounding.cast))
      zero_point = Origin(zero_point->input(0))->node();
    const bool fits = range ? IsAffineZeroPoint(zero_point, least, scale, grid) : IsFilled(zero_point, grid.middle());
    if (!fits || !(grid.is_per_row || IsSingle(amin->output()))) return std::nullopt;
    return Choice{amin->input(0), scale->output(), rounding.zero_point, amin->isBefore(amax) ? amin : amax, grid};
  }

  // clamp(low - round(least / scale), low, high)
  bool IsAffineZeroPoint(Node* clamp, const Node* least, const Node* scale, const kernels::OwnGrid& grid) const {
    Node* const difference = IsPlainly(clamp, "clamp") ? Maker(clamp, 0, "sub") : nullptr;
    Node* const quotient = Maker(Maker(difference, 1, "round"), 0, "div");
    return quotient && Maker(quotient, 0, "minimum") == least && Maker(quotient, 1, "clamp") == scale &&
           IsConstant(Origin(difference->input(0)), grid.low) && IsConstant(clamp->input(1), grid.low) &&
           IsConstant(clamp->input(2), grid.high);
  }

  const Aliases aliases_;
  const RecordedTypes& types_;
  const QuantisingFacts& facts_;
  std::unordered_map<const Value*, const Choice*> choices_;  // by their scales' origins
};

// It finds all before it changes any, since the analysis holds only until then.
class QuantisedRecomposer : RoundingReader {
 public:
  QuantisedRecomposer(const GraphPtr& graph, RecordedTypes& types, const QuantisingFacts& facts)
      : RoundingReader(graph, types, facts), graph_(*graph), types_(types) {
    for (Node* product : NodesOf(graph, {"aten::mul"})) FindDequantising(product);
    for (Node* product : NodesOf(graph, {"aten::mm", "aten::_int_mm"})) FindLinear(product);
    for (const auto& [results, rounding] : roundings_) {
      Value* const rounded = InsertRounding(rounding, results[0]);
      for (Value* result : results) Replace(result, rounded);
    }
    for (const Linear& linear : linears_) Replace(linear.end, InsertLinear(linear));
    DropReplaced();
  }

 private:
  struct Linear {
    Node* product;
    Value* end;
    Value* x = nullptr;
    std::optional<Rounding> rounding = {};
    bool keeps_zero_point = false;  // the bytes are multiplied as they are
    Value *weight_scales = nullptr, *bias = nullptr;
    std::vector<Node*> writes = {};
  };

  // (bytes - zero_point) * scale
  void FindDequantising(Node* product) {
    Node* const difference = Maker(product, 0, "sub");
    if (!difference || !IsTensor(product->output())) return;
    Value *bytes = Plain(difference->input(0)), *end = product->output();
    const bool is_widened = CastType(bytes->node()) == at::kFloat;
    const std::optional<Rounding> rounding = Read(is_widened ? bytes->node()->input(0) : bytes);
    if (!rounding || !AreSame(Parameter(difference, 1, rounding->x), rounding->zero_point) ||
        !AreSame(Parameter(product, 1, rounding->x), rounding->scale) || !Lasts(*rounding, product))
      return;
    if (!is_widened && IsByte(TypeOf(difference->input(1)))) return;  // the difference would wrap around
    if (Node* cast = OnlyUser(end); CastType(cast) == at::kFloat) end = cast->output();
    if (TypeOf(end) != at::kFloat) return;
    std::vector<Value*> results{end};
    for (Node* user = OnlyUser(end); user && IsIdle(user); user = OnlyUser(user->output()))
      results.push_back(user->output());
    roundings_.emplace_back(results, *rounding);
  }

  // The only user of the layer so far, if it is that operator on its result, or the same in place.
  Node* Next(Linear& linear, const std::string& name) const {
    Node* user = OnlyUser(linear.end);
    for (; user && IsIdle(user); user = OnlyUser(linear.end)) linear.end = user->output();
    return (IsPlainly(user, name) || IsPlainly(user, name + "_")) && user->input(0) == linear.end ? user : nullptr;
  }

  static void Take(Linear& linear, Node* node) {
    linear.end = node->output();
    if (node->schema().is_mutable()) linear.writes.push_back(node);
  }

  // Takes any reshapes that end with the rows as x has them.
  void TakeReshapes(Linear& linear) const {
    Sizes wanted = SizesOf(linear.x);
    wanted.back() = SizesOf(linear.product->output()).back();
    for (Node* user = OnlyUser(linear.end); user && (IsReshape(user) || IsIdle(user));
         user = OnlyUser(user->output())) {
      if (SizesOf(user->output()) == wanted) linear.end = user->output();
    }
  }

  // The tensor whose rows these are.
  Value* Unflattened(Value* rows) const {
    const Sizes sizes = SizesOf(rows);
    while (IsReshape(rows->node()) && !SizesOf(rows->node()->input(0)).empty() &&
           SizesOf(rows->node()->input(0)).back() == sizes.back()) {
      rows = rows->node()->input(0);
      if (SizesOf(rows).size() != 2) break;
    }
    return rows;
  }

  bool ComesFromBytes(const Value* weight) const {
    for (int steps_left = 12; steps_left > 0 && !weight->node()->inputs().empty(); --steps_left) {
      if (IsByte(TypeOf(weight))) return true;
      weight = weight->node()->input(0);
    }
    return false;
  }

  // Whether it has the sum of each filter of the transposed weight.
  bool SumsFilters(Node* sum, Value* transposed) const {
    if (!IsPlainly(sum, "sum") || sum->inputs().size() != 4) return false;
    const auto axes = IntegersConstant(sum->input(1));
    if (sum->input(0) == transposed) return axes == std::vector<int64_t>{0};
    return IsTransposition(transposed->node()) && sum->input(0) == transposed->node()->input(0) &&
           (axes == std::vector<int64_t>{-1} || axes == std::vector<int64_t>{1}) && IsConstant(sum->input(2), false);
  }

  // From _int_mm to the product with the input's scale, less what its zero point has added.
  bool TakeWholeNumbers(Linear& linear) const {
    Value *rows = linear.product->input(0), *const weight = linear.product->input(1);
    // For VNNI, torchao adds 128 to the bytes, and takes that out of the product.
    if (Node* shift = CastType(rows->node()) == at::kByte ? Maker(rows->node(), 0, "add") : nullptr;
        shift && IsConstant(shift->input(1), 128) && CastType(shift->input(0)->node()) == at::kInt) {
      rows = shift->input(0)->node()->input(0);
      Node *const difference = Next(linear, "sub"), *const excess = Maker(difference, 1, "mul");
      if (TypeOf(rows) != at::kChar || !excess || !IsConstant(excess->input(1), 128) ||
          !SumsFilters(Plain(excess->input(0))->node(), weight))
        return false;
      Take(linear, difference);
    }
    linear.rounding = Read(Unflattened(rows));
    Next(linear, "to");
    Node* const cast = OnlyUser(linear.end);
    if (!linear.rounding || CastType(cast) != at::kFloat || !Lasts(*linear.rounding, linear.product)) return false;
    Take(linear, cast);
    const Rounding& rounding = *linear.rounding;
    linear.x = rounding.x;
    Node* const scaling = Next(linear, "mul");
    if (!AreSame(Parameter(scaling, 1, rows), rounding.scale)) return false;
    Take(linear, scaling);
    Node *const difference = Next(linear, "sub"), *const excess = Maker(difference, 1, "mul");
    Node* const offset = Maker(excess, 0, "mul");
    if (offset && AreSame(Parameter(offset, 0, rows), rounding.zero_point) &&
        AreSame(Parameter(offset, 1, rows), rounding.scale) && SizesOf(excess->input(1)).size() == 1 &&
        SumsFilters(Origin(excess->input(1))->node(), weight)) {
      Take(linear, difference);
      return true;
    }
    linear.keeps_zero_point = !rounding.own;
    return !rounding.own || (rounding.own->rule == kernels::OwnGrid::kSymmetric && rounding.own->middle() == 0);
  }

  // reshape(mm(reshape(x), weight) * scales) + bias
  void FindLinear(Node* product) {
    Linear linear{product, product->output()};
    if (Node* check = OnlyUser(linear.end); Is(check, {"torchrun::of_type"})) linear.end = check->output();
    if (SizesOf(product->input(0)).size() != 2 || SizesOf(linear.end).size() != 2 || !ComesFromBytes(product->input(1)))
      return;
    types_[product->output()] = types_.at(linear.end);
    const Sizes for_each_filter{SizesOf(linear.end).back()};
    if (!for_each_filter[0].expression.empty() || !for_each_filter[0].value) return;
    linear.x = Unflattened(product->input(0));
    if (product->kind() != c10::aten::mm && !TakeWholeNumbers(linear)) return;
    const auto has_floats = [&](const Value* operand) {
      return TypeOf(operand) == at::kFloat && SizesOf(operand).size() == 1 &&
             (SizesOf(operand) == for_each_filter || IsSingle(operand));
    };
    if (Node* scaling = Next(linear, "mul"); scaling && has_floats(scaling->input(1))) {
      linear.weight_scales = scaling->input(1);
      Take(linear, scaling);
    }
    if (SizesOf(linear.x).empty()) return;
    TakeReshapes(linear);
    if (Node* sum = Next(linear, "add");
        sum && has_floats(sum->input(1)) && SizesOf(sum->input(1)) == for_each_filter) {
      linear.bias = sum->input(1);
      Take(linear, sum);
      TakeReshapes(linear);
    }
    const auto is_own = [&](const Node* node) { return std::count(linear.writes.begin(), linear.writes.end(), node); };
    if (TypeOf(linear.end) == at::kFloat && linear.end->node()->owningBlock() == product->owningBlock() &&
        (linear.end->node() == product || !WritesBetween(product, linear.end->node(), is_own)))
      linears_.push_back(linear);
  }

  // What stands for a value that has been replaced.
  Value* Current(Value* value) const { return replaced_.count(value) ? replaced_.at(value) : value; }
  Value* AsNumber(c10::Symbol type, Value* parameter) const {
    Value* const origin = Origin(parameter);
    return IsTensor(origin) || origin->type() != (type == c10::aten::Int ? c10::TypePtr(c10::IntType::get())
                                                                         : c10::TypePtr(c10::FloatType::get()))
               ? graph_.insert(type, {origin})
               : origin;
  }

  // Where the bytes were made, since x may change after that.
  Value* InsertRounding(const Rounding& rounding, const Value* named_after) {
    const torch::jit::WithInsertPoint guard(rounding.cast);
    Value* const x = Current(rounding.x);
    Value* const rounded =
        rounding.own ? InsertOnOwnGrid(x, *rounding.own)
                     : graph_.insert(c10::Symbol::fromQualString(kOnGrid),
                                     {x, AsNumber(c10::aten::Float, rounding.scale),
                                      AsNumber(c10::aten::Int, rounding.zero_point), rounding.low, rounding.high});
    rounded->node()->setScope(const_cast<Node*>(named_after->node())->scope());
    return rounded;
  }

  Value* InsertLinear(const Linear& linear) {
    Value* x = linear.rounding ? InsertRounding(*linear.rounding, linear.product->output()) : Current(linear.x);
    const torch::jit::WithInsertPoint guard(linear.end->node());
    if (linear.keeps_zero_point) {
      Value* const offset = graph_.insert(c10::aten::mul, {AsNumber(c10::aten::Float, linear.rounding->scale),
                                                           AsNumber(c10::aten::Float, linear.rounding->zero_point)});
      x = graph_.insert(c10::aten::add, {x, offset});
    }
    Value* weight = graph_.insert(c10::aten::to, {linear.product->input(1), c10::IValue(at::kFloat)});
    if (linear.weight_scales) weight = graph_.insert(c10::aten::mul, {weight, Current(linear.weight_scales)});
    Value* const bias = linear.bias ? Current(linear.bias) : graph_.insertConstant(c10::IValue());
    Value* const y = graph_.insert(c10::aten::linear, {x, graph_.insert(c10::aten::t, {weight}), bias});
    y->node()->setScope(linear.product->scope());
    doomed_.insert(linear.writes.begin(), linear.writes.end());
    if (SizesOf(linear.end).size() == SizesOf(linear.x).size()) return y;
    return graph_.insert(c10::aten::reshape, {y, std::vector<int64_t>{-1, SizesOf(linear.end).back().value.value()}});
  }

  void Replace(Value* old, Value* with) {
    if (types_.count(old)) types_[with] = types_.at(old);
    old->replaceAllUsesWith(with);
    replaced_[old] = with;
    doomed_.insert(old->node());
  }

  // Backwards, so that what only fed a dropped node goes too.
  void DropReplaced() {
    std::vector<Node*> nodes;
    ForEachNode(graph_.block(), [&](Node* node) { nodes.push_back(node); });
    for (auto each = nodes.rbegin(); each != nodes.rend(); ++each) {
      Node* const node = *each;
      if (!doomed_.count(node) || node->hasUses()) continue;
      for (Value* input : node->inputs()) {
        Node* const maker = input->node();
        const c10::FunctionSchema* const schema = maker->kind().is_aten() ? maker->maybeSchema() : nullptr;
        if (schema ? !schema->is_mutable()
                   : Is(maker, {"prim::Constant", "prim::ListConstruct", "torchrun::of_type", "torchrun::number"}))
          doomed_.insert(maker);
      }
      for (const Value* output : node->outputs()) types_.erase(output);
      node->destroy();
    }
  }

  torch::jit::Graph& graph_;
  RecordedTypes& types_;
  std::vector<std::pair<std::vector<Value*>, Rounding>> roundings_;  // each with the values that are its result
  std::vector<Linear> linears_;
  std::unordered_map<const Value*, Value*> replaced_;
  std::unordered_set<const Node*> doomed_;
};

}  // namespace

void RecomposeQuantised(const GraphPtr& graph, RecordedTypes& types, const QuantisingFacts& facts) {
  const auto has_bytes = [](const auto& entry) {
    return IsByte(exported::ScalarTypeOf(entry.second->dtype, "The model"));
  };
  if (std::any_of(types.begin(), types.end(), has_bytes)) QuantisedRecomposer(graph, types, facts);
  // Before PyTorch 2.12, it takes only bytes with a sign.
  for (Node* product : NodesOf(graph, {"aten::_int_mm"})) {
    if (CastType(product->input(0)->node()) != at::kByte) continue;
    const torch::jit::WithInsertPoint guard(product);
    const auto widened = [&](int side) {
      return graph->insert(c10::aten::to, {product->input(side), c10::IValue(at::kInt)});
    };
    types.erase(product->output());
    Respell(product, "aten::mm", {widened(0), widened(1)});
  }
}

}  // namespace torchrun
