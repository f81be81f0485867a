#include "engine/example_inputs.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/ones.h>

#include <cmath>
#include <random>

#include "common/error.h"
#include "common/input_spec.h"
#include "common/npy.h"
#include "common/text.h"

namespace torchrun {
namespace {

class InputMaker {
 public:
  InputMaker(const Model& model, const Settings& settings)
      : model_(model), specs_(settings.inputs), random_(settings.seed) {}

  Stack Make() {
    const auto& parameters = model_.schema().arguments();
    const auto& traced = model_.traced_arguments();
    Stack arguments;
    for (argument_ = 0; argument_ + 1 < parameters.size(); ++argument_) {
      const c10::Argument& parameter = parameters[argument_ + 1];
      const c10::IValue* seen = traced && argument_ < traced->size() ? &(*traced)[argument_] : nullptr;
      if (specs_.empty() && seen) {
        arguments.push_back(
            MapTensors(*seen, [&](const at::Tensor& like) { return Random(like.sizes().vec(), like.scalar_type()); }));
      } else if (next_ < specs_.size()) {
        arguments.push_back(FromSpecs(parameter.type(), seen));
      } else if (parameter.default_value()) {
        break;
      } else {
        throw Miscounted(specs_.empty() ? "The model records no input shapes, as only a traced one does."
                                        : "Too few inputs were given.");
      }
    }
    if (next_ < specs_.size()) throw Miscounted("Too many inputs were given.");
    return arguments;
  }

 private:
  Error Miscounted(const std::string& cause) const {
    std::string example;
    const auto& parameters = model_.schema().arguments();
    for (size_t i = 1; i < parameters.size() && !parameters[i].default_value(); ++i)
      example += Example(parameters[i].type(), i - 1);
    return BadInput(
        cause + "\nIts signature is " + model_.Signature() + ".",
        example.empty() ? "It needs no --input." : "Give --input for each argument, with your own sizes:" + example);
  }

  std::string Example(const c10::TypePtr& type, size_t argument) const {
    const auto& traced = model_.traced_arguments();
    if (traced && argument < traced->size() && (*traced)[argument].isTensor())
      return " --input " + DescribeArguments(*traced)[argument];
    switch (type->kind()) {
      case c10::TypeKind::IntType:
        return " --input 4";
      case c10::TypeKind::FloatType:
        return " --input 0.5";
      case c10::TypeKind::BoolType:
        return " --input true";
      case c10::TypeKind::StringType:
        return " --input text";
      case c10::TypeKind::TensorType:
        return model_.VocabularyOf(argument) ? " --input 1x128:int64" : " --input 1x3x224x224";
      default:
        std::string parts;
        for (const c10::TypePtr& inner : type->containedTypes()) {
          if (inner->kind() != c10::TypeKind::NoneType) parts += Example(inner, argument);
        }
        return parts;
    }
  }

  const std::string& NextSpec() {
    if (next_ == specs_.size()) throw Miscounted("Too few inputs were given.");
    return specs_[next_++];
  }

  c10::IValue FromSpecs(const c10::TypePtr& type, const c10::IValue* seen) {
    if (const auto optional = type->cast<c10::OptionalType>()) {
      if (next_ == specs_.size() || (specs_[next_] != "none" && specs_[next_] != "None"))
        return FromSpecs(optional->getElementType(), seen);
      ++next_;
      return {};
    }
    if (const auto tuple = type->cast<c10::TupleType>()) {
      std::vector<c10::IValue> items;
      for (const c10::TypePtr& element : tuple->elements()) items.push_back(FromSpecs(element, nullptr));
      return c10::ivalue::Tuple::createNamed(std::move(items), tuple);
    }
    if (const auto list = type->cast<c10::ListType>()) return ListFromSpecs(list->getElementType(), seen);
    if (type->kind() != c10::TypeKind::TensorType) return Scalar(NextSpec(), type);

    const TensorSpec spec = ParseTensorSpec(NextSpec());
    std::optional<at::ScalarType> dtype;
    if (!spec.dtype.empty()) dtype = ScalarTypeNamed(spec.dtype);
    if (!spec.file.empty()) {
      Array array = ReadNpyFile(spec.file);
      const at::Tensor stored = BorrowTensor(array.View());
      return stored.to(dtype.value_or(stored.scalar_type()), /*non_blocking=*/false, /*copy=*/true);
    }
    if (!dtype && seen && seen->isTensor()) dtype = seen->toTensor().scalar_type();
    return Random(spec.shape, dtype.value_or(model_.VocabularyOf(argument_) ? at::kLong : at::kFloat));
  }

