"""`torchpkg optimize`: from a model to a saved plan."""
