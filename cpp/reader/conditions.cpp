#include "reader/conditions.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace torchrun::exported {
namespace {

// Export assumes that a size which varies is at least 2, and PyTorch lets smaller ones through.
constexpr int64_t kAssumedLeast = 2;
constexpr double kLargestFactor = 1e15;
constexpr size_t kMostKeys = kMostDepth + 4, kMostQuoted = 300;

std::string Whole(double number) { return Format("%.0f", number); }

// The name that export gives the graph's input at this path.
std::string PlaceholderName(const KeyPath& path) {
  std::string name = Join(path, "_");
  for (char& c : name) c = std::isalnum(static_cast<unsigned char>(c)) ? std::tolower(c) : '_';
  return name;
}

std::optional<size_t> IndexBelow(size_t count, const std::string& text) {
  const auto index = ParseInteger(text);
  return index && *index >= 0 && static_cast<size_t>(*index) < count ? std::optional<size_t>(*index) : std::nullopt;
}

}  // namespace

void RefuseArgument(const std::string& what, const std::string& given, const std::string& wanted) {
  throw std::runtime_error(what + " is " + given + ", and the model was exported for " + wanted + ".");
}

Conditions::Conditions(std::vector<SizedInput> inputs, const std::map<std::string, Range>& ranges,
                       const std::vector<std::string>& guards)
    : inputs_(std::move(inputs)) {
  for (size_t i = 0, place = 0; i < inputs_.size(); ++i) {
    const SizedInput& input = inputs_[i];
    by_path_[input.path] = by_name_[input.name] = i;
    first_places_.push_back(place);
    first_extents_.push_back(extents_.size());
    for (size_t axis = 0; axis < input.sizes.size(); ++axis)
      AddExtent({input.label + (input.is_tensor ? Format(".shape[%zu]", axis) : ""), place++, input.sizes[axis]},
                ranges);
    if (input.is_tensor) place += input.sizes.size() + 1;
  }
  for (const Extent& extent : extents_) {
    if (!extent.size.expression.empty() && !extent.formula && !extent.symbol)
      guards_.push_back({extent.name + " == " + extent.size.expression.substr(0, kMostQuoted), {}, AllExtents()});
  }
  // Those on other symbols are about sizes that depend on the data, which the graph asserts itself.
  for (const auto& [text, range] : ranges) {
    const auto formula = Formula::Parse(text, [&](const KeyPath& symbol) {
      return symbols_.count(symbol[0]) ? std::optional(symbols_.at(symbol[0])) : std::nullopt;
    });
    if (formula && !symbols_.count(text)) bounds_.push_back({text, *formula, range});
  }
  for (const std::string& guard : guards) AddGuard(guard);
}

void Conditions::AddExtent(Extent given, const std::map<std::string, Range>& ranges) {
  Extent& extent = extents_.emplace_back(std::move(given));
  if (extent.size.expression.empty()) return;
  std::set<std::string> used;
  extent.formula = Formula::Parse(extent.size.expression, [&](const KeyPath& symbol) {
    used.insert(symbol[0]);
    return symbols_.emplace(symbol[0], symbols_.size()).first->second;
  });
  if (!extent.formula || used.size() != 1) return;
  const auto at = [&](double value) { return extent.formula->Evaluate(std::vector<double>(symbols_.size(), value)); };
  const double offset = at(0), factor = at(1) - offset;
  if (!(factor >= 1 && factor < kLargestFactor && std::abs(offset) < kLargestFactor) ||
      at(1009) != 1009 * factor + offset)
    return;
  extent.symbol = symbols_.at(*used.begin());
  extent.factor = static_cast<int64_t>(factor);
  extent.offset = static_cast<int64_t>(offset);
  if (const auto range = ranges.find(*used.begin()); range != ranges.end()) extent.range = range->second;
}

