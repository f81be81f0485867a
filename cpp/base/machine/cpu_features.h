// What this CPU can run.
#pragma once

#include <string_view>

namespace torchrun {

// By the name in /proc/cpuinfo. Code for a feature may use those that always come with it.
bool CpuHas(std::string_view feature);

// In bits. 0 where the CPU has no such unit.
struct VectorLengths {
  int sve = 0, sme = 0;

  // Linux keeps them for each thread.
  static VectorLengths OfThisThread();
};

}  // namespace torchrun
