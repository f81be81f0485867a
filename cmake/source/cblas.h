// The two CBLAS calls of oneDNN's gemm.cpp, through the Fortran symbols that PyTorch uses and every BLAS has.
#pragma once

extern "C" {
void sgemm_(const char* transpose_a, const char* transpose_b, const int* m, const int* n, const int* k,
            const float* alpha, const float* a, const int* lda, const float* b, const int* ldb, const float* beta,
            float* c, const int* ldc);
void saxpy_(const int* n, const float* alpha, const float* x, const int* x_step, float* y, const int* y_step);
}

enum CBLAS_ORDER { CblasColMajor };
enum CBLAS_TRANSPOSE : char { CblasNoTrans = 'N', CblasTrans = 'T' };

static inline void cblas_sgemm(CBLAS_ORDER, char transpose_a, char transpose_b, int m, int n, int k, float alpha,
                               const float* a, int lda, const float* b, int ldb, float beta, float* c, int ldc) {
  sgemm_(&transpose_a, &transpose_b, &m, &n, &k, &alpha, a, &lda, b, &ldb, &beta, c, &ldc);
}

static inline void cblas_saxpy(int n, float alpha, const float* x, int x_step, float* y, int y_step) {
  saxpy_(&n, &alpha, x, &x_step, y, &y_step);
}
