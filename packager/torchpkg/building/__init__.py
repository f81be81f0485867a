"""`torchpkg build`: options become a plan, and the plan becomes a verified SDK."""
