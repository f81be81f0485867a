// A model file, which is a zip archive in every format.
#pragma once

#include <c10/core/Storage.h>

#include <future>

#include "model/reader/zip.h"

namespace caffe2::serialize {
class PyTorchStreamReader;
}

namespace torchrun {

class Archive : public Zip {
 public:
  using Zip::Zip;

  c10::Storage ReadStorage(const std::string& name) const;
  std::string ReadText(const std::string& name) const;
  std::vector<std::string> NamesLike(std::string_view prefix, std::string_view suffix) const;

  // Checks the checksums of all but the weights now, and theirs beside the caller's own work. Either throws.
  std::future<void> Check() const;

 private:
  mutable std::shared_ptr<caffe2::serialize::PyTorchStreamReader> inflater_;
};

}  // namespace torchrun
