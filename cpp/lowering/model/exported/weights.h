// The weights of one program of a .pt2 archive.
//
// An archive has a copy of them for each program, and does not record which programs came from one module. Those must
// share their state, as prefill and decode share a cache, so that is worked out from names, classes and content.
#pragma once

#include <list>

#include "lowering/model/format.h"
#include "lowering/model/graph_walk.h"
#include "reader/program.h"

namespace torchrun::exported {

// A view of the storage. Undefined if it would reach outside.
at::Tensor ViewOf(const c10::Storage& storage, at::ScalarType dtype, int64_t offset, at::IntArrayRef sizes,
                  at::IntArrayRef strides);

class ProgramWeights {
 public:
  ProgramWeights(const Archive& archive, const std::string& name, const Program& program, c10::Device device);

  const std::string& name() const { return name_; }
  // Takes its weights from those programs that came from the same module. They must outlive this.
  void ShareWith(std::list<ProgramWeights>& earlier);
  // The module's attribute that holds a weight, which is read at the first time of asking.
  const std::string& AttributeOf(const std::string& weight, torch::jit::Module& module);
  // Throws if `graph`, this program's, writes to a weight of which it is unclear whether `other` has the same one.
  void CheckStateIsOwn(const GraphPtr& graph, const ProgramWeights& other) const;

 private:
  enum class Origin { kSameModule, kOtherModule, kUnclear };

  at::Tensor Read(const std::string& name);
  // The name that this weight has in the other program, if that has one in its place.
  std::optional<std::string> NameIn(const ProgramWeights& other, const std::string& name) const;
  bool IsSame(const std::string& name, const ProgramWeights& other, const std::string& other_name) const;
  Origin OriginOf(const ProgramWeights& other) const;

  const Archive& archive_;
  const std::string name_;
  const c10::Device device_;
  std::map<std::string, Weight> weights_;
  std::string prefix_, class_;  // of the innermost module that holds all the weights, such as the one in a wrapper
  std::vector<ProgramWeights*> shared_;
  // Tensors that were tied, or were views of one another, share a member of the archive, and so its memory.
  std::map<std::string, c10::Storage> storages_;
  std::map<std::string, std::string> attributes_;
};

}  // namespace torchrun::exported
