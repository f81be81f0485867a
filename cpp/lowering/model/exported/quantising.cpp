// The operators of quantized_decomposed and torchao, which are written in Python, so that no libtorch has them. Each
// becomes the operators that its Python calls, in the same order and types.
#include <cfloat>

#include "lowering/model/exported/importer.h"

namespace torchrun::exported {
namespace {

using kernels::OwnGrid;
using Operand = torch::jit::NamedValue;

// What each type holds, as torch.iinfo and torch.finfo have it.
std::pair<c10::Scalar, c10::Scalar> LimitsOfType(at::ScalarType type) {
  static const std::map<at::ScalarType, std::pair<c10::Scalar, c10::Scalar>> kLimits = {
      {at::kByte, {0, 255}},
      {at::kChar, {-128, 127}},
      {at::kShort, {INT16_MIN, INT16_MAX}},
      {at::kInt, {INT32_MIN, INT32_MAX}},
      {at::kFloat8_e4m3fn, {-448.0, 448.0}},
      {at::kFloat8_e4m3fnuz, {-240.0, 240.0}},
      {at::kFloat8_e5m2, {-57344.0, 57344.0}},
      {at::kFloat8_e5m2fnuz, {-57344.0, 57344.0}}};
  return kLimits.at(type);
}

}  // namespace

// A missing argument throws std::out_of_range, which the importer reports.
class Importer::QuantisingCall {
 public:
  QuantisingCall(Importer& importer, const Step& step)
      : importer_(importer), graph_(importer.graph_), facts_(importer.source_.quantising), step_(step) {}

  // Nothing for an operator that it does not know.
  Values Insert(const std::string& space, const std::string& name) {
    if (space == "torchao") {
      if (name == "choose_qparams_affine") return ChooseInBlocks();
      if (name == "quantize_affine") return {QuantiseBlocks()};
      if (name == "dequantize_affine") return {DequantiseBlocks()};
      if (name == "choose_scale_float8") return {ChooseFloat8Scale()};
      if (name == "quantize_affine_float8_non_decomposed") return {QuantiseFloat8()};
      if (name == "dequantize_affine_float8_non_decomposed") return {DequantiseFloat8()};
      return {};
    }
    if (name == "choose_qparams" || name == "choose_qparams_symmetric")
      return ChooseForTensor(name != "choose_qparams");
    if (name == "choose_qparams_per_token") return ChooseForTokens();
    if (IsOneOf(name, {"choose_qparams_per_token_asymmetric", "_choose_qparams_per_token_asymmetric_impl"}))
      return ChooseNudged();
    if (name == "quantize_per_tensor") return {QuantiseTensor()};
    if (name == "dequantize_per_tensor") return {DequantiseTensor()};
    if (name == "quantize_per_channel") return {QuantiseChannels()};
    if (name == "dequantize_per_channel")
      return {Dequantised(Input("input"), &QuantisingCall::ForChannels, "out_dtype")};
    if (name == "quantize_per_token") return {QuantisedAddingFirst(Input("input"), &QuantisingCall::ForTokens)};
    if (name == "dequantize_per_token")
      return {Dequantised(Input("input"), &QuantisingCall::ForTokens, "output_dtype")};
    if (name == "quantize_per_channel_group")
      return {Ungrouped(QuantisedAddingFirst(Grouped(), &QuantisingCall::ForGroups))};
    if (name == "dequantize_per_channel_group")
      return {Ungrouped(Dequantised(Grouped(), &QuantisingCall::ForGroups, "output_dtype"))};
    if (name == "fake_quant_per_channel") return {FakeQuantiseChannels()};
    if (name == "convert_element_type") return {Aten("to", {Input("input"), c10::IValue(Type("dtype")), false, true})};
    return {};
  }

 private:
  // Gives the scales or the zero points of that name a shape that broadcasts.
  using Shaping = Value* (QuantisingCall::*)(const char*);

  // A tensor with an axis of its own for each side of a block.
  struct Blocks {
    Value *whole, *split;
    std::vector<int64_t> within;     // the axes of `split` that lie within a block
    Values parameter_sizes, counts;  // the second has the number of blocks along each axis of `whole`
    bool are_rows, is_one;
  };

  struct Bounds {
    Value *least, *greatest;  // they include 0
    Node* first;
  };

