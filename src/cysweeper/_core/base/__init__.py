"""Memory, the GIL, threads, argument checks, and bit and vector primitives."""
