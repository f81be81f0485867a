// Notices when a program changes an attribute that a plan took for a constant, or anything inside one.
#pragma once

#include "library/snapshot.h"
#include "lowering/model/model.h"

namespace torchrun {

// Whether an attribute has not been assigned another value.
bool IsSame(const c10::IValue& now, const c10::IValue& before);

class Watch {
 public:
  explicit Watch(const Method& method);

  // The name of a weight whose numbers cannot be read in place, as on a device. Empty if there is none.
  const std::string& unreadable() const { return unreadable_; }
  // The name of an attribute that differs in `self`, a twin of the method's module. Null if none does.
  const std::string* FindChange(const c10::ivalue::Object& self) const;

 private:
  // A dense tensor, or one of those that a sparse one is made of.
  class Weight {
   public:
    explicit Weight(const at::Tensor& tensor);
    bool Differs(const at::Tensor& now, PageMap& pages) const;

   private:
    const at::Tensor alias_;  // keeps the shape, type and storage of that time
    const std::shared_ptr<const Snapshot> content_;
  };
  struct Attribute {
    std::string name;
    const c10::ivalue::Object* owner;  // null for the outermost module
    size_t slot;
    // The value and all within it, in the order of a visit.
    std::vector<c10::IValue> parts = {};
    std::vector<Weight> weights = {};

    bool Differs(const c10::IValue& now, PageMap& pages) const;
  };

  void Add(Attribute attribute, const c10::IValue& value);

  std::vector<Attribute> attributes_;
  std::string unreadable_;
};

}  // namespace torchrun
