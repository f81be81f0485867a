// What was chosen for a trimmed libtorch. torchpkg writes the file that defines it.
#pragma once

#include <c10/core/DispatchKey.h>

namespace torchpkg_trim {

struct Kernel {
  const char *name, *overload;
  c10::DispatchKey key;
  void (*boxed)(), (*unboxed)();  // null if it is left out
  bool takes_symbolic_integers;
  const char* cure;  // what --keep would bring it back with
};

struct Fallback {
  c10::DispatchKey key;
  bool is_refused;  // or else skipped
  const char* cure;
};

extern const char kCommand[];  // that made the bundle, without its output
extern const Kernel kKernels[];
extern const Fallback kFallbacks[];
extern const size_t kKernelCount, kFallbackCount;

[[noreturn]] void Refuse(const char* what, const char* cure);

}  // namespace torchpkg_trim
