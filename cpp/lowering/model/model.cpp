#include "lowering/model/model.h"

#include <torch/csrc/jit/passes/inliner.h>

#include "base/model_file.h"
#include "lowering/model/load.h"

namespace torchrun {

Model::Model(const Settings& settings) : name_(ModelName(settings)), loaded_(Load(settings)) {
  Analyse({}, settings.optimize != "none");
}

Model::Model(const torch::jit::Module& module, const std::vector<std::string>& kept)
    : name_("The model"), loaded_{module} {
  Analyse(kept, /*may_be_optimised=*/true);
}

void Model::Analyse(const std::vector<std::string>& kept, bool may_be_optimised) {
  for (const torch::jit::Method& each : module().get_methods()) {
    if (each.name() == "__getstate__" || each.name() == "__setstate__") continue;  // they serve saving and loading
    const Method& method = methods_.try_emplace(each.name(), *this, loaded_, each.function(), state_).first->second;
    differentiates_ |= method.differentiates();
  }
  state_.Complete(module(), kept);
  if (!state_.exists() || !state_.is_known() || !may_be_optimised) return;
  for (auto& method : methods_) method.second.TakeAnyLayout();
}

const Method& Model::Find(const std::string& name) const {
  if (const auto found = methods_.find(name); found != methods_.end()) return found->second;
  std::vector<std::string> names;
  for (const auto& method : methods_) names.push_back(method.first);
  throw UnknownMethod(name_, name, names);
}

void Model::ReleaseWeights(const Method& method, const std::optional<Attributes>& still_read) {
  reads_[&method] = still_read;
  Attributes read;
  for (const auto& [name, each] : methods_) {
    if (!reads_.count(&each)) {
      const GraphPtr plain = module().get_method(name).graph()->copy();
      torch::jit::Inline(*plain);
      reads_[&each] = AttributesOf(plain, module());
    }
    if (!reads_[&each]) return;
    read.insert(reads_[&each]->begin(), reads_[&each]->end());
  }
  for (const torch::jit::Module& part : module().modules()) {
    c10::ivalue::Object* const owner = part._ivalue().get();
    for (size_t slot = 0; slot < owner->slots().size(); ++slot) {
      if (read.count({owner, slot}) || state_.Has(owner, slot)) continue;
      if (owner->getSlot(slot).isPtrType() && !owner->getSlot(slot).isModule()) owner->setSlot(slot, {});
    }
  }
}

}  // namespace torchrun
