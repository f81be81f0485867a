#include "api/bench.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/mm.h>

#include "api/environment.h"
#include "lowering/without_onednn.h"
#include "runtime/reports.h"

namespace torchrun {

Json Bench(Session& session, const Settings& settings, const Stack& given, Result* first_answer) {
  const int threads = settings.ThreadCount();
  Routine& routine = session.Find(settings.method);
  const Stack arguments = routine.Placed(given);
  if (!routine.is_ready() || first_answer) {
    const c10::IValue answer = Routine::Turn(routine, threads, Routine::Purpose::kRace).Call(arguments);
    if (first_answer) AddOutput(answer, *first_answer);
  }
  const auto call = [&](int) {
    const WithoutGradients no_gradients(session.model());
    Routine::Turn turn(routine, threads, Routine::Purpose::kTrial);
    const double start = NowMs();
    turn.Call(arguments);
    return NowMs() - start;
  };
  const Measurement measurement = Measure(call, settings);
  Json report = session.Describe(settings);
  AddMeasurement(report, measurement, settings);
  return report;
}

Json BenchGemm(const Settings& settings) {
  const int64_t n = std::max<int64_t>(settings.gemm, 1);
  CheckedBytes({2 + settings.streams, n, n}, sizeof(float));
  const int threads = settings.ThreadCount();
  const at::Tensor left = at::empty({n, n}).uniform_(-1, 1), right = at::empty({n, n}).uniform_(-1, 1);
  const at::Tensor products = at::empty({settings.streams, n, n});
  const WithoutOneDnn guard;
  const auto call = [&](int stream) {
    UseThreads(threads);
    at::Tensor product = products[stream];
    const double start = NowMs();
    at::mm_out(product, left, right);
    return NowMs() - start;
  };
  Json report = Context(settings);
  report["first_run_ms"] = call(0);
  AddMeasurement(report, Measure(call, settings), settings);
  const double median_ms = report["latency_ms"]["p50"];
  report.update({{"n", n}, {"gflops", 2.0 * n * n * n * settings.streams / median_ms / 1e6}});
  return report;
}

}  // namespace torchrun
