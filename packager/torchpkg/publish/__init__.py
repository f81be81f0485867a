"""Passing an SDK on: through Conan, or as an archive."""
