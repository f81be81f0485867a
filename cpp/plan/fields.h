// What a kind of step holds beside its inputs. One list of calls both saves a kind and reads it back.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "plan/packed_weights.h"

namespace torchrun::plan {

class Variable;

class Fields {
 public:
  virtual ~Fields() = default;

  virtual bool is_reading() const = 0;
  // A field that a file leaves out is `least`, 0, false, or the first choice.
  virtual void Integer(const char* name, int64_t& value, int64_t least, int64_t most) = 0;
  virtual void Real(const char* name, float& value) = 0;
  virtual void Flag(const char* name, bool& value) = 0;
  virtual void Word(const char* name, int& index, std::initializer_list<const char*> words) = 0;
  virtual void Reals(const char* name, std::vector<float>& values) = 0;
  virtual void Document(const char* name, nlohmann::ordered_json& document) = 0;
  // The next of the step's weights.
  virtual void Weights(std::shared_ptr<const PackedWeights>& weights) = 0;
  virtual void PartOfState(std::shared_ptr<Variable>& variable) = 0;

  void Integer(const char* name, int& value, int least, int most);
  template <typename Enum>
  void Choice(const char* name, Enum& value, std::initializer_list<const char*> words) {
    int index = static_cast<int>(value);
    Word(name, index, words);
    value = static_cast<Enum>(index);
  }
  void Activation(kernels::Activation& activation);
  void Window(kernels::Window& window);
};

// Of what was read. A kind relies on nothing in a file that it has not required.
void RequireInFile(bool holds, const char* fault);

}  // namespace torchrun::plan
