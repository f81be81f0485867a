#include "lowering/buffer_pool.h"

#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/alloc_cpu.h>
#include <sys/mman.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "base/machine/host.h"

namespace torchrun {
namespace {

constexpr size_t kLeastPooledBytes = 32 << 10;  // malloc is good at smaller ones

thread_local bool reusing_buffers = false;
std::atomic<bool> wants_huge_pages = false;

// PyTorch's own THP_MEM_ALLOC_ENABLE is read only once, and not at all by builds that allocate with mimalloc.
void AdviseHugePages(void* block, size_t bytes) {
  if (bytes < kHugePageBytes || !wants_huge_pages) return;
  if (std::align(kHugePageBytes, kHugePageBytes, block, bytes))
    madvise(block, bytes / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
}

// Four sizes for each power of two, so that inputs of changing shapes share buffers.
size_t SizeClass(size_t bytes) {
  const size_t step = size_t{1} << (61 - __builtin_clzl(bytes));
  return (bytes + step - 1) / step * step;
}

class BufferPool final : public c10::Allocator {
 public:
  // Never destroyed: tensors may outlive everything else.
  static BufferPool& Get() {
    static BufferPool* pool = new BufferPool;
    return *pool;
  }

  c10::DataPtr allocate(size_t bytes) override {
    if (!reusing_buffers || bytes < kLeastPooledBytes) {
      c10::DataPtr block = system_->allocate(bytes);
      AdviseHugePages(block.get(), bytes);
      return block;
    }
    void* buffer = Take(SizeClass(bytes));
    return {buffer, buffer, &Return, c10::Device(c10::kCPU)};
  }

  c10::DeleterFnPtr raw_deleter() const override { return &Return; }
  void copy_data(void* to, const void* from, size_t bytes) const override { default_copy_data(to, from, bytes); }

  void ReleaseIdle() {
    const std::lock_guard<std::mutex> lock(mutex_);
    FreeIdle();
    peak_bytes_ = used_bytes_;
  }

 private:
  void* Take(size_t size) {
    const std::lock_guard<std::mutex> lock(mutex_);
    void* buffer;
    // A somewhat larger one serves too, since most networks' tensors shrink from stage to stage.
    auto idle = idle_.lower_bound(size);
    while (idle != idle_.end() && idle->second.empty()) ++idle;
    if (idle != idle_.end() && idle->first <= kMostOversize * size) {
      buffer = idle->second.back();
      idle->second.pop_back();
      size = idle->first;
      idle_bytes_ -= size;
    } else {
      // Buffers for shapes that no longer come must not pile up.
      if (idle_bytes_ > 4 * peak_bytes_) FreeIdle();
      buffer = c10::alloc_cpu(size);
      AdviseHugePages(buffer, size);
      // Returning it must not allocate, since a tensor's deleter cannot throw.
      std::unique_ptr<void, c10::DeleterFnPtr> owner(buffer, c10::free_cpu);
      idle_[size].reserve(sizes_.size() + 1);
      sizes_[buffer] = size;
      owner.release();
    }
    used_bytes_ += size;
    peak_bytes_ = std::max(peak_bytes_, used_bytes_);
    return buffer;
  }

  // oneDNN frees all its memory through here, the system's included.
  static void Return(void* buffer) {
    BufferPool& pool = Get();
    const std::lock_guard<std::mutex> lock(pool.mutex_);
    const auto found = pool.sizes_.find(buffer);
    if (found == pool.sizes_.end()) return pool.system_->raw_deallocate(buffer);
    pool.idle_[found->second].push_back(buffer);
    pool.used_bytes_ -= found->second;
    pool.idle_bytes_ += found->second;
    // A caller who kept many outputs and now drops them should get the memory back.
    if (pool.idle_bytes_ > kMostIdleBytes) pool.FreeIdle();
  }

  void FreeIdle() {
    for (auto& [size, buffers] : idle_) {
      for (void* buffer : buffers) {
        sizes_.erase(buffer);
        c10::free_cpu(buffer);
      }
      buffers.clear();
    }
    idle_bytes_ = 0;
  }

  static constexpr size_t kMostIdleBytes = size_t{2} << 30, kMostOversize = 4;

  c10::Allocator* const system_ = c10::GetCPUAllocator();
  std::mutex mutex_;
  std::unordered_map<void*, size_t> sizes_;
  std::map<size_t, std::vector<void*>> idle_;
  size_t used_bytes_ = 0, idle_bytes_ = 0, peak_bytes_ = 0;
};

void InstallForLibtorch() {
  static std::once_flag installed;
  std::call_once(installed, [] { c10::SetCPUAllocator(&BufferPool::Get(), /*priority=*/1); });
}

}  // namespace

ReuseBuffers::ReuseBuffers(bool enabled, bool for_libtorch_too) : before_(reusing_buffers) {
  if (enabled && for_libtorch_too) InstallForLibtorch();
  reusing_buffers = enabled;
}

ReuseBuffers::~ReuseBuffers() { reusing_buffers = before_; }

c10::Allocator* ReuseBuffers::Allocator() { return reusing_buffers ? &BufferPool::Get() : c10::GetCPUAllocator(); }

void ReuseBuffers::UseHugePages() {
  wants_huge_pages = true;
  InstallForLibtorch();
}

void ReuseBuffers::Release() { BufferPool::Get().ReleaseIdle(); }

}  // namespace torchrun
