// Runs a plan from `torchpkg optimize`. It is all in this header, over torchrun.h, so any compiler from C++11 on and
// either string ABI will do. Link the CMake target torchpkg::runtime, or pkg-config's torchpkg-runtime.
//
//   torchpkg::Model model("model.plan");
//   auto scores = model.run({torchpkg::View(pixels.data(), {1, 3, 224, 224})});
//   const float* best = std::max_element(scores.data<float>(), scores.data<float>() + scores.size());
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "torchrun.h"

namespace torchpkg {

// Its text has the cause and the next step.
class ModelError : public std::runtime_error {
 public:
  ModelError(const std::string& text, std::string code) : std::runtime_error(text), code_(std::move(code)) {}
  // A word such as "damaged_model".
  const std::string& code() const { return code_; }

 private:
  std::string code_;
};

namespace detail {

inline torchrun_dtype dtype_of(const float*) { return TORCHRUN_FLOAT32; }
inline torchrun_dtype dtype_of(const double*) { return TORCHRUN_FLOAT64; }
inline torchrun_dtype dtype_of(const int64_t*) { return TORCHRUN_INT64; }
inline torchrun_dtype dtype_of(const int32_t*) { return TORCHRUN_INT32; }
inline torchrun_dtype dtype_of(const int16_t*) { return TORCHRUN_INT16; }
inline torchrun_dtype dtype_of(const int8_t*) { return TORCHRUN_INT8; }
inline torchrun_dtype dtype_of(const uint8_t*) { return TORCHRUN_UINT8; }
inline torchrun_dtype dtype_of(const bool*) { return TORCHRUN_BOOL; }

using Reply = std::shared_ptr<const torchrun_result>;

inline Reply checked(torchrun_result* result) {
  Reply reply(result, torchrun_release);
  if (result->status != TORCHRUN_OK) throw ModelError(result->text, torchrun_error_code(result));
  return reply;
}

}  // namespace detail

// A contiguous tensor in the caller's memory, which must last until the call has returned. No model changes it.
struct View {
  template <typename Item>
  View(const Item* items, std::vector<int64_t> sizes) : View(items, detail::dtype_of(items), std::move(sizes)) {}
  View(const void* items, torchrun_dtype type, std::vector<int64_t> sizes)
      : data(items), dtype(type), shape(std::move(sizes)) {}

  const void* data;
  torchrun_dtype dtype;
  std::vector<int64_t> shape;
};

// One argument: None, a tensor, a number, a string, or a container of arguments.
class Argument {
 public:
  Argument() : Argument(TORCHRUN_NONE) {}
  Argument(View tensor) : Argument(TORCHRUN_TENSOR) {
    value_.dtype = tensor.dtype;
    value_.data = const_cast<void*>(tensor.data);
    shape_ = std::move(tensor.shape);
  }
  template <typename Number, typename = typename std::enable_if<std::is_arithmetic<Number>::value>::type>
  Argument(Number number)
      : Argument(std::is_same<Number, bool>::value ? TORCHRUN_BOOLEAN
                 : std::is_integral<Number>::value ? TORCHRUN_INTEGER
                                                   : TORCHRUN_REAL) {
    value_.integer = std::is_integral<Number>::value ? static_cast<int64_t>(number) : 0;
    value_.real = static_cast<double>(number);
  }
  Argument(std::string text) : Argument(TORCHRUN_STRING) { text_ = std::move(text); }
  Argument(const char* text) : Argument(std::string(text)) {}

  // It serves for a tuple too.
  static Argument list(const std::vector<Argument>& items) {
    Argument made(TORCHRUN_LIST);
    for (const Argument& item : items) made.items_.push_back(std::make_shared<Argument>(item));
    made.value_.count = static_cast<int64_t>(items.size());
    return made;
  }

  static Argument dict(const std::vector<std::pair<Argument, Argument>>& entries) {
    Argument made(TORCHRUN_DICT);
    for (const auto& entry : entries) {
      made.items_.push_back(std::make_shared<Argument>(entry.first));
      made.items_.push_back(std::make_shared<Argument>(entry.second));
    }
    made.value_.count = static_cast<int64_t>(entries.size());
    return made;
  }

 private:
  friend class Model;

  explicit Argument(torchrun_kind kind) : value_() { value_.kind = kind; }

  void add_to(std::vector<torchrun_value>& values) const {
    torchrun_value value = value_;
    value.shape = shape_.data();
    if (value.kind == TORCHRUN_TENSOR) value.count = static_cast<int64_t>(shape_.size());
    if (value.kind == TORCHRUN_STRING) {
      value.count = static_cast<int64_t>(text_.size());
      value.data = const_cast<char*>(text_.data());
    }
    values.push_back(value);
    for (const auto& item : items_) item->add_to(values);
  }

  torchrun_value value_;
  std::vector<int64_t> shape_;
  std::string text_;
  std::vector<std::shared_ptr<const Argument>> items_;
};

// A model's answer, or a part of one. It owns its memory, and may outlive the model.
// Asking it for what it is not, such as a tensor's text, throws.
class Output {
 public:
  torchrun_kind kind() const { return static_cast<torchrun_kind>(value_->kind); }

