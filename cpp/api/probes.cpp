#include "api/probes.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_qr.h>
#include <ATen/ops/linalg_solve.h>
#include <ATen/ops/linalg_svd.h>
#include <ATen/ops/real.h>
#include <ATen/ops/zeros.h>
#include <ATen/record_function.h>
#include <torch/csrc/jit/serialization/import.h>

#include <complex>
#include <random>
#include <set>
#include <sstream>

#include "api/bindings.h"
#include "api/environment.h"
#include "base/left_out.h"
#include "base/machine/host.h"
#include "base/machine/vector_length.h"
#include "base/model_file.h"
#include "base/text.h"
#include "kernels/check/check.h"
#include "lowering/model/convert.h"

extern "C" {
void GOMP_parallel(void (*work)(void*), void* data, unsigned threads, unsigned flags);
int omp_get_thread_num() noexcept;
}

namespace torchrun {
namespace {

using Complex = c10::complex<double>;

constexpr char kLibtorch[] = "libtorch_cpu.so";
constexpr at::ScalarType kBlasTypes[] = {at::kFloat, at::kDouble, at::kComplexFloat, at::kComplexDouble};

// Small whole numbers keep every sum exact in every type, whatever its order.
at::Tensor WholeNumbers(at::IntArrayRef shape, at::ScalarType type) {
  static std::minstd_rand random;
  const auto next = [] { return static_cast<double>(random() % 7) - 3; };
  const bool is_complex = at::isComplexType(type);
  const at::Tensor tensor = at::empty(shape, is_complex ? at::kComplexDouble : at::kDouble);
  std::generate_n(static_cast<double*>(tensor.data_ptr()), tensor.numel() * (is_complex ? 2 : 1), next);
  return tensor.to(type);
}

at::Tensor AsComplex(const at::Tensor& tensor) { return tensor.to(at::kComplexDouble).resolve_conj().contiguous(); }

// The reference, which no BLAS has a part in.
at::Tensor ProductByLoops(const at::Tensor& left, const at::Tensor& right) {
  const at::Tensor a = AsComplex(left), b = AsComplex(right);
  const int64_t rows = a.size(0), depth = a.size(1), columns = b.size(1);
  const at::Tensor product = at::zeros({rows, columns}, at::kComplexDouble);
  const Complex *x = a.data_ptr<Complex>(), *y = b.data_ptr<Complex>();
  Complex* z = product.data_ptr<Complex>();
  for (int64_t i = 0; i < rows; ++i) {
    for (int64_t k = 0; k < depth; ++k) {
      const Complex factor = x[i * depth + k];
      for (int64_t j = 0; j < columns; ++j) z[i * columns + j] += factor * y[k * columns + j];
    }
  }
  return product;
}

void ExpectWithin(double tolerance, const at::Tensor& actual, const at::Tensor& expected, const std::string& what) {
  const double error = (AsComplex(actual).flatten() - AsComplex(expected).flatten()).abs().max().item<double>();
  if (!(error <= tolerance))
    throw std::runtime_error(
        Format("%s in %s is off by %g", what.c_str(), NameOf(actual.scalar_type()).c_str(), error));
}

void ExpectExactly(const at::Tensor& actual, const at::Tensor& expected, const std::string& what) {
  ExpectWithin(0, actual, expected, what);
}

class Probes {
 public:
  explicit Probes(int threads) : threads_(threads) {}

  std::string VectorLength() const {
    // The OpenMP team that the BLAS shares. A thread that it starts later gets the lengths of one of these.
    std::vector<VectorLengths> seen(threads_, VectorLengths::OfThisThread());
    const auto look = [](void* each) {
      static_cast<VectorLengths*>(each)[omp_get_thread_num()] = VectorLengths::OfThisThread();
    };
    GOMP_parallel(look, seen.data(), threads_, 0);
    for (const VectorLengths& lengths : seen) {
      const std::string objection = ObjectionTo(lengths, VectorUnitOfBlas());
      if (!objection.empty()) throw std::runtime_error(objection);
    }
    return VectorUnitOfBlas().empty() ? "the BLAS assumes none"
                                      : Format("SVE has %d bits and SME %d", seen[0].sve, seen[0].sme);
  }

  std::string Gemm() const {
    const WithoutOneDnn guard;
    for (at::ScalarType type : kBlasTypes) {
      // Primes leave a remainder for every kernel's tile; the last is large enough to be split over threads.
      for (const auto& [m, k, n] : {std::array<int64_t, 3>{1, 1, 1}, {7, 13, 5}, {131, 67, 97}}) {
        const at::Tensor a = WholeNumbers({m, k}, type), b = WholeNumbers({k, n}, type);
        const at::Tensor expected = ProductByLoops(a, b);
        const std::string what = "a product of " + ShapeText({m, k, n});
        UseThreads(1);
        ExpectExactly(a.mm(b), expected, what);
        UseThreads(threads_);
        ExpectExactly(a.mm(b), expected, what + " on several threads");
        ExpectExactly(a.t().contiguous().t().mm(b), expected, what + ", transposed,");
      }
    }
    return Format("exact in four types, on 1 and %d threads", threads_);
  }

