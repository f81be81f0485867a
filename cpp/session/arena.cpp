#include "session/arena.h"

#include <malloc.h>
#include <sys/mman.h>

#include <atomic>
#include <cstdlib>
#include <map>
#include <utility>

#include "base/machine/host.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(data, bytes) void(0)
#define ASAN_UNPOISON_MEMORY_REGION(data, bytes) void(0)
#endif

namespace torchrun {
namespace {

constexpr size_t kLineBytes = 64;

thread_local Arena* current_arena = nullptr;
std::atomic<bool> wants_huge_pages = false;

// Null if there is none.
void* AlignedBytes(size_t bytes) {
  void* block = nullptr;
  if (posix_memalign(&block, kLineBytes, bytes) != 0) return nullptr;
  AdviseHugePages(block, bytes);
  return block;
}

// Eight sizes for each power of two, so that a layout also serves shapes that are a little larger.
size_t SizeClass(size_t bytes) {
  const size_t step = std::max(kLineBytes, size_t{1} << (60 - __builtin_clzl(bytes | kLineBytes)));
  return (bytes + step) / step * step;
}

}  // namespace

// Its blocks follow it. It lasts until the arena has let go, and each block that its call did not free.
struct alignas(kLineBytes) Arena::Slab {
  // The arena's share, so large that those blocks cannot bring the count to 0 before the arena adds them.
  static constexpr int64_t kArenaShare = int64_t{1} << 40;

  void Release(int64_t share) {
    if (holders.fetch_sub(share, std::memory_order_acq_rel) == share) std::free(this);
  }

