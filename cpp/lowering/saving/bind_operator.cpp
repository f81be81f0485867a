#include "lowering/saving/bind_operator.h"

#include "base/text.h"
#include "lowering/model/grid_operators.h"
#include "lowering/model/reach.h"
#include "plan/operators/table.h"

namespace torchrun {
namespace {

using plan::operators::Operator, plan::operators::Writing;

// A general step, and PyTorch's other operators that it serves.
constexpr std::pair<const char*, const char*> kOtherNames[] = {
    {"alias",
     "detach lift_fresh resolve_conj resolve_neg positive data cpu requires_grad unchecked_cast _unwrap_optional type "
     "number scalar"},
    {"abs", "absolute"},
    {"neg", "negative"},
    {"mul", "multiply"},
    {"sub", "subtract"},
    {"div", "divide true_divide"},
    {"maximum", "max"},
    {"minimum", "min"},
    {"clamp", "clip clamp_min clamp_max"},
    {"ne", "not_equal"},
    {"lt", "less"},
    {"le", "less_equal"},
    {"gt", "greater"},
    {"ge", "greater_equal"},
    {"bitwise_and", "__and__ __iand__"},
    {"bitwise_or", "__or__ __ior__"},
    {"bitwise_xor", "__xor__ __ixor__"},
    {"sigmoid", "special_expit"},
    {"reshape", "_unsafe_view"},
    {"expand", "broadcast_to"},
    {"transpose", "swapaxes swapdims"},
    {"movedim", "moveaxis"},
    {"t", "numpy_T"},
    {"split", "split_with_sizes unsafe_split unsafe_split_with_sizes"},
    {"chunk", "unsafe_chunk"},
    {"zeros", "empty"},
    {"zeros_like", "empty_like"},
    {"new_zeros", "new_empty"},
    {"to", "type_as"},
    {"clone", "_to_copy"},
    {"cat", "concat concatenate"},
    {"pad", "constant_pad_nd"},
    {"reflection_pad", "reflection_pad1d reflection_pad2d reflection_pad3d"},
    {"replication_pad", "replication_pad1d replication_pad2d replication_pad3d"},
    {"repeat", "tile"},
    {"index", "_unsafe_index"},
    {"norm", "linalg_vector_norm frobenius_norm"},
    {"softmax", "_softmax"},
    {"log_softmax", "_log_softmax"},
    {"adaptive_avg_pool2d", "_adaptive_avg_pool2d"},
    {"matmul", "mm bmm mv dot"},
    {"addmm", "baddbmm"},
    {"convolution", "conv1d conv2d _convolution"},
    {"Int", "IntImplicit"},
    {"Float", "FloatImplicit"},
    {"Bool", "is_nonzero"},
    {"item", "ScalarImplicit _local_scalar_dense"},
    {"size", "shape"},
    {"ListUnpack", "TupleUnpack"},
    {"__getitem__", "TupleIndex"},
    {"extend", "add"},
};

// Arguments that change no answer on a CPU, in evaluation.
constexpr char kIdleArguments[] =
    "pin_memory non_blocking requires_grad implicit path half_to_float momentum sparse sparse_grad scale_grad_by_freq "
    "padding_idx cudnn_enable cudnn_enabled benchmark deterministic allow_tf32 output_padding";

bool IsAmong(const std::string& word, std::string_view words, char separator = ' ') {
  const std::vector<std::string> all = Split(words, separator);
  return std::count(all.begin(), all.end(), word);
}

// By the names of PyTorch's operators.
const std::multimap<std::string, const Operator*>& OperatorsByName() {
  static const auto candidates = [] {
    std::multimap<std::string, const Operator*> by_name;
    for (const Operator& each : plan::operators::All()) by_name.emplace(Split(each.name, '.')[0], &each);
    for (const auto& [own, others] : kOtherNames) {
      for (const Operator& each : plan::operators::All()) {
        if (Split(each.name, '.')[0] != own) continue;
        for (const std::string& other : Split(others, ' ')) by_name.emplace(other, &each);
      }
    }
    return by_name;
  }();
  return candidates;
}

bool IsIdle(const std::string& argument, const Value* value) {
  // One that is not a constant was read from a tensor.
  const c10::IValue constant =
      argument == "device" || argument == "layout" ? torch::jit::toIValue(value).value_or(c10::IValue()) : false;
  return constant.isNone() || (constant.isDevice() && constant.toDevice().is_cpu()) ||
         (constant.isInt() && constant.toInt() == 0) || IsAmong(argument, kIdleArguments);
}

std::optional<std::vector<Value*>> InputsFor(const Operator& general, Node* node, const c10::FunctionSchema* schema) {
  if (!schema || general.parameters == std::string_view("*")) return node->inputs().vec();
  if (schema->is_vararg()) return std::nullopt;
  const std::vector<std::string> parameters = Split(general.parameters, ' ');
  std::vector<Value*> inputs(parameters.size());
  for (size_t i = 0; i < node->inputs().size(); ++i) {
    const std::string& name = schema->arguments()[i].name();
    const auto place = std::find_if(parameters.begin(), parameters.end(),
                                    [&](const std::string& names) { return IsAmong(name, names, '|'); });
    if (place != parameters.end()) {
      inputs[place - parameters.begin()] = node->input(i);
    } else if (!IsIdle(name, node->input(i))) {
      return std::nullopt;
    }
  }
  return inputs;
}

}  // namespace

std::optional<BoundOperator> BindOperator(Node* node) {
  // General steps give the newest release's answers, which is what a stand-in is for.
  const std::string qualified = StartsWith(node->kind().toQualString(), "torchrun::newer_")
                                    ? OperatorsDeclaredBy(node).at(0)
                                    : node->kind().toQualString();
  std::string name = qualified.substr(qualified.rfind(':') + 1);
  const bool is_ours =
      IsAmong(qualified, "torchrun::add torchrun::mul torchrun::div torchrun::number torchrun::scalar");
  const c10::FunctionSchema* const schema = node->maybeSchema();
  const bool is_known = is_ours || StartsWith(qualified, "aten::") || Is(node, {kOnGrid, kOnOwnGrid});
  if (!StartsWith(qualified, "prim::") && !(schema && is_known)) return std::nullopt;
  if (schema && schema->overload_name() == "int_to_int") return std::nullopt;  // a power that stays an integer
  const bool has_mark = EndsWith(name, "_") && !StartsWith(name, "__");
  if (has_mark) name.pop_back();
  const bool is_in_place = (has_mark || IsAmong(name, "__iand__ __ior__ __ixor__")) && IsTensor(node->input(0));
  for (auto [candidate, end] = OperatorsByName().equal_range(name); candidate != end; ++candidate) {
    const Operator& general = *candidate->second;
    const bool changes_nothing = general.name == std::string_view("alias");
    const bool extends = general.name == std::string_view("extend");
    if (name == "add" && extends != (has_mark && !is_in_place)) continue;
    if (has_mark && !changes_nothing && !extends && (!general.computes || !is_in_place)) continue;
    const std::optional<std::vector<Value*>> inputs = InputsFor(general, node, schema);
    if (!inputs) continue;
    const Writing writing = !general.computes ? Writing::kNew
                            : is_in_place     ? Writing::kInPlace
                            : is_ours         ? Writing::kAsFirst
                                              : Writing::kNew;
    return BoundOperator{KindOf(general, writing), *inputs};
  }
  return std::nullopt;
}

}  // namespace torchrun
