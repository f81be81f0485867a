"""The parts of claims.py."""
