#include "api/bench.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/mm.h>

#include "api/environment.h"
#include "base/machine/cores.h"
#include "base/machine/host.h"
#include "base/text.h"
#include "lowering/without_onednn.h"
#include "session/timing/measure.h"

namespace torchrun {
namespace {

void AddMeasurement(Json& report, const Measurement& measurement, const Settings& settings) {
  const std::vector<double>& samples = measurement.samples_ms;
  const double peak_memory_mb = PeakMemoryMb();
  const Summary summary = Summarise(samples);
  report.update({
      {"latency_ms",
       {{"min", summary.min},
        {"mean", summary.mean},
        {"p50", summary.p50},
        {"p90", summary.p90},
        {"p99", summary.p99},
        {"max", summary.max}}},
      {"stddev_ms", summary.stddev},
      {"spread", summary.spread},
      {"drift", summary.drift},
      {"outliers", summary.outliers},
      {"iterations", samples.size()},
      {"warmup", measurement.warmup},
      {"streams", settings.streams},
      {"throughput_per_s", 1000 * samples.size() / measurement.wall_ms},
      {"peak_memory_mb", peak_memory_mb},
  });
  if (IsEmulated())
    return AddWarnings(report,
                       {{"emulated", "These times are an emulator's. They say nothing of the real CPU's speed."}});
  AddWarnings(report, measurement.warnings);
  AddWarnings(report, WarningsFor(samples, summary));
  const int cores = CountCores(settings.Cpus());
  if (const int threads = settings.ThreadCount() * settings.streams; threads > cores) {
    AddWarnings(report, {{"oversubscribed",
                          Format("%d threads share %d cores. Lower --threads or --streams.", threads, cores)}});
  }
  if (Manifest().at("blas") == "kml") {
    AddWarnings(report,
                {{"kml_license", "KML's licence may forbid publishing these figures without Huawei's consent."}});
  }
}

}  // namespace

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
