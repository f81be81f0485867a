// Facts about the machine. `root` stands for "/", so that tests can supply their own /proc and /sys.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace torchrun {

constexpr int64_t kHugePageBytes = 2 << 20;

// The value of the first "name: value" line, as files in /proc have them.
std::string ProcField(const std::string& text, const std::string& name);
// The least size, from kHugePageBytes up, in which Linux grants transparent huge pages on request.
std::optional<int64_t> SmallestHugePage(const std::string& root = "");
bool IsEmulated();
// The CPU that the ELF file which starts with these bytes is for, if that is not this kind.
std::string ForeignMachineOf(std::string_view start);
// Whether the environment lets oneDNN multiply fp32 numbers in fewer bits.
bool AsksForFastMath();
double PeakMemoryMb();

}  // namespace torchrun
