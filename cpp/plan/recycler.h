#pragma once

#include <memory>
#include <vector>

namespace torchrun::plan {

// An allocator that serves requests for up to kBlock items from the blocks that its thread has freed.
template <typename Item, size_t kBlock = 1>
struct Recycler {
  using value_type = Item;
  template <typename Other>
  struct rebind {
    using other = Recycler<Other, kBlock>;
  };

  struct Spares {
    static constexpr size_t kMost = 1024;

    ~Spares() {
      for (Item* block : blocks) std::allocator<Item>().deallocate(block, kBlock);
      has_ended = true;
    }
    std::vector<Item*> blocks;
  };
  static inline thread_local Spares spares;
  static inline thread_local bool has_ended = false;  // a program's static model is destroyed after `spares`

  Recycler() = default;
  template <typename Other>
  Recycler(const Recycler<Other, kBlock>&) {}
  bool operator==(const Recycler&) const { return true; }
  bool operator!=(const Recycler&) const { return false; }

  Item* allocate(size_t count) {
    if (count > kBlock || has_ended) return std::allocator<Item>().allocate(std::max(count, kBlock));
    std::vector<Item*>& blocks = spares.blocks;
    if (blocks.empty()) {
      blocks.reserve(Spares::kMost);
      return std::allocator<Item>().allocate(kBlock);
    }
    Item* const block = blocks.back();
    blocks.pop_back();
    return block;
  }

  void deallocate(Item* block, size_t count) {
    const bool is_kept = count <= kBlock && !has_ended && spares.blocks.size() < spares.blocks.capacity();
    is_kept ? spares.blocks.push_back(block) : std::allocator<Item>().deallocate(block, std::max(count, kBlock));
  }
};

}  // namespace torchrun::plan
