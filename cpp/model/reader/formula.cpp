#include "model/reader/formula.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "common/text.h"

namespace torchrun::exported {

class Formula::Parser {
 public:
  struct NotUnderstood {};

  Parser(std::string_view text, const Lookup& lookup) : rest_(text), lookup_(lookup) {}

  std::vector<Term> Parse() {
    Expression(0);
    if (!Trim(rest_).empty()) throw NotUnderstood();
    return std::move(terms_);
  }

 private:
  static constexpr int kMostNesting = 200, kNotBinding = 2, kComparing = 3, kSignBinding = 8;

  struct Infix {
    std::string_view spelling;
    int binding;
    Operation operation;
  };

#define OF(expression) +[](double a, [[maybe_unused]] double b) -> double { return expression; }
  // Of two that start alike, the longer comes first.
  static const std::vector<Infix>& Infixes() {
    static const std::vector<Infix> infixes = {{"or", 0, OF(a != 0 ? a : b)},
                                               {"and", 1, OF(a == 0 ? a : b)},
                                               {"==", kComparing, OF(a == b)},
                                               {"!=", kComparing, OF(a != b)},
                                               {"<=", kComparing, OF(a <= b)},
                                               {">=", kComparing, OF(a >= b)},
                                               {"<", kComparing, OF(a < b)},
                                               {">", kComparing, OF(a > b)},
                                               {"+", 6, OF(a + b)},
                                               {"-", 6, OF(a - b)},
                                               {"**", 9, OF(std::pow(a, b))},
                                               {"*", 7, OF(a * b)},
                                               {"//", 7, OF(b != 0 ? std::floor(a / b) : NAN)},
                                               {"/", 7, OF(b != 0 ? a / b : NAN)},
                                               {"%", 7, OF(a - b * std::floor(a / b))}};
    return infixes;
  }

  static Operation Spelt(std::string_view spelling) {
    return std::find_if(Infixes().begin(), Infixes().end(),
                        [&](const Infix& each) { return each.spelling == spelling; })
        ->operation;
  }

  // Those of several arguments fold over them. Those of one are given a second, which they ignore.
  static Operation Function(const std::string& name, size_t count) {
    static const Operation most = OF(std::max(a, b)), least = OF(std::min(a, b)), same = OF(a),
                           whole = OF(std::trunc(a));
    static const std::map<std::string, Operation> of_several = {{"Add", Spelt("+")},     {"Mul", Spelt("*")},
                                                                {"Pow", Spelt("**")},    {"FloorDiv", Spelt("//")},
                                                                {"Mod", Spelt("%")},     {"PythonMod", Spelt("%")},
                                                                {"Max", most},           {"max", most},
                                                                {"torch.sym_max", most}, {"Min", least},
                                                                {"min", least},          {"torch.sym_min", least}};
    static const std::map<std::string, Operation> of_one = {{"Integer", same},
                                                            {"torch.sym_float", same},
                                                            {"float", same},
                                                            {"math.trunc", whole},
                                                            {"int", whole},
                                                            {"math.floor", OF(std::floor(a))},
                                                            {"math.ceil", OF(std::ceil(a))},
                                                            {"round", OF(std::nearbyint(a))},
                                                            {"abs", OF(std::abs(a))},
                                                            {"math.sqrt", OF(std::sqrt(a))},
                                                            {"torch._sym_sqrt", OF(std::sqrt(a))}};
    const auto& functions = count == 1 ? of_one : of_several;
    if (!functions.count(name)) throw NotUnderstood();
    return functions.at(name);
  }
#undef OF

  static bool IsInName(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_' || c == '.'; }

  bool Take(std::string_view token) {
    while (StartsWith(rest_, " ")) rest_.remove_prefix(1);
    const bool goes_on = IsInName(token.back()) && rest_.size() > token.size() && IsInName(rest_[token.size()]);
    if (!StartsWith(rest_, token) || goes_on) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void Expect(std::string_view token) {
    if (!Take(token)) throw NotUnderstood();
  }

  std::string TakeUpTo(size_t end) {
    if (end > rest_.size()) throw NotUnderstood();
    const std::string taken(rest_.substr(0, end));
    rest_.remove_prefix(end);
    return taken;
  }

  std::string TakeName() { return TakeUpTo(std::find_if_not(rest_.begin(), rest_.end(), IsInName) - rest_.begin()); }
  void Number(double number) { terms_.push_back({nullptr, {}, number}); }

  void Variable(const std::string& name) {
    const auto index = lookup_(name);
    if (!index) throw NotUnderstood();
    terms_.push_back({nullptr, index});
  }

  void Expression(int least_binding) {
    if (++depth_ > kMostNesting) throw NotUnderstood();
    if (Take("not")) {
      Number(0), Expression(kNotBinding), terms_.push_back({Spelt("==")});
    } else if (Take("-")) {
      Number(0), Expression(kSignBinding), terms_.push_back({Spelt("-")});
    } else {
      Operand();
    }
    for (bool has_compared = false;;) {
      const std::string_view before = rest_;
      const auto infix =
          std::find_if(Infixes().begin(), Infixes().end(), [&](const Infix& each) { return Take(each.spelling); });
      if (infix == Infixes().end() || infix->binding < least_binding) {
        rest_ = before;
        break;
      }
      if (infix->binding == kComparing && std::exchange(has_compared, true)) throw NotUnderstood();  // a < b < c
      Expression(infix->spelling == "**" ? kSignBinding : infix->binding + 1);
      terms_.push_back({infix->operation});
    }
    --depth_;
  }

  void Operand() {
    if (Take("(")) return Expression(0), Expect(")");
    if (Take("Symbol('")) {
      Variable(TakeName());
      return TakeUpTo(rest_.find(')')), Expect(")");
    }
    std::string name = TakeName();
    if (name == "True" || name == "False") return Number(name == "True");
    if (const auto number = ParseReal(name)) return Number(*number);
    if (Take("(")) {
      size_t count = 0;
      do Expression(0), ++count;
      while (Take(","));
      Expect(")");
      if (count == 1) Number(0);
      return void(terms_.insert(terms_.end(), std::max<size_t>(count - 1, 1), {Function(name, count)}));
    }
    // A path into the arguments is one name.
    for (size_t length = 0; std::exchange(length, name.size()) != name.size();) {
      if (StartsWith(rest_, "[")) name += TakeUpTo(rest_.find(']')), name += TakeUpTo(1);
      if (StartsWith(rest_, "()")) name += TakeUpTo(2);
      name += TakeName();
    }
    Variable(name);
  }

  std::string_view rest_;
  const Lookup& lookup_;
  std::vector<Term> terms_;
  int depth_ = 0;
};

std::optional<Formula> Formula::Parse(std::string_view text, const Lookup& lookup) try {
  if (text.size() > 1 << 16) return std::nullopt;
  Formula formula;
  formula.terms_ = Parser(text, lookup).Parse();
  return formula;
} catch (const Parser::NotUnderstood&) {
  return std::nullopt;
}

double Formula::Evaluate(const std::vector<double>& variables) const {
  std::vector<double> stack;
  stack.reserve(terms_.size());
  for (const Term& term : terms_) {
    if (!term.operation) {
      stack.push_back(term.variable ? variables[*term.variable] : term.number);
      continue;
    }
    const double right = stack.back();
    stack.pop_back();
    stack.back() = term.operation(stack.back(), right);
  }
  return stack.back();
}

}  // namespace torchrun::exported
