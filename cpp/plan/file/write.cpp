#include "plan/file/write.h"

#include "base/state_memory.h"
#include "plan/file/stored_weights.h"
#include "plan/operators/copying.h"

namespace torchrun::plan {
namespace {

// An empty cache is saved as one zero.
Value RepeatedIfBlank(Held tensor) {
  if (tensor.bytes() >= kLeastSparseBytes && tensor.IsContiguous() && AreZeros(tensor.data, tensor.bytes()))
    std::fill(tensor.strides.begin(), tensor.strides.end(), 0);
  return ValueOf(tensor);
}

class Writer {
 public:
  Writer(const kernels::Context& context, const SavedModel& model, const std::vector<std::string_view>& features,
         const std::string& path)
      : context_(context), model_(model), features_(features), blobs_(path) {}

  // A second time, it adds no blob.
  void Write() {
    Json index = {{"precision", model_.precision}, {"needs_libtorch", model_.needs_libtorch}};
    for (const Value& part : model_.first_state) index["state"].push_back(Spell(MapTensors(part, RepeatedIfBlank)));
    for (const SavedMethod& method : model_.methods) index["methods"].push_back(Spell(method));
    index["weights"] = weights_;
    for (const auto& [code, message] : model_.warnings)
      index["warnings"].push_back({{"code", code}, {"message", message}});
    if (!model_.carried.empty()) {
      index["carried"] = {{"at", blobs_.Add(model_.carried.data(), model_.carried.size())},
                          {"bytes", model_.carried.size()},
                          {"options", model_.carried_options},
                          {"has_state", model_.carries_state}};
    }
    const std::string text = Dump(index);
    if (text.size() > kMostIndexBytes) throw Unsavable("it has too many steps");
    blobs_.Finish(text, model_.needs_libtorch);
  }

 private:
  class FieldWriter final : public Fields {
   public:
    FieldWriter(Writer& writer, Json& step) : writer_(writer), step_(step) {}

    bool is_reading() const override { return false; }
    void Integer(const char* name, int64_t& value, int64_t least, int64_t most) override {
      if (value < least || value > most) throw Unsavable(std::string("a layer's ") + name + " is out of range");
      if (value != least) step_[name] = value;
    }
    void Real(const char* name, float& value) override { step_[name] = SpellReal(value); }
    void Flag(const char* name, bool& value) override {
      if (value) step_[name] = true;
    }
    void Word(const char* name, int& index, std::initializer_list<const char*> words) override {
      if (index) step_[name] = words.begin()[index];
    }
    void Reals(const char* name, std::vector<float>& values) override {
      step_[name] = {{"at", writer_.blobs_.Add(values.data(), values.size() * sizeof(float))},
                     {"count", values.size()}};
    }
    void Document(const char* name, Json& document) override { step_[name] = document; }
    void Weights(std::shared_ptr<const PackedWeights>& weights) override {
      step_["weights"].push_back(writer_.NumberOf(*weights));
    }
    void PartOfState(std::shared_ptr<Variable>& variable) override {
      step_["variable"] = static_cast<const StoredVariable&>(*variable).number();
    }

   private:
    Writer& writer_;
    Json& step_;
  };

  size_t NumberOf(const PackedWeights& weights) {
    const auto [entry, is_new] = numbers_.emplace(&weights, weights_.size());
    if (is_new) weights_.push_back(WriteWeights(context_, weights, features_, blobs_));
    return entry->second;
  }

  // As it lies if it has no gaps, or repeats. Otherwise only its own items.
  Json Spell(Tensor tensor) {
    if (tensor.type == Type::kQuantised) throw Unsavable("it holds a quantised tensor");
    if (!AreWithin(tensor.sizes)) throw Unsavable("it holds a tensor of over 2^31 items");
    kernels::Array<char> room;
    if (!tensor.HasNoGaps() && tensor.Extent() >= tensor.count()) {
      const Tensor given = tensor;
      room = {context_, static_cast<int64_t>(tensor.bytes())};
      tensor.data = room.data();
      tensor.strides = Tensor::Dense(tensor.sizes).strides;
      operators::CopyItems(context_, tensor, given);
    }
    Json spelling = {{"tensor", NameOf(tensor.type)}, {"sizes", Shape(tensor.sizes.begin(), tensor.sizes.end())}};
    if (!tensor.IsContiguous() && tensor.count())
      spelling["strides"] = Shape(tensor.strides.begin(), tensor.strides.end());
    spelling["at"] = blobs_.Add(tensor.data, tensor.Extent() * tensor.item_bytes());
    return spelling;
  }

