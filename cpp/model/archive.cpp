#include "model/archive.h"

#include <c10/core/CPUAllocator.h>
#include <caffe2/serialize/inline_container.h>

#include "common/model_file.h"
#include "model/reader/json_limits.h"

namespace torchrun {
namespace {

constexpr uint64_t kMostTextBytes = 1 << 30;

bool HoldsNumbers(const std::string& name) {
  return (StartsWith(name, "data/") || StartsWith(name, "constants/")) && !Contains(name, ".");
}

class ZipAdapter final : public caffe2::serialize::ReadAdapterInterface {
 public:
  explicit ZipAdapter(const Zip& zip) : descriptor_(zip.file().descriptor()), size_(zip.file().size()) {}

  size_t size() const override { return size_; }

  // It is called from C, so it reports a failure by reading less.
  size_t read(uint64_t offset, void* to, size_t count, const char*) const override {
    size_t done = 0;
    for (ssize_t more; done < count; done += more) {
      if ((more = pread(descriptor_, static_cast<char*>(to) + done, count - done, offset + done)) <= 0) break;
    }
    return done;
  }

 private:
  const int descriptor_;
  const size_t size_;
};

}  // namespace

// A compressed member, a piece at a time: it may be a thousand times the size of the file.
class Archive::Inflating final : public std::streambuf {
 public:
  Inflating(const Archive& archive, const std::string& name) : archive_(archive), name_(name) {}

  // Empty at the end.
  std::string_view Next() try {
    auto& inflater = archive_.inflater_;
    if (!inflater) inflater = std::make_shared<caffe2::serialize::PyTorchStreamReader>(archive_.Adapter());
    if (!pieces_) pieces_.reset(new auto(inflater->createChunkReaderIter(name_, archive_.Find(name_).size, kBytes)));
    return {piece_.data(), pieces_->next(piece_.data())};
  } catch (const c10::Error& error) {
    if (IsOutOfMemory(error) || IsOfNewerPyTorch(error.what())) throw;
    throw Damaged(archive_.path(), name_.substr(0, 200) + " cannot be unpacked");
  }

  void CopyTo(char* to) {
    for (std::string_view piece; !(piece = Next()).empty();) to = std::copy(piece.begin(), piece.end(), to);
  }

  uint32_t Crc() {
    uint32_t crc = 0;
    for (std::string_view piece; !(piece = Next()).empty();) crc = Crc32(piece, crc);
    return crc;
  }

 private:
  static constexpr size_t kBytes = 1 << 16;

  int_type underflow() override {
    const size_t size = Next().size();
    setg(piece_.data(), piece_.data(), piece_.data() + size);
    return size ? traits_type::to_int_type(piece_[0]) : traits_type::eof();
  }

  const Archive& archive_;
  const std::string& name_;
  std::unique_ptr<caffe2::serialize::ChunkRecordIterator> pieces_;
  std::vector<char> piece_ = std::vector<char>(kBytes);
};

const Zip::Member& Archive::Find(const std::string& name) const {
  if (!Has(name)) throw Damaged(path(), "it lacks " + name.substr(0, 200));
  return members().at(name);
}

void Archive::CheckTextSize(const std::string& name) const {
  if (Find(name).size > kMostTextBytes)
    throw BadInput(name + " in " + path() + " is larger than 1 GiB.", "Split the model.", code::kUnsupportedModel);
}

c10::Storage Archive::ReadStorage(const std::string& name) const {
  const Member& member = Find(name);
  at::DataPtr data = c10::GetCPUAllocator()->allocate(member.size);
  member.is_compressed ? Inflating(*this, name).CopyTo(static_cast<char*>(data.get())) : Read(member, data.get());
  return c10::Storage({}, member.size, std::move(data), c10::GetCPUAllocator(), /*resizable=*/true);
}

std::string Archive::ReadText(const std::string& name) const {
  CheckTextSize(name);
  const Member& member = Find(name);
  std::string text(member.size, '\0');
  member.is_compressed ? Inflating(*this, name).CopyTo(text.data()) : Read(member, text.data());
  return text;
}

std::string Archive::ReadJson(const std::string& name) const {
  if (Find(name).is_compressed && Find(name).size >= exported::kLeastCheckedJsonBytes) {
    Inflating pieces(*this, name);
    std::istream text(&pieces);
    exported::CheckJsonLimits(text, path());
  }
  return ReadText(name);
}

std::vector<std::string> Archive::NamesLike(std::string_view prefix, std::string_view suffix) const {
  std::vector<std::string> names;
  for (const auto& [name, member] : members()) {
    if (StartsWith(name, prefix) && EndsWith(name, suffix)) names.push_back(name);
  }
  return names;
}

std::shared_ptr<caffe2::serialize::ReadAdapterInterface> Archive::Adapter() const {
  return std::make_shared<ZipAdapter>(*this);
}

uint32_t Archive::CheckMembers(bool of_weights, uint32_t so_far) const {
  for (const auto& [name, member] : members()) {
    if ((HoldsNumbers(name) && !member.is_compressed) != of_weights) continue;
    const uint32_t crc = member.is_compressed ? Inflating(*this, name).Crc() : CrcOf(member);
    // PyTorch can be told to save no checksums, and then writes 0.
    if (member.crc != 0 && crc != member.crc)
      throw Damaged(path(), "the checksum of " + name.substr(0, 200) + " is wrong");
    so_far = Crc32(name + Format(" %u", crc), so_far);
  }
  return so_far;
}

std::future<uint32_t> Archive::Check() const {
  for (const auto& [name, member] : members()) {
    const bool is_parsed = EndsWith(name, ".json") || EndsWith(name, ".py") || EndsWith(name, "pkl");
    if (is_parsed && !StartsWith(name, "extra/")) CheckTextSize(name);
  }
  return std::async(&Archive::CheckMembers, this, /*of_weights=*/true, CheckMembers(/*of_weights=*/false, 0));
}

}  // namespace torchrun
