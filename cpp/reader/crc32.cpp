#include "reader/crc32.h"

#include <sys/auxv.h>
#include <zlib/zlib.h>

// The same code, compiled for ARMv8's CRC instructions.
extern "C" decltype(crc32_z) z_crc32_z;

namespace torchrun {

uint32_t Crc32(std::string_view bytes, uint32_t before) {
  if (bytes.empty()) return before;  // zlib takes a null pointer to ask for the first value
  const auto* const data = reinterpret_cast<const Bytef*>(bytes.data());
#ifdef __aarch64__
  constexpr unsigned long kHasCrc32 = 1 << 7;  // HWCAP_CRC32, which old C libraries lack
  if (getauxval(AT_HWCAP) & kHasCrc32) return z_crc32_z(before, data, bytes.size());
#endif
  return crc32_z(before, data, bytes.size());
}

uint32_t JoinCrc32(uint32_t first, uint32_t second, uint64_t second_bytes) {
  return crc32_combine(first, second, second_bytes);
}

}  // namespace torchrun
