// The first bytes of a saved plan. docs/plan-format.md describes the file.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

namespace torchrun {

struct PlanHeader {
  static constexpr std::array<char, 8> kMagic = {'\x89', 'T', 'P', 'K', 'P', 'L', 'A', 'N'};
  static constexpr uint32_t kFormat = 1;

  std::array<char, 8> magic = kMagic;
  uint32_t format = kFormat;
  uint32_t needs_libtorch = 0;
  uint64_t file_bytes = 0, index_offset = 0;
  uint32_t checksum = 0;  // CRC-32 of all that follows the header
  std::array<char, 28> unused = {};
};
static_assert(sizeof(PlanHeader) == 64);

// Nothing unless the file starts as a plan does. It is not checked, and what a cut file lacks is 0.
inline std::optional<PlanHeader> PeekAtPlan(const std::string& path) {
  std::error_code unreadable;
  PlanHeader header{{}, 0};
  if (std::filesystem::is_regular_file(path, unreadable))
    std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header);
  return header.magic == PlanHeader::kMagic ? std::optional(header) : std::nullopt;
}

}  // namespace torchrun
