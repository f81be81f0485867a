#include "api/environment.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>

#include "base/machine/placement.h"
#include "lowering/lent_memory.h"
#include "session/arena.h"

extern "C" {
int omp_get_active_level() noexcept;
int omp_get_max_active_levels() noexcept;
void omp_set_max_active_levels(int) noexcept;
}

namespace torchrun {

void ApplyToProcess(const Settings& settings) {
  ApplyPlacement(settings);
  if (settings.huge_pages) {
    UseHugePages();
    ReplaceLibtorchsAllocator();
  }
  if (!settings.onednn) at::globalContext().setUserEnabledMkldnn(false);
}

void UseThreads(int count) {
  if (at::get_num_threads() == count) return;
  try {
    at::set_num_threads(count);
  } catch (const c10::Error&) {
    // Without /sys, as on AWS Lambda, XNNPACK's pool cannot be sized. OpenMP's already is by then.
    if (at::get_num_threads() != count) throw;
  }
}

WholeTeams::WholeTeams() : levels_before_(omp_get_max_active_levels()) {
#ifdef __aarch64__
  if (const int level = omp_get_active_level(); level > 0 && level >= levels_before_)
    omp_set_max_active_levels(level + 1);
#endif
}

WholeTeams::~WholeTeams() {
  if (omp_get_max_active_levels() != levels_before_) omp_set_max_active_levels(levels_before_);
}

}  // namespace torchrun
