// A simulated device. It is as strict as a card: the CPU cannot read its addresses, and its kernels
// run only when someone waits for them. Its speed says nothing of any hardware.
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "driver.h"

namespace torch_mydevice::driver {
namespace {

constexpr uintptr_t kDeviceBit = uintptr_t{1} << 54;  // no process has memory there, on x86_64 or ARM64
constexpr size_t kAlignment = 64;

struct Simulator {
  std::mutex mutex;
  std::map<uintptr_t, size_t> blocks;
  size_t bytes_in_use = 0;
  std::vector<Kernel> queue;

  template <typename T>
  T* Reach(T* address, size_t bytes = 0) const {
    const auto at = reinterpret_cast<uintptr_t>(address);
    auto block = blocks.upper_bound(at);
    if (block == blocks.begin() || (--block, at + bytes > block->first + block->second))
      throw std::out_of_range("the device was given an address outside its memory");
    return reinterpret_cast<T*>(at ^ kDeviceBit);
  }

  void operator()(const Add& add) const {
    const size_t bytes = add.count * sizeof(float);
    const float *a = Reach(add.a, bytes), *b = Reach(add.b, bytes);
    float* out = Reach(add.out, bytes);
    for (int64_t i = 0; i < add.count; ++i) out[i] = a[i] + add.alpha * b[i];
  }

  void operator()(const Matmul& job) const {
    const float *a = Reach(job.a.data), *b = Reach(job.b.data), *bias = job.bias.data ? Reach(job.bias.data) : nullptr;
    float* out = Reach(job.out, job.rows * job.columns * sizeof(float));
    for (int64_t i = 0; i < job.rows; ++i) {
      for (int64_t j = 0; j < job.columns; ++j) {
        float sum = bias ? bias[i * job.bias.row_stride + j * job.bias.column_stride] : 0;
        for (int64_t k = 0; k < job.depth; ++k)
          sum += a[i * job.a.row_stride + k * job.a.column_stride] * b[k * job.b.row_stride + j * job.b.column_stride];
        out[i * job.columns + j] = sum;
      }
    }
  }

  void Drain() {
    std::vector<Kernel> due;
    due.swap(queue);
    for (const Kernel& kernel : due) std::visit(*this, kernel);
  }
};

Simulator& device = *new Simulator;  // never destroyed: a static tensor may be freed after it would be

}  // namespace

void Open() {}

void Close() { Synchronize(); }

const char* Description() { return "a simulated device"; }

void* Allocate(size_t bytes) {
  void* memory = std::aligned_alloc(kAlignment, (bytes + kAlignment - 1) / kAlignment * kAlignment);
  if (!memory) throw std::runtime_error("the device cannot allocate that much memory");
  std::memset(memory, 0xff, bytes);  // NaNs, so that a result that was never written shows
  const uintptr_t address = reinterpret_cast<uintptr_t>(memory) | kDeviceBit;
  const std::lock_guard<std::mutex> lock(device.mutex);
  device.blocks[address] = bytes;
  device.bytes_in_use += bytes;
  return reinterpret_cast<void*>(address);
}

void Release(void* memory) {
  const std::lock_guard<std::mutex> lock(device.mutex);
  device.Drain();
  std::free(device.Reach(static_cast<char*>(memory)));
  device.bytes_in_use -= device.blocks.extract(reinterpret_cast<uintptr_t>(memory)).mapped();
}

size_t BytesInUse() {
  const std::lock_guard<std::mutex> lock(device.mutex);
  return device.bytes_in_use;
}

void Copy(void* to, const void* from, size_t bytes, Direction direction) {
  const std::lock_guard<std::mutex> lock(device.mutex);
  device.Drain();
  std::memmove(direction == Direction::kToHost ? to : device.Reach(to, bytes),
               direction == Direction::kToDevice ? from : device.Reach(from, bytes), bytes);
}

void Launch(const Kernel& kernel) {
  const std::lock_guard<std::mutex> lock(device.mutex);
  device.queue.push_back(kernel);
}

void Synchronize() {
  const std::lock_guard<std::mutex> lock(device.mutex);
  device.Drain();
}

}  // namespace torch_mydevice::driver
