#include "lowering/model/model.h"

#include "base/text.h"
#include "lowering/model/load.h"

namespace torchrun {

Model::Model(const Settings& settings) : Model(settings, OpenModelFile(settings)) {}

Model::Model(const Settings& settings, std::shared_ptr<const HeldFile> file)
    : settings_(settings),
      name_(ModelName(settings)),
      file_(std::move(file)),
      stamp_(file_ ? file_->Stamp() : decltype(stamp_)()),
      loaded_(Load(settings, file_)) {
  Analyse({});
}

Model::Model(const torch::jit::Module& module, const std::vector<std::string>& kept)
    : name_("The model"), loaded_{module}, is_guest_(true) {
  Analyse(kept);
}

void Model::Analyse(const std::vector<std::string>& kept) {
  for (const torch::jit::Method& each : module().get_methods()) {
    if (each.name() == "__getstate__" || each.name() == "__setstate__") continue;  // they serve saving and loading
    const Method& method = methods_.try_emplace(each.name(), *this, loaded_, each.function(), state_).first->second;
    differentiates_ |= method.differentiates();
  }
  state_.Complete(module(), kept);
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
  if (!file_ || file_->Stamp() != stamp_ || state_.exists() || differentiates_) return;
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
  if (reloaded_) return *reloaded_;
  Settings again = settings_;
  again.libraries.clear();
  try {
    auto model = std::make_unique<Model>(again, file_);
    if (model->checksum() == checksum()) return *(reloaded_ = std::move(model));
  } catch (const std::exception& error) {
    if (IsOutOfMemory(error) || file_->Stamp() == stamp_) throw;
  }
  throw BadInput(name_ + " has been written over since it was loaded, and is needed again.", "Open the model anew.");
}

bool Model::CanBeCalled() const try {
  WithWeights();
  return true;
} catch (const Error&) {
  return false;
}

}  // namespace torchrun
