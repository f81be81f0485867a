#include "reader/recompose.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace torchrun::exported {
namespace {

using Sizes = std::vector<Size>;

std::string Aten(const std::string& name) { return "torch.ops.aten." + name; }
Argument Flag(bool value) { return {Argument::kBool, "", value}; }

bool HasValue(const Argument* argument, double value) {
  return argument &&
         ((argument->kind == Argument::kReal && argument->real == value) ||
          ((argument->kind == Argument::kInt || argument->kind == Argument::kBool) && argument->integer == value));
}

bool HasIntegers(const Argument* list, const std::vector<int64_t>& values) {
  return list && std::equal(list->items.begin(), list->items.end(), values.begin(), values.end(),
                            [](const Argument& item, int64_t value) { return HasValue(&item, value); });
}

Sizes Leading(const Sizes& sizes, size_t dropped) {
  return {sizes.begin(), sizes.end() - std::min(dropped, sizes.size())};
}

template <typename Visit>
void ForEachName(const Argument& argument, const Visit& visit) {
  if (argument.IsName()) visit(argument.text);
  for (const Argument& item : argument.items) ForEachName(item, visit);
}

class Recomposer {
 public:
  explicit Recomposer(Graph& graph) : graph_(graph) {
    for (const Step& step : graph.steps) {
      for (const auto& input : step.inputs) Use(input.second, 1);
      if (!step.outputs.empty() && step.outputs[0].kind == Argument::kTensor)
        makers_.emplace(step.outputs[0].text, &step);
    }
    for (const Argument& output : graph.outputs) Use(output, 1);
  }

  void Run() {
    for (Step& step : graph_.steps) {
      if (step.outputs.empty() || step.outputs[0].kind != Argument::kTensor) continue;
      Rename(step);
      if (!Is(&step, "view.default")) continue;
      if (!AsLinear(step)) AsAttention(step);
    }
    // Backwards, so that what only fed a dropped step goes too.
    std::vector<Step> kept;
    for (auto step = graph_.steps.rbegin(); step != graph_.steps.rend(); ++step) {
      if (!absorbed_.count(&*step) || uses_[step->outputs[0].text] > 0) {
        kept.push_back(std::move(*step));
      } else {
        for (const auto& input : step->inputs) Use(input.second, -1);
      }
    }
    graph_.steps.assign(std::make_move_iterator(kept.rbegin()), std::make_move_iterator(kept.rend()));
  }

 private:
  void Use(const Argument& argument, int change) {
    ForEachName(argument, [&](const std::string& name) { uses_[name] += change; });
  }

  static bool Is(const Step* step, const char* name) { return step && step->target == Aten(name); }

  // The step that makes this input of another, if it is of that kind. It goes once nothing uses it.
  const Step* From(const Step* user, const char* input, const char* name) {
    const Argument* value = user ? user->Input(input) : nullptr;
    const auto maker = value && value->kind == Argument::kTensor ? makers_.find(value->text) : makers_.end();
    if (maker == makers_.end() || !Is(maker->second, name) || maker->second >= user) return nullptr;
    absorbed_.insert(maker->second);
    return maker->second;
  }

  Sizes SizesOf(const Argument* value) const {
    const auto found = value ? graph_.tensors.find(value->text) : graph_.tensors.end();
    return found == graph_.tensors.end() ? Sizes() : found->second.sizes;
  }

  void Replace(Step& step, const char* name, std::vector<std::pair<std::string, Argument>> inputs) {
    for (const auto& input : step.inputs) Use(input.second, -1);
    for (const auto& input : inputs) Use(input.second, 1);
    step.target = Aten(name);
    step.inputs = std::move(inputs);
    step.outputs.resize(1);
  }

