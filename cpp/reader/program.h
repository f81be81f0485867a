// The JSON that torch.export.save writes, as plain data. torch/_export/serde/schema.py defines it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "reader/json_limits.h"

namespace torchrun::exported {

constexpr int kSchemaMajor = 8;
constexpr int kMostDepth = 64;  // of graphs within graphs, lists within lists, and arguments
constexpr size_t kMostNodes = 1'000'000;

struct Graph;

struct Argument {
  // clang-format off
  enum Kind {
    kTensor, kIntName, kRealName, kBoolName,  // values of the graph, named by `text`
    kNone, kBool, kInt, kReal, kComplex, kString, kDevice, kOperator,
    kScalarType, kLayout, kMemoryFormat,  // `integer` is the schema's number, not libtorch's
    kList, kGraph, kOther};  // clang-format on

  Kind kind = kNone;
  std::string text = {};
  int64_t integer = 0;
  double real = 0, imaginary = 0;
  std::vector<Argument> items = {};
  std::shared_ptr<Graph> graph = {};

  bool IsName() const { return kind <= kBoolName; }
};

// A size is a number, or an expression in SymPy's spelling with the value that it had in the example.
struct Size {
  std::string expression;
  std::optional<int64_t> value;

  bool IsAlways(int64_t number) const { return expression.empty() && value == number; }
  bool operator==(const Size& other) const {
    return expression == other.expression && (!expression.empty() || value == other.value);
  }
};

struct TensorType {
  int64_t dtype = 0;
  bool is_dense = true;
  std::vector<Size> sizes, strides;
  Size offset;
};

struct Step {
  std::string target;  // such as "torch.ops.aten.add.Tensor"
  std::vector<std::pair<std::string, Argument>> inputs;
  std::vector<Argument> outputs;
  std::string module;  // the path of the one that it came from

  const Argument* Input(std::string_view name) const;
};

struct Graph {
  std::vector<Argument> inputs, outputs;
  std::vector<Step> steps;
  std::map<std::string, TensorType> tensors;
  std::map<std::string, Size> integers;
};

// How flat values nest. Named tuples are tuples, and classes that name their fields are dicts.
struct Tree {
  enum Kind { kLeaf, kTuple, kList, kDict };

  Kind kind = kLeaf;
  std::vector<Tree> children = {};
  std::vector<Argument> keys = {};

  size_t Leaves() const;
};

// What an input or an output of the graph is for.
struct Role {
  // The last is a token that orders effects, or the new value of an argument, which callers never see.
  enum Kind { kUser, kWeight, kIgnored };

  Kind kind;
  std::string weight = {};  // the name of one that is read, or as an output written
};

struct Range {
  std::optional<int64_t> least, most;
};

// The arguments, positional and then keyword ones, and the result.
struct Signature {
  std::vector<std::string> names;
  Tree arguments, result;
};

struct Program {
  Graph graph;
  std::vector<Role> input_roles, output_roles;
  Signature signature;
  std::map<std::string, Range> ranges;
  std::vector<std::string> guards;                    // Python expressions that the arguments must satisfy
  std::map<std::string, std::string> module_classes;  // by path, for those that a step came from
  std::string torch_version;
};

struct Weight {
  std::string member;
  TensorType type;
  bool is_parameter = false;
};

// `path` is for messages. Each throws only Error.
Program ReadProgram(const CheckedJson& json, const std::string& path);
std::map<std::string, Weight> ReadWeights(const CheckedJson& json, const std::string& path);
// Of two specifications in pytree's JSON.
Signature ReadSignature(const std::string& in, const std::string& out, const std::string& path);

Error Unsupported(const std::string& path, const std::string& what, const std::string& next_step);

}  // namespace torchrun::exported
