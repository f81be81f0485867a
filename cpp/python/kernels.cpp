#include "python/kernels.h"

#include <pybind11/stl.h>

#include "base/text.h"
#include "kernels/table.h"
#include "kernels/winograd_rule.h"

namespace torchrun {

void BindKernels(pybind11::module_& module) {
  using kernels::Blocking, kernels::Kernel, kernels::WinogradRule;
  const auto of_blocking = [](auto field) { return [field](const Kernel& kernel) { return kernel.blocking->*field; }; };
  pybind11::class_<Kernel>(module, "Kernel")
      .def_readonly("name", &Kernel::name)
      .def_property_readonly("needs", [](const Kernel& kernel) { return Split(kernel.needs, ','); })
      .def_property_readonly("precision", [](const Kernel& kernel) { return NameOf(kernel.precision); })
      .def_property_readonly("number_bytes", of_blocking(&Blocking::number_bytes))
      .def_property_readonly("tile_rows", of_blocking(&Blocking::tile_rows))
      .def_property_readonly("panel_columns", of_blocking(&Blocking::panel_columns))
      .def_property_readonly("slice_depth", of_blocking(&Blocking::slice_depth))
      .def_property_readonly("multiply_adds", of_blocking(&Blocking::multiply_adds));
  module.def("product_kernels", [] {
    std::vector<Kernel> products;
    for (const Kernel& kernel : kernels::AllKernels()) {
      if (kernel.blocking) products.push_back(kernel);
    }
    return products;
  });
  module.def("is_lower_precision", [](const std::string& name) {
    const std::vector<Kernel> all = kernels::AllKernels();
    return std::any_of(all.begin(), all.end(),
                       [&](const Kernel& each) { return each.name == name && each.precision != Precision::kFp32; });
  });
  module.def("is_worth_sharing", &kernels::IsWorthSharing);
  module.def("winograd_method", [](const Kernel& own, const Kernel& exact, int64_t channels, int64_t filters,
                                   int64_t images, int64_t height, int64_t width) {
    using Method = kernels::WinogradMethod;
    const bool suits = WinogradRule::SuitsWidth(channels) && WinogradRule::SuitsWidth(filters);
    const Method method =
        suits ? WinogradRule{channels, filters, images, height, width}.MethodFor(own, exact, false) : Method::kNone;
    return std::pair(method == Method::kNone ? 0 : SideOf(method), method == Method::kNarrowTwoByTwo);
  });
  pybind11::list precisions;
  for (const PrecisionFacts& each : kPrecisions) precisions.append(each.name);
  module.attr("PRECISIONS") = pybind11::tuple(precisions);
  module.attr("WORK_PER_NUMBER") = kernels::kWorkPerNumber;
  module.attr("ROWS_PER_WEIGHT_LOAD") = kernels::kRowsPerWeightLoad;
  module.attr("LEAST_NARROW_GROUP") = kernels::kLeastNarrowGroup;
  module.attr("LEAST_TASK_WORK") = kernels::kLeastTaskWork;
}

}  // namespace torchrun
