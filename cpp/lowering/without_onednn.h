#pragma once

#include <mutex>

namespace torchrun {

// While one exists, matrix products go to the BLAS even where libtorch would prefer oneDNN.
class WithoutOneDnn {
 public:
  WithoutOneDnn();
  ~WithoutOneDnn();

 private:
  static inline std::mutex mutex_;
  static inline int holders_ = 0;
  static inline bool was_on_ = true;
};

}  // namespace torchrun
