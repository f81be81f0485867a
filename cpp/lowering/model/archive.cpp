#include "lowering/model/archive.h"

#include <c10/core/CPUAllocator.h>
#include <caffe2/serialize/read_adapter_interface.h>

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
  Read(member, data.get());
  return c10::Storage({}, member.size, std::move(data), c10::GetCPUAllocator(), /*resizable=*/true);
}

std::string Archive::ReadText(const std::string& name) const {
  CheckTextSize(name);
  return Read(Find(name));
}

exported::CheckedJson Archive::ReadJson(const std::string& name) const {
  CheckTextSize(name);
  return exported::CheckedJson(*this, Find(name));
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
    const uint32_t crc = CrcOf(member);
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
