// Arithmetic on sizes, as an exported program spells it: Python in its guards, and SymPy's calls in its shapes.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace torchrun::exported {

class Formula {
 public:
  // Numbers a variable, such as "s0" or "L['x'].size()[0]", or does not know it.
  using Lookup = std::function<std::optional<size_t>(const std::string&)>;

  // Nothing if it is not understood, is longer than 64 KiB, or nests more than 200 deep.
  static std::optional<Formula> Parse(std::string_view text, const Lookup& lookup);

  // Doubles hold every size exactly. A truth is 0 or 1, and a division by zero gives NaN.
  double Evaluate(const std::vector<double>& variables) const;

 private:
  class Parser;
  using Operation = double (*)(double, double);
  // In postfix order: an operation on the last two values, else a variable, else a number.
  struct Term {
    Operation operation = nullptr;
    std::optional<size_t> variable = {};
    double number = 0;
  };

  std::vector<Term> terms_;
};

}  // namespace torchrun::exported
