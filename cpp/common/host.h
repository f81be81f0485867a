// Facts about the machine. `root` stands for "/", so that tests can supply their own /proc and /sys.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace torchrun {

std::vector<int> AllowedCpus();
// How many CPUs' worth of time the container may use, if it is limited.
std::optional<double> CpuQuota(const std::string& root = "");
// The allowed CPUs, without their second hardware threads and within the quota.
int UsableCores(const std::string& root = "");
std::string CpuName(const std::string& root = "");
bool IsEmulated();
// The CPU that the ELF file which starts with these bytes is for, if that is not this kind.
std::string ForeignMachineOf(std::string_view start);
// By AOTInductor's name for it, such as "AVX512". False for a name that is not known.
bool LacksVectorUnit(const std::string& name);
// Whether the environment lets oneDNN multiply fp32 numbers in fewer bits.
bool AsksForFastMath();
double PeakMemoryMb();

}  // namespace torchrun