  std::string Gemv() const {
    const WithoutOneDnn guard;
    for (at::ScalarType type : kBlasTypes) {
      const at::Tensor a = WholeNumbers({257, 131}, type), x = WholeNumbers({131}, type), y = WholeNumbers({257}, type);
      ExpectExactly(a.mv(x), ProductByLoops(a, x.unsqueeze(1)), "a matrix-vector product");
      ExpectExactly(a.t().mv(y), ProductByLoops(a.t(), y.unsqueeze(1)), "a transposed matrix-vector product");
    }
    return "exact in four types";
  }

  std::string Dot() const {
    const WithoutOneDnn guard;
    for (at::ScalarType type : kBlasTypes) {
      for (int64_t size : {3, 1031, 20011}) {
        const at::Tensor x = WholeNumbers({size}, type), y = WholeNumbers({2 * size}, type).slice(0, 0, 2 * size, 2);
        ExpectExactly(x.dot(y), ProductByLoops(x.unsqueeze(0), y.unsqueeze(1)), "dot");
        ExpectExactly(x.vdot(y), ProductByLoops(x.conj().unsqueeze(0), y.unsqueeze(1)), "vdot");
      }
    }
    return "dot and vdot exact in four types";
  }

  std::string Solve() const {
    for (at::ScalarType type : kBlasTypes) {
      const at::Tensor a = WholeNumbers({67, 67}, type) + 300 * at::eye(67, type), x = WholeNumbers({67, 3}, type);
      const at::Tensor product = ProductByLoops(a, x);
      const at::Tensor b = (a.is_complex() ? product : at::real(product)).to(type);
      ExpectWithin(Tolerance(type), at::linalg_solve(a, b), x, "the solution of a system");
    }
    return "recovers a known solution in four types";
  }

  std::string Qr() const {
    for (at::ScalarType type : kBlasTypes) {
      const at::Tensor a = WholeNumbers({37, 23}, type);
      const auto [q, r] = at::linalg_qr(a);
      ExpectWithin(Tolerance(type), a, ProductByLoops(q, r.triu()), "Q times R");
      ExpectWithin(Tolerance(type), at::eye(23, type), ProductByLoops(q.mH(), q), "Q's orthogonality");
    }
    return "factors multiply back in four types";
  }

  std::string Svd() const {
    for (at::ScalarType type : kBlasTypes) {
      const at::Tensor a = WholeNumbers({37, 29}, type);
      const auto [u, s, vh] = at::linalg_svd(a, /*full_matrices=*/false);
      ExpectWithin(Tolerance(type), a, ProductByLoops(u * s, vh), "U times S times Vh");
      ExpectWithin(Tolerance(type), at::eye(29, type), ProductByLoops(u.mH(), u), "U's orthogonality");
    }
    return "factors multiply back in four types";
  }

  std::string Kernels() const {
    constexpr int kRounds = 8, kEmulatedRounds = 1;
    std::vector<std::string> names;
    int cases = 0;
    for (const kernels::Kernel& kernel : kernels::UsableKernels()) {
      if (kernels::Select(kernel.operation, kernel.precision) != &kernel) continue;
      cases += kernels::Check(kernel, IsEmulated() ? kEmulatedRounds : kRounds, /*seed=*/0);
      names.push_back(kernel.name);
    }
    return names.empty() ? "this CPU selects none" : Format("%d cases against float64: ", cases) + Join(names, ", ");
  }

  std::string Convolution() const {
    const at::Tensor image = WholeNumbers({2, 5, 23, 19}, at::kFloat), filters = WholeNumbers({7, 5, 5, 3}, at::kFloat);
    static bool served;
    served = false;
    const auto observer = at::addThreadLocalCallback(at::RecordFunctionCallback([](const at::RecordFunction& call) {
      served |= std::string_view(call.name()) == "aten::mkldnn_convolution";
      return std::unique_ptr<at::ObserverContext>();
    }));
    const at::Tensor actual = at::conv2d(image, filters, {}, /*stride=*/at::IntArrayRef{2, 2});
    at::removeCallback(observer);
    const at::Tensor patches = image.unfold(2, 5, 2).unfold(3, 3, 2).permute({0, 2, 3, 1, 4, 5}).reshape({-1, 75});
    ExpectExactly(actual.permute({0, 2, 3, 1}), ProductByLoops(patches, filters.reshape({7, 75}).t()), "a convolution");
    if (served != Manifest().at("mkldnn").get<bool>()) {
      throw std::runtime_error(served ? "oneDNN served it, though the manifest says it is off"
                                      : "oneDNN did not serve it, though the manifest says it is on");
    }
    return served ? "exact, served by oneDNN" : "exact, without oneDNN";
  }

