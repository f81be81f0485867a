// What a model remembers from one call to the next: the attributes that any of its methods may change.
#pragma once

#include <torch/csrc/jit/api/module.h>

#include "base/state_memory.h"
#include "lowering/model/aliases.h"
#include "lowering/model/attributes.h"
#include "lowering/model/convert.h"

namespace torchrun {

class State {
 public:
  // Takes in what an inlined method may change.
  void AddWritesOf(const GraphPtr& graph, const Aliases& aliases, const torch::jit::Module& module);
  void AddUnknownWrites() { is_known_ = false; }
  // After all methods: takes in those that a program will change, by paths such as "head.threshold", and the attributes
  // that share memory with any. It then tries to copy them.
  void Complete(const torch::jit::Module& module, const std::vector<std::string>& kept);

  bool exists() const { return !slots_.empty() || !is_known_; }
  // False if a method writes to a constant, or to a module that is only chosen as it runs.
  bool is_known() const { return is_known_; }
  bool Has(c10::ivalue::Object* owner, size_t slot) const { return slots_.count({owner, slot}); }
  bool CanBeCopied() const { return is_known_ && has_copyable_values_; }
  // By a method, and not only by the program.
  bool IsWritten(c10::ivalue::Object* owner, size_t slot) const { return written_.count({owner, slot}); }
  // Replaces that part by a copy, so that no other module shares it.
  void DetachWritten() const { Assign(written_, DeepCopy(ValuesIn(written_))); }
  // Every tensor and number in it.
  std::vector<c10::IValue> Contents() const;

  // Those of its attributes, which Replace takes in the same order.
  std::vector<c10::IValue> Values() const { return ValuesIn(slots_); }
  void Replace(at::ArrayRef<c10::IValue> values) const { Assign(slots_, values); }

  // What a decoder's call that fails must put back.
  class Checkpoint {
   public:
    explicit Checkpoint(const State& state);
    void Restore() const;

   private:
    const State& state_;
    const std::vector<c10::IValue> values_;
    Counters counters_;
  };

  // While one exists, the model has a copy of its state, which is then dropped.
  class Rehearsal {
   public:
    explicit Rehearsal(const State& state);
    Rehearsal(const Rehearsal&) = delete;
    ~Rehearsal() { Assign(state_.slots_, real_); }

   private:
    const State& state_;
    const std::vector<c10::IValue> real_;
  };

 private:
  static std::vector<c10::IValue> ValuesIn(const Attributes& slots);
  static void Assign(const Attributes& slots, at::ArrayRef<c10::IValue> values);
  void AddAttribute(const std::string& path, const torch::jit::Module& module);
  void AddSharers(const torch::jit::Module& module);

  Attributes slots_, written_;
  bool is_known_ = true, has_copyable_values_ = true;
};

}  // namespace torchrun