  // Those that differ from a layer's operator only by results that nothing uses.
  void Rename(Step& step) {
    if (std::any_of(step.outputs.begin() + 1, step.outputs.end(),
                    [&](const Argument& other) { return uses_[other.text] > 0; }))
      return;
    const auto with = [&](std::vector<std::pair<std::string, Argument>> more) {
      more.insert(more.end(), step.inputs.begin(), step.inputs.end());
      return more;
    };
    if (Is(&step, "native_layer_norm.default")) Replace(step, "layer_norm.default", step.inputs);
    if (Is(&step, "_fused_rms_norm.default")) Replace(step, "rms_norm.default", step.inputs);
    if (Is(&step, "max_pool2d_with_indices.default")) Replace(step, "max_pool2d.default", step.inputs);
    if (Is(&step, "_native_batch_norm_legit_no_training.default"))
      Replace(step, "batch_norm.default", with({{"training", Flag(false)}, {"cudnn_enabled", Flag(false)}}));
    if (Is(&step, "native_group_norm.default") && step.inputs.size() == 8) {  // it takes only some layouts
      const auto& given = step.inputs;
      Replace(step, "group_norm.default", {given[0], given[1], given[2], {"num_groups", given[6].second}, given[7]});
    }
    // The one that libtorch folds batch norms into.
    if (Is(&step, "convolution.default"))
      Replace(step, "_convolution.default",
              with({{"benchmark", Flag(false)},
                    {"deterministic", Flag(false)},
                    {"cudnn_enabled", Flag(false)},
                    {"allow_tf32", Flag(false)}}));
    if (Is(&step, "_softmax.default") && step.inputs.size() == 3 && HasValue(&step.inputs[2].second, 0))
      Replace(step, "softmax.int", {step.inputs[0], step.inputs[1]});
  }

  // view(addmm(bias, view(x), permute(weight))), or the same with mm.
  bool AsLinear(Step& view) {
    const Step* with_bias = From(&view, "self", "addmm.default");
    const Step* product = with_bias ? with_bias : From(&view, "self", "mm.default");
    const Step *rows = From(product, with_bias ? "mat1" : "self", "view.default"),
               *turned = From(product, "mat2", "permute.default");
    if (!rows || !turned || product->inputs.size() != (with_bias ? 3 : 2) ||
        !HasIntegers(turned->Input("dims"), {1, 0}))
      return false;
    const Argument *x = rows->Input("self"), *weight = turned->Input("self"),
                   *bias = with_bias ? product->Input("self") : nullptr;
    const Sizes in = SizesOf(x), out = SizesOf(&view.outputs[0]), matrix = SizesOf(weight);
    if (in.empty() || out.empty() || Leading(in, 1) != Leading(out, 1) || matrix != Sizes{out.back(), in.back()} ||
        (with_bias && SizesOf(bias) != Sizes{out.back()}) || uses_[product->outputs[0].text] != 1)
      return false;
    view.module = product->module;
    Replace(view, "linear.default", {{"input", *x}, {"weight", *weight}, {"bias", bias ? *bias : Argument()}});
    return true;
  }

  // The expand of view(clone(expand(x))), as bmm's operands come. The clone is there only at times.
  const Step* Unbatched(const Step* product, const char* input) {
    const Step *view = From(product, input, "view.default"), *clone = From(view, "self", "clone.default");
    const Step* expand = From(clone ? clone : view, "self", "expand.default");
    if (!expand) return nullptr;
    const Sizes sizes = SizesOf(expand->Input("self")), flat = SizesOf(&view->outputs[0]);
    const bool only_folds = sizes.size() == 4 && sizes == SizesOf(&expand->outputs[0]) && flat.size() == 3 &&
                            flat[1] == sizes[2] && flat[2] == sizes[3];
    return only_folds ? expand : nullptr;
  }

