// Usage: call_llama MODEL.gguf THREADS CAPACITY PROMPT_TOKENS TOKENS prompt|token
//        call_llama MODEL.gguf THREADS CAPACITY IDS LOGITS
// The first form times a prompt and the tokens after it, prints that as JSON, and has the plugin count the prompt or
// the last token. The second reads rows of CAPACITY int32 ids, and writes the float32 logits of each id.
#include <ggml-cpu.h>
#include <llama.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include "arm_model/marker.h"

namespace {

double NowMs() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// getrusage would count the parent's too.
double PeakMemoryMb() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024 / 1e6;
}

const float* LastLogits(llama_context* context, llama_token* tokens, int count) {
  if (llama_decode(context, llama_batch_get_one(tokens, count)) != 0) std::exit(1);
  return llama_get_logits_ith(context, -1);
}

void TimeGeneration(llama_context* context, int vocabulary, int prompt_tokens, int tokens, const std::string& counted) {
  std::vector<llama_token> prompt(prompt_tokens);
  for (int i = 0; i < prompt_tokens; ++i) prompt[i] = 1000 + 37 * i % 1000;
  const auto next = [&](llama_token* ids, int count, bool is_counted) -> llama_token {
    if (is_counted) close(kStartCounting);
    const float* logits = LastLogits(context, ids, count);
    if (is_counted) close(kStopCounting);
    return std::max_element(logits, logits + vocabulary) - logits;
  };
  next(prompt.data(), prompt_tokens, false);
  llama_memory_clear(llama_get_memory(context), false);
  const double start = NowMs();
  llama_token token = next(prompt.data(), prompt_tokens, counted == "prompt");
  const double first = NowMs();
  for (int made = 1; made < tokens; ++made) token = next(&token, 1, counted == "token" && made + 1 == tokens);
  const double end = NowMs();
  std::printf("{\"first_token_ms\": %f, \"tokens_per_s\": %f, \"peak_memory_mb\": %f}\n", first - start,
              1000 * (tokens - 1) / (end - first), PeakMemoryMb());
}

void WriteLogits(llama_context* context, int vocabulary, size_t length, const char* from, const char* to) {
  std::FILE *ids = std::fopen(from, "rb"), *logits = std::fopen(to, "wb");
  if (!ids || !logits) std::exit(1);
  for (std::vector<llama_token> row(length); std::fread(row.data(), sizeof row[0], length, ids) == length;) {
    llama_memory_clear(llama_get_memory(context), false);
    for (llama_token& id : row) std::fwrite(LastLogits(context, &id, 1), sizeof(float), vocabulary, logits);
  }
  std::fclose(logits);
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 6 && count != 7) return 2;
  llama_log_set([](ggml_log_level, const char*, void*) {}, nullptr);
  ggml_backend_register(ggml_backend_cpu_reg());
  llama_context_params options = llama_context_default_params();
  options.n_threads = options.n_threads_batch = std::atoi(arguments[2]);
  options.n_ctx = std::atoi(arguments[3]);
  llama_model* model = llama_model_load_from_file(arguments[1], llama_model_default_params());
  llama_context* context = model ? llama_init_from_model(model, options) : nullptr;
  if (!context) return 1;
  const int vocabulary = llama_vocab_n_tokens(llama_model_get_vocab(model));
  count == 6 ? WriteLogits(context, vocabulary, options.n_ctx, arguments[4], arguments[5])
             : TimeGeneration(context, vocabulary, std::atoi(arguments[4]), std::atoi(arguments[5]), arguments[6]);
}
