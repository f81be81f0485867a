#include "reader/formula.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/text.h"

namespace torchrun::exported {
namespace {

constexpr double kFirstInexact = 0x1p53;

bool IsInName(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

std::string TakeWhile(std::string_view& text, bool (*belongs)(char)) {
  const std::string taken(text.begin(), std::find_if_not(text.begin(), text.end(), belongs));
  text.remove_prefix(taken.size());
  return taken;
}

// Removes the rest of [3] or ['text'] from after its bracket.
std::optional<std::string> TakeSubscript(std::string_view& text) {
  const bool is_quoted = StartsWith(text, "'") || StartsWith(text, "\"");
  const char end = is_quoted ? text[0] : ']';
  std::string key;
  size_t at = is_quoted;
  for (; at < text.size() && text[at] != end; ++at) {
    at += text[at] == '\\' && at + 1 < text.size() && (text[at + 1] == end || text[at + 1] == '\\');
    key += text[at];
  }
  at += is_quoted;
  if (at >= text.size() || text[at] != ']') return std::nullopt;
  text.remove_prefix(at + 1);
  return key;
}

bool AreExact(double a, double b) { return std::abs(a) < kFirstInexact && std::abs(b) < kFirstInexact; }
bool AreWhole(double a, double b) { return AreExact(a, b) && a == std::floor(a) && b == std::floor(b); }
int64_t Bits(double number) { return static_cast<int64_t>(number); }

// Two huge numbers that round alike may still differ.
double Ordering(double a, double b, bool holds) {
  const bool are_close = std::isfinite(a) && std::abs(a) >= kFirstInexact && std::abs(a - b) <= std::abs(a) * 1e-12;
  return std::isnan(a) || std::isnan(b) || are_close ? NAN : holds;
}

}  // namespace

KeyPath TakeKeyPath(std::string_view& text) {
  KeyPath path{TakeWhile(text, IsInName)};
  if (path[0].empty()) return {};
  while (!text.empty()) {
    if (StartsWith(text, "()")) {
      path.back() += "()";
      text.remove_prefix(2);
    } else if (text[0] == '.') {
      text.remove_prefix(1);
      path.push_back(TakeWhile(text, IsInName));
    } else if (text[0] == '[') {
      text.remove_prefix(1);
      const auto key = TakeSubscript(text);
      if (!key) return {};
      path.push_back(*key);
    } else {
      break;
    }
  }
  return path;
}

class Formula::Parser {
 public:
  struct NotUnderstood {};

  Parser(std::string_view text, const Lookup& lookup) : rest_(text), lookup_(lookup) {}

  std::vector<Term> Parse() {
    Conditional();
    if (!Trim(rest_).empty()) throw NotUnderstood();
    return std::move(terms_);
  }

 private:
  static constexpr int kMostNesting = 200, kNotBinding = 2, kComparing = 3, kSignBinding = 10;

  struct Infix {
    std::string_view spelling;
    int binding;
    Operation operation;
  };

#define COMPUTING(expression) +[](double a, [[maybe_unused]] double b) -> double { return expression; }
  // Of two that start alike, the longer comes first.
  static const std::vector<Infix>& Infixes() {
    static const std::vector<Infix> infixes = {
        {"or", 0, COMPUTING(a != 0 ? a : b)},
        {"and", 1, COMPUTING(a == 0 || std::isnan(a) ? a : b)},
        {"<<", 7, COMPUTING(AreWhole(a, b) && b >= 0 ? a * std::exp2(b) : NAN)},
        {">>", 7, COMPUTING(AreWhole(a, b) && b >= 0 && b < 64 ? std::floor(a / std::exp2(b)) : NAN)},
        {"==", kComparing, COMPUTING(Ordering(a, b, a == b))},
        {"!=", kComparing, COMPUTING(Ordering(a, b, a != b))},
        {"<=", kComparing, COMPUTING(Ordering(a, b, a <= b))},
        {">=", kComparing, COMPUTING(Ordering(a, b, a >= b))},
        {"<", kComparing, COMPUTING(Ordering(a, b, a < b))},
        {">", kComparing, COMPUTING(Ordering(a, b, a > b))},
        {"|", 4, COMPUTING(AreWhole(a, b) ? static_cast<double>(Bits(a) | Bits(b)) : NAN)},
        {"^", 5, COMPUTING(AreWhole(a, b) ? static_cast<double>(Bits(a) ^ Bits(b)) : NAN)},
        {"&", 6, COMPUTING(AreWhole(a, b) ? static_cast<double>(Bits(a) & Bits(b)) : NAN)},
        {"+", 8, COMPUTING(AreExact(a, b) || !AreExact(a + b, 0) ? a + b : NAN)},
        {"-", 8, COMPUTING(AreExact(a, b) || !AreExact(a - b, 0) ? a - b : NAN)},
        {"**", 11, COMPUTING(std::isnan(a) || std::isnan(b) ? NAN : std::pow(a, b))},
        {"*", 9, COMPUTING(a * b)},
        {"//", 9, COMPUTING(b != 0 && AreExact(a, 0) ? std::floor(a / b) : NAN)},
        {"/", 9, COMPUTING(b != 0 ? a / b : NAN)},
        {"%", 9, COMPUTING(AreExact(a, 0) ? a - b * std::floor(a / b) : NAN)}};
    return infixes;
  }

