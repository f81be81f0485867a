#include "reader/compiled_source.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <numeric>

#include "base/values.h"
#include "reader/formula.h"

namespace torchrun::exported {
namespace {

// What follows the first `mark`. Empty without one.
std::string After(const std::string& text, std::string_view mark) {
  const size_t at = text.find(mark);
  return at == text.npos ? "" : text.substr(at + mark.size());
}

std::string Between(const std::string& text, std::string_view mark, char end) {
  const std::string rest = After(text, mark);
  return rest.substr(0, rest.find(end));
}

std::string Replaced(std::string text, std::string_view old_part, std::string_view new_part) {
  for (size_t at = 0; (at = text.find(old_part, at)) != text.npos; at += new_part.size())
    text.replace(at, old_part.size(), new_part);
  return text;
}

// The items of "s0, 2L*s1, ", as Formula reads them.
std::vector<std::string> FormulasIn(std::string list) {
  const std::pair<const char*, const char*> spellings[] = {{"static_cast<int64_t>", "int"},
                                                           {"static_cast<long>", "int"},
                                                           {"c10::div_floor_integer", "FloorDiv"},
                                                           {"std::", ""}};
  for (const auto& [theirs, ours] : spellings) list = Replaced(list, theirs, ours);
  std::vector<std::string> items(1);
  int depth = 0;
  for (const char c : list) {
    depth += (c == '(') - (c == ')');
    if (c == ',' && depth == 0) {
      items.emplace_back();
    } else if (c != 'L' && c != ' ') {
      items.back() += c;
    }
  }
  if (items.back().empty()) items.pop_back();
  return items;
}

// Empty if the strides are not those of a dense tensor. Symbols that are not sizes are read from the tensor's strides,
// and take any.
std::vector<int64_t> AxisOrder(const std::vector<std::string>& sizes, const std::vector<std::string>& strides) {
  std::map<std::string, size_t> symbols;
  const auto value_of = [&](const std::string& text) {
    const auto formula = Formula::Parse(
        text, [&](const KeyPath& name) { return symbols.emplace(name[0], symbols.size()).first->second; });
    std::vector<double> values(symbols.size());
    std::iota(values.begin(), values.end(), 11);
    return formula ? formula->Evaluate(values) : NAN;
  };
  std::vector<double> size_values, stride_values;
  for (const std::string& size : sizes) size_values.push_back(value_of(size));
  for (const std::string& stride : strides) stride_values.push_back(value_of(stride));
  if (std::any_of(stride_values.begin(), stride_values.end(), [](double value) { return std::isnan(value); }))
    return {};
  std::vector<int64_t> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return stride_values[a] > stride_values[b]; });
  double dense = 1;
  for (auto axis = order.rbegin(); axis != order.rend(); dense *= size_values[*axis++]) {
    if (size_values[*axis] != 1 && stride_values[*axis] != dense) return {};
  }
  return order;
}

class SourceReader {
 public:
  explicit SourceReader(const std::string& source) : lines_(Split(source, '\n')) {}

  CompiledSource Read() {
    for (size_t i = 0; i + 1 < lines_.size(); ++i) ReadCheck(lines_[i], lines_[i + 1]);
    for (const std::string& line : lines_) ReadStatement(Trim(line));
    for (size_t input = 0; input < facts_.size(); ++input) {
      for (size_t axis = 0; axis < facts_[input].axes.size(); ++axis) AddConditions(input, axis);
    }
    return std::move(source_);
  }

 private:
  struct Axis {
    std::optional<int64_t> fixed;
    Range range;
    bool binds_symbol = false;  // the code reads a symbol from it
    std::string formula;
  };
  struct Facts {
    std::string variable;
    std::vector<Axis> axes = {};
    bool is_read = false;
  };

  // The message of a check, and its next line, which has the number.
  void ReadCheck(const std::string& line, const std::string& next) {
    if (Contains(line, "= ConstantHandle(input_handles[")) variable_ = Between(line, "ConstantHandle ", ' ');
    if (Contains(line, "_expected_dtype = ")) dtype_ = Between(line, "aoti_torch_dtype_", '(');
    const std::string message = After(line, "\"input_handles[");
    if (Contains(message, "unmatched dtype")) {
      source_.inputs.push_back({dtype_});
      facts_.push_back({variable_});
    }
    char words[64];
    size_t input, index;
    int64_t number;
    if (facts_.empty() || std::sscanf(message.c_str(), "%zu]: %63[a-z ]%zu", &input, words, &index) != 3 ||
        index >= kMaxRank || std::sscanf(After(next, "\"expected").c_str(), "%*[^0-9]%" SCNd64, &number) != 1)
      return;
    std::vector<Axis>& axes = facts_.back().axes;
    axes.resize(std::max(axes.size(), index + 1));
    if (Contains(words, "unmatched dim")) axes[index].fixed = number;
    if (Contains(words, "too small")) axes[index].range.least = number;
    if (Contains(words, "too large")) axes[index].range.most = number;
    if (Contains(words, "stride")) source_.inputs.back().fixed_strides[index] = number;
  }