  bool Has(const char* name) const { return step_.Input(name) && step_.Input(name)->kind != Argument::kNone; }
  const Argument& Given(const char* name) const {
    if (!Has(name)) throw std::out_of_range(name);
    return *step_.Input(name);
  }
  const Argument& Given(const char* name, Argument::Kind kind) const {
    if (Given(name).kind != kind) throw std::out_of_range(name);
    return Given(name);
  }
  Value* Input(const char* name) { return importer_.ValueOf(Given(name)); }
  int64_t Integer(const char* name) const { return Given(name, Argument::kInt).integer; }
  c10::Scalar Number(const char* name) const {
    return Given(name).kind == Argument::kReal ? c10::Scalar(Given(name).real) : c10::Scalar(Integer(name));
  }
  at::ScalarType Type(const char* name) const {
    return ScalarTypeOf(Given(name, Argument::kScalarType).integer, importer_.source_.path);
  }
  at::ScalarType Type(const char* name, at::ScalarType otherwise) const { return Has(name) ? Type(name) : otherwise; }
  const std::vector<Size>& SizesOf(const char* name) const {
    return importer_.exported_.tensors.at(Given(name).text).sizes;
  }
  at::ScalarType TypeOf(const char* name) const { return importer_.TypesIn(Given(name)).at(0); }

  Value* Aten(const char* name, std::initializer_list<Operand> operands) {
    return graph_.insert(c10::Symbol::aten(name), operands);
  }
  Value* Cast(Value* x, at::ScalarType type) { return Aten("to", {x, c10::IValue(type)}); }
  Value* Reshaped(Value* x, const std::vector<int64_t>& sizes) { return Aten("reshape", {x, sizes}); }
  Value* Reshaped(Value* x, const Values& sizes) {
    return Aten("reshape", {x, graph_.insertNode(graph_.createList(c10::IntType::get(), sizes))->output()});
  }
  Value* AtLeast(Value* x, double least) { return Aten("clamp_min", {x, least}); }
  Value* FloatInput() { return TypeOf("input") == at::kFloat ? Input("input") : Cast(Input("input"), at::kFloat); }
  // A number, or the one in a tensor.
  Value* Item(const char* name) { return IsTensor(Input(name)) ? Aten("item", {Input(name)}) : Input(name); }
  Value* Clamped(Value* steps) { return Aten("clamp", {steps, Item("quant_min"), Item("quant_max")}); }
  Value* Steps(Value* x, Value* factor, Value* zero_point) {
    return Aten("add", {Aten("round", {Aten("mul", {x, factor})}), zero_point});
  }

  Bounds BoundsOf(Value* x, const std::vector<int64_t>& axes, bool keeps_axes) {
    Value* const least = Aten("amin", {x, axes, keeps_axes});
    return {Aten("clamp_max", {least, 0}), Aten("clamp_min", {Aten("amax", {x, axes, keeps_axes}), 0}), least->node()};
  }
  Value* PeakOf(const Bounds& bounds) { return Aten("maximum", {Aten("neg", {bounds.least}), bounds.greatest}); }
  Value* RangeOf(const Bounds& bounds) { return Aten("sub", {bounds.greatest, bounds.least}); }
  Value* AffineZeroPoint(const Bounds& bounds, Value* scale, const c10::Scalar& low, const c10::Scalar& high) {
    return Aten("clamp", {Aten("rsub", {Aten("round", {Aten("div", {bounds.least, scale})}), low}), low, high});
  }

  Values Chosen(Value* scale, Value* zero_point, const Bounds& bounds, const OwnGrid& grid, bool is_plain = true) {
    if (is_plain && TypeOf("input") == at::kFloat && grid.IsValid())
      facts_.choices.push_back({Input("input"), scale, zero_point, bounds.first, grid});
    return {scale, zero_point};
  }

  static OwnGrid GridWith(OwnGrid::Rule rule, bool is_per_row, double levels, double least_scale, double low,
                          double high) {
    const auto narrow = [](double limit) { return static_cast<int>(std::fmin(std::fmax(limit, -256), 256)); };
    return {rule, is_per_row, static_cast<float>(levels), static_cast<float>(least_scale), narrow(low), narrow(high)};
  }

