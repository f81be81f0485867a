"""The `source` origin: PyTorch is compiled, and the result is a raw tree like a wheel's."""
