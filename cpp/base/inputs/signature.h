// What a method takes, and arguments for it, in terms that a model on libtorch and a saved plan share.
#pragma once

#include <memory>
#include <optional>

#include "base/error.h"
#include "base/npy.h"

namespace torchrun {

// One of TorchScript's types.
struct ValueType {
  enum Kind {
    kAny,
    kNone,
    kBool,
    kInt,
    kFloat,
    kNumber,
    kComplex,
    kString,
    kDevice,
    kEnum,
    kTensor,
    kTuple,
    kList,
    kDict,
    kOptional,
    kUnion,
    kOther
  };

  Kind kind = kAny;
  std::string name = "Any";               // as Python spells it
  std::vector<ValueType> parts = {};      // its items, its key and value, or what it may be
  std::vector<std::string> members = {};  // of an enum
  std::shared_ptr<void> libtorchs = {};   // the same type there, if it came from there

  bool is_choice() const { return kind == kOptional || kind == kUnion; }
  // Whether a value of that kind, which has no parts, is of this type.
  bool Admits(Kind simple) const;
};

// An argument, before it is libtorch's or a plan's.
struct Given {
  ValueType type;  // never a choice
  int64_t integer = 0;
  double real = 0, imaginary = 0;
  std::string text = {};
  Array array = {};               // an example's has only its shape
  std::string dtype = {};         // which `array` is to be converted to
  std::vector<Given> items = {};  // a dict has its keys and values in turn
  // It stands for the method's own example. If there are `items`, those replace its tensors in turn.
  bool is_example = false;

  // With no `dtype`, it keeps the array's.
  static Given OfTensor(Array array, const std::string& dtype);
};

// For each parameter, nothing where it takes its default.
using GivenArguments = std::vector<std::optional<Given>>;

struct Parameter {
  std::string name;
  ValueType type;
  bool has_default = false;
  // The rows of the smallest embedding table that it indexes, if it indexes one.
  std::optional<int64_t> vocabulary = {};
  std::optional<Given> example = {};
};

struct MethodSignature {
  std::string name, text;
  std::vector<Parameter> parameters = {};
  bool example_has_values = false;  // or else its tensors have only shapes and types

  std::optional<size_t> Find(const std::string& parameter) const;
  // Throws if there is none.
  size_t IndexOf(const std::string& parameter) const;
};

// Throws unless this text is a value of the type: a string, a device or a member of an enum.
void CheckText(const std::string& text, const ValueType& type);
void CheckNesting(int depth);
Error MissingArgument(const std::string& name);
Error RepeatedArgument(const std::string& name);

}  // namespace torchrun
