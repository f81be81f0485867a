// The library without libtorch.
#include "base/machine/placement.h"
#include "base/model_file.h"
#include "runtime/plan_handle.h"

namespace torchrun {
namespace {

Error NeedsLibtorch(const std::string& what, const std::string& other_cure) {
  return BadInput(what + " needs libtorch, and this program runs without it.",
                  other_cure + "Link torchpkg::runner in place of torchpkg::runtime, or use an SDK's torchrun-cpp.",
                  code::kNeedsLibtorch);
}

}  // namespace

std::unique_ptr<torchrun_session> OpenSession(const Settings& settings) {
  if (settings.model.empty()) throw NeedsLibtorch("Anything but a plan", "");
  CheckModelFile(settings.model);
  const std::optional<PlanHeader> header = PeekAtPlan(settings.model);
  if (!header) throw NeedsLibtorch(settings.model, "Make a plan of it with `torchpkg optimize --standalone`. Or: ");
  if (header->format == PlanHeader::kFormat && header->needs_libtorch == 1)
    throw NeedsLibtorch(settings.model, "`torchpkg optimize --standalone` names what is in the way. Or: ");
  ApplyPlacement(settings);
  if (settings.huge_pages) UseHugePages();
  return HandleOf(std::make_shared<PlanSession>(settings));
}

Json ServeWithoutModel(const std::string& command, const Settings&) {
  throw NeedsLibtorch("The command '" + command + "'", "");
}

}  // namespace torchrun