  static Operation Spelt(std::string_view spelling) {
    return std::find_if(Infixes().begin(), Infixes().end(),
                        [&](const Infix& each) { return each.spelling == spelling; })
        ->operation;
  }

  // Those of several arguments fold over them. Those of one are given a second, which is 0.
  static Operation Function(const std::string& name, size_t count) {
    static const Operation most = COMPUTING(std::isnan(b) ? b : std::max(a, b)),
                           least = COMPUTING(std::isnan(b) ? b : std::min(a, b)), same = COMPUTING(a),
                           whole = COMPUTING(std::trunc(a)), root = COMPUTING(std::sqrt(a));
    // clang-format off
    static const std::map<std::string, Operation> of_several = {
        {"Add", Spelt("+")}, {"Mul", Spelt("*")}, {"Pow", Spelt("**")}, {"PowByNatural", Spelt("**")},
        {"FloorDiv", Spelt("//")}, {"CleanDiv", Spelt("//")}, {"Mod", Spelt("%")}, {"PythonMod", Spelt("%")},
        {"Max", most}, {"max", most}, {"torch.sym_max", most},
        {"Min", least}, {"min", least}, {"torch.sym_min", least}};
    static const std::map<std::string, Operation> of_one = {
        {"Integer", same}, {"torch.sym_float", same}, {"float", same}, {"math.trunc", whole}, {"int", whole},
        {"math.floor", COMPUTING(std::floor(a))}, {"math.ceil", COMPUTING(std::ceil(a))}, {"round", COMPUTING(std::nearbyint(a))},
        {"abs", COMPUTING(std::abs(a))}, {"math.sqrt", root}, {"torch._sym_sqrt", root},
        {"math.log2", COMPUTING(a > 0 ? std::log2(a) : NAN)}, {"torch.sym_not", Spelt("==")}};
    // clang-format on
    const auto& functions = count == 1 ? of_one : of_several;
    if (!functions.count(name)) throw NotUnderstood();
    return functions.at(name);
  }
#undef COMPUTING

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

  void Number(double number) { terms_.push_back({nullptr, {}, number}); }

  void Variable(const KeyPath& path) {
    const auto index = path.empty() ? std::nullopt : lookup_(path);
    if (!index) throw NotUnderstood();
    terms_.push_back({nullptr, index});
  }

  void Conditional() {
    if (++depth_ > kMostNesting) throw NotUnderstood();
    Expression(0);
    if (Take("if")) {
      Expression(0);
      Expect("else");
      Conditional();
      terms_.push_back({nullptr, {}, 0, /*chooses=*/true});
    }
    --depth_;
  }

  void Literal() {
    const auto is_in_number = [](char c) { return IsInName(c) || c == '.'; };
    std::string digits = TakeWhile(rest_, is_in_number);
    if (EndsWith(digits, "e") && !rest_.empty()) {  // the exponent has a sign
      digits += rest_[0];
      rest_.remove_prefix(1);
      digits += TakeWhile(rest_, is_in_number);
    }
    const auto number = ParseReal(digits);
    if (!number) throw NotUnderstood();
    Number(*number);
  }

  void Expression(int least_binding) {
    if (++depth_ > kMostNesting) throw NotUnderstood();
    if (Take("not")) {
      Number(0);
      Expression(kNotBinding);
      terms_.push_back({Spelt("==")});
    } else if (Take("-")) {
      Number(0);
      Expression(kSignBinding);
      terms_.push_back({Spelt("-")});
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
    if (Take("(")) return Conditional(), Expect(")");
    if (Take("Symbol('")) {
      Variable({TakeWhile(rest_, IsInName)});
      TakeWhile(rest_, [](char c) { return c != ')'; });
      return Expect(")");
    }
    if (!rest_.empty() && std::isdigit(static_cast<unsigned char>(rest_[0]))) return Literal();
    const KeyPath path = TakeKeyPath(rest_);
    const std::string name = Join(path, ".");
    if (name == "True" || name == "False") return Number(name == "True");
    if (name == "math.inf" || name == "inf") return Number(INFINITY);
    if (!Take("(")) return Variable(path);
    size_t count = 0;
    do Conditional(), ++count;
    while (Take(","));
    Expect(")");
    if (count == 1) Number(0);
    terms_.insert(terms_.end(), std::max<size_t>(count - 1, 1), {Function(name, count)});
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
  const auto pop = [&] {
    const double last = stack.back();
    stack.pop_back();
    return last;
  };
  for (const Term& term : terms_) {
    if (!term.operation && !term.chooses) {
      stack.push_back(term.variable ? variables[*term.variable] : term.number);
      continue;
    }
    const double right = pop();
    if (term.operation) {
      stack.back() = term.operation(stack.back(), right);
    } else if (const double condition = pop(); condition == 0 || std::isnan(condition)) {
      stack.back() = condition == 0 ? right : NAN;
    }
  }
  return stack.back();
}

}  // namespace torchrun::exported
