// Linked into a trimmed libtorch. It registers the kernels that were kept, and a refusal in the place of each other,
// so that the dispatcher never takes a kernel that the whole libtorch would not have taken.
// It is compiled with -fno-access-control: only a private constructor takes a kernel's compiled entry points.
#include <ATen/core/dispatch/Dispatcher.h>

#include "base/left_out.h"
#include "trim/table.h"

namespace torchpkg_trim {

void Refuse(const char* what, const char* cure) {
  const std::string next_step =
      cure ? std::string("Make it again, with --trim-to for this model too, or with `") + kCommand + " --keep " + cure
           : "Only a whole libtorch has that. Make it again with `torchpkg bundle PROGRAM";
  C10_THROW_ERROR(NotImplementedError,
                  torchrun::kLeftOutStart + std::string(what) + ".\n" + next_step + torchrun::kLeftOutEnd);
}

namespace {

class Refusal : public c10::OperatorKernel {
 public:
  explicit Refusal(const char* cure) : cure_(cure) {}

  void operator()(const c10::OperatorHandle& called, c10::DispatchKeySet keys, torch::jit::Stack*) const {
    const std::string& name = called.operator_name().name;
    const bool is_whole = cure_ && name == cure_;
    Refuse((is_whole ? name : name + " for " + c10::toString(keys.highestPriorityTypeId())).c_str(), cure_);
  }

 private:
  const char* cure_;
};

c10::KernelFunction Refusing(const char* cure) {
  return c10::KernelFunction::makeFromBoxedFunctor(std::make_unique<Refusal>(cure));
}

c10::KernelFunction FunctionOf(const Kernel& kernel) {
  if (!kernel.boxed) return Refusing(kernel.cure);
  void* unboxed = reinterpret_cast<void*>(kernel.unboxed);
  // The entry points never look into their functor.
  return c10::KernelFunction(std::make_unique<c10::OperatorKernel>(),
                             reinterpret_cast<c10::KernelFunction::InternalBoxedKernelFunction*>(kernel.boxed), unboxed,
                             kernel.takes_symbolic_integers ? unboxed : nullptr);
}

// Never destroyed, or each would be taken out of the dispatcher again as the process ends.
[[maybe_unused]] const auto* const registrations = [] {
  c10::Dispatcher& dispatcher = c10::Dispatcher::singleton();
  auto* handles = new std::vector<c10::RegistrationHandleRAII>;
  for (const Fallback& fallback : c10::ArrayRef(kFallbacks, kFallbackCount)) {
    // A part's file has registered its own, if it had variables to set up.
    dispatcher.deregisterFallback_(fallback.key);
    handles->push_back(dispatcher.registerFallback(
        fallback.key, fallback.is_refused ? Refusing(fallback.cure) : c10::KernelFunction::makeFallthrough(), "trim"));
  }
  for (const Kernel& kernel : c10::ArrayRef(kKernels, kKernelCount)) {
    handles->push_back(dispatcher.registerImpl({kernel.name, kernel.overload}, kernel.key, FunctionOf(kernel),
                                               std::nullopt, nullptr, "trim"));
  }
  return handles;
}();

}  // namespace
}  // namespace torchpkg_trim
