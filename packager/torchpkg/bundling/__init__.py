"""`torchpkg bundle`: a user's programs with all that they need, as one folder that can be moved."""
