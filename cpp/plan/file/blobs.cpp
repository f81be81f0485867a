#include "plan/file/blobs.h"

#include <cstring>

#include "plan/fields.h"
#include "plan/file/checksum.h"

namespace torchrun::plan {

struct BlobWriter::Checksum {
  XXH3_state_t state;
};

BlobWriter::BlobWriter(const std::string& path)
    : path_(path), file_(std::fopen(path.c_str(), "wbe"), std::fclose), checksum_(std::make_unique<Checksum>()) {
  if (!file_ || std::fseek(file_.get(), end_, SEEK_SET) != 0) Fail();
  XXH3_64bits_reset(&checksum_->state);
}

BlobWriter::~BlobWriter() = default;

uint64_t BlobWriter::Add(const void* data, size_t bytes) {
  const XXH128_hash_t hash = XXH3_128bits(data, bytes);
  const auto [known, is_new] = offsets_.emplace(std::array<uint64_t, 3>{hash.low64, hash.high64, bytes}, end_);
  if (is_new) {
    Write(data, bytes);
    Pad(0);
  }
  return known->second;
}

void BlobWriter::Finish(const std::string& index, bool needs_libtorch) {
  const Checksum of_blobs = *checksum_;
  const uint64_t end_of_blobs = end_;
  Pad(kernels::kPanelSlack);
  PlanHeader header;
  header.needs_libtorch = needs_libtorch;
  header.index_offset = end_;
  Write(index.data(), index.size());
  header.file_bytes = end_;
  header.checksum = XXH3_64bits_digest(&checksum_->state);
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0 || std::fwrite(&header, sizeof header, 1, file_.get()) != 1 ||
      std::fflush(file_.get()) != 0 || ftruncate(fileno(file_.get()), end_) != 0 ||
      std::fseek(file_.get(), end_of_blobs, SEEK_SET) != 0)
    Fail();
  *checksum_ = of_blobs;
  end_ = end_of_blobs;
}

void BlobWriter::Write(const void* data, size_t bytes) {
  if (bytes && std::fwrite(data, bytes, 1, file_.get()) != 1) Fail();
  XXH3_64bits_update(&checksum_->state, data, bytes);
  end_ += bytes;
}

void BlobWriter::Pad(size_t least) {
  const std::string zeros(kernels::RoundUp(end_ + least, kAlignment) - end_, '\0');
  Write(zeros.data(), zeros.size());
}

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