  // A tensor's items, or a container's.
  size_t size() const {
    if (kind() != TORCHRUN_TENSOR)
      return static_cast<size_t>(expect(is_container(*value_), "a tensor or a container").count);
    size_t count = 1;
    for (int64_t axis = 0; axis < value_->count; ++axis) count *= static_cast<size_t>(value_->shape[axis]);
    return count;
  }

  torchrun_dtype dtype() const { return static_cast<torchrun_dtype>(tensor().dtype); }
  std::vector<int64_t> shape() const { return std::vector<int64_t>(tensor().shape, tensor().shape + tensor().count); }
  // Contiguous. data<void>() is that of any type.
  template <typename Item>
  const Item* data() const {
    const auto* items = static_cast<const Item*>(tensor().data);
    expect(holds(items), "a tensor of that type");
    return items;
  }

  // Of a tuple or a list. Of a dict, its values in order.
  Output operator[](size_t index) const {
    expect(is_container(*value_) && index < size(), "a container with so many items");
    const torchrun_value* item = value_ + 1;
    for (size_t skipped = kind() == TORCHRUN_DICT ? 2 * index + 1 : index; skipped > 0; --skipped) item = after(item);
    return Output(reply_, item);
  }

  Output at(const std::string& key) const {
    const torchrun_value* item = &expect(kind() == TORCHRUN_DICT, "a dict") + 1;
    for (int64_t left = value_->count; left > 0; --left, item = after(after(item))) {
      if (item->kind == TORCHRUN_STRING && Output(reply_, item).text() == key) return Output(reply_, after(item));
    }
    throw ModelError("The output has no key '" + key + "'.", "bad_input");
  }

  int64_t integer() const {
    return expect(kind() == TORCHRUN_INTEGER || kind() == TORCHRUN_BOOLEAN, "an integer").integer;
  }
  double real() const { return expect(kind() == TORCHRUN_REAL, "a real number").real; }
  std::string text() const {
    expect(kind() == TORCHRUN_STRING, "a string");
    return std::string(static_cast<const char*>(value_->data), static_cast<size_t>(value_->count));
  }

 private:
  friend class Model;

  Output(detail::Reply reply, const torchrun_value* value) : reply_(std::move(reply)), value_(value) {}

  static bool is_container(const torchrun_value& value) { return value.kind >= TORCHRUN_TUPLE; }

  static const torchrun_value* after(const torchrun_value* value) {
    for (int64_t left = 1; left > 0; --left, ++value)
      left += is_container(*value) ? value->count * (value->kind == TORCHRUN_DICT ? 2 : 1) : 0;
    return value;
  }

  const torchrun_value& expect(bool is_so, const char* what) const {
    if (!is_so) throw ModelError(std::string("The output is not ") + what + ".", "bad_input");
    return *value_;
  }
  const torchrun_value& tensor() const { return expect(kind() == TORCHRUN_TENSOR, "a tensor"); }
  bool holds(const void*) const { return true; }
  template <typename Item>
  bool holds(const Item* items) const {
    return dtype() == detail::dtype_of(items);
  }

  detail::Reply reply_;
  const torchrun_value* value_;
};

// Any number of threads may call one at once. Calls that use its state take turns.
class Model {
 public:
  // Options are named as torchrun-cpp's flags, such as "threads=2" or "cpus=4-7".
  explicit Model(const std::string& path, const std::vector<std::string>& options = {})
      : session_(nullptr, torchrun_close) {
    const std::string model = "model=" + path;
    std::vector<const char*> all = {model.c_str()};
    for (const std::string& option : options) all.push_back(option.c_str());
    all.push_back(nullptr);
    torchrun_session* session = nullptr;
    detail::checked(torchrun_open(all.data(), &session));
    session_.reset(session);
  }

  Output run(const std::vector<Argument>& arguments = {}) const { return call_method(nullptr, arguments); }
  Output call(const std::string& method, const std::vector<Argument>& arguments = {}) const {
    return call_method(method.c_str(), arguments);
  }

  // Another sequence on the same weights, which goes on from this one's state.
  Model fork() const {
    torchrun_session* session = nullptr;
    detail::checked(torchrun_fork(session_.get(), &session));
    return Model(*session);
  }

  // Back to the state that the model was saved with.
  void reset() { detail::checked(torchrun_reset(session_.get())); }

  // As `torchrun-cpp --json` reports it.
  std::string describe() const {
    return detail::checked(torchrun_request(session_.get(), "describe", nullptr, nullptr, 0))->text;
  }

 private:
  explicit Model(torchrun_session& session) : session_(&session, torchrun_close) {}

  Output call_method(const char* method, const std::vector<Argument>& arguments) const {
    std::vector<torchrun_value> values;
    for (const Argument& argument : arguments) argument.add_to(values);
    const detail::Reply reply =
        detail::checked(torchrun_call(session_.get(), method, values.data(), static_cast<int64_t>(values.size())));
    return Output(reply, reply->values);
  }

  std::unique_ptr<torchrun_session, void (*)(torchrun_session*)> session_;
};

}  // namespace torchpkg
