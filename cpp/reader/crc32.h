#pragma once

#include <cstdint>
#include <string_view>

namespace torchrun {

// zlib's, of these bytes after those whose checksum is `before`.
uint32_t Crc32(std::string_view bytes, uint32_t before = 0);
// That of two runs of bytes, one after the other.
uint32_t JoinCrc32(uint32_t first, uint32_t second, uint64_t second_bytes);

}  // namespace torchrun
