#include "model/reader/zip.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace torchrun {
namespace {

constexpr uint64_t kMostDirectoryBytes = 256 << 20;
constexpr uint64_t kMostDeflation = 1032;  // the most that the method can reach
constexpr size_t kEndBytes = 22, kLocatorBytes = 20, kEnd64Bytes = 56, kEntryBytes = 46, kLocalHeaderBytes = 30;

// Little-endian, as every CPU that we run on is.
template <typename T>
T Field(std::string_view bytes, size_t at) {
  T value = 0;
  if (at + sizeof value <= bytes.size()) std::memcpy(&value, bytes.data() + at, sizeof value);
  return value;
}

template <typename T>
std::string BytesOfField(uint64_t value) {
  return std::string(reinterpret_cast<const char*>(&value), sizeof(T));
}

std::string_view Zip64Fields(std::string_view extra) {
  for (size_t at = 0; at + 4 <= extra.size(); at += 4 + Field<uint16_t>(extra, at + 2)) {
    if (Field<uint16_t>(extra, at) == 1) return extra.substr(at + 4, Field<uint16_t>(extra, at + 2));
  }
  return {};
}

std::string CommonFolder(const std::map<std::string, Zip::Member>& members) {
  if (members.empty()) return "";
  const std::string &first = members.begin()->first, folder = first.substr(0, first.find('/') + 1);
  return StartsWith(members.rbegin()->first, folder) ? folder : "";
}

}  // namespace

// Sixteen bytes at a time, with a table for each place.
uint32_t Crc32(std::string_view bytes, uint32_t so_far) {
  constexpr size_t kStep = 16;
  static const auto tables = [] {
    std::array<std::array<uint32_t, 256>, kStep> made;
    for (uint32_t byte = 0; byte < 256; ++byte) {
      uint32_t crc = byte;
      for (auto& table : made) {
        for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (crc & 1 ? 0xEDB88320 : 0);
        table[byte] = crc;
      }
    }
    return made;
  }();
  uint32_t crc = ~so_far;
  for (; bytes.size() >= kStep; bytes.remove_prefix(kStep)) {
    const uint64_t words[] = {Field<uint64_t>(bytes, 0) ^ crc, Field<uint64_t>(bytes, 8)};
    crc = 0;
#pragma GCC unroll 16
    for (size_t i = 0; i < kStep; ++i) crc ^= tables[i][words[1 - i / 8] >> (56 - i % 8 * 8) & 255];
  }
  for (const uint8_t byte : bytes) crc = (crc >> 8) ^ tables[0][(crc ^ byte) & 255];
  return ~crc;
}

Error Damaged(const std::string& path, const std::string& detail) {
  return BadInput(path + " is damaged: " + detail + ".", "Copy or download it again.", code::kDamagedModel);
}

Zip::Zip(const std::string& path, std::shared_ptr<const HeldFile> file)
    : path_(path), file_(std::move(file)), size_(file_->size()) {
  const std::string directory = ReadDirectory();
  std::map<std::string, Member> found;
  for (std::string_view rest = directory; !rest.empty();) {
    const size_t name_bytes = Field<uint16_t>(rest, 28), extra_bytes = Field<uint16_t>(rest, 30);
    const size_t length = kEntryBytes + name_bytes + extra_bytes + Field<uint16_t>(rest, 32);
    if (!StartsWith(rest, "PK\1\2") || length > rest.size()) throw Damaged(path, "its directory is garbled");
    const std::string name(rest.substr(kEntryBytes, name_bytes));
    const std::string_view wide = Zip64Fields(rest.substr(kEntryBytes + name_bytes, extra_bytes));
    size_t widened = 0;
    const auto number = [&](size_t at) -> uint64_t {
      const uint32_t narrow = Field<uint32_t>(rest, at);
      return narrow == UINT32_MAX ? Field<uint64_t>(wide, 8 * widened++) : narrow;
    };
    const uint64_t size = number(24), stored_size = number(20), offset = number(42);
    const bool is_compressed = Field<uint16_t>(rest, 10) != 0;
    if (Field<uint16_t>(rest, 8) & 1) throw BadInput(path + " is encrypted.", "Unpack it first.", code::kNotAModel);
    if (stored_size > size_ || (is_compressed ? size / kMostDeflation > stored_size : size != stored_size))
      throw Damaged(path, "the size of " + name.substr(0, 200) + " is wrong");
    if (!EndsWith(name, "/")) found[name] = {offset, size, stored_size, Field<uint32_t>(rest, 16), is_compressed};
    rest.remove_prefix(length);
  }
  const size_t skipped = CommonFolder(found).size();
  for (const auto& [name, member] : found) members_[name.substr(skipped)] = member;
}

