#include "cli/report.h"

#include <map>
#include <utility>

#include "base/text.h"
#include "base/values.h"

namespace torchrun {
namespace {

constexpr size_t kOperatorsShown = 20;
constexpr size_t kOutputsShown = 32;

std::string Text(const Json& value) { return value.is_string() ? value.get<std::string>() : Dump(value); }
double Real(const Json& value) { return value.is_number() ? value.get<double>() : NAN; }
// JSON has null in place of an infinity.
double ErrorIn(const Json& value) { return value.is_null() ? INFINITY : Real(value); }

std::string Joined(const Json& list) {
  std::vector<std::string> texts;
  for (const Json& item : list) texts.push_back(item.is_number() ? Format("%.5g", Real(item)) : Text(item));
  return Join(texts, ", ");
}

class ReportWriter {
 public:
  explicit ReportWriter(const Json& report) : report_(report), emulated_(report.at("emulated") ? " (emulated)" : "") {}

  std::string Write() {
    if (report_.contains("model")) Row("Model", Text(report_["model"]) + ": " + Text(report_["signature"]));
    if (report_.contains("standalone"))
      Row("Plan", report_["standalone"] ? "standalone: it needs no libtorch" : "it needs libtorch");
    const Json& sdk = report_["sdk"];
    Row("SDK", "libtorch " + Text(sdk["torch_version"]) + ", " + Text(sdk["arch"]) + ", " + Text(sdk["blas"]));
    Row("CPU", Text(report_["cpu"]["name"]) + emulated_ + ", " + Text(report_["threads"]) + " threads");
    if (report_.contains("device"))
      Row("Device", Text(report_["device"]["name"]) + ": " + Text(report_["device"]["description"]));
    if (report_.contains("operators")) Row("Operators", Joined(report_["operators"]));
    if (report_.contains("inputs")) Row("Inputs", Joined(report_["inputs"]));
    if (report_.contains("optimization")) Optimization(report_["optimization"]);
    if (report_.contains("outputs")) Outputs(report_["outputs"]);
    if (report_.contains("example")) Checks(Json::array({report_["example"]}));
    if (report_.contains("expect")) Checks(report_["expect"]["outputs"]);
    if (report_.contains("probes")) Checks(report_["probes"]);
    if (report_.contains("dataset")) Dataset(report_["dataset"]);
    if (report_.contains("latency_ms")) Latency();
    if (report_.contains("baseline")) AgainstBaseline(report_["baseline"]);
    if (report_.contains("profile")) Profile(report_["profile"]);
    return text_;
  }

 private:
  void Row(const std::string& label, const std::string& value) {
    text_ += Format("%-12s %s\n", label.c_str(), value.c_str());
  }

  void Optimization(const Json& optimization) {
    std::string applied = optimization["applied"].empty() ? "none: plain libtorch" : Joined(optimization["applied"]);
    if (optimization["speedup_of"] == "steady calls")
      applied += Format(" (%.2fx plain)", Real(optimization["speedup"]));
    Row("Rewrites", applied);
    for (const Json& dropped : optimization["dropped"])
      Row("", "dropped " + Text(dropped["name"]) + ": " + Text(dropped["reason"]));
    Kernels(optimization);
    const std::string error =
        Format("error %.3g relative to plain libtorch in the worst output, at most %.3g in one element",
               ErrorIn(optimization["relative_error"]), Real(optimization["max_abs_error"]));
    if (optimization["precision"] != "fp32") {
      Row("Precision", Text(optimization["precision"]) + ": " + error);
    } else if (Contains(applied, "packed-quantized")) {
      Row("Precision", "quantised as saved: " + error);
    }
  }

  void Kernels(const Json& optimization) {
    std::map<std::string, std::map<std::string, int>> counts;
    for (const Json& layer : optimization["layers"]) ++counts[Text(layer["kernel"])][Text(layer["operation"])];
    const char* label = "Kernels";
    for (const auto& [kernel, operations] : counts) {
      std::vector<std::string> parts;
      for (const auto& [operation, count] : operations) parts.push_back(Format("%d %s", count, operation.c_str()));
      Row(std::exchange(label, ""), kernel + ": " + Join(parts, ", "));
    }
    std::vector<std::string> left;
    for (const Json& each : optimization["left_to_libtorch"])
      left.push_back(Text(each["calls"]) + " " + Text(each["name"]));
    if (!left.empty()) Row(label, "libtorch: " + Join(left, ", "));
  }

  void Layers(const Json& layers) {
    if (layers.empty()) return;
    constexpr char kColumns[] = "%-22s %-18s %-18s %6s  %s\n";
    text_ += "\n" + Format(kColumns, "Operation", "kernel", "output", "tasks", "layer");
    for (const Json& layer : layers) {
      text_ += Format(kColumns, Text(layer["operation"]).c_str(), Text(layer["kernel"]).c_str(),
                      ShapeText(layer["shape"].get<Shape>()).c_str(), Text(layer["tasks"]).c_str(),
                      Text(layer["name"]).c_str());
    }
  }

  void Outputs(const Json& outputs) {
    for (size_t i = 0; i < std::min(outputs.size(), kOutputsShown); ++i) {
      const Json& output = outputs[i];
      if (output.contains("value")) {
        Row(Text(output["name"]), Dump(output["value"]));
        continue;
      }
      std::string line = ShapeText(output["shape"].get<Shape>()) + ":" + Text(output["dtype"]);
      if (output.contains("values")) {
        line += "  [" + Joined(output["values"]) + "]";
      } else if (output.contains("min")) {
        line +=
            Format("  min %.5g  mean %.5g  max %.5g", Real(output["min"]), Real(output["mean"]), Real(output["max"]));
      }
      if (output.contains("argmax")) line += "  argmax " + Text(output["argmax"]);
      if (output["not_finite"] != 0) line += "  " + Text(output["not_finite"]) + " not finite";
      Row(Text(output["name"]), line);
    }
    if (outputs.size() > kOutputsShown) Row("", Format("and %zu more outputs", outputs.size() - kOutputsShown));
  }

