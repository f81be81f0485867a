// One instance of a model: from a file of any format, or from a program.
#pragma once

#include "base/settings.h"
#include "lowering/model/method.h"
#include "lowering/model/state.h"

namespace torchrun {

class Model {
 public:
  // Loads onto the CPU, or the device that is open.
  explicit Model(const Settings& settings);
  // A module of a user's program, as it is. Its state includes the `kept` attributes.
  Model(const torch::jit::Module& module, const std::vector<std::string>& kept);

  const torch::jit::Module& module() const { return loaded_.module; }
  const std::string& name() const { return name_; }
  const char* format() const { return loaded_.format; }
  const std::string& saved_by() const { return loaded_.saved_by; }
  uint32_t checksum() const { return loaded_.checksum; }
  bool is_machine_code() const { return IsMachineCode(loaded_.module); }
  const std::vector<Warning>& warnings() const { return loaded_.warnings; }
  const State& state() const { return state_; }
  // Whether any method computes gradients. No tensor of such a model may be made in inference mode.
  bool differentiates() const { return differentiates_; }

  const std::map<std::string, Method>& methods() const { return methods_; }
  const Method& Find(const std::string& name) const;

  // This method now runs as a plan, which reads only these attributes, if they are known. Frees the weights that no
  // method reads any more. It must not run beside a call of this method.
  void ReleaseWeights(const Method& method, const std::optional<Attributes>& still_read);

 private:
  void Analyse(const std::vector<std::string>& kept, bool may_be_optimised);

  const std::string name_;
  const Loaded loaded_;
  State state_;
  std::map<std::string, Method> methods_;
  std::map<const Method*, std::optional<Attributes>> reads_;
  bool differentiates_ = false;
};

}  // namespace torchrun
