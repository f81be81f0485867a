"""Run by an aarch64 Python, 3.9 or later, with the folder of an installed wheel. Prints what it found, as JSON.

The references are sums of products of small whole numbers. They are exact, and no BLAS has a part in them.
"""

from __future__ import annotations

import ctypes
import json
import os
import sys
from pathlib import Path

site = Path(sys.argv[1])
sys.path.insert(0, str(site))

# `import torch` binds every function at once, and begins with this library. Only libtorch_cpu.so is opened otherwise,
# so that the loader's log shows a BLAS routine when it is called.
ctypes.CDLL(str(site / "torch/lib/libtorch_global_deps.so"), ctypes.RTLD_GLOBAL)
ctypes.CDLL(None).dlopen(bytes(site / "torch/lib/libtorch_cpu.so"), os.RTLD_LAZY)

import torch  # noqa: E402

TYPES = (torch.float32, torch.float64, torch.complex64, torch.complex128)


def whole(dtype: torch.dtype, *shape: int) -> torch.Tensor:
    real, imaginary = torch.randint(-3, 4, (2, *shape)).double()
    return (torch.complex(real, imaginary) if dtype.is_complex else real).to(dtype)


def product(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    return (a[:, :, None] * b[None]).sum(1)


def expect(actual: torch.Tensor, expected: torch.Tensor, is_exact: bool = True) -> None:
    error = (actual.flatten() - expected.flatten()).abs().max()
    if not error <= (0 if is_exact else 2e-4 if error.dtype == torch.float32 else 1e-12):
        raise ArithmeticError(f"in {actual.dtype}, it is off by {error.item():g}")


def gemm(dtype: torch.dtype) -> None:
    for rows, depth, columns in (1, 1, 1), (7, 13, 5), (131, 67, 97):
        a, b = whole(dtype, rows, depth), whole(dtype, depth, columns)
        expected = product(a, b)
        for threads in 1, 3:
            torch.set_num_threads(threads)
            expect(a @ b, expected)
            expect(a.T.contiguous().T @ b, expected)


def gemv(dtype: torch.dtype) -> None:
    for a in whole(dtype, 257, 131), whole(dtype, 131, 257).T:
        x = whole(dtype, 131)
        expect(a.mv(x), product(a, x[:, None]))


def dot(dtype: torch.dtype) -> None:
    for size in 3, 1031, 20011:
        x, y = whole(dtype, size), whole(dtype, 2 * size)[::2]
        expect(x.dot(y), (x * y).sum())
        expect(x.vdot(y), (x.conj() * y).sum())


def solve(dtype: torch.dtype) -> None:
    a, x = whole(dtype, 67, 67) + 300 * torch.eye(67), whole(dtype, 67, 3)
    expect(torch.linalg.solve(a, product(a, x)), x, is_exact=False)


def qr(dtype: torch.dtype) -> None:
    q, r = torch.linalg.qr(a := whole(dtype, 37, 23))
    expect(product(q, r.triu()), a, is_exact=False)
    expect(product(q.mH, q), torch.eye(23), is_exact=False)


def svd(dtype: torch.dtype) -> None:
    u, s, vh = torch.linalg.svd(a := whole(dtype, 37, 29), full_matrices=False)
    expect(product(u * s, vh), a, is_exact=False)
    expect(product(u.mH, u), torch.eye(29), is_exact=False)


def gradient(dtype: torch.dtype) -> None:
    x, weight = whole(dtype, 19, 67), whole(dtype, 33, 67).requires_grad_()
    torch.nn.functional.linear(x, weight).sum().real.backward()
    expect(weight.grad, x.conj().sum(0).expand(33, 67))


torch.manual_seed(0)
torch.backends.mkldnn.enabled = False  # or oneDNN would take some products from the BLAS
problems = {}
for probe in gemm, gemv, dot, solve, qr, svd, gradient:
    problems[probe.__name__] = None
    try:
        for dtype in TYPES:
            probe(dtype)
    except (ArithmeticError, RuntimeError) as error:
        problems[probe.__name__] = str(error).partition("\n")[0]
print(json.dumps({"version": str(torch.__version__), "problems": problems}))
