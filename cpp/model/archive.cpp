#include "model/archive.h"

#include <c10/core/CPUAllocator.h>
#include <caffe2/serialize/inline_container.h>

#include "common/model_file.h"

namespace torchrun {
namespace {

constexpr uint64_t kMostTextBytes = 1 << 30;

bool HoldsNumbers(const std::string& name) {
  return (StartsWith(name, "data/") || StartsWith(name, "constants/")) && !Contains(name, ".");
}

}  // namespace

c10::Storage Archive::ReadStorage(const std::string& name) const {
  if (!Has(name)) throw Damaged(path(), "it lacks " + name.substr(0, 200));
  const Member& member = members().at(name);
  const auto storage_of = [](at::DataPtr data, size_t size) {
    return c10::Storage({}, size, std::move(data), c10::GetCPUAllocator(), /*resizable=*/true);
  };
  if (!member.is_compressed) {
    at::DataPtr data = c10::GetCPUAllocator()->allocate(member.size);
    Read(member, data.get());
    return storage_of(std::move(data), member.size);
  }
  try {
    if (!inflater_) inflater_ = std::make_shared<caffe2::serialize::PyTorchStreamReader>(path());
    auto [data, size] = inflater_->getRecord(name);
    return storage_of(std::move(data), size);
  } catch (const c10::Error& error) {
    if (IsOutOfMemory(error) || IsOfNewerPyTorch(error.what())) throw;
    throw Damaged(path(), name.substr(0, 200) + " cannot be unpacked");
  }
}

std::string Archive::ReadText(const std::string& name) const {
  if (Has(name) && members().at(name).size > kMostTextBytes)
    throw BadInput(name + " in " + path() + " is larger than 1 GiB.", "Split the model.", code::kUnsupportedModel);
  const c10::Storage storage = ReadStorage(name);
  return storage.nbytes() ? std::string(static_cast<const char*>(storage.data()), storage.nbytes()) : "";
}

std::vector<std::string> Archive::NamesLike(std::string_view prefix, std::string_view suffix) const {
  std::vector<std::string> names;
  for (const auto& [name, member] : members()) {
    if (StartsWith(name, prefix) && EndsWith(name, suffix)) names.push_back(name);
  }
  return names;
}

std::future<void> Archive::Check() const {
  const auto check = [this](bool of_weights) {
    for (const auto& [name, member] : members()) {
      // PyTorch can be told to save no checksums, and then writes 0.
      if (member.crc == 0 || (HoldsNumbers(name) && !member.is_compressed) != of_weights) continue;
      const c10::Storage inflated = member.is_compressed ? ReadStorage(name) : c10::Storage();
      const uint32_t crc =
          inflated ? Crc32({static_cast<const char*>(inflated.data()), inflated.nbytes()}) : CrcOf(member);
      if (crc != member.crc) throw Damaged(path(), "the checksum of " + name.substr(0, 200) + " is wrong");
    }
  };
  check(false);
  return std::async(check, true);
}

}  // namespace torchrun