void Zip::ReadAt(uint64_t offset, void* to, uint64_t size) const {
  for (uint64_t done = 0; done < size;) {
    const ssize_t read = pread(file_->descriptor(), static_cast<char*>(to) + done, size - done, offset + done);
    if (read <= 0) throw Damaged(path_, "part of it cannot be read");
    done += read;
  }
}

std::string Zip::BytesAt(uint64_t offset, uint64_t size) const {
  std::string bytes(size, '\0');
  ReadAt(offset, bytes.data(), size);
  return bytes;
}

std::string Zip::ReadDirectory() const {
  const uint64_t tail_bytes = std::min<uint64_t>(size_, kLocatorBytes + kEndBytes + UINT16_MAX);
  const std::string tail = BytesAt(size_ - tail_bytes, tail_bytes);
  const size_t end = tail.size() < kEndBytes ? tail.npos : tail.rfind("PK\5\6", tail.size() - kEndBytes);
  if (end == tail.npos) throw Damaged(path_, "it is cut short, and the end of the archive is missing");
  uint64_t size = Field<uint32_t>(tail, end + 12), offset = Field<uint32_t>(tail, end + 16);
  if (end >= kLocatorBytes && tail.compare(end - kLocatorBytes, 4, "PK\6\7") == 0) {
    const std::string end64 = BytesAt(Field<uint64_t>(tail, end - kLocatorBytes + 8), kEnd64Bytes);
    size = Field<uint64_t>(end64, 40), offset = Field<uint64_t>(end64, 48);
  }
  if (size > std::min(size_, kMostDirectoryBytes))
    throw Damaged(path_, "its directory is larger than the file, or than the limit of 256 MiB");
  return BytesAt(offset, size);
}

uint64_t Zip::DataOffset(const Member& member) const {
  char bytes[kLocalHeaderBytes];
  ReadAt(member.header_offset, bytes, sizeof bytes);
  const std::string_view header(bytes, sizeof bytes);
  if (!StartsWith(header, "PK\3\4")) throw Damaged(path_, "a member is not where its directory says");
  return member.header_offset + sizeof bytes + Field<uint16_t>(header, 26) + Field<uint16_t>(header, 28);
}

void Zip::Read(const Member& member, void* to) const { ReadAt(DataOffset(member), to, member.size); }

std::string Zip::AsPyTorchArchive(const Member& member, const std::string& name) const {
  const auto two = BytesOfField<uint16_t>, four = BytesOfField<uint32_t>;
  std::string archive, directory;
  const auto add = [&](const std::string& path, const Member& of, const std::string& stored) {
    const std::string fields = two(20) + two(0) + two(of.is_compressed ? 8 : 0) + four(0) + four(of.crc) +
                               four(stored.size()) + four(of.size) + two(path.size()) + two(0);
    directory += "PK\1\2" + two(20) + fields + std::string(10, '\0') + four(archive.size()) + path;
    archive += "PK\3\4" + fields + path + stored;
  };
  add("a/version", {0, 1, 1, Crc32("3"), false}, "3");
  add("a/" + name, member, BytesAt(DataOffset(member), member.stored_size));
  return archive + directory + "PK\5\6" + four(0) + two(2) + two(2) + four(directory.size()) + four(archive.size()) +
         two(0);
}

uint32_t Zip::CrcOf(const Member& member) const {
  char chunk[1 << 16];
  uint32_t crc = 0;
  for (uint64_t start = DataOffset(member), done = 0; done < member.size; done += sizeof chunk) {
    const size_t size = std::min<uint64_t>(sizeof chunk, member.size - done);
    ReadAt(start + done, chunk, size);
    crc = Crc32({chunk, size}, crc);
  }
  return crc;
}

}  // namespace torchrun
