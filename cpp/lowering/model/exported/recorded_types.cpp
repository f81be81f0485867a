// The file records the type of every tensor. It does not record the default type of the process that exported it, from
// which some of those came, and libtorch's own default is one for the whole process.
#include "lowering/model/convert.h"
#include "lowering/model/exported/importer.h"

namespace torchrun::exported {
namespace {

bool IsInexact(at::ScalarType type) { return at::isFloatingType(type) || at::isComplexType(type); }
bool IsUsual(at::ScalarType type) { return type == at::kFloat || type == at::kLong || type == at::kBool; }

bool IsGiven(const Step& step, std::string_view name) {
  return step.Input(name) && step.Input(name)->kind != Argument::kNone;
}

// Such as "add", or nothing for what is not of aten.
std::string AtenName(const Step& step) {
  constexpr std::string_view kAten = "torch.ops.aten.";
  if (!StartsWith(step.target, kAten)) return "";
  return step.target.substr(kAten.size(), step.target.find('.', kAten.size()) - kAten.size());
}

// What an operator promotes, as opposed to its masks, indices and counts.
bool IsPromoted(const std::string& argument) {
  return !IsOneOf(argument, {"condition", "mask", "index", "indices", "fweights", "sorter"});
}

// These subtract integers before they convert any.
bool ConvertsLate(const std::string& name) {
  return IsOneOf(name, {"trapezoid", "trapz", "cumulative_trapezoid", "pairwise_distance", "gradient"}) ||
         EndsWith(name, "_loss");
}

bool ComparesWithReal(const Step& step) {
  const auto is_real = [](const auto& input) {
    return input.second.kind == Argument::kReal || input.second.kind == Argument::kRealName;
  };
  return IsOneOf(AtenName(step), {"eq", "ne", "lt", "le", "gt", "ge", "less", "less_equal", "greater", "greater_equal",
                                  "not_equal", "isin", "bucketize", "searchsorted"}) &&
         std::any_of(step.inputs.begin(), step.inputs.end(), is_real);
}

}  // namespace

std::vector<at::ScalarType> Importer::TypesIn(const Argument& argument) const {
  std::vector<at::ScalarType> types;
  const auto found =
      argument.kind == Argument::kTensor ? exported_.tensors.find(argument.text) : exported_.tensors.end();
  if (found != exported_.tensors.end()) types.push_back(ScalarTypeOf(found->second.dtype, source_.path));
  for (const Argument& item : argument.items) {
    for (at::ScalarType type : TypesIn(item)) types.push_back(type);
  }
  return types;
}

ElementTypes Importer::InputTypes(const Step& step) const {
  ElementTypes types;
  for (const auto& input : step.inputs) {
    for (at::ScalarType type : TypesIn(input.second)) types.insert(type);
  }
  return types;
}

std::optional<at::ScalarType> Importer::ResultType(const Step& step) const {
  const std::vector<at::ScalarType> types =
      step.outputs.empty() ? std::vector<at::ScalarType>() : TypesIn(step.outputs[0]);
  return types.empty() ? std::nullopt : std::optional(types[0]);
}

std::optional<at::ScalarType> Importer::DefaultTypeShownBy(const Step& step) const {
  const std::string name = AtenName(step);
  const auto result = ResultType(step);
  if (name.empty() || !result || !IsInexact(*result) || IsGiven(step, "dtype") || IsGiven(step, "out_dtype") ||
      IsOneOf(name, {"bincount", "float_power"}))  // those always give doubles
    return std::nullopt;
  const ElementTypes given = InputTypes(step);
  if (!IsOneOf(name, {"linspace", "logspace"}) && std::any_of(given.begin(), given.end(), IsInexact))
    return std::nullopt;
  return c10::toRealValueType(*result);
}

std::optional<at::ScalarType> Importer::FindDefaultType() const {
  for (const Step& step : exported_.steps) {
    if (const auto type = DefaultTypeShownBy(step)) return type;
    for (const auto& input : step.inputs) {
      if (!input.second.graph) continue;
      if (const auto type = Importer(source_, graph_, *input.second.graph).FindDefaultType()) return type;
    }
  }
  return std::nullopt;
}

// Binds the value to a name that no file has.
Argument Importer::Temporary(Value* tensor) {
  const Argument name{Argument::kTensor, Format("temporary %zu", tensor->unique())};
  Bind(name, tensor);
  return name;
}

std::optional<Step> Importer::WithTypesSpelledOut(const Step& given, const c10::FunctionSchema& schema) {
  const auto result = ResultType(given);
  const bool is_factory = !AtenName(given).empty() && schema.argumentIndexWithName("dtype") &&
                          schema.argumentIndexWithName("layout") && !schema.argumentIndexWithName("self");
  if (is_factory) {
    if (!result || IsGiven(given, "dtype")) return std::nullopt;
    Step step = given;
    const Argument& made = step.outputs[0];
    if (made.kind != Argument::kTensor) throw Garbled(step);
    // In front, where it is found before one that is None.
    step.inputs.insert(step.inputs.begin(),
                       {"dtype", {Argument::kScalarType, "", exported_.tensors.at(made.text).dtype}});
    return step;
  }

  // Integers that meet a real number, or a function of reals, are converted to the default type first.
  std::optional<at::ScalarType> type = DefaultTypeShownBy(given);
  if (!type && ComparesWithReal(given)) {
    const ElementTypes compared = InputTypes(given);
    if (std::none_of(compared.begin(), compared.end(), IsInexact)) type = source_.default_type;
  }
  if (!type || type == at::kFloat) return std::nullopt;
  if (ConvertsLate(AtenName(given))) {
    throw Unsupported(
        source_.path,
        "calls " + AtenName(given).substr(0, 80) + " on integers, under the default type " + NameOf(*type),
        "Convert them to that type first, and export the model again.");
  }
  Step step = given;
  const auto convert = [&](Argument& tensor) {
    if (tensor.kind == Argument::kTensor)
      tensor = Temporary(graph_.insert(c10::aten::to, {ValueOf(tensor), c10::IValue(*type)}));
  };
  for (auto& [name, argument] : step.inputs) {
    if (!IsPromoted(name)) continue;
    convert(argument);
    std::for_each(argument.items.begin(), argument.items.end(), convert);
  }
  if (step.target == "torch.ops.aten.where.Scalar") {  // it has no tensor to convert
    Argument& chosen = step.inputs.at(1).second;
    Value* number = Converted(chosen, c10::TensorType::get());
    chosen = Temporary(graph_.insert(c10::aten::to, {number, c10::IValue(*result), false, /*copy=*/true}));
    step.target += "Other";
  }
  return step;
}

// Another release may promote types in another way. None has among the usual ones, whose graphs stay as rewrites
// expect.
Value* Importer::WithTypeChecked(const Step& step, const c10::FunctionSchema& schema, Value* result) {
  const auto type = ResultType(step);
  if (!type || !IsTensor(result) || is_autocast_ || ReleaseOf(source_.torch_version) <= kSdkRelease ||
      AtenName(step).empty() || schema.hasAnyAliasInfo() || IsGiven(step, "dtype"))
    return result;
  const std::vector<at::ScalarType> first =
      step.inputs.empty() ? std::vector<at::ScalarType>() : TypesIn(step.inputs[0].second);
  if (IsUsual(*type) && std::all_of(first.begin(), first.end(), IsUsual)) return result;
  return graph_.insert(c10::Symbol::fromQualString("torchrun::of_type"),
                       {result, c10::IValue(*type), AtenName(step), source_.torch_version});
}

}  // namespace torchrun::exported
