// The kernels' threads in a process that has libtorch, and so OpenMP.
#pragma once

namespace torchrun {

// As many as libtorch would use here: at::set_num_threads sets them, and inside a caller's OpenMP region there is one.
int KernelThreads();

}  // namespace torchrun
