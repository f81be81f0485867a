// How a decoder is called for its next token. That is read from the names of its parameters, and from its example.
#pragma once

#include <functional>

#include "runtime/handle.h"

namespace torchrun {

class DecoderCalls {
 public:
  // It calls the model once, on its example, to find the outputs that are caches.
  DecoderCalls(torchrun_session& model, const Settings& settings);

  // The ids are below it.
  int64_t vocabulary() const { return vocabulary_; }

  // Resets the model and the caches.
  void Restart();
  // Gives the likeliest token after these.
  int64_t Feed(const int64_t* ids, int64_t count);

 private:
  // Where an argument is among the values.
  using Place = size_t;
  struct Cache {
    Place argument, output;
  };

  void FindArguments();
  void FindCaches(const Result& answer);
  void Put(Place place, Shape shape, const std::function<int64_t(int64_t column)>& number);

  torchrun_session& model_;
  const Settings& settings_;
  std::unique_ptr<Result> example_;
  std::vector<torchrun_value> values_;  // of the next call
  std::optional<Place> tokens_, mask_;
  std::vector<Place> positions_;
  std::vector<Cache> caches_;
  int64_t vocabulary_ = 0;
  int64_t example_past_ = 0;  // the length of a cache that grows
  bool grows_ = false;
  int64_t position_ = 0;
  // The memory that `values_` point to.
  std::unique_ptr<Result> numbers_;
  std::vector<std::shared_ptr<Result>> owners_;  // for each cache, the answer in which it was made
};

}  // namespace torchrun
