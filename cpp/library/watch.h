// Notices when a program changes an attribute that a rewritten method took for a constant.
#pragma once

#include "model/model.h"

namespace torchrun {

// Whether an attribute has not been assigned another value.
bool IsSame(const c10::IValue& now, const c10::IValue& before);

class Watch {
 public:
  explicit Watch(const Method& method);

  // The name of an attribute that differs in `self`, a twin of the method's module. Null if none does.
  const std::string* FindChange(const c10::ivalue::Object& self) const;

 private:
  struct Weight {
    explicit Weight(const at::Tensor& tensor);
    bool HasChanged() const;

    at::Tensor tensor;
    const void* memory;
    int64_t version;
  };
  struct Attribute {
    std::string name;
    const c10::ivalue::Object* owner;  // null for the outermost module
    size_t slot;
    c10::IValue value;
    std::vector<Weight> weights = {};
  };

  std::vector<Attribute> attributes_;
};

}  // namespace torchrun
