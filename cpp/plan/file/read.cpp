#include "plan/file/read.h"

#include "plan/file/check_slots.h"
#include "plan/file/kinds.h"
#include "plan/file/stored_weights.h"
#include "plan/objects.h"

namespace torchrun::plan {
namespace {

class Reader {
 public:
  Reader(const kernels::Context& context, const MappedFile& file, const LibtorchKinds& libtorch_kinds)
      : context_(context),
        file_(file),
        libtorch_kinds_(libtorch_kinds),
        index_bytes_(file.header().file_bytes - file.header().index_offset) {}

  SavedModel Read() {
    const Json index = ParseIndex(file_.bytes().substr(file_.header().index_offset));
    model_.precision = index.at("precision");
    model_.needs_libtorch = index.at("needs_libtorch");
    RequireInFile(model_.needs_libtorch == file_.header().needs_libtorch && PrecisionNamed(model_.precision),
                  "its header is garbled");
    for (const Json& each : ListIn(index, "weights")) weights_.push_back(ReadWeights(context_, each, file_));
    for (const Json& each : ListIn(index, "state")) model_.first_state.push_back(ValueIn(each));
    for (const Json& each : ListIn(index, "warnings")) model_.warnings.push_back({each.at("code"), each.at("message")});
    for (const Json& each : ListIn(index, "methods")) model_.methods.push_back(MethodIn(each));
    if (model_.needs_libtorch && index.contains("carried")) {
      const Json& carried = index["carried"];
      const int64_t bytes = IntegerIn(carried.at("bytes"), 1, INT64_MAX);
      model_.carried = {BlobIn(file_, carried.at("at"), bytes), static_cast<size_t>(bytes)};
      model_.carried_options = carried.at("options");
      model_.carries_state = carried.at("has_state");
    }
    return std::move(model_);
  }

 private:
  class FieldReader final : public Fields {
   public:
    FieldReader(const Reader& reader, const Json& step) : reader_(reader), step_(step) {}

    bool is_reading() const override { return true; }
    void Integer(const char* name, int64_t& value, int64_t least, int64_t most) override {
      const auto found = step_.find(name);
      value = found == step_.end() ? least : IntegerIn(*found, least, most);
    }
    void Real(const char* name, float& value) override { value = RealIn(step_.at(name)); }
    void Flag(const char* name, bool& value) override { value = step_.value(name, false); }
    void Word(const char* name, int& index, std::initializer_list<const char*> words) override {
      index = std::find(words.begin(), words.end(), step_.value(name, *words.begin())) - words.begin();
      RequireInFile(static_cast<size_t>(index) < words.size(), "a step's field is garbled");
    }
    void Reals(const char* name, std::vector<float>& values) override {
      const int64_t count = IntegerIn(step_.at(name).at("count"), 0, kMostItems);
      const auto* first =
          reinterpret_cast<const float*>(BlobIn(reader_.file_, step_[name].at("at"), count * sizeof(float)));
      values.assign(first, first + count);
    }
    void Document(const char* name, Json& document) override { document = step_.at(name); }
    void Weights(std::shared_ptr<const PackedWeights>& weights) override {
      weights = reader_.weights_[NumberIn(reader_.weights_, step_.at("weights").at(weights_read_++))];
    }
    void PartOfState(std::shared_ptr<Variable>& variable) override {
      variable = std::make_shared<StoredVariable>(NumberIn(reader_.model_.first_state, step_.at("variable")));
    }

   private:
    template <typename Item>
    static size_t NumberIn(const std::vector<Item>& items, const Json& number) {
      return IntegerIn(number, 0, static_cast<int64_t>(items.size()) - 1);
    }

    const Reader& reader_;
    const Json& step_;
    size_t weights_read_ = 0;
  };

  static Axes AxesIn(const Json& tensor, const char* key) {
    Axes axes;
    RequireInFile(ListIn(tensor, key).size() <= kMostAxes, "a tensor has too many axes");
    for (const Json& each : ListIn(tensor, key)) axes.Append(IntegerIn(each, 0, kMostItems));
    return axes;
  }

  Value TensorIn(const Json& spelling) const {
    const std::optional<Type> type = TypeNamed(spelling.at("tensor"));
    Held tensor{Tensor::Dense(AxesIn(spelling, "sizes"))};
    if (spelling.contains("strides")) tensor.strides = AxesIn(spelling, "strides");
    RequireInFile(
        type && AreWithin(tensor.sizes) && tensor.strides.size() == tensor.rank() && tensor.Extent() <= kMostItems,
        "a tensor is garbled");
    tensor.type = *type;
    tensor.data = const_cast<char*>(BlobIn(file_, spelling.at("at"), tensor.Extent() * tensor.item_bytes()));
    return ValueOf(tensor);
  }

