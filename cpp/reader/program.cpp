#include "reader/program.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "reader/zip.h"

namespace torchrun::exported {
namespace {

// Not the ordered kind, which searches its keys one by one. Copying one recurses, so only references are taken.
using Document = nlohmann::json;
using Kind = Argument::Kind;

constexpr int64_t kStrided = 7;

class Reader {
 public:
  explicit Reader(const std::string& path) : path_(path) {}

  // For JSON that is held in a string of other JSON.
  Document Parse(const std::string& text, bool throws = true) const {
    return Document::parse(CheckedJson(text, path_).text(), nullptr, throws);
  }

  Program ReadProgram(const Document& document) {
    Program program;
    if (document.contains("torch_version")) program.torch_version = document["torch_version"];
    CheckSchema(Integer(document.at("schema_version").at("major")), program.torch_version);
    const Document& module = document.at("graph_module");
    program.graph = ReadGraph(module.at("graph"), 0);
    program.module_classes = std::move(classes_);
    for (const Document& spec : List(module.at("signature").at("input_specs")))
      program.input_roles.push_back(ReadRole(spec));
    for (const Document& spec : List(module.at("signature").at("output_specs")))
      program.output_roles.push_back(ReadRole(spec));
    const Document& call = module.at("module_call_graph").at(0).at("signature");
    program.signature = ReadSignature(call.at("in_spec"), call.at("out_spec"));
    const Document& names = List(call, "forward_arg_names");
    for (size_t i = 0; i < std::min(names.size(), program.signature.names.size()); ++i) {
      if (i < positional_) program.signature.names[i] = names[i];
    }
    for (const auto& [name, range] : document.at("range_constraints").items())
      program.ranges[name] = {Bound(range.at("min_val")), Bound(range.at("max_val"))};
    for (const Document& guard : List(document, "guards_code")) program.guards.push_back(guard);
    CheckCounts(program.graph.inputs, program.input_roles, program.signature.arguments);
    CheckCounts(program.graph.outputs, program.output_roles, program.signature.result);
    return program;
  }

  std::map<std::string, Weight> ReadWeights(const Document& document) {
    std::map<std::string, Weight> weights;
    for (const auto& [name, entry] : document.at("config").items()) {
      if (entry.at("use_pickle")) {
        throw Unsupported(
            path_, "holds " + name + " as a Python object, such as a tensor subclass or a custom class",
            "If torchao quantised it, call torchao.utils.unwrap_tensor_subclass(model) before the export, "
            "or save program.run_decompositions(). Otherwise export it with plain tensors in their place.");
      }
      weights[name] = {entry.at("path_name"), ReadType(entry.at("tensor_meta")), entry.value("is_param", false)};
    }
    return weights;
  }

  Signature ReadSignature(const std::string& in, const std::string& out) {
    const Tree both = ReadTree(Parse(in).at(1), 0);
    if (both.children.size() != 2 || both.children[1].kind != Tree::kDict) throw Garbled("its arguments");
    // Not in nested braces, whose parts GCC 12 destroys twice if a later one throws.
    Signature signature;
    signature.arguments = {Tree::kTuple, both.children[0].children};
    signature.result = ReadTree(Parse(out).at(1), 0);
    positional_ = signature.arguments.children.size();
    for (size_t i = 0; i < positional_; ++i) signature.names.push_back(Format("input_%zu", i));
    for (const Argument& key : both.children[1].keys) signature.names.push_back(key.text);
    for (const Tree& keyword : both.children[1].children) signature.arguments.children.push_back(keyword);
    return signature;
  }

 private:
  Error Garbled(const std::string& what) const { return Damaged(path_, "the description of " + what + " is garbled"); }

  void CheckSchema(int64_t major, const std::string& release) const {
    if (major == kSchemaMajor) return;
    throw Unsupported(
        path_,
        Format("has version %lld of the export schema, from PyTorch %.40s, and this runner reads version %d",
               static_cast<long long>(major), release.c_str(), kSchemaMajor),
        major < kSchemaMajor ? "Export the model again, with PyTorch 2.9 or later."
                             : "Make the SDK again with a newer torchpkg, or export the model with PyTorch 2.16.");
  }

  void CheckDepth(int depth) const {
    if (depth > kMostDepth)
      throw Unsupported(path_, Format("is nested more than %d deep", kMostDepth), "Flatten the model.");
  }

  void CheckCounts(const std::vector<Argument>& values, const std::vector<Role>& roles, const Tree& tree) const {
    const size_t users =
        std::count_if(roles.begin(), roles.end(), [](const Role& role) { return role.kind == Role::kUser; });
    if (values.size() != roles.size() || users != tree.Leaves()) throw Garbled("its inputs or outputs");
  }

  // The library would take a lone value for a list of one, and round a real to an integer.
  const Document& List(const Document& value) const {
    if (!value.is_array()) throw Garbled("a list");
    return value;
  }