  // where(not any(not (scores == -inf)), 0, softmax(scores)), which is 0 for a row that is all masked.
  const Step* SafeSoftmax(const Step* where) {
    const Step *softmax = From(where, "other", "softmax.int"), *zeros = From(where, "self", "full_like.default");
    const Step* any = From(From(where, "condition", "logical_not.default"), "self", "any.dim");
    const Step* masked = From(From(any, "self", "logical_not.default"), "self", "eq.Scalar");
    const bool fits = softmax && zeros && masked && HasValue(zeros->Input("fill_value"), 0) &&
                      HasValue(softmax->Input("dim"), -1) && HasValue(any->Input("dim"), -1) &&
                      HasValue(any->Input("keepdim"), 1) && HasValue(masked->Input("other"), -INFINITY) &&
                      softmax->Input("self") && masked->Input("self") &&
                      softmax->Input("self")->text == masked->Input("self")->text;
    return fits ? softmax : nullptr;
  }

  void AsAttention(Step& view) {
    const Step* mixing = From(&view, "self", "bmm.default");
    const Step *values = Unbatched(mixing, "mat2"),
               *softmax = SafeSoftmax(From(Unbatched(mixing, "self"), "self", "where.self"));
    const Step* masking = From(softmax, "self", "add.Tensor");
    const Step *scores = From(masking ? masking : softmax, "self", "view.default"),
               *scoring = From(scores, "self", "bmm.default");
    const Step *queries = From(Unbatched(scoring, "self"), "self", "mul.Scalar"),
               *scaled = From(Unbatched(scoring, "mat2"), "self", "mul.Scalar");
    const Step* keys = From(scaled, "self", "permute.default");
    if (!values || !queries || !keys || !HasIntegers(keys->Input("dims"), {0, 1, 3, 2})) return;
    const Argument *query = queries->Input("self"), *key = keys->Input("self"), *value = values->Input("self");
    const Argument *root = queries->Input("other"), *mask = masking ? masking->Input("other") : nullptr;
    const Sizes q = SizesOf(query), k = SizesOf(key), v = SizesOf(value);
    if (!root || root->kind != Argument::kReal || !HasValue(scaled->Input("other"), root->real) || q.size() != 4 ||
        k.size() != 4 || Leading(q, 2) != Leading(k, 2) || Leading(k, 1) != Leading(v, 1) ||
        SizesOf(&view.outputs[0]) != Sizes{q[0], q[1], q[2], v[3]} ||
        SizesOf(&scores->outputs[0]) != Sizes{q[0], q[1], q[2], k[2]} ||
        SizesOf(&softmax->outputs[0]) != SizesOf(&scores->outputs[0]))
      return;
    if (masking && (masking->inputs.size() != 2 || SizesOf(mask).size() < 2 ||
                    graph_.tensors[mask->text].dtype != graph_.tensors[query->text].dtype))
      return;
    view.module = mixing->module;
    Replace(view, "scaled_dot_product_attention.default",
            {{"query", *query},
             {"key", *key},
             {"value", *value},
             {"attn_mask", mask ? *mask : Argument()},
             {"scale", {Argument::kReal, "", 0, root->real * root->real}}});
  }

  Graph& graph_;
  std::map<std::string, int64_t> uses_;
  std::map<std::string, const Step*> makers_;
  std::set<const Step*> absorbed_;
};

bool WritesInPlace(const Step& step) {
  const auto parts = Split(step.target, '.');
  return parts.size() == 5 && parts[0] == "torch" &&
         (parts[2] != "aten" || EndsWith(parts[3], "_") || StartsWith(parts[3], "__i") || Contains(parts[4], "out"));
}

}  // namespace

void Recompose(Graph& graph) {
  for (Step& step : graph.steps) {
    for (auto& input : step.inputs) {
      if (input.second.graph) Recompose(*input.second.graph);
    }
  }
  // Operands are read later than they were, which a write in between could tell. A decomposed graph has none.
  if (std::none_of(graph.steps.begin(), graph.steps.end(), WritesInPlace)) Recomposer(graph).Run();
}

}  // namespace torchrun::exported