std::vector<size_t> Conditions::AllExtents() const {
  std::vector<size_t> all(extents_.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

// A guard spells the path as `forward` met it, and the file's signature is flatter.
std::optional<size_t> Conditions::InputAt(const KeyPath& path) const {
  if (by_path_.count(path)) return by_path_.at(path);
  if (path.size() < 2) return std::nullopt;
  if (path[0] == "flat_args") return path.size() == 2 ? IndexBelow(inputs_.size(), path[1]) : std::nullopt;
  const auto argument = by_path_.lower_bound({path[0]});
  if (argument == by_path_.end() || argument->first[0] != path[0]) {
    // The items of *args are arguments named args_0 and so on, and those of **kwargs go by their keys.
    KeyPath shorter(path.begin() + 1, path.end());
    if (ParseInteger(path[1])) shorter[0] = path[0] + "_" + path[1];
    return InputAt(shorter);
  }
  // Only the graph has the names of a class's fields. Where two paths give one name, the later gets a number.
  const std::string name = PlaceholderName(path);
  return by_name_.count(name) && !by_name_.count(name + "_1") ? std::optional(by_name_.at(name)) : std::nullopt;
}

std::optional<Conditions::Reference> Conditions::Resolve(const KeyPath& path) const {
  if (path.size() < 2 || path.size() > kMostKeys || path[0] != "L") return std::nullopt;
  for (auto end = path.end(); end != path.begin() + 1; --end) {
    if (const auto input = InputAt({path.begin() + 1, end})) return Reference{*input, {end, path.end()}};
  }
  return std::nullopt;
}

std::optional<size_t> Conditions::PlaceOf(const Reference& reference) const {
  const auto& [index, rest] = reference;
  const size_t first = first_places_[index], rank = inputs_[index].sizes.size();
  if (!inputs_[index].is_tensor) return rest.empty() && rank == 1 ? std::optional(first) : std::nullopt;
  if (rest == KeyPath{"storage_offset()"}) return first + 2 * rank;
  const auto axis = rest.size() == 2 ? IndexBelow(rank, rest[1]) : std::nullopt;
  if (axis && rest[0] == "size()") return first + *axis;
  if (axis && rest[0] == "stride()") return first + rank + *axis;
  return std::nullopt;
}

void Conditions::AddGuard(const std::string& text) {
  Guard guard;
  guard.formula = Formula::Parse(text, [&](const KeyPath& path) {
    const auto reference = Resolve(path);
    return reference ? PlaceOf(*reference) : std::nullopt;
  });
  bool knows_inputs = true;
  std::string_view rest = text;
  for (size_t at; (at = rest.find("L[")) != rest.npos;) {
    guard.text += rest.substr(0, at);
    rest.remove_prefix(at);
    const std::string_view from = rest;
    const auto reference = Resolve(TakeKeyPath(rest));
    knows_inputs &= reference.has_value();
    const auto place = reference ? PlaceOf(*reference) : std::nullopt;
    const size_t rank = reference ? inputs_[reference->input].sizes.size() : 0;
    const size_t named_axis = place ? *place - first_places_[reference->input] : rank;
    for (size_t axis = 0; axis < rank; ++axis) {
      if (axis == named_axis || named_axis >= rank) guard.extents.push_back(first_extents_[reference->input] + axis);
    }
    guard.text += named_axis < rank ? extents_[guard.extents.back()].name : from.substr(0, from.size() - rest.size());
  }
  guard.text = guard.text.append(rest).substr(0, kMostQuoted);
  if (!knows_inputs || (guard.extents.empty() && !guard.formula)) guard.extents = AllExtents();
  guards_.push_back(std::move(guard));
}

void Conditions::Check(const std::vector<double>& numbers) const {
  CheckFormulas(numbers, SolveSymbols(numbers));
  for (const Guard& guard : guards_) CheckGuard(guard, numbers);
}

std::vector<double> Conditions::SolveSymbols(const std::vector<double>& numbers) const {
  std::vector<double> symbols(symbols_.size(), NAN);
  for (const Extent& extent : extents_) {
    const double size = numbers[extent.place];
    const auto refuse = [&](const std::string& wanted) { RefuseArgument(extent.name, Whole(size), wanted); };
    if (extent.size.expression.empty() && size != extent.size.value)
      refuse(Whole(extent.size.value.value_or(-1)) + ". Export it with dynamic_shapes to let that vary");
    if (!extent.symbol) continue;
    const auto size_for = [&](double symbol) { return Whole(extent.factor * symbol + extent.offset); };
    const double symbol = (size - extent.offset) / extent.factor;
    double& known = symbols[*extent.symbol];
    if (!std::isnan(known) && known != symbol) refuse(size_for(known) + ", given the sizes before it");
    if (symbol != std::floor(symbol))
      refuse("sizes such as " + size_for(std::floor(symbol)) + " and " + size_for(std::ceil(symbol)));
    const auto& [least, most] = extent.range;
    if (least > kAssumedLeast && symbol < *least) refuse("at least " + size_for(*least));
    if (most && symbol > *most) refuse("at most " + size_for(*most));
    known = symbol;
  }
  return symbols;
}

void Conditions::CheckFormulas(const std::vector<double>& numbers, const std::vector<double>& symbols) const {
  std::map<std::string_view, double> unsolved;  // those that are spelt alike must still be equal
  for (const Extent& extent : extents_) {
    if (!extent.formula || extent.symbol) continue;
    const double size = numbers[extent.place], value = extent.formula->Evaluate(symbols);
    const double wanted = std::isnan(value) ? unsolved.emplace(extent.size.expression, size).first->second : value;
    if (wanted != size) RefuseArgument(extent.name, Whole(size), Whole(wanted) + ", given the other sizes");
  }
  for (const auto& [text, formula, range] : bounds_) {
    const double value = formula.Evaluate(symbols);
    if (range.least > kAssumedLeast && value < *range.least)
      RefuseArgument("The size " + text, Whole(value), "at least " + Whole(*range.least));
    if (range.most && value > *range.most)
      RefuseArgument("The size " + text, Whole(value), "at most " + Whole(*range.most));
  }
}

void Conditions::CheckGuard(const Guard& guard, const std::vector<double>& numbers) const {
  const double truth = guard.formula ? guard.formula->Evaluate(numbers) : NAN;
  if (truth == 0) throw std::runtime_error("The model was exported only for " + guard.text + ".");
  if (!std::isnan(truth)) return;
  for (const size_t index : guard.extents) {
    const Extent& extent = extents_[index];
    if (numbers[extent.place] == extent.size.value) continue;
    throw std::runtime_error("The model was exported only for " + guard.text +
                             ", which the runner cannot evaluate. So " + extent.name + " must be as in the example" +
                             (extent.size.value ? ", " + Whole(*extent.size.value) : "") + ".");
  }
}

}  // namespace torchrun::exported
