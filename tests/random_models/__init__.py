"""Seeded random models, run on an SDK and held against Python's PyTorch. See docs/developing.md."""
