// What an exported program takes. Its graph is right only for such arguments, and checks none of them itself.
#pragma once

#include <ATen/core/ivalue.h>

#include "model/reader/formula.h"
#include "model/reader/program.h"

namespace torchrun::exported {

// One flat argument: a tensor, an integer that may vary, or a constant.
struct Leaf {
  std::optional<at::ScalarType> dtype;
  std::vector<Size> sizes;
  std::optional<c10::IValue> constant = {};

  c10::TypePtr Type() const;
};

c10::IValue KeyOf(const Argument& key);

class Contract {
 public:
  Contract(Signature signature, std::vector<Leaf> leaves, const std::map<std::string, Range>& ranges,
           const std::vector<std::string>& guards);

  const Signature& signature() const { return signature_; }
  const std::vector<Leaf>& leaves() const { return leaves_; }
  // The conditions that were not understood.
  const std::vector<std::string>& unchecked() const { return unchecked_; }

  // Throws the cause, in one line.
  void Check(at::ArrayRef<c10::IValue> arguments) const;

 private:
  // One size of one leaf. Where it varies, it is `factor` times a symbol plus `offset`, or else follows a formula.
  struct Extent {
    std::string name;
    std::optional<int64_t> fixed = {};
    std::optional<size_t> symbol = {};
    int64_t factor = 1, offset = 0;
    std::optional<Formula> formula = {};
    Range range = {};
  };

  void Name(const Tree& tree, const std::string& path);
  Extent ExtentOf(const Size& size, const std::string& name, const std::map<std::string, Range>& ranges);
  void AddGuard(const std::string& text);
  void CheckLeaves(const Tree& tree, const c10::IValue& value, size_t& leaf, std::vector<double>& sizes) const;
  void CheckSizes(const std::vector<double>& sizes) const;

  const Signature signature_;
  const std::vector<Leaf> leaves_;
  std::vector<std::string> paths_, symbols_, unchecked_;
  std::vector<Extent> extents_;
  std::map<std::string, size_t> extents_in_guards_;
  std::vector<std::pair<Formula, std::string>> guards_;
};

}  // namespace torchrun::exported
