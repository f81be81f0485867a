"""Answers that depend on the CPU, the compiler or the BLAS, and so differ between two builds of one release too."""

import re

ANY = ""
VALUES = "value|NaN or infinity"
OVERFLOWS = "huge|squares overflow"
NOT_FINITE = f"{OVERFLOWS}|NaN|infinities|all edges"

# Patterns for the operator, the variation and the kind of difference.
UNSETTLED = {
    "the order of a sum decides where it overflows": (
        r"(?!rms_|instance_|.*batch_).*(mm|mv|dot|matmul|inner|linear|conv|norm|dist|attention|cov|bag|det|histogram|sum|mean|avg_pool)",
        OVERFLOWS,
        VALUES,
    ),
    "an algorithm spreads a NaN in its own way": (r".*(fft|stft|conv|lu_|qr|attention|gelu)", NOT_FINITE, VALUES),
    "the C library's complex functions and remainders": (
        r"a(sin|cos|tan)h?_?\.|fmod|remainder",
        NOT_FINITE,
        "NaN or infinity",
    ),
    "C++ does not define an integer that is out of range": (r"to\.|_to_copy|grid_sampler", NOT_FINITE, VALUES),
    "nor one that is NaN": (r"(nan)?median", "empty", "value"),
    "a step in float32 rounds a result in float64": (r".*(loss|entropy|kl_div|ldexp)", "mixed types", "value"),
    "a fused multiply-add does not overflow in the middle": (
        r"(add|sub|addcmul|lerp)_?\.",
        "all edges",
        "NaN or infinity",
    ),
    "either of two equal zeros may be chosen": (ANY, ANY, "sign of zero"),
    "the signs of eigenvectors, and a solver's factors": (r".*(eig|svd|_solve_ex)", ANY, "value"),
    "attention rounds its weights to the half type": (r".*attention_for_cpu", ANY, VALUES),
    "PyTorch leaves the loss of no samples unwritten": (r"multi.*margin_loss", "empty", VALUES),
}


def is_unsettled(call, kind):
    facts = call.operator, call.variation, kind
    return any(all(map(re.match, patterns, facts)) for patterns in UNSETTLED.values())