  Json Spell(const Value& value) {
    if (value.is_none()) return nullptr;
    if (value.is_flag()) return value.flag();
    if (value.is_integer()) return value.integer();
    if (value.is_real()) return {{"real", SpellReal(*value.AsNumber())}};
    if (const std::optional<Tensor> tensor = value.AsTensor()) return Spell(*tensor);
    if (const std::string* text = value.AsString()) {
      if (Json::parse(Dump(*text)) != *text) throw Unsavable("it holds a string that is not UTF-8");
      return *text;
    }
    const Container* const container = value.AsContainer();
    if (!container) throw Unsavable("it holds an object of libtorch's: " + value.Text().substr(0, 100));
    Json items = Json::array();
    for (const Value& item : container->items()) items.push_back(Spell(item));
    return container->form() == Container::kList
               ? items
               : Json{{container->form() == Container::kTuple ? "tuple" : "dict", items}};
  }

  Json Spell(const Step& step) {
    const char* const kind = step.flow == Step::kBranch ? "if" : step.flow == Step::kLoop ? "loop" : step.kind->name();
    if (!kind) throw Unsavable("the layer " + step.name + " cannot be saved");
    Json spelling = {{"kind", kind}, {"in", step.inputs}, {"out", step.outputs}};
    if (!step.name.empty()) spelling["name"] = step.name;
    if (step.is_lasting) spelling["lasts"] = true;
    FieldWriter fields(*this, spelling);
    if (step.kind) const_cast<Kind&>(*step.kind).Spell(fields);  // which changes nothing when it writes
    for (const Block& block : step.blocks) spelling["blocks"].push_back(Spell(block));
    return spelling;
  }

  Json Spell(const Block& block) {
    Json spelling = {{"out", block.outputs}};
    if (!block.inputs.empty()) spelling["in"] = block.inputs;
    for (const Step& step : block.steps) spelling["steps"].push_back(Spell(step));
    return spelling;
  }

  Json Spell(const SavedMethod& method) {
    Json spelling = {{"name", method.signature.name},
                     {"signature", method.signature.text},
                     {"result", SpellType(method.result)},
                     {"rewrites", method.rewrites}};
    for (size_t i = 0; i < method.signature.parameters.size(); ++i) {
      const Parameter& parameter = method.signature.parameters[i];
      Json own = {{"name", parameter.name}, {"type", SpellType(parameter.type)}};
      if (parameter.has_default) own["default"] = Spell(method.defaults[i]);
      if (parameter.vocabulary) own["vocabulary"] = *parameter.vocabulary;
      if (method.is_changed[i]) own["is_changed"] = true;
      if (method.example) own["example"] = Spell(method.example->arguments[i]);
      spelling["parameters"].push_back(std::move(own));
    }
    if (const std::optional<SavedExample>& example = method.example) {
      spelling["example"] = {{"answer", Spell(example->answer)},
                             {"is_exact", example->is_exact},
                             {"max_abs_error", SpellReal(example->max_abs_error)},
                             {"relative_error", SpellReal(example->relative_error)}};
    }
    spelling["slots"] = method.plan.slot_count;
    for (const auto& [slot, value] : method.plan.constants)
      spelling["constants"].push_back(Json::array({slot, Spell(value)}));
    spelling["body"] = Spell(method.plan.body);
    return spelling;
  }

  const kernels::Context& context_;
  const SavedModel& model_;
  const std::vector<std::string_view>& features_;
  BlobWriter blobs_;
  Json weights_ = Json::array();
  std::map<const PackedWeights*, size_t> numbers_;
};

}  // namespace

void WritePlan(const kernels::Context& context, const SavedModel& model, const std::vector<std::string_view>& features,
               const std::string& path, const std::function<void()>& try_it) {
  Writer writer(context, model, features, path);
  writer.Write();
  try_it();
  writer.Write();
}

}  // namespace torchrun::plan
