// What steps pass to each other.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <variant>

#include "plan/tensor.h"

namespace torchrun::plan {

class Container;
class Value;

// A tensor, a list or anything else with an identity. There are more in objects.h, and in lowering.
class Object {
 public:
  virtual ~Object() = default;

  // Nothing unless it is a strided tensor on the CPU, of a Type, with up to kMostAxes axes.
  virtual std::optional<Tensor> AsTensor() const = 0;
  // Nothing unless it is a list.
  virtual std::optional<int64_t> Length() const { return std::nullopt; }
  virtual Value Item(int64_t index) const;
  virtual Container* AsContainer() { return nullptr; }
  virtual const std::string* AsString() const { return nullptr; }
  // Of a tensor that is between two layers in fewer bits. AsTensor then describes floats that are not there.
  virtual const kernels::Narrow* AsNarrow() const { return nullptr; }
  // Of a view: what keeps its memory alive.
  virtual const Value* owner() const { return nullptr; }
  virtual std::string Text() const = 0;
};

class Value {
 public:
  using Content = std::variant<std::monostate, bool, int64_t, double, std::shared_ptr<Object>>;

  Value() = default;
  Value(Content content) : content_(std::move(content)) {}

  const Content& content() const { return content_; }
  bool is_none() const { return content_.index() == 0; }
  bool is_flag() const { return std::holds_alternative<bool>(content_); }
  bool is_integer() const { return std::holds_alternative<int64_t>(content_); }
  bool is_real() const { return std::holds_alternative<double>(content_); }
  bool flag() const { return std::get<bool>(content_); }
  int64_t integer() const { return std::get<int64_t>(content_); }
  // Null for None and numbers.
  Object* object() const {
    const auto* held = std::get_if<std::shared_ptr<Object>>(&content_);
    return held ? held->get() : nullptr;
  }
  void Clear() { content_.emplace<0>(); }

  std::optional<Tensor> AsTensor() const { return object() ? object()->AsTensor() : std::nullopt; }
  Container* AsContainer() const { return object() ? object()->AsContainer() : nullptr; }
  const std::string* AsString() const { return object() ? object()->AsString() : nullptr; }
  const kernels::Narrow* AsNarrow() const { return object() ? object()->AsNarrow() : nullptr; }
  // A tensor of fp32 that is not empty.
  std::optional<Tensor> AsFloats() const {
    std::optional<Tensor> tensor = AsTensor();
    if (tensor && (tensor->type != Type::kFloat32 || tensor->count() == 0)) tensor.reset();
    return tensor;
  }
  // An integer, a real, or a tensor with no axes.
  std::optional<double> AsNumber() const;
  // A list of up to kMostAxes of them.
  std::optional<Axes> AsIntegers() const;
  std::string Text() const;

 private:
  Content content_;
};

// A tensor that a step has made.
class OwnTensor final : public Object {
 public:
  // The object itself takes no new memory once its thread has freed another.
  static Value Make(const Tensor& layout, kernels::Memory memory);
  OwnTensor(const Tensor& layout, kernels::Memory memory);

  std::optional<Tensor> AsTensor() const override { return successor_ ? successor_->AsTensor() : tensor_; }
  std::string Text() const override { return successor_ ? successor_->Text() : tensor_.Text(); }

  // The object that stands for it from now on, and may change even its shape. The first call makes that, by
  // adopt(tensor, memory).
  template <typename Adopt>
  Object& HandOver(const Adopt& adopt) {
    if (!successor_) successor_ = adopt(tensor_, std::move(memory_));
    return *successor_;
  }

 private:
  Tensor tensor_;
  kernels::Memory memory_;
  std::shared_ptr<Object> successor_;
};

}  // namespace torchrun::plan
