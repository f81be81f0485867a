"""PyTorch's own operator samples, in every type and with edge values, run on an SDK of any release."""
