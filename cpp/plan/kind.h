// What a kind of step is given, and what it must do.
#pragma once

#include "kernels/table.h"
#include "plan/fields.h"
#include "plan/plan.h"

namespace torchrun::plan {

// Some of a frame's slots.
template <typename Item>
class Selection {
 public:
  Selection(Item* slots, const Slots& numbers) : slots_(slots), numbers_(numbers) {}

  size_t size() const { return numbers_.size(); }
  Item& operator[](size_t index) const { return slots_[numbers_.at(index)]; }

 private:
  Item* const slots_;
  const Slots& numbers_;
};
using Inputs = Selection<const Value>;

// What a layer's cost depends on beside its output, such as a GEMM's depth. The estimator reads them by name.
using Sizes = std::initializer_list<std::pair<const char*, int64_t>>;

inline bool IsTranscendental(const kernels::Activation& activation) {
  return activation.kind >= kernels::Activation::kElu && activation.kind <= kernels::Activation::kTanh;
}

// Sees the layers of a call, for reports and profiles.
class Observer {
 public:
  virtual ~Observer() = default;

  // Around a step that runs on a kernel. `operation` and `kernel` are the names that reports show.
  virtual void Begin(const Step& step, const char* operation, const char* kernel, Sizes sizes) = 0;
  virtual void End(const Step& step, const Value& output, const kernels::Split& split) = 0;
  // The step's rule does not admit its inputs.
  virtual void Divert(const Step&) {}
};

// The values of a saved plan's variables.
using State = std::vector<Value>;

// One run of a step.
struct Call {
  // A layer says this first, before it reads its weights.
  void Begin(const char* operation, const char* kernel, Sizes sizes) {
    has_begun = true;
    if (observer) observer->Begin(step, operation, kernel, sizes);
  }
  // On the vector kernels.
  void Begin(const char* operation, Sizes sizes = {}) {
    Begin(operation, observer ? Select(kernels::Operation::kVectors)->name : "", sizes);
  }

  // Makes an output with this layout, which has no gaps. Its numbers are not yet written.
  template <typename Item = float>
  Item* NewOutput(size_t index, const Tensor& layout) const {
    if (!AreWithin(layout.sizes, int64_t{1} << 48)) throw std::bad_alloc();
    kernels::Memory memory = allocate_output(layout.bytes());
    void* const data = memory.get();
    outputs[index] = OwnTensor::Make(layout, std::move(memory));
    return static_cast<Item*>(data);
  }

  const Step& step;
  const Inputs inputs;
  const Selection<Value> outputs;
  kernels::Context context;  // its memory is for the step's own use
  kernels::Allocate allocate_output;
  Observer* observer;
  State* state = nullptr;  // null where libtorch's module holds it
  bool has_begun = false, has_narrow_output = false;
};

struct Narrowing;

// Any number of threads may use one at once.
class Kind {
 public:
  virtual ~Kind() = default;

  // False, with nothing done, if its rule does not admit the inputs.
  virtual bool Apply(Call& call) const = 0;
  // The rule in words, after "It expects". For a step that has no block for other inputs.
  virtual std::string Takes() const { return "other inputs"; }

  // Whether it can be given narrow tensors. For any other kind, the executor widens them first.
  virtual bool takes_narrow() const { return false; }
  // Of such a kind: the same, with its output kept so.
  virtual std::shared_ptr<const Kind> With(const Narrowing&) const { return nullptr; }

  // In a file. Null if it cannot be saved.
  virtual const char* name() const { return nullptr; }
  // Saves its fields, or reads them into one that has not been used yet.
  virtual void Spell(Fields&) {}
  virtual bool uses_state() const { return false; }
  // In a saved plan: the one that it leaves to libtorch, if it does.
  virtual const char* libtorch_operator() const { return nullptr; }
};

// The usual kind. `Self` has two methods:
//   std::optional<Work> Admit(Inputs) const    the shape rule. It goes by types and sizes, not by layouts or values
//   void Run(const Work&, Call&) const         takes whatever the rule admitted
template <typename Self>
class Ruled : public Kind {
 public:
  bool Apply(Call& call) const final {
    const Self& self = static_cast<const Self&>(*this);
    const auto work = self.Admit(call.inputs);
    if (work) self.Run(*work, call);
    return work.has_value();
  }
};

using KindPtr = std::shared_ptr<const Kind>;

}  // namespace torchrun::plan
