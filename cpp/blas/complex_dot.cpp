// libtorch before 2.9 passes the complex dot routines a hidden result pointer. OpenBLAS, BLIS and
// KML return by value, so the result is silently 0. The CBLAS forms mean the same everywhere.
//
// libtorch's imports are renamed to reach these. Under the plain names, a provider's own calls
// would come here too, with the other convention, and crash.

#define TORCHPKG_COMPLEX_DOT(name)                                                                              \
  extern "C" void cblas_##name##_sub(int n, const void* x, int incx, const void* y, int incy, void* result);    \
  extern "C" void torchpkg_##name##_(void* result, const int* n, const void* x, const int* incx, const void* y, \
                                     const int* incy) {                                                         \
    cblas_##name##_sub(*n, x, *incx, y, *incy, result);                                                         \
  }

TORCHPKG_COMPLEX_DOT(cdotu)
TORCHPKG_COMPLEX_DOT(cdotc)
TORCHPKG_COMPLEX_DOT(zdotu)
TORCHPKG_COMPLEX_DOT(zdotc)