  void ReadStatement(const std::string& line) {
    if (StartsWith(line, "constants_info_[") && Contains(line, "].name = ")) constant_ = Between(line, "= \"", '"');
    if (StartsWith(line, "constants_info_[") && Contains(line, "].original_fqn = "))
      source_.constants.insert(names_of_constants_[constant_] = Between(line, "= \"", '"'));
    is_in_run_ =
        Contains(line, "::run_impl(") || Contains(line, "::run_impl_") || (is_in_run_ && !StartsWith(line, "} //"));
    if (!is_in_run_ || StartsWith(line, "//")) return;
    for (const auto& [variable, name] : names_of_constants_) {
      if (IsWrittenIn(line, variable)) source_.written_constants.insert(name);
    }
    for (size_t input = 0; input < facts_.size(); ++input) {
      if (Contains(line, facts_[input].variable)) ReadUse(line, input);
    }
  }

  // A kernel takes what it writes to as (float*), and what it reads as (const float*).
  static bool IsWrittenIn(const std::string& line, const std::string& variable) {
    const std::string pointer = "*)(" + variable + ".data_ptr()";
    for (size_t at = 0; (at = line.find(pointer, at + 1)) != line.npos;) {
      if (line.compare(line.rfind('(', at) + 1, 5, "const") != 0) return true;
    }
    return Contains(line, "aoti_torch_copy_(" + variable + ",");
  }

  void ReadUse(const std::string& line, size_t input) {
    Facts& facts = facts_[input];
    const std::string& name = facts.variable;
    if (const auto axis = ParseInteger(Between(line, " = " + name + "_size[", ']')); axis && *axis >= 0) {
      if (static_cast<size_t>(*axis) < facts.axes.size()) facts.axes[*axis].binds_symbol = true;
    } else if (const std::string call = After(line, "assert_size_stride(" + name + ", "); !call.empty()) {
      const auto sizes = FormulasIn(Between(call, "{", '}')), strides = FormulasIn(Between(call, "}, {", '}'));
      if (sizes.size() != strides.size() || sizes.size() > kMaxRank) return;
      facts.axes.resize(sizes.size());
      for (size_t axis = 0; axis < sizes.size(); ++axis) facts.axes[axis].formula = sizes[axis];
      source_.inputs[input].axis_order = AxisOrder(sizes, strides);
    } else if (!StartsWith(line, "auto " + name) && line != name + ".reset();") {
      facts.is_read = true;
    }
  }

  static std::string SizeOf(size_t input, size_t axis) {
    return Format("L['flat_args'][%zu].size()[%zu]", input, axis);
  }

  void AddConditions(size_t input, size_t index) {
    const Axis& axis = facts_[input].axes[index];
    std::vector<Size>& sizes = source_.inputs[input].sizes;
    if (axis.fixed) return sizes.push_back({"", axis.fixed});
    const std::string formula = axis.formula.empty() ? Format("size_%zu_%zu", input, index) : axis.formula;
    sizes.push_back({formula, {}});
    source_.ranges[formula] = axis.range;
    // Its loops take at least one turn, and it may divide by the size.
    if (axis.range.least > 0) source_.guards.push_back(SizeOf(input, index) + " > 0");
    if (axis.formula.empty() && !axis.binds_symbol && facts_[input].is_read) TieToSymbol(input, index);
  }

  // The code takes this size from a symbol, and the source does not say which. It is one whose range is the same.
  void TieToSymbol(size_t input, size_t index) {
    const Range& range = facts_[input].axes[index].range;
    const size_t before = source_.guards.size();
    for (size_t other = 0; other < facts_.size(); ++other) {
      for (size_t i = 0; i < facts_[other].axes.size(); ++i) {
        const Axis& axis = facts_[other].axes[i];
        if (axis.binds_symbol && axis.range.least == range.least && axis.range.most == range.most)
          source_.guards.push_back(SizeOf(input, index) + " == " + SizeOf(other, i));
      }
    }
    if (source_.guards.size() == before)
      source_.guards.push_back("some relation of " + SizeOf(input, index) + " to other sizes");
  }

  const std::vector<std::string> lines_;
  CompiledSource source_;
  std::vector<Facts> facts_;
  std::map<std::string, std::string> names_of_constants_;
  std::string variable_, dtype_, constant_;  // the last that were met
  bool is_in_run_ = false;
};

}  // namespace

CompiledSource ReadCompiledSource(const std::string& source) { return SourceReader(source).Read(); }

}  // namespace torchrun::exported
