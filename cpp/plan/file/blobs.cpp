#include "plan/file/blobs.h"

#include <cstring>

#include "plan/fields.h"
#include "reader/crc32.h"

namespace torchrun::plan {

BlobWriter::BlobWriter(const std::string& path) : path_(path), file_(std::fopen(path.c_str(), "w+be"), std::fclose) {
  if (!file_ || std::fseek(file_.get(), end_, SEEK_SET) != 0) Fail();
}

uint64_t BlobWriter::Add(const void* data, size_t size) {
  const std::string_view bytes(static_cast<const char*>(data), size);
  const std::pair key(Crc32(bytes), size);
  for (auto [alike, end] = offsets_.equal_range(key); alike != end; ++alike) {
    if (Holds(alike->second, bytes)) return alike->second;
  }
  const uint64_t offset = offsets_.emplace(key, end_)->second;
  Write(bytes);
  Pad(0);
  return offset;
}

bool BlobWriter::Holds(uint64_t offset, std::string_view bytes) const {
  if (std::fflush(file_.get()) != 0) Fail();
  char piece[1 << 16];
  for (size_t count; !bytes.empty(); offset += count, bytes.remove_prefix(count)) {
    count = std::min(sizeof piece, bytes.size());
    if (pread(fileno(file_.get()), piece, count, offset) != static_cast<ssize_t>(count)) Fail();
    if (std::memcmp(piece, bytes.data(), count) != 0) return false;
  }
  return true;
}

void BlobWriter::Finish(const std::string& index, bool needs_libtorch) {
  const uint32_t of_blobs = checksum_;
  const uint64_t end_of_blobs = end_;
  Pad(kernels::kPanelSlack);
  PlanHeader header;
  header.needs_libtorch = needs_libtorch;
  header.index_offset = end_;
  Write(index);
  header.file_bytes = end_;
  header.checksum = checksum_;
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0 || std::fwrite(&header, sizeof header, 1, file_.get()) != 1 ||
      std::fflush(file_.get()) != 0 || ftruncate(fileno(file_.get()), end_) != 0 ||
      std::fseek(file_.get(), end_of_blobs, SEEK_SET) != 0)
    Fail();
  checksum_ = of_blobs;
  end_ = end_of_blobs;
}

void BlobWriter::Write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) != 1) Fail();
  checksum_ = Crc32(bytes, checksum_);
  end_ += bytes.size();
}

void BlobWriter::Pad(size_t least) { Write(std::string(kernels::RoundUp(end_ + least, kAlignment) - end_, '\0')); }

void BlobWriter::Fail() const {
  throw Failed("Cannot write the plan in " + std::filesystem::path(path_).parent_path().string() + ": " +
                   std::strerror(errno) + ".",
               "Free some space there, or name another place.");
}

const char* BlobIn(const MappedFile& file, const Json& offset, int64_t bytes) {
  const int64_t end = file.header().index_offset - kernels::kPanelSlack,
                start = IntegerIn(offset, sizeof(PlanHeader), end);
  RequireInFile(start % kAlignment == 0 && bytes >= 0 && bytes <= end - start, "some numbers lie outside the file");
  return file.bytes().data() + start;
}

}  // namespace torchrun::plan