  void Checks(const Json& checks) {
    for (const Json& check : checks) {
      Row(check["passed"] ? "passed" : "FAILED", Text(check["name"]) + ": " + Text(check["detail"]));
      if (check.contains("cure")) Row("", Text(check["file"]) + ": " + Text(check["cure"]));
    }
  }

  void Dataset(const Json& dataset) {
    text_ += "\n";
    const std::string metric = Text(dataset["metric"]);
    Row("Data set", Text(dataset["samples"]) + " samples in " + Text(dataset["precision"]) +
                        ", against plain fp32: " + metric + Format(" %.6f", ErrorIn(dataset["value"])));
    if (dataset["blank_samples"] != 0)
      Row("", Text(dataset["blank_samples"]) + " are blank in both answers, and do not raise the mean");
    std::vector<std::string> outputs;
    for (const Json& output : dataset["outputs"])
      outputs.push_back(Text(output["output"]) + Format(": %.6f", Real(output["value"])));
    if (outputs.size() > 1) Row("By output", Join(outputs, ", "));
    const char* label = "Worst";
    for (const Json& sample : dataset["worst"]) {
      Row(std::exchange(label, ""), Format("%s %.6f  relative error %-9.3g ", metric.c_str(), Real(sample["value"]),
                                           ErrorIn(sample["relative_error"])) +
                                        Text(sample["sample"]));
    }
    if (!dataset["at_least"].is_null())
      Row(dataset["passed"] ? "passed" : "FAILED", metric + " must be at least " + Text(dataset["at_least"]));
    if (!dataset["at_most"].is_null())
      Row(dataset["passed"] ? "passed" : "FAILED", metric + " must be at most " + Text(dataset["at_most"]));
  }

  void AgainstBaseline(const Json& baseline) {
    Row("Baseline",
        Format("p50 %.4g ms; now %+.1f%% (%+.1f%% to %+.1f%%)", Real(baseline["p50_ms"]),
               Real(baseline["change_percent"]), Real(baseline["low_percent"]), Real(baseline["high_percent"])));
    if (baseline["max_regression"].is_null()) return;
    Row(baseline["passed"] ? "passed" : "FAILED", Format("it may be %g%% slower", Real(baseline["max_regression"])) +
                                                      (!baseline["same_work"] ? ", but the baseline measured other work"
                                                       : baseline["undecided"] ? ", and noise leaves that undecided"
                                                                               : ""));
  }

  void Latency() {
    text_ += "\n";
    if (report_.contains("load_ms")) {
      Row("Start", Format("load %.1f ms  optimise %.1f ms  first run %.3f ms", Real(report_["load_ms"]),
                          Real(report_["optimize_ms"]), Real(report_["first_run_ms"])) +
                       emulated_);
    }
    std::string line;
    for (const auto& [name, value] : report_["latency_ms"].items())
      line += Format("%s %.4g  ", name.c_str(), Real(value));
    Row("Latency, ms", Trim(line) + emulated_);
    Row("Spread", Format("%.1f%% of the median, over ", 100 * Real(report_["spread"])) + Text(report_["iterations"]) +
                      " calls after " + Text(report_["warmup"]) + " to warm up");
    if (report_.contains("gflops")) {
      Row("GEMM", Format("%.1f GFLOP/s at N = ", Real(report_["gflops"])) + Text(report_["n"]) + emulated_);
    } else if (report_.contains("generation")) {
      const Json& made = report_["generation"];
      Row("First token", Format("%.4g ms, for a prompt of ", Real(made["first_token_ms"])) +
                             Text(made["prompt_tokens"]) +
                             (made["prompt_calls"] == 1 ? "" : ", which the model takes one at a time") + emulated_);
      Row("Tokens", Format("%.1f a second, over ", Real(made["tokens_per_s"])) + Text(made["tokens"]) + emulated_);
    } else {
      Row("Throughput", Format("%.1f calls/s from ", Real(report_["throughput_per_s"])) + Text(report_["streams"]) +
                            " stream(s)" + emulated_);
    }
    Row("Peak memory", Format("%.0f MB", Real(report_["peak_memory_mb"])) + emulated_);
  }

  void Profile(const Json& profile) {
    if (report_.contains("optimization")) Layers(report_["optimization"]["layers"]);
    Costs("Operator", profile["operators"]);
    text_ += Format("%-44s %7s %10.3f\n", "whole call", "", Real(profile["total_ms"]));
    if (!profile.contains("fallbacks")) return;
    Costs("Fell back to the CPU, copies included", profile["fallbacks"]);
    if (profile["fallbacks"].empty()) text_ += "nothing\n";
  }

  void Costs(const char* title, const Json& operators) {
    text_ += Format("\n%-44s %7s %10s %7s%s\n", title, "calls", "ms", "share", emulated_.c_str());
    for (size_t i = 0; i < std::min(operators.size(), kOperatorsShown); ++i) {
      const Json& row = operators[i];
      text_ += Format("%-44s %7.0f %10.3f %6.1f%%\n", Text(row["name"]).c_str(), Real(row["calls"]), Real(row["ms"]),
                      100 * Real(row["share"]));
    }
  }

  const Json& report_;
  const std::string emulated_;
  std::string text_;
};

}  // namespace

std::string ReportText(const Json& report) { return ReportWriter(report).Write(); }

}  // namespace torchrun
