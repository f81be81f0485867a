// What makes libtorch know the device: its allocator, guard and hooks, and the entry points.
#include "runtime.h"

#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <torch/version.h>

#include <mutex>
#include <string>

#include "driver.h"
#include "torch_mydevice/torch_mydevice.h"

namespace torch_mydevice {
namespace {

struct DeviceAllocator final : c10::Allocator {
  c10::DataPtr allocate(size_t bytes) override {
    void* memory = bytes ? driver::Allocate(bytes) : nullptr;
    return {memory, memory, &driver::Release, kDevice};
  }

  void copy_data(void* to, const void* from, size_t bytes) const override {
    if (bytes) driver::Copy(to, from, bytes, driver::Direction::kOnDevice);
  }
};

// One device, with one stream.
struct Guard final : c10::impl::DeviceGuardImplInterface {
  c10::DeviceType type() const override { return kDevice.type(); }
  c10::Device exchangeDevice(c10::Device device) const override { return setDevice(device), kDevice; }
  c10::Device getDevice() const override { return kDevice; }
  void setDevice(c10::Device device) const override { TORCH_CHECK(device.index() <= 0, "There is no ", device); }
  void uncheckedSetDevice(c10::Device) const noexcept override {}
  c10::Stream getStream(c10::Device) const noexcept override { return c10::Stream(c10::Stream::DEFAULT, kDevice); }
  c10::Stream exchangeStream(c10::Stream) const noexcept override { return getStream(kDevice); }
  c10::DeviceIndex deviceCount() const noexcept override { return 1; }
  void synchronizeStream(const c10::Stream&) const override { driver::Synchronize(); }
};

C10_REGISTER_GUARD_IMPL(PrivateUse1, Guard);

// Without `override`, since which of these libtorch declares depends on its version.
struct Hooks final : at::PrivateUse1HooksInterface {
  bool isBuilt() const { return true; }
  bool isAvailable() const { return true; }
  bool hasPrimaryContext(c10::DeviceIndex) const { return true; }
  bool isPinnedPtr(const void*) const { return false; }
  c10::Allocator* getPinnedMemoryAllocator() const { return c10::GetCPUAllocator(); }
  void resizePrivateUse1Bytes(const c10::Storage& storage, size_t bytes) const { ResizeStorage(storage, bytes); }
};

void Register() {
  c10::register_privateuse1_backend("mydevice");
  c10::SetAllocator(kDevice.type(), Allocator());
  at::RegisterPrivateUse1HooksInterface(new Hooks);
}

// No exception may cross the C interface.
const char* Attempt(void (*work)()) {
  thread_local std::string problem;
  try {
    work();
    return nullptr;
  } catch (const c10::Error& error) {
    problem = error.what_without_backtrace();
  } catch (const std::exception& error) {
    problem = error.what();
  }
  return problem.c_str();
}

}  // namespace

c10::Allocator* Allocator() {
  static auto* allocator = new DeviceAllocator;
  return allocator;
}

void ResizeStorage(const c10::Storage& storage, size_t bytes) {
  TORCH_CHECK(storage.resizable(), "This tensor's memory cannot be resized");
  c10::DataPtr memory = Allocator()->allocate(bytes);
  Allocator()->copy_data(memory.get(), storage.data(), std::min(bytes, storage.nbytes()));
  storage.set_data_ptr_noswap(std::move(memory));
  storage.set_nbytes(bytes);
}

}  // namespace torch_mydevice

const char* torch_mydevice_init() {
  return torch_mydevice::Attempt([] {
    static std::once_flag registered;
    std::call_once(registered, torch_mydevice::Register);
    torch_mydevice::driver::Open();
  });
}

const char* torch_mydevice_synchronize() { return torch_mydevice::Attempt(torch_mydevice::driver::Synchronize); }
const char* torch_mydevice_finalize() { return torch_mydevice::Attempt(torch_mydevice::driver::Close); }
const char* torch_mydevice_description() { return torch_mydevice::driver::Description(); }
uint64_t torch_mydevice_bytes_in_use() { return torch_mydevice::driver::BytesInUse(); }

#if _GLIBCXX_USE_CXX11_ABI
#define STRING_ABI "new"
#else
#define STRING_ABI "old"
#endif

const char* torch_mydevice_built_for() {
  // clang-format off
  return "torchpkg backend for libtorch " C10_STRINGIZE(TORCH_VERSION_MAJOR) "." C10_STRINGIZE(TORCH_VERSION_MINOR) "."
         C10_STRINGIZE(TORCH_VERSION_PATCH) " with the " STRING_ABI " string ABI";
  // clang-format on
}
