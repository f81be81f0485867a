#include "model/model.h"

#include "common/text.h"
#include "model/load.h"

namespace torchrun {

Model::Model(const Settings& settings)
    : settings_(settings),
      name_(ModelName(settings)),
      file_(settings.model.empty() ? nullptr : std::make_unique<HeldFile>(settings.model)),
      loaded_(Load(settings)) {
  Analyse();
}

Model::Model(const torch::jit::Module& module, const std::vector<std::string>& kept)
    : name_("The model"), loaded_{module}, is_guest_(true) {
  for (const std::string& name : kept) state_.AddAttribute(name, module);
  Analyse();
  if (state_.CanBeCopied()) state_.Detach();
}

void Model::Analyse() {
  for (const torch::jit::Method& each : module().get_methods()) {
    if (each.name() == "__getstate__" || each.name() == "__setstate__") continue;  // they serve saving and loading
    const Method& method = methods_.try_emplace(each.name(), *this, loaded_, each.function(), state_).first->second;
    differentiates_ |= method.differentiates();
  }
  state_.Complete(module());
  if (!state_.exists() || !state_.is_known() || settings_.optimize == "none") return;
  for (auto& method : methods_) method.second.TakeAnyLayout();
}

const Method& Model::Find(const std::string& name) const {
  if (const auto found = methods_.find(name); found != methods_.end()) return found->second;
  std::vector<std::string> names;
  for (const auto& method : methods_) names.push_back(method.first);
  throw BadInput(
      name_ + " has no method '" + name + "'.",
      names.empty() ? "It has none at all: export it again." : "Give --method one of: " + Join(names, ", ") + ".",
      code::kUnknownMethod);
}

void Model::ReleaseWeights() {
  if (!file_ || !file_->IsUnchanged() || state_.exists() || differentiates_) return;
  is_released_ = true;
  for (const torch::jit::Module& part : module().modules()) {
    for (size_t slot = 0; slot < part._ivalue()->slots().size(); ++slot) {
      if (!part._ivalue()->getSlot(slot).isModule()) part._ivalue()->setSlot(slot, {});
    }
  }
}

const Model& Model::WithWeights() const {
  if (!is_released_) return *this;
  const std::lock_guard<std::mutex> lock(reloading_);
  if (!reloaded_) {
    if (!file_->IsUnchanged())
      throw BadInput(name_ + " has been written over since it was loaded, and is needed again.",
                     "Open the model anew.");
    Settings again = settings_;
    again.model = file_->path();
    again.libraries.clear();
    reloaded_ = std::make_unique<Model>(again);
  }
  return *reloaded_;
}

bool Model::CanBeCalled() const {
  const std::lock_guard<std::mutex> lock(reloading_);
  return !is_released_ || reloaded_ || file_->IsUnchanged();
}

}  // namespace torchrun