  std::string TorchScript() const {
    const at::Tensor weight = WholeNumbers({67, 33}, at::kFloat), x = WholeNumbers({19, 67}, at::kFloat);
    torch::jit::Module module("Probe");
    module.register_buffer("weight", weight);
    module.define("def forward(self, x):\n  return torch.relu(torch.matmul(x, self.weight)) + 1\n");
    std::stringstream archive;
    module.save(archive);
    const at::Tensor actual = torch::jit::load(archive).forward({x}).toTensor();
    ExpectExactly(actual, at::real(ProductByLoops(x, weight)).clamp_min(0) + 1, "a model's answer");
    return "a model was saved, loaded and run";
  }

  // Comes last, since an import is bound by its first call.
  std::string BlasBinding() const {
    std::map<std::string, std::string> bound = BoundImports(kLibtorch);
    bound.merge(BoundImports("libtorchpkg_blas.so"));
    if (Definer(kLibtorch, "sgemm_") == kLibtorch) bound["sgemm_"] = kLibtorch;  // linked in statically
    if (!bound.count("sgemm_")) throw std::runtime_error("no product reached sgemm_");
    std::vector<std::string> servers;
    std::set<std::string> claimed;
    for (const auto& [file, symbols] : Manifest().at("blas_symbols").items()) {
      int calls = 0;
      for (const std::string symbol : symbols) {
        const auto found = bound.find(symbol);
        if (found == bound.end()) continue;
        if (found->second != file)
          throw std::runtime_error(symbol + " was served by " + found->second + ", but the manifest says " + file);
        claimed.insert(symbol);
        ++calls;
      }
      if (calls) servers.push_back(Format("%d by %s", calls, file.c_str()));
    }
    if (!claimed.count("sgemm_"))
      throw std::runtime_error("the manifest does not say that " + bound["sgemm_"] + " serves sgemm_");
    return "sgemm_ is in " + bound["sgemm_"] + "; routines served: " + Join(servers, ", ");
  }

 private:
  static double Tolerance(at::ScalarType type) { return c10::toRealValueType(type) == at::kFloat ? 2e-4 : 1e-12; }

  int threads_;
};

// A trimmed bundle has LAPACK only if its models need it.
std::string UnlessLeftOut(std::string (Probes::*run)() const, const Probes& probes) try {
  return (probes.*run)();
} catch (const c10::NotImplementedError& error) {
  if (LeftOutIn(error.what()).find("lacks aten::linalg_") == std::string::npos) throw;
  return "not run: it is left out of this bundle";
}

std::string FileServing(const char* symbol) { return "lib/" + (symbol ? Definer(kLibtorch, symbol) : kLibtorch); }

}  // namespace

Json RunProbes(int threads) {
  const Probes probes(std::clamp(threads, 3, 16));
  const struct {
    const char* name;
    std::string (Probes::*run)() const;
    const char* routine;  // whose library is to blame; libtorch itself where there is none
    const char* cure = nullptr;
  } kProbes[] = {
      {"vector-length", &Probes::VectorLength, "sgemm_", kVectorLengthCure},
      {"gemm", &Probes::Gemm, "sgemm_"},
      {"gemv", &Probes::Gemv, "sgemv_"},
      {"dot", &Probes::Dot, "sdot_"},
      {"solve", &Probes::Solve, "dgetrf_"},
      {"qr", &Probes::Qr, "dgeqrf_"},
      {"svd", &Probes::Svd, "dgesdd_"},
      {"convolution", &Probes::Convolution, nullptr},
      {"torchscript", &Probes::TorchScript, nullptr},
      {"kernels", &Probes::Kernels, nullptr, "Run models with --optimize none, and report this line to torchpkg."},
      {"blas-binding", &Probes::BlasBinding, nullptr},
  };
  Json results = Json::array();
  bool all_passed = true;
  for (const auto& probe : kProbes) {
    Json result = {{"name", probe.name}, {"passed", true}};
    try {
      result["detail"] = UnlessLeftOut(probe.run, probes);
    } catch (const std::exception& error) {
      result["passed"] = all_passed = false;
      result["detail"] = Condense(error.what());
      result["file"] = probe.run == &Probes::Kernels ? "lib/libtorchrun.so" : FileServing(probe.routine);
      result["cure"] = probe.cure ? probe.cure
                       : probe.routine
                           ? "Build with a BLAS that has 32-bit integers and suits this CPU (--blas, --blas-variant)."
                           : "Unset LD_PRELOAD, or make the SDK again with `torchpkg build`.";
    }
    results.push_back(result);
    if (!all_passed && probe.run == &Probes::VectorLength) break;  // a crash of the BLAS would hide this cause
  }
  return {{"passed", all_passed}, {"probes", results}};
}

}  // namespace torchrun