  Values ChooseForTensor(bool is_symmetric) {
    const int64_t low = Integer("quant_min"), high = Integer("quant_max"),
                  middle = Type("dtype") == at::kByte ? 128 : 0;
    const double levels = (1.0 * high - low) / (is_symmetric ? 2 : 1), least_scale = Number("eps").toDouble();
    const Bounds bounds = BoundsOf(Input("input"), {}, false);
    Value* const quotient = Aten("div", {is_symmetric ? PeakOf(bounds) : RangeOf(bounds), levels});
    Value* const scale = AtLeast(Reshaped(Cast(quotient, at::kFloat), std::vector<int64_t>{1}), least_scale);
    Value* const zero_point =
        is_symmetric ? Aten("full_like", {scale, middle}) : AffineZeroPoint(bounds, scale, low, high);
    const OwnGrid grid =
        GridWith(is_symmetric ? OwnGrid::kSymmetric : OwnGrid::kAffine, false, levels, least_scale, low, high);
    return Chosen(Cast(scale, at::kDouble), Cast(zero_point, at::kLong), bounds, grid,
                  !is_symmetric || middle == grid.middle());
  }

  Values ChooseForTokens() {
    const Bounds bounds = BoundsOf(Input("input"), {-1}, true);
    Value* const peak = TypeOf("input") == at::kHalf ? Cast(PeakOf(bounds), at::kFloat) : PeakOf(bounds);
    Value* const scale = Aten("div", {AtLeast(peak, 1e-5), 127});
    return Chosen(scale, Aten("zeros_like", {scale}), bounds,
                  GridWith(OwnGrid::kSymmetric, true, 127, 1e-5f / 127, -128, 127));
  }

  Values ChooseNudged() {
    const Bounds bounds = BoundsOf(Input("input"), {-1}, true);
    Value* const scale = AtLeast(Aten("div", {RangeOf(bounds), 255.0}), FLT_EPSILON);
    Value *const below = Aten("div", {bounds.least, scale}), *const above = Aten("div", {bounds.greatest, scale});
    Value* const is_from_below = Aten("gt", {Aten("add", {Aten("add", {below, -128}), Aten("add", {above, 127})}), 0});
    Value* const exact = Aten("where", {is_from_below, Aten("rsub", {below, -128}), Aten("rsub", {above, 127})});
    return Chosen(Cast(scale, at::kDouble), Cast(Aten("round", {Aten("clamp", {exact, -128, 127})}), at::kLong), bounds,
                  GridWith(OwnGrid::kNudged, true, 255, FLT_EPSILON, -128, 127));
  }

  Value* QuantiseTensor() {
    Value* const factor = Aten("div", {1.0, importer_.As(Input("scale"), c10::FloatType::get())});
    return Cast(Clamped(Steps(FloatInput(), factor, Item("zero_point"))), Type("dtype"));
  }

  Value* DequantiseTensor() {
    Value* const steps = Aten("sub", {Cast(Input("input"), Type("out_dtype", at::kFloat)), Item("zero_point")});
    return Aten("mul", {steps, Item("scale")});
  }

  Value* ForChannels(const char* name) {
    std::vector<int64_t> sizes(SizesOf("input").size(), 1);
    sizes.at(Integer("axis") < 0 ? Integer("axis") + sizes.size() : Integer("axis")) = -1;
    return Reshaped(Input(name), sizes);
  }
  Value* ForTokens(const char* name) { return Input(name); }
  Value* ForGroups(const char* name) { return Reshaped(Input(name), std::vector<int64_t>{-1, 1}); }

  // A row for each group, which may be longer than the tensor's own rows.
  Value* Grouped() {
    Value* const length = graph_.insert(c10::prim::min, {Integer("group_size"), Aten("size", {Input("input"), -1})});
    return Reshaped(Input("input"), Values{graph_.insertConstant(-1), length});
  }
  Value* Ungrouped(Value* groups) { return Reshaped(groups, Aten("size", {Input("input")})); }
  Value* Reshaped(Value* x, Value* sizes) { return Aten("reshape", {x, sizes}); }

  Value* QuantiseChannels() {
    Value* const steps = Steps(FloatInput(), Aten("reciprocal", {ForChannels("scales")}), ForChannels("zero_points"));
    return Cast(Clamped(steps), Type("dtype"));
  }

  Value* FakeQuantiseChannels() {
    Value *const scale = Cast(ForChannels("scales"), at::kFloat), *const zero =
                                                                      Cast(ForChannels("zero_points"), at::kInt);
    return Aten("mul", {Aten("sub", {Clamped(Steps(Input("input"), Aten("reciprocal", {scale}), zero)), zero}), scale});
  }

  Value* QuantisedAddingFirst(Value* x, Shaping shaped) {
    Value* const steps = Aten("mul", {x, Aten("reciprocal", {(this->*shaped)("scales")})});
    return Cast(Clamped(Aten("round", {Aten("add", {steps, (this->*shaped)("zero_points")})})), Type("dtype"));
  }

