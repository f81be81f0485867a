// What an exported program takes. Its graph is right only for such arguments, and checks none of them itself.
#pragma once

#include <ATen/core/ivalue.h>

#include "base/json.h"
#include "reader/conditions.h"

namespace torchrun::exported {

// One flat argument: a tensor, an integer that may vary, or a constant.
struct Leaf {
  std::optional<at::ScalarType> dtype;
  std::vector<Size> sizes;
  std::optional<c10::IValue> constant = {};
  std::string name = {};  // in the graph

  c10::TypePtr Type() const;
};

c10::IValue KeyOf(const Argument& key);

class Contract {
 public:
  Contract(Signature signature, std::vector<Leaf> leaves, const std::map<std::string, Range>& ranges,
           const std::vector<std::string>& guards);

  const Signature& signature() const { return signature_; }
  const std::vector<Leaf>& leaves() const { return leaves_; }

  // Without the form of the result.
  Json ToJson() const;
  // As a saved plan's step takes them.
  Json TermsForPlan() const;
  static std::shared_ptr<const Contract> FromJson(const Json& given);

  // Throws the cause, in one line.
  void Check(at::ArrayRef<c10::IValue> arguments) const;

 private:
  void CheckLeaves(const Tree& tree, const c10::IValue& value, size_t& leaf, std::vector<double>& numbers) const;

  const Signature signature_;
  const std::vector<Leaf> leaves_;
  const std::map<std::string, Range> ranges_;
  const std::vector<std::string> guards_;
  const Conditions conditions_;
};

}  // namespace torchrun::exported
