// A backend that `torchpkg backend build` put in the SDK.
#pragma once

#include <c10/core/Device.h>

#include "base/json.h"

namespace torchrun {

inline const c10::Device kBackendDevice(c10::kPrivateUse1, 0);

// The first one in a process initialises the backend, and the last one to go finalises it.
class Device {
 public:
  explicit Device(const std::string& name);
  Device(const Device&) = delete;
  ~Device();

  void Synchronize() const;
  Json Describe() const;

 private:
  std::string name_;
};

// Refuses a backend's library that was built for another libtorch, before any of its code runs.
void CheckBuiltForThisSdk(const std::string& library);

}  // namespace torchrun