  Value* Dequantised(Value* x, Shaping shaped, const char* type) {
    if (Has("zero_points")) x = Aten("sub", {x, (this->*shaped)("zero_points")});
    return Cast(Aten("mul", {x, (this->*shaped)("scales")}), Type(type, at::kFloat));
  }

  Error NeedsDecomposing(const std::string& what) const {
    return Unsupported(importer_.source_.path, "calls " + step_.target.substr(0, 200) + " with " + what,
                       "Save program.run_decompositions() in its place.");
  }

  Blocks BlocksOf(const char* name) {
    for (const char* other : {"zero_point_domain", "preserve_zero"}) {
      if (Has(other)) throw NeedsDecomposing(other);
    }
    const std::vector<Size>& sizes = SizesOf(name);
    const auto& sides = Given("block_size", Argument::kList).items;
    if (sides.size() != sizes.size()) throw std::out_of_range(name);
    Blocks blocks{Input(name), Input(name), {}, {}, {}, !sizes.empty(), true};
    Value* const one = graph_.insertConstant(1);
    for (size_t i = 0; i < sizes.size(); ++i) {
      const bool is_fixed = sides[i].kind == Argument::kInt, is_single = is_fixed && sides[i].integer == 1;
      const bool is_all =
          is_fixed ? sizes[i].IsAlways(sides[i].integer) : importer_.exported_.integers.at(sides[i].text) == sizes[i];
      if (!is_fixed && !is_all) throw NeedsDecomposing("blocks whose size varies");
      blocks.are_rows &= i + 1 == sizes.size() ? is_all : is_single;
      blocks.is_one &= is_all;
      const int64_t axis = blocks.parameter_sizes.size();
      if (!is_single && !is_all)
        blocks.split = Aten("unflatten", {blocks.split, axis, std::vector<int64_t>{-1, sides[i].integer}});
      blocks.counts.push_back(is_all ? one : Aten("size", {blocks.split, axis}));
      blocks.parameter_sizes.push_back(blocks.counts.back());
      if (!is_single && !is_all) blocks.parameter_sizes.push_back(one);
      if (!is_single) blocks.within.push_back(blocks.parameter_sizes.size() - 1);
    }
    return blocks;
  }

  Value* ForBlocks(const Blocks& blocks, const char* name) {
    Value* const parameter = Reshaped(Input(name), blocks.parameter_sizes);
    if (blocks.are_rows || blocks.is_one) facts_.for_rows.insert(parameter);
    return parameter;
  }
  Value* Joined(const Blocks& blocks, Value* x) {
    return blocks.split == blocks.whole ? x : Reshaped(x, Aten("size", {blocks.whole}));
  }

  std::pair<c10::Scalar, c10::Scalar> Limits(const char* type) const {
    const auto [low, high] = LimitsOfType(Type(type));
    return {Has("quant_min") ? Number("quant_min") : low, Has("quant_max") ? Number("quant_max") : high};
  }

  Values ChooseInBlocks() {
    const Blocks blocks = BlocksOf("input");
    const auto [low, high] = Limits("target_dtype");
    const std::string& mapping = Given("mapping_type", Argument::kString).text;
    const bool is_affine = mapping == "ASYMMETRIC", never_clips = mapping == "SYMMETRIC_NO_CLIPPING_ERR";
    if (!is_affine && !never_clips && mapping != "SYMMETRIC") throw NeedsDecomposing(mapping.substr(0, 80));
    const at::ScalarType given = TypeOf("input"), scale_type = Type("scale_dtype", given);
    const double least_normal = given == at::kHalf ? 0x1p-14 : given == at::kDouble ? DBL_MIN : FLT_MIN;
    const double least_scale = Has("eps") ? Number("eps").toDouble() : least_normal;
    const double levels = (high.toDouble() - low.toDouble()) / (is_affine ? 1 : 2);
    const bool keeps_axes = Has("keepdim") && Given("keepdim").integer;
    const Bounds bounds = BoundsOf(blocks.split, blocks.within, keeps_axes);
    Value* scale;
    if (never_clips) {
      Value* const below = Aten("div", {bounds.least, low.toDouble()});
      Value* const above = Aten("div", {bounds.greatest, high.toDouble()});
      scale = Aten("where", {Aten("gt", {below, above}), below, above});
    } else {
      scale = Aten("div", {is_affine ? RangeOf(bounds) : PeakOf(bounds), levels});
    }
    scale = AtLeast(scale, least_scale);
    Value* zero_point = is_affine ? AffineZeroPoint(bounds, scale, low, high)
                                  : Aten("full_like", {scale, std::trunc((high.toDouble() + low.toDouble() + 1) / 2)});
    if (keeps_axes) {
      scale = Reshaped(scale, blocks.counts);
      zero_point = Reshaped(zero_point, blocks.counts);
    }
    const at::ScalarType zero_type = Type("zero_point_dtype", is_affine ? at::kInt : given);
    const bool is_plain = !never_clips && (blocks.are_rows || blocks.is_one) && scale_type == at::kFloat &&
                          (c10::elementSize(zero_type) >= 4 || zero_type == Type("target_dtype"));
    return Chosen(Cast(scale, scale_type), Cast(zero_point, zero_type), bounds,
                  GridWith(is_affine ? OwnGrid::kAffine : OwnGrid::kSymmetric, blocks.are_rows, levels, least_scale,
                           low.toDouble(), high.toDouble()),
                  is_plain);
  }

