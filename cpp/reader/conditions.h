// The conditions that an exporter recorded on the sizes of a program's inputs: fixed sizes, sizes that follow from
// others, ranges and guards.
//
// One that cannot be evaluated held for the example. So it lets a call through only if the sizes that it depends on are
// the example's.
#pragma once

#include "reader/formula.h"
#include "reader/program.h"

namespace torchrun::exported {

// One flat argument. An integer that may vary has one size, and a constant has none.
struct SizedInput {
  std::string label;      // for messages, such as batch['ids']
  KeyPath path;           // from the name of its argument on
  std::string name = {};  // in the graph
  std::vector<Size> sizes = {};
  bool is_tensor = false;
};

class Conditions {
 public:
  Conditions(std::vector<SizedInput> inputs, const std::map<std::string, Range>& ranges,
             const std::vector<std::string>& guards);

  const std::string& LabelOf(size_t input) const { return inputs_[input].label; }

  // `numbers` has each input's sizes in turn. A tensor's are followed by its strides and its storage offset.
  // Throws the cause, in one line.
  void Check(const std::vector<double>& numbers) const;

 private:
  // One size of one input. Where it varies, it is `factor` times a symbol plus `offset`, or else follows a formula.
  struct Extent {
    std::string name;
    size_t place;  // in `numbers`
    Size size;
    std::optional<size_t> symbol = {};
    int64_t factor = 1, offset = 0;
    std::optional<Formula> formula = {};
    Range range = {};
  };
  struct Guard {
    std::string text;
    std::optional<Formula> formula;
    std::vector<size_t> extents;  // on which it depends
  };
  struct Bound {
    std::string text;
    Formula formula;  // of symbols
    Range range;
  };
  struct Reference {
    size_t input;
    KeyPath rest;  // such as size() and 0
  };

  void AddExtent(Extent extent, const std::map<std::string, Range>& ranges);
  void AddGuard(const std::string& text);
  std::vector<size_t> AllExtents() const;
  std::optional<size_t> InputAt(const KeyPath& path) const;
  std::optional<Reference> Resolve(const KeyPath& path) const;
  std::optional<size_t> PlaceOf(const Reference& reference) const;

  std::vector<double> SolveSymbols(const std::vector<double>& numbers) const;
  void CheckFormulas(const std::vector<double>& numbers, const std::vector<double>& symbols) const;
  void CheckGuard(const Guard& guard, const std::vector<double>& numbers) const;

  const std::vector<SizedInput> inputs_;
  std::vector<size_t> first_places_, first_extents_;  // of each input
  std::map<KeyPath, size_t> by_path_;
  std::map<std::string, size_t> by_name_, symbols_;
  std::vector<Extent> extents_;
  std::vector<Bound> bounds_;
  std::vector<Guard> guards_;
};

[[noreturn]] void RefuseArgument(const std::string& what, const std::string& given, const std::string& wanted);

}  // namespace torchrun::exported
