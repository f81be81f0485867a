"""`torchpkg compare`: one model on several SDKs."""