  Value ValueIn(const Json& spelling, int depth = 0) const {
    if (spelling.is_null()) return {};
    if (spelling.is_boolean()) return Value(spelling.get<bool>());
    if (spelling.is_number()) return Value(IntegerIn(spelling, INT64_MIN, INT64_MAX));
    if (spelling.is_string()) return MakeString(spelling);
    if (spelling.contains("real")) return Value(RealIn(spelling["real"]));
    if (spelling.contains("tensor")) return TensorIn(spelling);
    RequireInFile(depth < kMostNesting, "a value is nested too deeply");
    const auto form = spelling.is_array()          ? Container::kList
                      : spelling.contains("tuple") ? Container::kTuple
                                                   : Container::kDict;
    Container::Items items;
    for (const Json& item : spelling.is_array() ? spelling : spelling.at(form == Container::kTuple ? "tuple" : "dict"))
      items.push_back(ValueIn(item, depth + 1));
    return Container::Make(form, std::move(items), /*is_changeable=*/false);
  }

  static Slots SlotsIn(const Json& object, const char* key) {
    Slots slots;
    slots.reserve(ListIn(object, key).size());
    for (const Json& slot : ListIn(object, key)) slots.push_back(IntegerIn(slot, 0, UINT32_MAX));
    return slots;
  }

  Step StepIn(const Json& spelling, int depth) const {
    const auto& kind = spelling.at("kind").get_ref<const std::string&>();
    Step step{kind == "if" ? Step::kBranch : kind == "loop" ? Step::kLoop : Step::kCompute, spelling.value("name", "")};
    step.inputs = SlotsIn(spelling, "in");
    step.outputs = SlotsIn(spelling, "out");
    step.is_lasting = spelling.value("lasts", false);
    for (const Json& block : ListIn(spelling, "blocks")) step.blocks.push_back(BlockIn(block, depth + 1));
    if (step.flow != Step::kCompute) return step;
    step.kind = BlankKind(kind);
    if (!step.kind && model_.needs_libtorch && libtorch_kinds_) step.kind = libtorch_kinds_(kind);
    if (!step.kind) {
      throw BadInput(file_.path() + " has a kind of step that this runner lacks: " + kind.substr(0, 80) + ".",
                     "Upgrade torchpkg and run `torchpkg upgrade`, or make the plan with this SDK.",
                     code::kUnsupportedModel);
    }
    FieldReader fields(*this, spelling);
    const_cast<Kind&>(*step.kind).Spell(fields);
    return step;
  }

  Block BlockIn(const Json& spelling, int depth) const {
    RequireInFile(depth < kMostNesting, "its blocks are nested too deeply");
    Block block{SlotsIn(spelling, "in"), SlotsIn(spelling, "out")};
    block.steps.reserve(ListIn(spelling, "steps").size());
    for (const Json& step : ListIn(spelling, "steps")) block.steps.push_back(StepIn(step, depth));
    return block;
  }

  SavedMethod MethodIn(const Json& spelling) const {
    // With bare inner braces, GCC 12 destroys the signature twice if the next initialiser throws.
    SavedMethod method{MethodSignature{spelling.at("name"), spelling.at("signature")}, TypeIn(spelling.at("result"))};
    method.rewrites = spelling.at("rewrites");
    if (spelling.contains("example")) {
      const Json& example = spelling["example"];
      method.example = {{},
                        ValueIn(example.at("answer")),
                        RealIn(example.at("max_abs_error")),
                        RealIn(example.at("relative_error")),
                        example.at("is_exact")};
    }
    for (const Json& own : ListIn(spelling, "parameters")) {
      Parameter& parameter = method.signature.parameters.emplace_back(
          Parameter{own.at("name"), TypeIn(own.at("type")), own.contains("default")});
      if (own.contains("vocabulary")) parameter.vocabulary = IntegerIn(own["vocabulary"], 0, INT64_MAX);
      method.defaults.push_back(parameter.has_default ? ValueIn(own["default"]) : Value());
      method.is_changed.push_back(own.value("is_changed", false));
      if (method.example) method.example->arguments.push_back(ValueIn(own.at("example")));
    }
    Plan& plan = method.plan;
    plan.slot_count = IntegerIn(spelling.at("slots"), 0, index_bytes_);
    for (const Json& constant : ListIn(spelling, "constants"))
      plan.constants.emplace_back(IntegerIn(constant.at(0), 0, UINT32_MAX), ValueIn(constant.at(1)));
    plan.body = BlockIn(spelling.at("body"), 0);
    RequireInFile(plan.body.inputs.size() == method.defaults.size(), "a method's slots do not fit its parameters");
    CheckSlots(plan);
    MarkLastUses(plan);
    return method;
  }

  const kernels::Context& context_;
  const MappedFile& file_;
  const LibtorchKinds& libtorch_kinds_;
  const size_t index_bytes_;
  std::vector<std::shared_ptr<const PackedWeights>> weights_;
  SavedModel model_;
};

}  // namespace

SavedModel ReadPlan(const kernels::Context& context, const MappedFile& file, const LibtorchKinds& libtorch_kinds) {
  return file.WhileUnchanged([&] {
    try {
      return Reader(context, file, libtorch_kinds).Read();
    } catch (const Error&) {
      throw;
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::invalid_argument& fault) {
      throw DamagedPlan(file.path(), fault.what());
    } catch (const std::exception&) {
      throw DamagedPlan(file.path(), "its index is garbled");
    }
  });
}

}  // namespace torchrun::plan
