#include "lowering/lent_memory.h"

#include <c10/core/CPUAllocator.h>

#include <mutex>
#include <unordered_map>

#include "session/arena.h"

namespace torchrun {
namespace {

constexpr size_t kLeastLentBytes = 32 << 10;  // malloc is good at smaller ones

thread_local bool is_lending = false;

class LendingAllocator final : public c10::Allocator {
 public:
  // Never destroyed: tensors may outlive everything else.
  static LendingAllocator& Get() {
    static LendingAllocator* allocator = new LendingAllocator;
    return *allocator;
  }

  c10::DataPtr allocate(size_t bytes) override {
    if (!is_lending || bytes < kLeastLentBytes) {
      c10::DataPtr block = system_->allocate(bytes);
      AdviseHugePages(block.get(), bytes);
      return block;
    }
    kernels::Memory memory = AllocateFromArena(bytes);
    void* const data = memory.get();
    const std::lock_guard lock(mutex_);
    lent_.emplace(data, std::move(memory));
    return {data, data, &Return, c10::Device(c10::kCPU)};
  }

  c10::DeleterFnPtr raw_deleter() const override { return &Return; }
  void copy_data(void* to, const void* from, size_t bytes) const override { default_copy_data(to, from, bytes); }

 private:
  // oneDNN frees all its memory through here, the system's included.
  static void Return(void* data) {
    LendingAllocator& self = Get();
    std::unique_lock lock(self.mutex_);
    const auto entry = self.lent_.extract(data);
    lock.unlock();
    if (!entry) self.system_->raw_deallocate(data);
  }

  c10::Allocator* const system_ = c10::GetCPUAllocator();
  std::mutex mutex_;
  std::unordered_map<void*, kernels::Memory> lent_;
};

}  // namespace

void ReplaceLibtorchsAllocator() {
  static std::once_flag replaced;
  std::call_once(replaced, [] { c10::SetCPUAllocator(&LendingAllocator::Get(), /*priority=*/1); });
}

LendArena::LendArena(const plan::Call& call)
    : before_(std::exchange(is_lending, call.allocate_output == AllocateFromArena)) {}

LendArena::~LendArena() { is_lending = before_; }

}  // namespace torchrun
