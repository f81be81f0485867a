"""`torchpkg verify`: what the manifest claims is observed, in the files and by running them."""
