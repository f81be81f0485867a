"""`torchpkg wheel`: PyTorch for Python, on the libraries of an SDK."""