  Value* QuantiseBlocks() {
    const Blocks blocks = BlocksOf("input");
    const auto [low, high] = Limits("output_dtype");
    Value* const steps =
        Steps(blocks.split, Aten("reciprocal", {ForBlocks(blocks, "scale")}), ForBlocks(blocks, "zero_point"));
    return Cast(Joined(blocks, Aten("clamp", {steps, low, high})), Type("output_dtype"));
  }

  Value* DequantiseBlocks() {
    const Blocks blocks = BlocksOf("input");
    const at::ScalarType type = Type("output_dtype", at::kFloat);
    Value* steps = Cast(blocks.split, type);
    if (Has("zero_point")) steps = Aten("sub", {steps, Cast(ForBlocks(blocks, "zero_point"), type)});
    return Cast(Joined(blocks, Aten("mul", {steps, ForBlocks(blocks, "scale")})), type);
  }

  double Float8Peak() const { return LimitsOfType(Type("float8_dtype", at::kFloat8_e4m3fn)).second.toDouble(); }

  Value* ChooseFloat8Scale() {
    if (Type("scale_dtype", at::kFloat) != at::kFloat) throw NeedsDecomposing("scales that are not float32");
    const Blocks blocks = BlocksOf("tensor");
    Value* peak = Aten("amax", {Aten("abs", {blocks.split}), blocks.within, true});
    if (Has("hp_value_lb")) peak = AtLeast(peak, Number("hp_value_lb").toDouble());
    if (Has("hp_value_ub")) peak = Aten("clamp_max", {peak, Number("hp_value_ub")});
    return Cast(Reshaped(Aten("div", {peak, Float8Peak()}), blocks.counts), at::kFloat);
  }

  // Each scale, repeated over its block.
  Value* Float8Scales() {
    const std::vector<Size>&sizes = SizesOf("scale"), &wanted = SizesOf("tensor");
    Value* scale = Input("scale");
    for (int64_t axis = 0; sizes.size() == wanted.size() && axis < static_cast<int64_t>(sizes.size()); ++axis) {
      if (sizes[axis] == wanted[axis] || sizes[axis].IsAlways(1)) continue;
      Value* const side = Aten("floordiv", {Aten("size", {Input("tensor"), axis}), Aten("size", {scale, axis})});
      scale = Aten("repeat_interleave", {scale, side, axis});
    }
    return scale;
  }

  Value* QuantiseFloat8() {
    Value* const scaled = Aten("div", {Cast(Input("tensor"), at::kFloat), Float8Scales()});
    return Cast(Aten("clamp", {scaled, -Float8Peak(), Float8Peak()}), Type("float8_dtype", at::kFloat8_e4m3fn));
  }

  Value* DequantiseFloat8() {
    return Cast(Aten("mul", {Cast(Input("tensor"), at::kFloat), Float8Scales()}), Type("output_dtype", at::kFloat));
  }

  Importer& importer_;
  torch::jit::Graph& graph_;
  QuantisingFacts& facts_;
  const Step& step_;
};

bool Importer::InsertQuantising(const Step& step) {
  const std::vector<std::string> parts = Split(step.target, '.');
  if (!IsOneOf(parts.at(2), {"quantized_decomposed", "torchao"})) return false;
  const Values results = QuantisingCall(*this, step).Insert(parts[2], parts.at(3));
  if (!results.empty()) BindAll(step, results);
  return !results.empty();
}

}  // namespace torchrun::exported