  const Document& List(const Document& owner, const char* optional_key) const {
    static const Document empty = Document::array();
    return owner.contains(optional_key) && !owner[optional_key].is_null() ? List(owner[optional_key]) : empty;
  }

  int64_t Integer(const Document& value) const {
    if (!value.is_number_integer()) throw Garbled("an integer");
    return value;
  }

  // One that 64 bits cannot hold bounds nothing.
  std::optional<int64_t> Bound(const Document& value) const {
    const bool fits = value.is_number_integer() && !(value.is_number_unsigned() && value.get<uint64_t>() > INT64_MAX);
    return fits ? std::optional(Integer(value)) : std::nullopt;
  }

  double Real(const Document& value) const {
    if (!value.is_string()) return value;
    if (value != "NaN" && value != "Infinity" && value != "-Infinity") throw Garbled("a number");
    return value == "NaN" ? NAN : value == "Infinity" ? INFINITY : -INFINITY;
  }

  // A union is an object of one key.
  std::pair<std::string, const Document&> Choice(const Document& value) const {
    if (!value.is_object() || value.size() != 1) throw Garbled("an argument");
    return {value.begin().key(), value.begin().value()};
  }

  Size ReadSize(const Document& document) const {
    const auto [tag, value] = Choice(document);
    if (tag == "as_int") return {"", Integer(value)};
    const bool has_hint = value.contains("hint") && value["hint"].contains("as_int");
    return {value.at("expr_str"), has_hint ? std::optional(Integer(value["hint"]["as_int"])) : std::nullopt};
  }

  TensorType ReadType(const Document& document) const {
    TensorType type{Integer(document.at("dtype")),
                    document.at("layout") == kStrided,
                    {},
                    {},
                    ReadSize(document.at("storage_offset"))};
    for (const Document& size : List(document.at("sizes"))) type.sizes.push_back(ReadSize(size));
    for (const Document& stride : List(document.at("strides"))) type.strides.push_back(ReadSize(stride));
    return type;
  }

  Argument ReadArgument(const Document& document, int depth) {
    const auto [tag, value] = Choice(document);
    return ReadTagged(tag, value, depth);
  }

  Argument ReadTagged(const std::string& tag, const Document& value, int depth) {
    CheckDepth(depth);
    static const std::map<std::string, Kind> whole = {{"as_int", Kind::kInt},
                                                      {"as_scalar_type", Kind::kScalarType},
                                                      {"as_layout", Kind::kLayout},
                                                      {"as_memory_format", Kind::kMemoryFormat}};
    static const std::map<std::string, Kind> symbolic = {
        {"as_sym_int", Kind::kIntName}, {"as_sym_float", Kind::kRealName}, {"as_sym_bool", Kind::kBoolName}};
    static const std::map<std::string, std::string> of_lists = {
        {"as_nested_tensors", "as_tensors"}, {"as_int_lists", "as_ints"}, {"as_float_lists", "as_floats"}};
    if (tag == "as_none") return {};
    if (tag == "as_tensor") return {Kind::kTensor, value.at("name")};
    if (tag == "as_bool") return {Kind::kBool, "", value.get<bool>()};
    if (tag == "as_float") return {Kind::kReal, "", 0, Real(value)};
    if (tag == "as_complex") return {Kind::kComplex, "", 0, Real(value.at("real")), Real(value.at("imag"))};
    if (tag == "as_string") return {Kind::kString, value};
    if (tag == "as_operator") return {Kind::kOperator, value};
    if (tag == "as_device") return {Kind::kDevice, value.at("type")};
    if (tag == "as_optional_tensor") return ReadArgument(value, depth + 1);
    if (whole.count(tag)) return {whole.at(tag), "", Integer(value)};
    if (symbolic.count(tag))
      return value.contains("as_name") ? Argument{symbolic.at(tag), value["as_name"]} : ReadArgument(value, depth + 1);
    if (tag == "as_graph")
      return {Kind::kGraph, "", 0, 0, 0, {}, std::make_shared<Graph>(ReadGraph(value.at("graph"), depth + 1))};
    if (!EndsWith(tag, "s") || !value.is_array()) return {Kind::kOther, tag};
    Argument list{Kind::kList};
    for (const Document& item : value)
      list.items.push_back(
          ReadTagged(of_lists.count(tag) ? of_lists.at(tag) : tag.substr(0, tag.size() - 1), item, depth + 1));
    return list;
  }

  // The metadata has "key,path,class;key,path,class", from the outermost module in.
  std::string ReadModules(const Document& node) {
    if (!node.contains("metadata") || !node["metadata"].contains("nn_module_stack")) return "";
    std::string innermost;
    for (const std::string& module : Split(node["metadata"]["nn_module_stack"].get_ref<const std::string&>(), ';')) {
      const std::vector<std::string> parts = Split(module, ',');
      innermost = parts.size() > 1 ? parts[1] : "";
      if (parts.size() > 2) classes_[innermost] = parts.back();
    }
    return innermost;
  }

