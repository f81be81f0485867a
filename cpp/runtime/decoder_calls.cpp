#include "runtime/decoder_calls.h"

#include <algorithm>

namespace torchrun {
namespace {

constexpr char kWhatDecodersTake[] =
    "--generate is for a model that takes token ids, and their positions unless it counts them, and gives logits "
    "first.";

bool IsIds(const torchrun_value& value) {
  return value.kind == TORCHRUN_TENSOR && (value.dtype == TORCHRUN_INT64 || value.dtype == TORCHRUN_INT32);
}

// The place after this value and all that it holds.
size_t EndOfTree(const std::vector<torchrun_value>& values, size_t place) {
  for (int64_t left = 1; left > 0; --left, ++place) {
    if (values[place].kind >= TORCHRUN_TUPLE)
      left += values[place].count * (values[place].kind == TORCHRUN_DICT ? 2 : 1);
  }
  return place;
}

// The first tensor.
const torchrun_value& LogitsIn(const Result& answer) {
  const torchrun_value *end = answer.values + answer.count,
                       *found = std::find_if(answer.values, end,
                                             [](const auto& each) { return each.kind == TORCHRUN_TENSOR; });
  if (found == end || ElementCount(*found) == 0 || (!IsIds(*found) && found->count == 0))
    throw BadInput("The model gives no logits.", kWhatDecodersTake);
  return *found;
}

// At the last position. A model may choose it itself.
int64_t LikeliestIn(const torchrun_value& logits) {
  const size_t count = ElementCount(logits);
  if (IsIds(logits)) return ElementOf(logits, count - 1).real();
  const size_t first = count - logits.shape[logits.count - 1];
  if (const auto* floats = static_cast<const float*>(logits.data); logits.dtype == TORCHRUN_FLOAT32)
    return std::max_element(floats + first, floats + count) - (floats + first);
  size_t best = first;
  for (size_t at = first; at < count; ++at)
    best = ElementOf(logits, at).real() > ElementOf(logits, best).real() ? at : best;
  return best - first;
}

}  // namespace

DecoderCalls::DecoderCalls(torchrun_session& model, const Settings& settings) : model_(model), settings_(settings) {
  Restart();
  FindArguments();
  Result answer;
  model_.Call(settings.method.c_str(), {values_.data(), static_cast<int64_t>(values_.size())}, answer, false);
  FindCaches(answer);
  Result ignored;
  if (caches_.empty() && !model_.Serve("describe", settings, {}, ignored).at("has_state")) {
    throw BadInput("The model has no cache, so a token would not depend on those before it.",
                   "Export it with a cache in its buffers, or with one that it takes and returns.");
  }
  if (const torchrun_value& logits = LogitsIn(answer); !vocabulary_)
    vocabulary_ = IsIds(logits) ? 2 : logits.shape[logits.count - 1];
}

void DecoderCalls::Restart() {
  model_.Reset();
  example_ = std::make_unique<Result>();
  model_.Serve("inputs", settings_, {}, *example_);
  values_.assign(example_->values + 1, example_->values + example_->count);
  owners_.assign(caches_.size(), nullptr);
  position_ = example_past_;
}

void DecoderCalls::FindArguments() {
  std::optional<Place> other_numbers;
  Place place = 0;
  for (const Parameter& parameter : model_.SignatureOf(settings_.method).parameters) {
    if (place == values_.size()) break;
    const torchrun_value& value = values_[place];
    if (Contains(parameter.name, "mask")) {
      if (IsIds(value) && value.count == 2 && !Contains(parameter.name, "encoder")) mask_ = place;
    } else if (Contains(parameter.name, "pos") && (IsIds(value) || value.kind == TORCHRUN_INTEGER)) {
      positions_.push_back(place);
    } else if (IsIds(value) && value.count > 0 && !tokens_) {
      tokens_ = place;
      vocabulary_ = parameter.vocabulary.value_or(0);
    } else if (IsIds(value) && value.count < 2 && !other_numbers) {
      other_numbers = place;
    }
    place = EndOfTree(values_, place);
  }
  if (!tokens_ || ElementCount(values_[*tokens_]) == 0)
    throw BadInput("The model takes no token ids.", kWhatDecodersTake);
  if (positions_.empty() && other_numbers) positions_.push_back(*other_numbers);
}

// Each output after the logits goes to the next argument that has its shape, or had it before these tokens were added.
void DecoderCalls::FindCaches(const Result& answer) {
  const int64_t added = ShapeOf(values_[*tokens_]).back();
  Place next = 0;
  for (const torchrun_value* output = &LogitsIn(answer) + 1; output < answer.values + answer.count; ++output) {
    for (Place place = next; output->kind == TORCHRUN_TENSOR && !IsIds(*output) && place < values_.size(); ++place) {
      const torchrun_value& given = values_[place];
      if (given.kind != TORCHRUN_TENSOR || given.dtype != output->dtype || given.count != output->count) continue;
      Shape grown = ShapeOf(given);
      const auto axis = std::mismatch(grown.begin(), grown.end(), output->shape).first;
      if (axis != grown.end()) *axis += added;
      if (grown != ShapeOf(*output)) continue;
      if (axis != grown.end()) example_past_ = *axis - added;
      grows_ |= axis != grown.end();
      caches_.push_back({place, static_cast<Place>(output - answer.values)});
      next = place + 1;
      break;
    }
  }
}

// Each row gets the same numbers.
void DecoderCalls::Put(Place place, Shape shape, const std::function<int64_t(int64_t)>& number) {
  torchrun_value& value = values_[place];
  auto* const sizes = static_cast<int64_t*>(numbers_->Allocate(shape.size() * sizeof(int64_t)));
  std::copy(shape.begin(), shape.end(), sizes);
  value.shape = sizes;
  value.data = numbers_->Allocate(DataBytes(value));
  for (size_t at = 0, count = ElementCount(value); at < count; ++at) {
    const int64_t item = number(shape.empty() ? 0 : at % shape.back());
    value.dtype == TORCHRUN_INT64 ? void(static_cast<int64_t*>(value.data)[at] = item)
                                  : void(static_cast<int32_t*>(value.data)[at] = item);
  }
}

int64_t DecoderCalls::Feed(const int64_t* ids, int64_t count) {
  const auto example_shape = [&](Place place) { return ShapeOf(example_->values[1 + place]); };
  const auto with_columns = [&](Place place, int64_t columns) {
    Shape shape = example_shape(place);
    shape.back() = columns;
    return shape;
  };
  numbers_ = std::make_unique<Result>();
  Put(*tokens_, with_columns(*tokens_, count), [&](int64_t column) { return ids[column]; });
  for (const Place place : positions_) {
    values_[place].integer = position_;
    if (values_[place].kind != TORCHRUN_TENSOR) continue;
    const Shape shape = example_shape(place);
    const bool is_for_each = !shape.empty() && shape.back() == example_shape(*tokens_).back();
    Put(place, is_for_each ? with_columns(place, count) : shape,
        [&](int64_t column) { return position_ + (is_for_each ? column : 0); });
  }
  const int64_t end = position_ + count;
  if (mask_)
    Put(*mask_, grows_ ? with_columns(*mask_, end) : example_shape(*mask_),
        [&](int64_t column) { return column < end; });

  const auto answer = std::make_shared<Result>();
  model_.Call(settings_.method.c_str(), {values_.data(), static_cast<int64_t>(values_.size())}, *answer,
              /*are_donated=*/true);
  position_ = end;
  for (size_t i = 0; i < caches_.size(); ++i) {
    if (caches_[i].output >= static_cast<Place>(answer->count))
      throw BadInput("The model's outputs change from one call to the next.", kWhatDecodersTake);
    const torchrun_value& output = answer->values[caches_[i].output];
    if (output.data == values_[caches_[i].argument].data) continue;
    values_[caches_[i].argument] = output;
    owners_[i] = answer;
  }
  return LikeliestIn(LogitsIn(*answer));
}

}  // namespace torchrun
