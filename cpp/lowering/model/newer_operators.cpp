#include "lowering/model/newer_operators.h"

#include <ATen/core/Tensor.h>
#include <ATen/ops/stft.h>
#include <torch/csrc/jit/runtime/operator.h>
#include <torch/version.h>

#include <mutex>

#include "lowering/model/grid_operators.h"

namespace torchrun {
namespace {

// From each release's native_functions.yaml, without what only a GPU or training runs.
constexpr std::pair<const char*, const char*> kFirstReleases[] = {
    {"2.6.0",
     "_convert_weight_to_int4pack_for_cpu _weight_int4pack_mm_for_cpu _foreach_lerp.ScalarList _foreach_rsqrt "
     "_nested_from_padded_tensor"},
    {"2.7.1", "_dyn_quant_pack_4bit_weight _dyn_quant_matmul_4bit stft"},
    {"2.8.0", "randint_like.Tensor"},
    {"2.9.1", "_grouped_mm hash_tensor"},
    {"2.10.0", "rand_like.generator randint_like.generator randn_like.generator _scaled_mm_v2"},
    {"2.11.0", "_foreach_powsum.Scalar linalg__powsum"},
    {"2.12.1", "_upsample_lanczos2d_aa _foreach_clone _philox_key_split _philox_key_fold_in"},
    {"2.13.0", "_foreach_mm"},
    {"2.14.1", "linalg_matrix_sqrth linalg_polar"},
    {"2.16.0", "_upsample_inter_area2d _quantize_tensor _scaled_addmm"}};

constexpr char kLanczos[] = "aten::_upsample_lanczos2d_aa";

std::string FirstReleaseWith(const std::string& name) {
  for (const auto& [release, operators] : kFirstReleases) {
    for (const std::string& known : Split(operators, ' ')) {
      if (name == "aten::" + known || StartsWith(name, "aten::" + known + ".")) return release;
    }
  }
  return "";
}

using Arguments = at::ArrayRef<c10::IValue>;

void Define(const std::string& schema, std::function<c10::IValue(Arguments)> compute) {
  const size_t count = torch::jit::parseSchema(schema).arguments().size();
  const auto run = [=](torch::jit::Stack& stack) {
    c10::IValue result = compute(torch::jit::last(stack, count));
    torch::jit::drop(stack, count);
    stack.push_back(std::move(result));
  };
  torch::jit::registerOperator({schema, torch::jit::Operation(run), c10::AliasAnalysisKind::FROM_SCHEMA});
}

// torch.stft and F.interpolate bring these into every script that calls them.
void DefineForScripts() {
#if TORCH_VERSION_MAJOR == 2 && TORCH_VERSION_MINOR < 7
  Define(
      "aten::stft.aligned(Tensor self, int n_fft, int? hop_length, int? win_length, Tensor? window, "
      "bool normalized, bool? onesided, bool? return_complex, bool? align_to_window) -> Tensor",
      [](Arguments in) {
        if (in[8].toOptional<bool>().value_or(false)) throw UnknownOperator("The model", "aten::stft.align_to_window");
        return at::stft(in[0].toTensor(), in[1].toInt(), in[2].toOptional<int64_t>(), in[3].toOptional<int64_t>(),
                        in[4].toOptional<at::Tensor>(), in[5].toBool(), in[6].toOptional<bool>(),
                        in[7].toOptional<bool>());
      });
#endif
  if (!IsOnlyDeclared(kLanczos)) return;
  Define(kLanczos + std::string(
                        ".vec(Tensor input, int[]? output_size, bool align_corners, float[]? scale_factors) -> Tensor"),
         [](Arguments) -> c10::IValue { throw UnknownOperator("The model", kLanczos); });
}

// A scale or a zero point: a number, one in a tensor, or one for each channel.
c10::IValue Parameter(Arguments in, size_t index, bool has_axis) {
  if (!in[index].isTensor()) return in[index];
  if (!has_axis) return in[index].toTensor().item();
  const int64_t rank = in[0].toTensor().dim();
  std::vector<int64_t> shape(rank, 1);
  shape[c10::maybe_wrap_dim(in[3].toInt(), rank)] = -1;
  return in[index].toTensor().reshape(shape);
}

at::Tensor Quantise(Arguments in, bool has_axis) {
  const c10::IValue scale = Parameter(in, 1, has_axis), zero = Parameter(in, 2, has_axis);
  const at::Tensor x = in[0].toTensor().to(at::kFloat);
  const at::Tensor steps = has_axis ? x.mul(scale.toTensor().reciprocal()).round().add(zero.toTensor())
                                    : x.mul(1 / scale.toScalar().toDouble()).round().add(zero.toScalar());
  const Arguments rest = in.slice(3 + has_axis);
  return steps.clamp(rest[0].toInt(), rest[1].toInt()).to(rest[2].toScalarType());
}

at::Tensor Dequantise(Arguments in, bool has_axis) {
  const c10::IValue scale = Parameter(in, 1, has_axis), zero = Parameter(in, 2, has_axis);
  const at::ScalarType type = in.back().toOptional<at::ScalarType>().value_or(at::kFloat);
  const at::Tensor& x = in[0].toTensor();
  if (!has_axis) return x.to(type).sub(zero.toScalar()).mul(scale.toScalar());
  return (zero.isNone() ? x : x.sub(zero.toTensor())).mul(scale.toTensor()).to(type);
}

// Plans of earlier releases call these for the operators of quantized_decomposed, which the importer spells out.
void DefineQuantising() {
  const std::string limits = "int quant_min, int quant_max, int dtype";
  for (const std::string form : {"tensor(Tensor input, float scale, int zero_point, ",
                                 "tensor.tensor(Tensor input, Tensor scale, Tensor zero_point, ",
                                 "channel(Tensor input, Tensor scales, Tensor? zero_points, int axis, "}) {
    const bool has_axis = StartsWith(form, "channel");
    Define("torchrun::quantize_per_" + form + limits + ") -> Tensor",
           [=](Arguments in) { return Quantise(in, has_axis); });
    Define("torchrun::dequantize_per_" + form + limits + ", int? out_dtype=None) -> Tensor",
           [=](Arguments in) { return Dequantise(in, has_axis); });
  }
}

// The rows up to each offset times that group's matrix, as a mixture of experts has it.
c10::IValue MultiplyGroups(Arguments in) {
  const at::Tensor &rows = in[0].toTensor(), &matrices = in[1].toTensor();
  if (rows.dim() != 2 || matrices.dim() != 3 || !in[2].isTensor() || (in.size() > 3 && !in[3].isNone()))
    throw UnknownOperator("The model", "aten::_grouped_mm");
  at::Tensor product = rows.new_zeros({rows.size(0), matrices.size(2)});
  for (int64_t group = 0, start = 0; group < matrices.size(0); ++group) {
    const int64_t end = in[2].toTensor()[group].item<int64_t>();
    product.slice(0, start, end).copy_(rows.slice(0, start, end).mm(matrices[group]));
    start = end;
  }
  return product;
}

}  // namespace

void RegisterSubstitutes() {
  static std::once_flag once;
  std::call_once(once, [] {
    DefineForScripts();
    DefineQuantising();
    RegisterGridOperators();
    Define("torchrun::_grouped_mm(Tensor self, Tensor mat2, Tensor? offs=None, Tensor? bias=None) -> Tensor",
           MultiplyGroups);
    Define("torchrun::grouped_mm_fallback(Tensor input, Tensor weight, Tensor offs) -> Tensor",
           MultiplyGroups);  // of transformers
    Define(
        "torchrun::linalg__powsum(Tensor self, Scalar ord=2, int[1]? dim=None, bool keepdim=False, int? dtype=None) -> "
        "Tensor",
        [](Arguments in) {
          const at::Tensor x = in[4].isNone() ? in[0].toTensor() : in[0].toTensor().to(in[4].toScalarType());
          const std::vector<int64_t> axes = in[2].isNone() ? std::vector<int64_t>() : in[2].toIntVector();
          return x.abs().pow(in[1].toScalar()).sum(axes, in[3].toBool());
        });
  });
}

bool IsOnlyDeclared(const std::string& name) {
  return StartsWith(name, kLanczos) && !c10::Dispatcher::singleton().findSchema({kLanczos, "vec"});
}

Error UnknownOperator(const std::string& path, const std::string& name, const std::string& saved_by) {
  const std::string space = name.substr(0, name.find_first_of(":."));
  if (space == "aten" || space == "prim" || space == "quantized") {
    const std::string first = FirstReleaseWith(name);
    return OfNewerPyTorch(path + " uses " + name + ", which PyTorch " TORCH_VERSION " lacks.",
                          first.empty() ? saved_by : first);
  }
  if (space == "pt2e_quant" || space == "quant") {
    return BadInput(path + " uses torchao's " + name + ", which is written in Python.",
                    "Save program.run_decompositions() in its place.", code::kUnknownOperator);
  }
  const std::string official = space == "torchvision"  ? "torchvision/_C.so"
                               : space == "torchaudio" ? "torchaudio/lib/libtorchaudio.so"
                                                       : "";
  return BadInput(path + " uses the unknown operator or class " + name + ".",
                  !official.empty()
                      ? "Pass --load-library " + official + ", from the " + space +
                            " wheel for this CPU and PyTorch " TORCH_VERSION "."
                      : "Pass the C++ library that registers it, built against this SDK, with --load-library FILE. "
                        "One that is written in Python cannot run here.",
                  code::kUnknownOperator);
}

}  // namespace torchrun