  Graph ReadGraph(const Document& document, int depth) {
    Graph graph;
    for (const Document& input : List(document.at("inputs"))) graph.inputs.push_back(ReadArgument(input, depth));
    for (const Document& output : List(document.at("outputs"))) graph.outputs.push_back(ReadArgument(output, depth));
    for (const Document& node : List(document.at("nodes"))) {
      Step step{node.at("target"), {}, {}, ReadModules(node)};
      for (const Document& input : List(node.at("inputs")))
        step.inputs.emplace_back(input.at("name"), ReadArgument(input.at("arg"), depth));
      for (const Document& output : List(node.at("outputs"))) step.outputs.push_back(ReadArgument(output, depth));
      graph.steps.push_back(std::move(step));
    }
    for (const auto& [name, type] : document.at("tensor_values").items()) graph.tensors[name] = ReadType(type);
    for (const auto& [name, size] : document.at("sym_int_values").items()) graph.integers[name] = ReadSize(size);
    return graph;
  }

  Role ReadRole(const Document& document) const {
    const auto [tag, value] = Choice(document);
    if (tag == "user_input" || tag == "constant_input" || tag == "user_output") return {Role::kUser};
    if (tag == "user_input_mutation" || tag == "token") return {Role::kIgnored};
    for (const char* kind : {"parameter", "buffer", "tensor_constant"}) {
      if (tag == kind || tag == kind + std::string("_mutation"))
        return {Role::kWeight, value.at(kind + std::string("_name"))};
    }
    throw Unsupported(path_, "has an input or output of the kind '" + tag.substr(0, 80) + "'",
                      "Export only the forward pass, with tensors in place of custom objects.");
  }

  // The context is JSON in a string: a list of keys, or for a dataclass a list of that and of its fields that are None.
  std::optional<std::vector<Argument>> KeysIn(const Document& context, size_t count) const {
    const Document parsed =
        context.is_string() ? Parse(context.get_ref<const std::string&>(), /*throws=*/false) : Document();
    const Document& list = context.contains("dict_context")                                  ? context["dict_context"]
                           : parsed.is_array() && parsed.size() == 2 && parsed[0].is_array() ? parsed[0]
                                                                                             : parsed;
    if (!list.is_array() || list.size() != count) return std::nullopt;
    std::vector<Argument> keys;
    for (const Document& key : list) {
      if (!(key.is_string() && list[0].is_string()) && !(key.is_number_integer() && list[0].is_number_integer()))
        return std::nullopt;
      keys.push_back(key.is_string() ? Argument{Kind::kString, key} : Argument{Kind::kInt, "", key});
    }
    return keys;
  }

  Tree ReadTree(const Document& document, int depth) const {
    CheckDepth(depth);
    if (document.at("type").is_null()) return {};
    Tree tree{document["type"] == "builtins.list" ? Tree::kList : Tree::kTuple};
    for (const Document& child : List(document.at("children_spec")))
      tree.children.push_back(ReadTree(child, depth + 1));
    if (auto keys = KeysIn(document.at("context"), tree.children.size())) {
      tree.kind = Tree::kDict;
      tree.keys = std::move(*keys);
    }
    return tree;
  }

  const std::string& path_;
  size_t positional_ = 0;
  std::map<std::string, std::string> classes_;
};

template <typename Read>
auto Guarded(const std::string& path, const Read& read) try {
  return read(Reader(path));
} catch (const Document::exception& error) {
  const std::string said = error.what();
  throw Damaged(path, "its JSON is not what torch.export writes:" + said.substr(said.find(']') + 1, 200));
}

}  // namespace

const Argument* Step::Input(std::string_view name) const {
  for (const auto& input : inputs) {
    if (input.first == name) return &input.second;
  }
  return nullptr;
}

size_t Tree::Leaves() const {
  size_t count = kind == kLeaf;
  for (const Tree& child : children) count += child.Leaves();
  return count;
}

Program ReadProgram(const CheckedJson& json, const std::string& path) {
  return Guarded(path, [&](Reader reader) { return reader.ReadProgram(Document::parse(json.text())); });
}

std::map<std::string, Weight> ReadWeights(const CheckedJson& json, const std::string& path) {
  return Guarded(path, [&](Reader reader) { return reader.ReadWeights(Document::parse(json.text())); });
}

Signature ReadSignature(const std::string& in, const std::string& out, const std::string& path) {
  return Guarded(path, [&](Reader reader) { return reader.ReadSignature(in, out); });
}

Error Unsupported(const std::string& path, const std::string& what, const std::string& next_step) {
  return BadInput(path + " " + what + ".", next_step, code::kUnsupportedModel);
}

}  // namespace torchrun::exported
