// A model file, which is a zip archive in every format. All is read through one descriptor, so a file that is put in
// its place meanwhile has no part in the model.
#pragma once

#include <c10/core/Storage.h>

#include <future>

#include "reader/json_limits.h"
#include "reader/zip.h"

namespace caffe2::serialize {
class ReadAdapterInterface;
}  // namespace caffe2::serialize

namespace torchrun {

class Archive : public Zip {
 public:
  using Zip::Zip;

  c10::Storage ReadStorage(const std::string& name) const;
  std::string ReadText(const std::string& name) const;
  exported::CheckedJson ReadJson(const std::string& name) const;
  std::vector<std::string> NamesLike(std::string_view prefix, std::string_view suffix) const;
  // For libtorch's readers. It must not be read after this archive is gone.
  std::shared_ptr<caffe2::serialize::ReadAdapterInterface> Adapter() const;

  // Checks the checksums of all but the weights now, and theirs beside the caller's own work. Either throws.
  // The result is one checksum of all the content.
  std::future<uint32_t> Check() const;

 private:
  const Member& Find(const std::string& name) const;
  void CheckTextSize(const std::string& name) const;
  uint32_t CheckMembers(bool of_weights, uint32_t so_far) const;
};

}  // namespace torchrun
