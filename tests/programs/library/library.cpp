// Uses <torchpkg/optimize.h> as a program would:  library FOLDER [CASE...]
// test_library.py saves the models in FOLDER. Each case prints "NAME ok", or what went wrong.
#include <ATen/Parallel.h>
#include <c10/core/CPUAllocator.h>
#include <torch/csrc/jit/python/update_graph_executor_opt.h>
#include <torch/csrc/jit/runtime/jit_exception.h>

#include <cfenv>
#include <fstream>
#include <future>
#include <iostream>
#include <sstream>

#include "changes.h"
#include "support.h"

namespace {

void Answers() {
  const Module plain = Plain("net.pt"), fast = torchpkg::optimize(plain, {Image()});
  for (const at::Tensor& x : {Image(), Image(3, 9), Image(2, 14).transpose(2, 3)})
    EXPECT(Close(Call(fast, x), Call(plain, x)));
  EXPECT(UsesOurKernels([&] { Call(fast, Image()); }));
  EXPECT(!UsesOurKernels([&] { Call(plain, Image()); }));
  const torchpkg::Report report = torchpkg::report(fast);
  EXPECT(!report.applied.empty() && report.precision == "fp32" && report.relative_error < 1e-4);
  EXPECT(Has(report.json, report.layers.at(0).kernel.c_str()));
  EXPECT(torchpkg::report(plain).applied.empty());
  std::cout << "kernel " << report.layers.at(0).kernel << "\n";
}

void Precision() {
  const Module plain = Plain("net.pt"), fast = torchpkg::optimize(plain, {Image()}, {"int8"});
  const at::Tensor x = Image();
  EXPECT(torchpkg::report(fast).precision == "int8");
  EXPECT(Close(Call(fast, x), Call(plain, x), 0.1) && !Close(Call(fast, x), Call(plain, x), 1e-5));
}

void Outputs() {
  const Module plain = Plain("net.pt");
  torchpkg::Options options;
  options.method = "features";
  const Module fast = torchpkg::optimize(torchpkg::optimize(plain, {Image()}), {Image()}, options);
  const at::Tensor x = Image(), expected = plain.get_method("features")({x}).toTensor();
  at::Tensor y;
  EXPECT(UsesOurKernels([&] { y = fast.get_method("features")({x}).toTensor(), Call(fast, x); }));
  EXPECT(y.strides() == expected.strides() && !y.is_inference());
  fast.get_method("features")({Image()}).toTensor().zero_();
  EXPECT(Close(y, expected));
  // The layout follows the argument's, whatever the example's was.
  const at::Tensor turned = x.contiguous(at::MemoryFormat::ChannelsLast);
  EXPECT(fast.get_method("features")({turned}).toTensor().stride(1) == 1);
  EXPECT(UsesOurKernels([&] { y = fast.get_method("features")({turned}).toTensor(); }));
  EXPECT(y.stride(1) == 1 && Close(y, expected));
}

void OtherMembers() {
  Module fast = torchpkg::optimize(Plain("net.pt"), {Image()});  // it outlives the plain one
  EXPECT(fast.run_method("label", 1).toStringRef() == "dog");
  EXPECT(fast.attr("scale").toDouble() == 2 && fast.named_parameters().size() == 6);
  const at::Tensor x = Image(), expected = Call(Plain("net.pt"), x);
  EXPECT(Close(fast.get_method("forward")({}, {{"x", x}}).toTensor(), expected));
  std::stringstream saved;
  fast.save(saved);
  for (const Module& copy : {torch::jit::load(saved), fast.clone(), fast.deepcopy(), torch::jit::freeze(fast)})
    EXPECT(Close(Call(copy, x), expected));
}

void Changes() {
  const at::Tensor x = Image(), before = Call(Plain("net.pt"), x);
  Module fast = torchpkg::optimize(Plain("net.pt"), {x});
  const Warnings warnings;
  fast.setattr("scale", 4.0);
  EXPECT(Close(Call(fast, x), before * 2) && Close(Call(fast, x), before * 2));
  EXPECT(warnings.messages.size() == 1 && Has(warnings.messages[0], "scale"));
  EXPECT(torchpkg::report(fast).warnings.at(0).code == "changed_attribute");

  torchpkg::Options options;
  options.keep = {"scale"};
  fast = torchpkg::optimize(fast, {x}, options);
  fast.setattr("scale", 6.0);
  EXPECT(UsesOurKernels([&] { EXPECT(Close(Call(fast, x), before * 3)); }));

  const c10::NoGradGuard no_gradients;
  for (at::Tensor weight : fast.parameters()) weight.zero_();
  EXPECT(!Call(fast, x).any().item<bool>());
}

void State() {
  Module plain = Plain("stream.pt"), fast = torchpkg::optimize(plain, {Image()});
  const c10::NoGradGuard no_gradients;
  for (int step = 0; step < 6; ++step) {
    if (step == 3) plain.run_method("reset"), fast.run_method("reset");
    at::Tensor ours = Image(), theirs = ours.clone(), y;
    EXPECT(UsesOurKernels([&] { y = Call(fast, ours); }));
    EXPECT(Close(y, Call(plain, theirs)) && ours.equal(theirs));
    EXPECT(fast.attr("calls").toInt() == step % 3 + 1);
  }
}

void Modes() {
  Module plain = Plain("net.pt");
  const Module fast = [&] {
    const c10::InferenceMode mode;
    return torchpkg::optimize(plain, {Image()});
  }();
  const at::Tensor ours = Image().requires_grad_(), theirs = ours.detach().clone().requires_grad_();
  Call(fast, ours).sum().backward();
  Call(plain, theirs).sum().backward();
  EXPECT(Close(ours.grad(), theirs.grad()));
  const c10::InferenceMode mode;
  EXPECT(UsesOurKernels([&] { Call(fast, Image()); }));
}

void Threads() {
  const Module plain = Plain("net.pt"), shared = torchpkg::optimize(plain, {Image()});
  const Module stream = torchpkg::optimize(Plain("stream.pt"), {Image()});
  std::vector<std::future<void>> workers;
  for (int worker = 0; worker < 4; ++worker) {
    workers.push_back(std::async(std::launch::async, [&, worker] {
      const c10::NoGradGuard no_gradients;
      const Module own = torchpkg::optimize(worker % 2 ? plain : Plain("net.pt"), {Image()});
      for (int call = 0; call < 5; ++call) {
        const at::Tensor x = Image(1 + call % 2, 9 + worker), expected = Call(plain, x);
        EXPECT(Close(Call(shared, x), expected) && Close(Call(own, x), expected));
        Call(stream, Image());
      }
    }));
  }
  for (auto& worker : workers) worker.get();
  EXPECT(stream.attr("calls").toInt() == 20);
}

void ProcessIsLeftAlone() {
  const auto settings = [] {
    const volatile float tiny = 1e-38f;
    return c10::str(at::get_num_threads(), at::get_num_interop_threads(), c10::GetCPUAllocator(),
                    at::globalContext().userEnabledMkldnn(), int(at::globalContext().qEngine()),
                    c10::GradMode::is_enabled(), torch::jit::getGraphExecutorOptimize(), std::fegetround(),
                    tiny / 4 > 0, c10::WarningUtils::get_warning_handler());
  };
  at::set_num_threads(3);
  const at::Tensor x = Image(8, 32);
  const std::string before = settings();
  const at::Tensor random = at::detail::getDefaultCPUGenerator().get_state();
  for (const char* precision : {"fp32", "int8"})
    Call(torchpkg::optimize(torchpkg::load(folder + "/net.pt"), {x}, {precision}), x);
  EXPECT(settings() == before && random.equal(at::detail::getDefaultCPUGenerator().get_state()));
  at::set_num_threads(2);
}

void Plan() {
  Module net = torchpkg::load(folder + "/net.plan"), stream = torchpkg::load(folder + "/stream.plan");
  Module plain = Plain("stream.pt");
  const at::Tensor x = Image(3).contiguous(at::MemoryFormat::ChannelsLast), frame = Image();
  EXPECT(Close(Call(net, x), Call(Plain("net.pt"), x)));
  EXPECT(net.run_method("label", 1).toStringRef() == "dog");
  for (int call = 0; call < 3; ++call) EXPECT(Close(Call(stream, frame.clone()), Call(plain, frame.clone())));
}

void Exported() {
  const Module fast = torchpkg::optimize(torchpkg::load(folder + "/net.pt2"), {Image()});
  const at::Tensor x = Image();
  at::Tensor y;
  EXPECT(UsesOurKernels([&] { y = Call(fast, x); }));
  EXPECT(Close(y, Call(Plain("net.pt"), x)));
  std::stringstream saved;
  fast.save(saved);
  for (Module copy : {torch::jit::load(saved), fast.clone(), torch::jit::freeze(fast)}) {
    EXPECT(Close(Call(copy, x), y));
    // The conditions on its inputs go with it.
    try {
      Call(copy, x.repeat({2, 1, 1, 1}));
      EXPECT(false);
    } catch (const torch::jit::JITException& error) {
      EXPECT(Has(error.what(), "exported"));
    }
  }
}

void Refusals() {
  Module plain = Plain("net.pt");
  const auto with = [&](const torchpkg::Options& options) {
    return Refusal([&] { torchpkg::optimize(plain, {Image()}, options); });
  };
  EXPECT(Has(Refusal([] { torchpkg::load(folder + "/absent.pt"); }), "absent.pt"));
  EXPECT(Has(Refusal([&] { torchpkg::optimize(plain, {at::ones({3})}); }), "bad_arguments"));
  EXPECT(Has(Refusal([&] { torchpkg::optimize(plain, {}); }), "bad_arguments"));
  EXPECT(Has(with({"int3"}), "Options::precision"));
  EXPECT(Has(with({"", "absent"}), "unknown_method"));
  EXPECT(Has(with({"", "forward", {"absent"}}), "absent"));
  EXPECT(Has(with({"", "forward", {}, {"absent"}}), "absent"));
  plain.train();
  EXPECT(Has(with({}), "eval()"));
  const std::string training = folder + "/training.pt";
  EXPECT(Has(Refusal([&] { torchpkg::load(training); }), "third argument"));
  EXPECT(torchpkg::load(training, {}, "saved").is_training() && !torchpkg::load(training, {}, "eval").is_training());
}

// With two copies of libstdc++, types would not match across the border, and a stream's locale would be foreign.
void Runtime() {
  Module plain = Plain("net.pt"), fast = torchpkg::optimize(plain, {Image()});
  const auto thrown = [&](Module& model) -> std::string {
    try {
      std::async(std::launch::async, [&] { Call(model, at::ones({3})); }).get();
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "";
  };
  EXPECT(Has(thrown(fast), "conv2d") && Has(thrown(plain), "conv2d"));
  try {
    at::ones({2})[5];
    EXPECT(false);
  } catch (const c10::IndexError&) {
  }
  std::ostringstream printed;
  printed << 1.5 << at::full({1}, 2.25);
  EXPECT(Has(printed.str(), "1.5 2.25"));
  std::ifstream file(folder + "/net.pt", std::ios::binary);
  EXPECT(torch::jit::load(file).hasattr("scale"));
}

}  // namespace

int main(int argc, char** argv) {
  const std::pair<std::string, void (*)()> cases[] = {{"process", ProcessIsLeftAlone},
                                                      {"answers", Answers},
                                                      {"precision", Precision},
                                                      {"outputs", Outputs},
                                                      {"members", OtherMembers},
                                                      {"changes", Changes},
                                                      {"any-change", AnyChange},
                                                      {"unchanged", Unchanged},
                                                      {"freed", NothingIsKept},
                                                      {"submodule", SubmoduleWithState},
                                                      {"gradients", Gradients},
                                                      {"state", State},
                                                      {"modes", Modes},
                                                      {"threads", Threads},
                                                      {"exported", Exported},
                                                      {"plan", Plan},
                                                      {"refusals", Refusals},
                                                      {"runtime", Runtime}};
  folder = argv[1];
  at::manual_seed(0);
  for (const auto& [name, run] : cases) {
    if (argc > 2 && std::find(argv + 2, argv + argc, name) == argv + argc) continue;
    try {
      run();
      std::cout << name << " ok" << std::endl;
    } catch (const std::exception& error) {
      std::cout << name << " " << std::string(error.what()).substr(0, 600) << std::endl;
    }
  }
  return 0;
}
