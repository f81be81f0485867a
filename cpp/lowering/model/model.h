// One instance of a model: from a file of any format, or from a program.
#pragma once

#include <mutex>

#include "base/held_file.h"
#include "base/settings.h"
#include "lowering/model/method.h"
#include "lowering/model/state.h"

namespace torchrun {

class Model {
 public:
  // Loads onto the CPU, or the device that is open.
  explicit Model(const Settings& settings);
  Model(const Settings& settings, std::shared_ptr<const HeldFile> file);
  // A module of a user's program, as it is. Its state includes the `kept` attributes.
  Model(const torch::jit::Module& module, const std::vector<std::string>& kept);

  const torch::jit::Module& module() const { return loaded_.module; }
  const std::string& name() const { return name_; }
  const char* format() const { return loaded_.format; }
  const std::string& saved_by() const { return loaded_.saved_by; }
  uint32_t checksum() const { return loaded_.checksum; }
  bool is_machine_code() const { return IsMachineCode(loaded_.module); }
  // Whether it is a module that a user's program passed in, and not one that was loaded here. A guest's methods write
  // to the caller's own arguments, not to copies, and the process's settings stay as its program left them.
  bool is_guest() const { return is_guest_; }
  const std::vector<Warning>& warnings() const { return loaded_.warnings; }
  const State& state() const { return state_; }
  // Whether any method computes gradients. No tensor of such a model may be made in inference mode.
  bool differentiates() const { return differentiates_; }

  const std::map<std::string, Method>& methods() const { return methods_; }
  const Method& Find(const std::string& name) const;

  // For when a rewritten method holds its own copy. It must not run beside any other use.
  void ReleaseWeights();
  // This model or, once its weights were released, the same read from the file again.
  const Model& WithWeights() const;
  // False if the weights were released, and the file has been written over since.
  bool CanBeCalled() const;

 private:
  void Analyse(const std::vector<std::string>& kept);

  const Settings settings_;
  const std::string name_;
  const std::shared_ptr<const HeldFile> file_;
  const std::array<int64_t, 3> stamp_ = {};  // of the file, when it was opened
  const Loaded loaded_;
  State state_;
  std::map<std::string, Method> methods_;
  bool is_guest_ = false, differentiates_ = false, is_released_ = false;
  mutable std::mutex reloading_;
  mutable std::unique_ptr<Model> reloaded_;
};

}  // namespace torchrun
