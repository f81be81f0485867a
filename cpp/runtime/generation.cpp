#include "runtime/generation.h"

#include <random>

#include "base/machine/host.h"
#include "runtime/decoder_calls.h"
#include "runtime/reports.h"
#include "session/timing/statistics.h"

namespace torchrun {
namespace {

constexpr int64_t kUsualPromptTokens = 32;
constexpr double kUsualSeconds = 2;

class Generator {
 public:
  Generator(torchrun_session& model, const Settings& settings)
      : calls_(model, settings),
        prompt_(settings.prompt_tokens.value_or(kUsualPromptTokens)),
        at_once_(prompt_.size()) {
    std::mt19937_64 random(settings.seed);
    for (int64_t& id : prompt_) id = random() % calls_.vocabulary();
    try {
      Run(2);
    } catch (const Error& error) {
      if (error.code() != code::kBadArguments || at_once_ == 1) throw;
      at_once_ = 1;  // it was exported for one token
      Run(2);
    }
  }

  struct Times {
    double first_ms;
    std::vector<double> later_ms;
  };

  Times Run(int64_t tokens) {
    calls_.Restart();
    double start = NowMs();
    const auto lap = [&] {
      const double earlier = std::exchange(start, NowMs());
      return start - earlier;
    };
    int64_t token = 0;
    for (size_t done = 0; done < prompt_.size(); done += at_once_) token = calls_.Feed(&prompt_[done], at_once_);
    Times times{lap(), {}};
    for (int64_t made = 1; made < tokens; ++made) {
      token = calls_.Feed(&token, 1);
      times.later_ms.push_back(lap());
    }
    return times;
  }

  int64_t prompt_tokens() const { return prompt_.size(); }
  int64_t prompt_calls() const { return prompt_.size() / at_once_; }

 private:
  DecoderCalls calls_;
  std::vector<int64_t> prompt_;
  int64_t at_once_;
};

}  // namespace

Json Generate(torchrun_session& model, const Settings& settings) {
  if (!settings.generate)
    throw BadInput("No number of tokens was given.", "Give the option generate.", code::kBadOption);
  const std::unique_ptr<torchrun_session> fork = model.Fork();
  Generator generator(*fork, settings);
  Measurement measurement;
  measurement.warmup = 1;
  std::vector<double>& samples = measurement.samples_ms;
  std::vector<double> first_ms;
  const double end = NowMs() + 1000 * settings.duration.value_or(IsEmulated() ? 0 : kUsualSeconds);
  do {
    const Generator::Times times = generator.Run(*settings.generate);
    first_ms.push_back(times.first_ms);
    samples.insert(samples.end(), times.later_ms.begin(), times.later_ms.end());
  } while (samples.size() < kMostTimedCalls &&
           (settings.iterations ? static_cast<int64_t>(samples.size()) < *settings.iterations : NowMs() < end));
  measurement.wall_ms = std::accumulate(samples.begin(), samples.end(), 0.0);

  Result ignored;
  Json report = fork->Serve("describe", settings, {}, ignored);
  report["inputs"] = fork->Serve("inputs", settings, {}, ignored).at("inputs");
  AddMeasurement(report, measurement, settings);
  report["generation"] = {{"prompt_tokens", generator.prompt_tokens()},
                          {"prompt_calls", generator.prompt_calls()},
                          {"tokens", *settings.generate},
                          {"rounds", first_ms.size()},
                          {"first_token_ms", Median(first_ms)},
                          {"prompt_tokens_per_s", 1000 * generator.prompt_tokens() / Median(first_ms)},
                          {"tokens_per_s", report["throughput_per_s"]}};
  return report;
}

}  // namespace torchrun
