"""Hardware backends: a project for one, its place in an SDK, and a suite that holds it against the CPU."""
