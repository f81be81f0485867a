// The memory that a call needs only while it runs.
//
// The first call on a set of shapes takes it from the heap, and notes the size and the lifetime of each block. From
// that the blocks are laid out in one slab, where those that never live at once share a place. Later calls hand the
// places out in turn. Nothing relies on a call being like the last: a block that is too large, or whose place is still
// in use, comes from the heap, and the layout is made again.
#pragma once

#include <list>
#include <vector>

#include "kernels/tasks.h"

namespace torchrun {

// Any thread may free memory from either function, at any time.
kernels::Memory AllocateFromHeap(size_t bytes);
// From the arena of the call that this thread is making, which must have one.
kernels::Memory AllocateFromArena(size_t bytes);

// From now on, large blocks ask for transparent huge pages.
void UseHugePages();
void AdviseHugePages(void* block, size_t bytes);

// Serves one call at a time.
class Arena {
 public:
  static constexpr size_t kMostLayouts = 8;
  static constexpr uint64_t kMostIdleCalls = 32;  // a layout that none of these used is dropped
  static constexpr size_t kMostBlocks = 16384;    // of one call; later ones come from the heap

  Arena() = default;
  Arena(const Arena&) = delete;
  ~Arena();

  // While one exists, its thread's call has the arena. Calls with the same `shapes` are expected to be alike.
  class Use {
   public:
    Use(Arena& arena, uint64_t shapes);
    Use(const Use&) = delete;
    ~Use();
    // After a call that did not fail, once its blocks were freed.
    void Learn() { arena_.Learn(); }

   private:
    Arena& arena_;
    Arena* const outer_;
  };

  size_t slab_bytes() const { return slab_bytes_; }
  size_t layout_count() const { return layouts_.size(); }

 private:
  friend kernels::Memory AllocateFromArena(size_t);
  friend kernels::Memory AllocateFromHeap(size_t);

  static constexpr uint32_t kNever = UINT32_MAX;
  struct Slab;
  struct Header;

  // Blocks are numbered as they are allocated.
  struct Lifetime {
    size_t bytes;
    uint32_t freed_before = kNever;
  };
  struct Place {
    size_t offset, bytes;       // no bytes for a block that outlives the call
    uint32_t predecessors_end;  // in `predecessors`
  };
  struct Layout {
    uint64_t shapes, last_call = 0, misfits = 0;
    size_t bytes = 0, placed_bytes = 0;
    std::vector<Place> places = {};
    std::vector<uint32_t> predecessors = {};  // block by block: those that must have been freed just before it
  };

  static void Free(void* data);
  kernels::Memory Allocate(size_t bytes);
  void Begin(uint64_t shapes);
  void Learn();
  void LayOut(Layout& layout) const;
  void DropSlab();

  std::list<Layout> layouts_;  // the one that was used last comes first
  Slab* slab_ = nullptr;
  size_t slab_bytes_ = 0;
  uint64_t calls_ = 0;

  // Of the present call.
  uint64_t call_id_ = 0, shapes_ = 0;
  const Layout* layout_ = nullptr;  // null once the call has departed from it
  std::vector<Lifetime> blocks_;
  uint32_t predecessors_seen_ = 0;
  int64_t in_slab_ = 0;  // blocks that it has not freed
  size_t placed_bytes_ = 0;
  bool has_missed_ = false;
};

}  // namespace torchrun
