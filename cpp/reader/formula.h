// Arithmetic on sizes, as an exported program spells it: Python in its guards, and SymPy's calls in its shapes.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace torchrun::exported {

// A way into a model's arguments. L['batch'].ids.size()[0] has the keys L, batch, ids, size() and 0.
using KeyPath = std::vector<std::string>;

// Removes one from the start of `text`. Empty if none stands there.
KeyPath TakeKeyPath(std::string_view& text);

class Formula {
 public:
  // Numbers a variable, or does not know it. A symbol such as s0 is a path of one key.
  using Lookup = std::function<std::optional<size_t>(const KeyPath&)>;

  // Nothing if it is not understood, is longer than 64 KiB, or nests more than 200 deep.
  static std::optional<Formula> Parse(std::string_view text, const Lookup& lookup);

  // A truth is 0 or 1. NaN means that the value is unknown: a variable is NaN, Python would raise an error, or the
  // result turns on more digits than a double has.
  double Evaluate(const std::vector<double>& variables) const;

 private:
  class Parser;
  using Operation = double (*)(double, double);
  // In postfix order: an operation on the last two values, else a choice among three, else a variable, else a number.
  struct Term {
    Operation operation = nullptr;
    std::optional<size_t> variable = {};
    double number = 0;
    bool chooses = false;  // first if second else third
  };

  std::vector<Term> terms_;
};

}  // namespace torchrun::exported
