// Values, and Python's arithmetic on sizes.
#include "lowering/model/exported/importer.h"

#include <cmath>

namespace torchrun::exported {
namespace {

c10::TypePtr TypeOfName(const Argument& name) {
  const c10::TypePtr types[] = {c10::TensorType::get(), c10::IntType::get(), c10::FloatType::get(),
                                c10::BoolType::get()};
  return types[name.kind];
}

void AppendLeaves(const Argument& argument, std::vector<const Argument*>& leaves) {
  if (argument.kind != Argument::kList) leaves.push_back(&argument);
  for (const Argument& item : argument.items) AppendLeaves(item, leaves);
}

// libtorch would merge such a constant with 0.0. As this operator may have effects, nothing folds it into one.
Value* NegativeZero(torch::jit::Graph& graph) {
  return graph.insert(c10::Symbol::fromQualString("torchrun::negative_zero"), {});
}

template <typename T>
T Numbered(int64_t number, std::initializer_list<std::pair<int64_t, T>> known, const char* what,
           const std::string& path) {
  for (const auto& [each, value] : known) {
    if (each == number) return value;
  }
  throw Unsupported(
      path, Format("uses %s %s of the export schema, which the runner lacks", what, std::to_string(number).c_str()),
      "Export the model with an ordinary one.");
}

}  // namespace

at::ScalarType ScalarTypeOf(int64_t number, const std::string& path) {
  using T = at::ScalarType;
  return Numbered<T>(number,
                     {{1, T::Byte},
                      {2, T::Char},
                      {3, T::Short},
                      {4, T::Int},
                      {5, T::Long},
                      {6, T::Half},
                      {7, T::Float},
                      {8, T::Double},
                      {9, T::ComplexHalf},
                      {10, T::ComplexFloat},
                      {11, T::ComplexDouble},
                      {12, T::Bool},
                      {13, T::BFloat16},
                      {28, T::UInt16},
                      {29, T::Float8_e4m3fn},
                      {30, T::Float8_e5m2},
                      {31, T::Float8_e4m3fnuz},
                      {32, T::Float8_e5m2fnuz},
                      {34, T::UInt32},
                      {35, T::UInt64}},
                     "element type", path);
}

Error Importer::Garbled(const Step& step) const {
  return Damaged(source_.path, "its call of " + step.target.substr(0, 200) + " does not fit that operator");
}

c10::IValue Importer::ConstantOf(const Argument& argument) const {
  using Format = at::MemoryFormat;
  const std::string& path = source_.path;
  switch (argument.kind) {
    case Argument::kNone:
      return {};
    case Argument::kBool:
      return argument.integer != 0;
    case Argument::kInt:
      return argument.integer;
    case Argument::kReal:
      return argument.real;
    case Argument::kComplex:
      return c10::complex<double>(argument.real, argument.imaginary);
    case Argument::kString:
      return argument.text;
    case Argument::kDevice:
      source_.named_a_gpu |= argument.text != "cpu" && argument.text != "meta";
      return argument.text == "meta" ? c10::Device(at::kMeta) : source_.device;
    case Argument::kScalarType:
      return ScalarTypeOf(argument.integer, path);
    case Argument::kLayout:
      return Numbered<at::Layout>(argument.integer,
                                  {{1, at::kSparse}, {2, at::kSparseCsr}, {3, at::kSparseCsc}, {7, at::kStrided}},
                                  "layout", path);
    case Argument::kMemoryFormat:
      return Numbered<Format>(
          argument.integer,
          {{1, Format::Contiguous}, {2, Format::ChannelsLast}, {3, Format::ChannelsLast3d}, {4, Format::Preserve}},
          "memory format", path);
    default:
      throw Unsupported(path,
                        "passes " +
                            (argument.kind == Argument::kOther ? "an argument " + argument.text.substr(0, 80)
                                                               : "a list, graph or operator") +
                            " where the runner takes none",
                        "Export the model with tensors and numbers there.");
  }
}

Value* Importer::ValueOf(const Argument& argument) {
  if (argument.kind == Argument::kReal && argument.real == 0 && std::signbit(argument.real))
    return NegativeZero(graph_);
  if (!argument.IsName()) return graph_.insertConstant(ConstantOf(argument));
  const auto found = values_.find(argument.text);
  if (found == values_.end())
    throw Damaged(source_.path, "its graph uses " + argument.text.substr(0, 200) + " before it makes that");
  return found->second;
}

Values Importer::Flat(const Step& step, size_t first_input, size_t end) {
  std::vector<const Argument*> leaves;
  for (size_t i = first_input; i < std::min(end, step.inputs.size()); ++i) AppendLeaves(step.inputs[i].second, leaves);
  Values values;
  for (const Argument* leaf : leaves) values.push_back(ValueOf(*leaf));
  return values;
}

// Between int, float and bool, or from a tensor of one element.
Value* Importer::As(Value* value, const c10::TypePtr& type) {
  if (value->type()->isSubtypeOf(*type)) return value;
  if (value->type() == c10::NumberType::get() && type == c10::BoolType::get()) value = As(value, c10::FloatType::get());
  if (type == c10::IntType::get()) return graph_.insert(c10::aten::Int, {value});
  if (type == c10::FloatType::get()) return graph_.insert(c10::aten::Float, {value});
  if (type == c10::BoolType::get()) return graph_.insert(c10::aten::Bool, {value});
  if (value->type()->isSubtypeOf(*c10::OptionalType::create(type)))
    return graph_.insert(c10::prim::unchecked_unwrap_optional, {value});
  throw Damaged(source_.path,
                "its graph has a " + value->type()->annotation_str() + " in place of a " + type->annotation_str());
}

void Importer::Bind(const Argument& output, Value* value) {
  if (output.IsName()) values_[output.text] = As(value, TypeOfName(output));
  if (const auto type = exported_.tensors.find(output.text);
      output.kind == Argument::kTensor && type != exported_.tensors.end())
    source_.types[values_[output.text]] = &type->second;
  if (output.kind != Argument::kList) return;
  if (!value->type()->cast<c10::ListType>()) throw Damaged(source_.path, "its graph unpacks what is not a list");
  Node* items = graph_.insertNode(graph_.createListUnpack(value, output.items.size()));
  for (size_t i = 0; i < output.items.size(); ++i) Bind(output.items[i], items->output(i));
}

void Importer::BindAll(const Step& step, const Values& values) {
  std::vector<const Argument*> leaves;
  for (const Argument& output : step.outputs) AppendLeaves(output, leaves);
  if (values.empty() && leaves.size() == 1 && leaves[0]->kind == Argument::kNone) return;
  if (leaves.size() != values.size()) throw Garbled(step);
  for (size_t i = 0; i < values.size(); ++i) Bind(*leaves[i], values[i]);
}

Values Importer::Insert(const Values& inputs) {
  if (inputs.size() != exported_.inputs.size())
    throw Damaged(source_.path, "a graph in it is called with the wrong operands");
  for (size_t i = 0; i < inputs.size(); ++i) Bind(exported_.inputs[i], inputs[i]);
  if (!source_.default_type) source_.default_type = FindDefaultType().value_or(at::kFloat);
  const torch::jit::ScopePtr outer = graph_.current_scope();
  for (const Step& step : exported_.steps) {
    if (source_.steps_left-- == 0)
      throw Unsupported(source_.path, "has more than 1,000,000 operators", "Split the model.");
    graph_.set_current_scope(step.module.empty() ? outer : outer->push(c10::Symbol::scope(step.module)));
    InsertStep(step);
  }
  graph_.set_current_scope(outer);
  Values outputs;
  for (const Argument& output : exported_.outputs) outputs.push_back(ValueOf(output));
  return outputs;
}

void Importer::InsertStep(const Step& step) try {
  constexpr std::string_view kHigherOrder = "torch.ops.higher_order.";
  if (StartsWith(step.target, kHigherOrder))
    return BindAll(step, HigherOrder(step, step.target.substr(kHigherOrder.size())));
  if (StartsWith(step.target, "torch.ops.")) return InsertOperator(step);
  BindAll(step, {Arithmetic(step)});
} catch (const torch::jit::ErrorReport&) {
  throw Garbled(step);  // no operator takes those types
} catch (const std::out_of_range&) {
  throw Garbled(step);  // too few arguments
}

Value* Importer::Arithmetic(const Step& step) {
  static const std::map<std::string, std::string> kOnNumbers = {{"_operator.add", "aten::add"},
                                                                {"_operator.sub", "aten::sub"},
                                                                {"_operator.mul", "aten::mul"},
                                                                {"_operator.neg", "aten::neg"},
                                                                {"_operator.truediv", "aten::div"},
                                                                {"_operator.floordiv", "aten::floordiv"},
                                                                {"_operator.mod", "aten::remainder"},
                                                                {"_operator.pow", "aten::pow"},
                                                                {"_operator.eq", "aten::eq"},
                                                                {"_operator.ne", "aten::ne"},
                                                                {"_operator.lt", "aten::lt"},
                                                                {"_operator.le", "aten::le"},
                                                                {"_operator.gt", "aten::gt"},
                                                                {"_operator.ge", "aten::ge"},
                                                                {"_operator.and_", "aten::__and__"},
                                                                {"_operator.or_", "aten::__or__"},
                                                                {"_operator.xor", "aten::__xor__"},
                                                                {"_operator.lshift", "aten::__lshift__"},
                                                                {"_operator.rshift", "aten::__rshift__"},
                                                                {"math.floor", "aten::floor"},
                                                                {"math.ceil", "aten::ceil"},
                                                                {"torch.sym_max", "prim::max"},
                                                                {"torch.sym_min", "prim::min"},
                                                                {"torch._sym_sqrt", "aten::sqrt"},
                                                                {"torch.sym_sqrt", "aten::sqrt"}};
  const std::string& name = step.target;
  const bool is_cast =
      name == "torch.sym_float" || name == "torch.sym_int" || name == "math.trunc" || name == "_operator.pos";
  if (!is_cast && !kOnNumbers.count(name) && name != "torch.sym_not" && name != "torch.sym_ite")
    throw Unsupported(source_.path, "calls the Python function " + name.substr(0, 200),
                      "Export it again after run_decompositions(), which leaves only operators.");
  Values operands = Flat(step, 0);
  if (is_cast) return operands.at(0);  // binding converts it to the type of the result
  if (name == "torch.sym_not") return graph_.insert(c10::aten::__not__, {As(operands.at(0), c10::BoolType::get())});
  if (name == "torch.sym_ite") {
    Node* choice = graph_.insertNode(graph_.create(c10::prim::If, {As(operands.at(0), c10::BoolType::get())}));
    for (int side : {1, 2}) choice->addBlock()->registerOutput(operands.at(side));
    if (operands[1]->type() != operands[2]->type()) throw Garbled(step);
    return choice->output()->setType(operands[1]->type());
  }
  std::vector<torch::jit::NamedValue> numbers;
  for (Value* operand : operands)
    numbers.emplace_back(operand->type() == c10::BoolType::get() ? As(operand, c10::IntType::get()) : operand);
  return graph_.insert(c10::Symbol::fromQualString(kOnNumbers.at(name)), numbers);
}

}  // namespace torchrun::exported
