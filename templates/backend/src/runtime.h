#pragma once

#include <c10/core/Allocator.h>
#include <c10/core/Storage.h>

namespace torch_mydevice {

// libtorch keeps this one device type for backends that are built outside its tree.
inline const c10::Device kDevice(c10::kPrivateUse1, 0);

// `torchrun-cpp --profile` and `torchpkg backend test` know a fallback by a RECORD_USER_SCOPE of this name.
inline std::string FallbackScope(const std::string& name) { return "cpu_fallback " + name; }

c10::Allocator* Allocator();
// Keeps the content, as far as it fits.
void ResizeStorage(const c10::Storage& storage, size_t bytes);

}  // namespace torch_mydevice
