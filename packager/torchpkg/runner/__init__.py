"""Running models from Python, through the C++ runner of an SDK."""
