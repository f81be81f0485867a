#include "plan/file/stored_weights.h"

#include "base/half.h"
#include "kernels/group_gemm.h"
#include "plan/fields.h"
#include "plan/tensor.h"

namespace torchrun::plan {
namespace {

using kernels::GemmKernel;

template <typename Number, Number (*kNarrow)(float)>
void EncodeAnywhere(const float* from, int64_t count, const kernels::Encoding& encoding, void* to) {
  for (int64_t i = 0; i < count; ++i) static_cast<Number*>(to)[i] = kNarrow(from[i] * encoding.factor);
}

// A filter with a NaN has NaN as its scale, so its bytes do not matter.
int8_t ToByte(float number) { return number > -128.5f && number < 127.5f ? std::lrint(number) : 0; }

// It multiplies nothing: it only describes the numbers and their layout.
GemmKernel StoredFormat(Precision precision, const kernels::Blocking& layout) {
  GemmKernel format{nullptr,
                    nullptr,
                    FactsOf(precision).weight_bits / 8,
                    layout.interleave,
                    layout.depth_multiple,
                    layout.column_multiple,
                    0,
                    layout.panel_columns,
                    0};
  if (precision == Precision::kBf16) format.encode = EncodeAnywhere<uint16_t, ToBfloat>;
  if (precision == Precision::kFp16 || precision == Precision::kInt8) {
    const bool is_half = precision == Precision::kFp16;
    format.encode = is_half ? EncodeAnywhere<uint16_t, ToHalf> : EncodeAnywhere<int8_t, ToByte>;
    format.scaling = is_half ? kernels::Scaling::kPeak : kernels::Scaling::kAffine;
    format.highest_weight = is_half ? kernels::kHighestHalf : kernels::kHighestByte;
  }
  return format;
}

auto LayoutOf(const GemmKernel& k) {
  return std::tie(k.number_bytes, k.interleave, k.depth_multiple, k.column_multiple, k.panel_columns, k.scaling,
                  k.highest_weight);
}

kernels::Blocking LayoutIn(const Json& spelling) {
  kernels::Blocking layout{};
  layout.panel_columns = IntegerIn(spelling.at("panel_columns"), 1, 1024);
  layout.column_multiple = IntegerIn(spelling.at("column_multiple"), 1, layout.panel_columns);
  layout.depth_multiple = IntegerIn(spelling.at("depth_multiple"), 1, 1024);
  layout.interleave = IntegerIn(spelling.at("interleave"), 1, layout.depth_multiple);
  RequireInFile(layout.depth_multiple % layout.interleave == 0, "a layout of weights is garbled");
  return layout;
}

const float* FloatsIn(const MappedFile& file, const Json& offset, int64_t count) {
  return reinterpret_cast<const float*>(BlobIn(file, offset, count * sizeof(float)));
}

void AddBlocks(const kernels::BlockPanels& panels, Json& spelling, BlobWriter& blobs) {
  spelling.update({{"block", kernels::kBlockDepth},
                   {"panel_columns", kernels::kPanelColumns},
                   {"rotated", panels.is_rotated},
                   {"blocks", blobs.Add(panels.data, panels.bytes())},
                   {"bias", blobs.Add(panels.bias, panels.panels() * kernels::kPanelColumns * sizeof(float))}});
  if (panels.bits == 4) spelling["levels"] = panels.levels;
}

kernels::BlockPanels BlocksIn(const Json& spelling, const MappedFile& file, int bits, int64_t channels,
                              int64_t filters) {
  RequireInFile((bits == 8 || bits == 4) && spelling.at("block") == kernels::kBlockDepth &&
                    spelling.at("panel_columns") == kernels::kPanelColumns,
                "a layout of weights is garbled");
  kernels::BlockPanels panels{bits, channels, filters, spelling.at("rotated"), {}};
  for (size_t i = 0; bits == 4 && i < panels.levels.size(); ++i)
    panels.levels[i] = IntegerIn(spelling.at("levels").at(i), -127, 127);
  panels.data = reinterpret_cast<const uint8_t*>(BlobIn(file, spelling.at("blocks"), panels.bytes()));
  panels.bias = FloatsIn(file, spelling.at("bias"), panels.panels() * kernels::kPanelColumns);
  return panels;
}

Json SpellingOfGroups(const kernels::GroupPanels& panels, BlobWriter& blobs) {
  const size_t list_bytes = panels.panels() * kernels::kPanelColumns * sizeof(float);
  return {{"filters", panels.outputs},
          {"taps", 1},
          {"channels", panels.inputs},
          {"bits", panels.layout.bits},
          {"panel_columns", kernels::kPanelColumns},
          {"scales_per_filter", panels.layout.groups},
          {"has_zero_points", panels.layout.has_zero_points},
          {"zero_points_fit", panels.layout.zero_points_fit},
          {"least_bytes", static_cast<int>(panels.least_bytes)},
          {"quantised", blobs.Add(panels.data, panels.bytes())},
          {"bias", blobs.Add(panels.bias, list_bytes)},
          {"sums", blobs.Add(panels.filter_sums, list_bytes)}};
}

std::shared_ptr<PackedWeights> GroupsIn(const kernels::Context& context, const Json& spelling, const MappedFile& file,
                                        int64_t filters) {
  const int64_t channels = IntegerIn(spelling.at("channels"), 1, kMostItems),
                bits = IntegerIn(spelling.at("bits"), 4, 8);
  const int64_t groups = IntegerIn(spelling.at("scales_per_filter"), 1, channels);
  RequireInFile(bits % 4 == 0 && spelling.at("panel_columns") == kernels::kPanelColumns &&
                    AreWithin({filters, channels}) && kernels::GroupPanels::Suit(channels, groups),
                "a layout of weights is garbled");
  kernels::GroupPanels panels{channels, filters,
                              kernels::GroupPanels::LayoutOf(bits, channels, groups, spelling.at("has_zero_points")),
                              static_cast<kernels::LeastBytes>(IntegerIn(spelling.at("least_bytes"), 0, 2))};
  panels.layout.zero_points_fit = spelling.at("zero_points_fit");
  panels.data = reinterpret_cast<const uint8_t*>(BlobIn(file, spelling.at("quantised"), panels.bytes()));
  panels.bias = FloatsIn(file, spelling.at("bias"), panels.panels() * kernels::kPanelColumns);
  panels.filter_sums = FloatsIn(file, spelling.at("sums"), panels.panels() * kernels::kPanelColumns);
  const Precision precision = bits == 4 ? Precision::kInt4 : Precision::kInt8;
  return std::make_shared<PackedWeights>(context, kernels::GroupWeights(panels), *kernels::SelectForGroups(precision));
}

// Filters that were quantised and are multiplied in fp32 are stored as their bytes, [filter][tap][channel].
void AddBytes(const kernels::Context& context, const Filters& filters, Json& spelling, BlobWriter& blobs) {
  const kernels::Image& image = filters.weights;
  const int64_t each = image.height * image.width * image.channels;
  const kernels::Floats numbers(context, image.images * each);
  CopyImage(context, image, {numbers.data(), image.channels});
  std::vector<int8_t> bytes(image.images * each);
  for (size_t at = 0; at < bytes.size(); ++at) bytes[at] = ToByte(numbers[at] / filters.scales[at / each]);
  const std::vector<float> no_bias(image.images);
  spelling.update({{"bytes", blobs.Add(bytes.data(), bytes.size())},
                   {"scales", blobs.Add(filters.scales, image.images * sizeof(float))},
                   {"bias", blobs.Add(filters.bias ? filters.bias : no_bias.data(), image.images * sizeof(float))}});
}

std::shared_ptr<PackedWeights> BytesIn(const kernels::Context& context, const Json& spelling, const MappedFile& file,
                                       int64_t filters, int64_t taps) {
  const bool is_depthwise = !spelling.contains("channels");
  const int64_t channels = is_depthwise ? 1 : IntegerIn(spelling["channels"], 1, kMostItems);
  const int64_t groups = is_depthwise ? 1 : IntegerIn(spelling.at("groups"), 1, filters);
  RequireInFile(filters % groups == 0 && AreWithin({filters, taps, channels}), "a layer's weights are garbled");
  const int64_t each = taps * channels;
  const auto* const bytes = reinterpret_cast<const int8_t*>(BlobIn(file, spelling["bytes"], filters * each));
  const float* const scales = FloatsIn(file, spelling.at("scales"), filters);
  const kernels::Floats numbers(context, filters * each);
  for (int64_t filter = 0; filter < filters; ++filter) {
    for (int64_t at = filter * each; at < (filter + 1) * each; ++at) numbers[at] = bytes[at] * scales[filter];
  }
  const Filters widened{kernels::Image::Dense(numbers.data(), filters, 1, taps, channels),
                        FloatsIn(file, spelling.at("bias"), filters), scales, nullptr};
  const auto weights = std::make_shared<PackedWeights>(
      context, [widened] { return widened; }, is_depthwise ? nullptr : Select(kernels::Operation::kGemm), groups);
  weights->Seal();
  return weights;
}

}  // namespace

Json WriteWeights(const kernels::Context& context, const PackedWeights& weights,
                  const std::vector<std::string_view>& features, BlobWriter& blobs) {
  const Filters filters = weights.Source();
  if (filters.in_groups) {
    const int bits = FactsOf(weights.kernel()->precision).weight_bits;
    return SpellingOfGroups(kernels::GroupWeights(context, bits, *filters.in_groups, filters.bias).panels(), blobs);
  }
  const kernels::Image& image = filters.weights;
  Json spelling = {{"filters", image.images}, {"taps", image.height * image.width}};
  if (weights.kernel()) spelling.update({{"channels", image.channels}, {"groups", weights.groups()}});
  if (filters.scales && (!weights.kernel() || weights.kernel()->precision == Precision::kFp32)) {
    AddBytes(context, filters, spelling, blobs);
    return spelling;
  }
  const auto add = [&](const char* name, const float* numbers, int64_t count) {
    if (numbers) spelling[name] = blobs.Add(numbers, count * sizeof(float));
  };
  if (!weights.kernel()) {
    const kernels::Depthwise depthwise(image, filters.bias);
    add("depthwise", depthwise.taps().data(), depthwise.taps().size());
    add("bias", depthwise.bias().data(), image.images);
    return spelling;
  }
  const Precision precision = weights.kernel()->precision;
  spelling["numbers"] = NameOf(precision);
  if (weights.kernel()->blocks) {
    AddBlocks(kernels::BlockWeights(context, FactsOf(precision).weight_bits, image, filters.bias).panels(), spelling,
              blobs);
    return spelling;
  }
  const GemmKernel format = StoredFormat(precision, kernels::BlockingToSave(precision, features));
  const float* const own_scales = precision == Precision::kInt8 ? filters.scales : nullptr;
  const kernels::Weights packed(context, format, image, filters.bias, weights.groups(), own_scales);
  const kernels::Panels& panels = packed.panels();
  spelling.update({{"panel_columns", format.panel_columns},
                   {"column_multiple", format.column_multiple},
                   {"depth_multiple", format.depth_multiple},
                   {"interleave", format.interleave},
                   {"panels", blobs.Add(panels.data, panels.bytes() - kernels::kPanelSlack)}});
  const int64_t columns = panels.groups * panels.padded_columns;
  add("bias", panels.bias, columns);
  add("scales", panels.scales, columns);
  if (precision != Precision::kInt8) return spelling;
  add("sums", panels.sums, columns);
  spelling.update(
      {{"signs", blobs.Add(packed.signs().data(), packed.signs().size())}, {"sign_bytes", packed.signs().size()}});
  return spelling;
}

std::shared_ptr<PackedWeights> ReadWeights(const kernels::Context& context, const Json& spelling,
                                           const MappedFile& file) {
  const auto size = [&](const char* name) { return IntegerIn(spelling.at(name), 1, kMostItems); };
  const int64_t filters = size("filters"), taps = size("taps");
  if (spelling.contains("quantised")) return GroupsIn(context, spelling, file, filters);
  if (spelling.contains("bytes")) return BytesIn(context, spelling, file, filters, taps);
  if (spelling.contains("depthwise")) {
    RequireInFile(AreWithin({filters, taps}), "a layer has too many weights");
    const Filters stored{{FloatsIn(file, spelling["depthwise"], filters * taps), filters, 1, taps, 1, 1, 0, filters},
                         FloatsIn(file, spelling.at("bias"), filters),
                         nullptr,
                         nullptr};
    const auto weights = std::make_shared<PackedWeights>(context, [stored] { return stored; }, nullptr);
    weights->Seal();
    return weights;
  }
  const int64_t channels = size("channels"), groups = size("groups");
  const std::optional<Precision> precision = PrecisionNamed(spelling.at("numbers").get<std::string>());
  RequireInFile(precision && filters % groups == 0 && AreWithin({filters, taps, channels}),
                "a layer's weights are garbled");
  if (spelling.contains("blocks")) {
    const kernels::BlockPanels blocks = BlocksIn(spelling, file, FactsOf(*precision).weight_bits, channels, filters);
    return std::make_shared<PackedWeights>(context, kernels::BlockWeights(blocks),
                                           *Select(kernels::Operation::kBlockGemm, *precision));
  }
  RequireInFile(FactsOf(*precision).without_blocks == precision, "a layer's weights are garbled");
  const GemmKernel format = StoredFormat(*precision, LayoutIn(spelling));
  kernels::Panels panels =
      kernels::Panels::Of(format, groups, taps * kernels::RoundUp(channels, format.depth_multiple), filters / groups);
  const int64_t columns = groups * panels.padded_columns;
  panels.data = const_cast<char*>(BlobIn(file, spelling.at("panels"), panels.bytes() - kernels::kPanelSlack));
  panels.bias = FloatsIn(file, spelling.at("bias"), columns);
  if (format.scaling != kernels::Scaling::kNone)
    panels.sums = panels.scales = FloatsIn(file, spelling.at("scales"), columns);
  std::string_view signs;
  if (precision == Precision::kInt8) {
    panels.sums = FloatsIn(file, spelling.at("sums"), columns);
    const int64_t bytes = IntegerIn(spelling.at("sign_bytes"), 0, INT64_MAX);
    signs = {BlobIn(file, spelling.at("signs"), bytes), static_cast<size_t>(bytes)};
  }
  const kernels::Kernel& kernel = *Select(kernels::Operation::kGemm, *precision);
  if (LayoutOf(*kernel.gemm) == LayoutOf(format)) {
    panels.kernel = kernel.gemm;
    return std::make_shared<PackedWeights>(context, kernels::Weights(panels, channels, signs), kernel);
  }
  const kernels::Weights stored(panels, channels, signs);
  const kernels::Floats numbers = stored.Unpack(context), bias = stored.UnpackBias(context), scales(context, filters);
  for (int64_t filter = 0; panels.scales && filter < filters; ++filter)
    scales[filter] = panels.scales[filter / panels.columns * panels.padded_columns + filter % panels.columns];
  kernels::Weights repacked(context, *kernel.gemm, kernels::Image::Dense(numbers.data(), filters, 1, taps, channels),
                            bias.data(), groups, panels.scales ? scales.data() : nullptr);
  return std::make_shared<PackedWeights>(context, std::move(repacked), kernel);
}

}  // namespace torchrun::plan
