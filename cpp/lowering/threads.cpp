#include "lowering/threads.h"

#include <ATen/Parallel.h>

#include "kernels/team.h"

extern "C" {
int omp_in_parallel() noexcept;
int omp_get_thread_num() noexcept;
void GOMP_parallel(void (*)(void*), void*, unsigned, unsigned) noexcept;
}

namespace torchrun {
namespace {

// OpenMP then binds the helpers as OMP_PROC_BIND says. It also counts them, and where there are more threads than
// cores, libtorch's own stop spinning after an operator, on the cores that the next layer needs.
void StartAsOpenMpTeam(int threads, void (*member)(void*, int), void* team) {
  std::pair call{member, team};
  const auto run = [](void* erased) {
    const auto [function, argument] = *static_cast<decltype(call)*>(erased);
    function(argument, omp_get_thread_num());
  };
  GOMP_parallel(run, &call, threads, 0);
}

}  // namespace

int KernelThreads() {
  [[maybe_unused]] static const bool is_set = (kernels::StartHelpersWith(StartAsOpenMpTeam), true);
  return omp_in_parallel() ? 1 : at::get_num_threads();
}

}  // namespace torchrun