  // Numbers come as "1,2,3". Tensors take as many inputs as were traced, or else all but those of later arguments.
  c10::IValue ListFromSpecs(const c10::TypePtr& element, const c10::IValue* seen) {
    c10::impl::GenericList list(element);
    if (element->kind() != c10::TypeKind::TensorType) {
      for (const std::string& part : Split(NextSpec(), ',')) list.push_back(Scalar(Trim(part), element));
      return list;
    }
    const auto& parameters = model_.schema().arguments();
    const size_t later = std::count_if(parameters.begin() + argument_ + 2, parameters.end(),
                                       [](const c10::Argument& parameter) { return !parameter.default_value(); });
    const auto wants_more = [&] {
      return seen && seen->isList() ? list.size() < seen->toListRef().size() : next_ + later < specs_.size();
    };
    do {
      list.push_back(FromSpecs(element, nullptr));
    } while (wants_more());
    return list;
  }

  c10::IValue Scalar(const std::string& text, const c10::TypePtr& type) const {
    const c10::TypeKind kind = type->kind();
    const bool is_number = kind == c10::TypeKind::NumberType;
    if (kind == c10::TypeKind::StringType) return text;
    if (const auto integer = ParseInteger(text); integer && (kind == c10::TypeKind::IntType || is_number))
      return *integer;
    if (const auto real = ParseReal(text); real && (kind == c10::TypeKind::FloatType || is_number)) return *real;
    if (kind == c10::TypeKind::BoolType) {
      if (text == "true" || text == "True" || text == "1") return true;
      if (text == "false" || text == "False" || text == "0") return false;
    }
    if (kind == c10::TypeKind::DictType) {
      throw BadInput("--input cannot spell the dict in " + model_.Signature() + ".",
                     "Pass it through torchpkg.Runner in Python.");
    }
    throw Miscounted("--input " + text + " is not a value of type " + type->annotation_str() + ".");
  }

  // Reals are normal. Integers are token ids where they index an embedding, and else 1, as a mask is.
  at::Tensor Random(const Shape& shape, at::ScalarType dtype) {
    CheckedBytes(shape, std::max<int>(sizeof(float), c10::elementSize(dtype)));
    const bool is_real = at::isFloatingType(dtype) || at::isComplexType(dtype);
    const int64_t bound = is_real ? 0 : model_.VocabularyOf(argument_).value_or(dtype == at::kByte ? 256 : 0);
    if (!is_real && bound == 0) return at::ones(shape, dtype);
    const at::Tensor tensor = at::empty(shape, is_real ? at::kFloat : at::kLong);
    if (is_real) {
      std::generate_n(tensor.data_ptr<float>(), tensor.numel(), [&] { return Normal(); });
    } else {
      std::generate_n(tensor.data_ptr<int64_t>(), tensor.numel(),
                      [&] { return static_cast<int64_t>(random_() % bound); });
    }
    return tensor.to(dtype);
  }

  // Box-Muller, since std::normal_distribution differs between C++ libraries.
  float Normal() {
    const auto uniform = [&] { return ((random_() >> 11) + 1) * 0x1p-53; };
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return static_cast<float>(radius * std::cos(2 * M_PI * uniform()));
  }

  const Model& model_;
  const std::vector<std::string>& specs_;
  std::mt19937_64 random_;
  size_t next_ = 0, argument_ = 0;
};

}  // namespace

Stack ExampleInputs(const Model& model, const Settings& settings) { return InputMaker(model, settings).Make(); }

}  // namespace torchrun