  std::atomic<int64_t> holders{kArenaShare};
};

// Just before each block.
struct alignas(kLineBytes) Arena::Header {
  Slab* slab;  // null on the heap
  uint64_t call_id;
  uint32_t number;
  size_t bytes;
};

void UseHugePages() { wants_huge_pages = true; }

// PyTorch's own THP_MEM_ALLOC_ENABLE is read only once, and not at all by builds that allocate with mimalloc.
void AdviseHugePages(void* block, size_t bytes) {
  if (bytes < kHugePageBytes || !wants_huge_pages) return;
  if (std::align(kHugePageBytes, kHugePageBytes, block, bytes))
    madvise(block, bytes / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
}

kernels::Memory AllocateFromHeap(size_t bytes) {
  void* const block = bytes < SIZE_MAX / 2 ? AlignedBytes(sizeof(Arena::Header) + bytes) : nullptr;
  if (!block) throw std::bad_alloc();
  return {new (block) Arena::Header{nullptr, 0, 0, bytes} + 1, {Arena::Free}};
}

kernels::Memory AllocateFromArena(size_t bytes) { return current_arena->Allocate(bytes); }

// One that another thread frees is not noted, and so counts as still in use.
void Arena::Free(void* data) {
  Header* const header = static_cast<Header*>(data) - 1;
  Arena* const arena = current_arena;
  const bool is_noted = arena && arena->call_id_ == header->call_id;
  if (is_noted) arena->blocks_[header->number].freed_before = arena->blocks_.size();
  Slab* const slab = header->slab;
  if (!slab) return std::free(header);
  ASAN_POISON_MEMORY_REGION(header, sizeof(Header) + header->bytes);
  is_noted ? void(--arena->in_slab_) : slab->Release(1);
}

kernels::Memory Arena::Allocate(size_t bytes) {
  const uint32_t number = blocks_.size();
  if (number == kMostBlocks) return AllocateFromHeap(bytes);
  blocks_.push_back({bytes});
  const Place* place = layout_ && number < layout_->places.size() ? &layout_->places[number] : nullptr;
  for (; place && predecessors_seen_ < place->predecessors_end; ++predecessors_seen_) {
    if (blocks_[layout_->predecessors[predecessors_seen_]].freed_before != kNever) continue;
    layout_ = nullptr;
    place = nullptr;
  }
  if (place && bytes < place->bytes) {
    char* const start = reinterpret_cast<char*>(slab_ + 1) + place->offset;
    ASAN_UNPOISON_MEMORY_REGION(start, sizeof(Header) + bytes);
    ++in_slab_;
    placed_bytes_ += SizeClass(bytes);
    return {new (start) Header{slab_, call_id_, number, bytes} + 1, {Free}};
  }
  has_missed_ |= !place || place->bytes > 0;
  kernels::Memory memory = AllocateFromHeap(bytes);
  *(static_cast<Header*>(memory.get()) - 1) = {nullptr, call_id_, number, bytes};
  return memory;
}

void Arena::Begin(uint64_t shapes) {
  static std::atomic<uint64_t> calls_of_all = 0;
  call_id_ = ++calls_of_all;
  shapes_ = shapes;
  ++calls_;
  blocks_.clear();
  predecessors_seen_ = placed_bytes_ = 0;
  has_missed_ = false;
  layout_ = nullptr;

  const auto own =
      std::find_if(layouts_.begin(), layouts_.end(), [&](const Layout& each) { return each.shapes == shapes; });
  if (own != layouts_.end()) layouts_.splice(layouts_.begin(), layouts_, own);
  layouts_.remove_if(
      [&](const Layout& each) { return calls_ - each.last_call > kMostIdleCalls && each.shapes != shapes; });
  size_t most = 0;
  for (const Layout& each : layouts_) most = std::max(most, each.bytes);
  // Shapes that have no layout of their own try the last one.
  const size_t needed = layouts_.empty() ? 0 : layouts_.front().bytes;
  if (slab_bytes_ < needed || slab_bytes_ > 2 * most) {
    DropSlab();
    // The heap would keep what the first call freed, which is as much again as the slab.
    if (calls_ == 2 && needed >= kHugePageBytes) malloc_trim(0);
    void* const block = needed ? AlignedBytes(sizeof(Slab) + needed) : nullptr;
    if (!block) return;
    slab_ = new (block) Slab;
    slab_bytes_ = needed;
    ASAN_POISON_MEMORY_REGION(slab_ + 1, needed);
  }
  if (!layouts_.empty()) layout_ = &layouts_.front();
}

void Arena::Learn() {
  const bool has_escapee = in_slab_ > 0;
  if (layout_ && !has_missed_ && !has_escapee && 4 * placed_bytes_ >= layout_->placed_bytes) {
    layouts_.front().last_call = calls_;
    return;
  }
  if (layouts_.empty() || layouts_.front().shapes != shapes_) layouts_.push_front({shapes_});
  if (layouts_.size() > kMostLayouts) layouts_.pop_back();
  Layout& layout = layouts_.front();
  layout.last_call = calls_;
  // Where sizes depend on the data, few calls fit. Those must not each pay for a layout.
  const uint64_t misfits = ++layout.misfits;
  if (has_escapee || misfits <= 4 || misfits % 16 == 0) LayOut(layout);
}

// Each block goes to the lowest gap that is free at its time, which keeps a call in few lines of the cache.
void Arena::LayOut(Layout& layout) const {
  std::vector<Place> places;
  std::vector<uint32_t> predecessors;
  std::multimap<uint32_t, uint32_t> by_end;
  std::map<size_t, size_t> in_use;  // from where, to where
  size_t bytes = 0, placed_bytes = 0;
  for (uint32_t number = 0; number < blocks_.size(); ++number) {
    for (; !by_end.empty() && by_end.begin()->first == number; by_end.erase(by_end.begin())) {
      predecessors.push_back(by_end.begin()->second);
      in_use.erase(places[predecessors.back()].offset);
    }
    Place& place = places.emplace_back(Place{0, 0, static_cast<uint32_t>(predecessors.size())});
    if (blocks_[number].freed_before == kNever) continue;
    place.bytes = SizeClass(blocks_[number].bytes);
    const size_t length = sizeof(Header) + place.bytes;
    for (auto used = in_use.begin(); used != in_use.end() && used->first < place.offset + length; ++used)
      place.offset = used->second;
    in_use[place.offset] = place.offset + length;
    by_end.emplace(blocks_[number].freed_before, number);
    bytes = std::max(bytes, place.offset + length);
    placed_bytes += place.bytes;
  }
  layout.places = std::move(places);
  layout.predecessors = std::move(predecessors);
  layout.bytes = bytes;
  layout.placed_bytes = placed_bytes;
}

void Arena::DropSlab() {
  if (slab_) std::exchange(slab_, nullptr)->Release(Slab::kArenaShare - std::exchange(in_slab_, 0));
  slab_bytes_ = 0;
}

Arena::~Arena() { DropSlab(); }

Arena::Use::Use(Arena& arena, uint64_t shapes) : arena_(arena), outer_(std::exchange(current_arena, &arena)) {
  arena.Begin(shapes);
}

Arena::Use::~Use() {
  current_arena = outer_;
  // A block that is still in use takes the slab with it.
  if (arena_.in_slab_ > 0) arena_.DropSlab();
}

}  // namespace torchrun
