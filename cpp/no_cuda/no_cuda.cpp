// What a CUDA build's profiler reaches in place of NVIDIA's libraries: a machine without a GPU.
//
// libtorch's imports are renamed to these. Under NVIDIA's names, they would take the calls of a real CUDA that the
// program loads for other work.

namespace {
constexpr int kNoDevice = 100;  // in the runtime and the driver; to the others, any number but 0 is a failure
constexpr char kReason[] = "this libtorch is for the CPU only";
}  // namespace

extern "C" int torchpkg_no_cuda() { return kNoDevice; }

extern "C" const char* torchpkg_no_cuda_text() { return kReason; }

extern "C" int torchpkg_no_cuda_write_text(int /*status*/, const char** text) {
  *text = kReason;
  return 0;
}
