// Turns an exported graph into libtorch's own, so that its interpreter and our rewrites serve both.
#pragma once

#include "lowering/model/changed_operators.h"
#include "lowering/model/exported/nesting.h"
#include "lowering/passes/recompose_quantised.h"

namespace torchrun::exported {

// What all the graphs of one file share.
struct Source {
  const std::string& path;
  const std::string& torch_version;
  c10::Device device;
  Loaded& loaded;
  size_t steps_left = 2 * kMostNodes;               // a loop's condition is inserted twice
  std::optional<at::ScalarType> default_type = {};  // of the process that exported it, once the first graph is inserted
  bool named_a_gpu = false;
  RecordedTypes types = {};
  QuantisingFacts quantising = {};
};

at::ScalarType ScalarTypeOf(int64_t number, const std::string& path);

inline bool IsOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::count(names.begin(), names.end(), name) > 0;
}

// One for each time that a graph is inserted.
class Importer {
 public:
  Importer(Source& source, torch::jit::Graph& graph, const Graph& exported, bool is_autocast = false)
      : source_(source), graph_(graph), exported_(exported), is_autocast_(is_autocast) {}

  // At the graph's insertion point. Returns the outputs.
  Values Insert(const Values& inputs);
  c10::IValue ConstantOf(const Argument& argument) const;

 private:
  // importer.cpp
  Error Garbled(const Step& step) const;
  Value* ValueOf(const Argument& argument);
  Values Flat(const Step& step, size_t first_input, size_t end = SIZE_MAX);
  Value* As(Value* value, const c10::TypePtr& type);
  void Bind(const Argument& output, Value* value);
  void BindAll(const Step& step, const Values& values);
  void InsertStep(const Step& step);
  Value* Arithmetic(const Step& step);

  // operators.cpp
  const c10::FunctionSchema& SchemaOf(const std::string& target) const;
  Value* Converted(const Argument& argument, c10::TypePtr type, std::optional<int32_t> length = {});
  Values ArgumentsFor(const Step& step, const c10::FunctionSchema& schema, size_t first_input = 0);
  Values Call(const Step& step, const c10::FunctionSchema& schema, const Values& arguments);
  void InsertForEffect(const Step& step, const c10::FunctionSchema& schema, const Values& arguments);
  bool InsertSpecial(const Step& step);
  bool NeedsCast(const Step& step, const c10::FunctionSchema& schema, const Values& arguments) const;
  void InsertOperator(const Step& step);

  // quantising.cpp
  class QuantisingCall;
  bool InsertQuantising(const Step& step);

  // recorded_types.cpp
  std::vector<at::ScalarType> TypesIn(const Argument& argument) const;
  ElementTypes InputTypes(const Step& step) const;
  std::optional<at::ScalarType> ResultType(const Step& step) const;
  std::optional<at::ScalarType> DefaultTypeShownBy(const Step& step) const;
  std::optional<at::ScalarType> FindDefaultType() const;
  Argument Temporary(Value* tensor);
  // The step that does the same under any default type, if that is another.
  std::optional<Step> WithTypesSpelledOut(const Step& given, const c10::FunctionSchema& schema);
  Value* WithTypeChecked(const Step& step, const c10::FunctionSchema& schema, Value* result);

  // higher_order.cpp
  Values InsertSubgraph(const Step& step, size_t input, const Values& operands);
  Values InsertLoop(Value* most_rounds, Value* starts, const Values& carried,
                    const std::function<Values(Value*, const Values&)>& round);
  Values Branch(const Step& step);
  Values While(const Step& step);
  Values Scan(const Step& step, const Values& initial, const Values& sequences, const Values& others,
              bool is_associative);
  Values Autocast(const Step& step);
  Values Functionalised(const Step& step);
  Values FunctionalisedOnBases(const Step& step);
  Values WithEffects(const Step& step);
  Values HigherOrder(const Step& step, const std::string& name);

  Source& source_;
  torch::jit::Graph& graph_;
  const Graph& exported_;
  const bool is_autocast_;
  std::unordered_map<std::string, Value*> values_;
};

}  // namespace torchrun::exported
