"""Text or AMR to KB-neutral λ: spans are tagged, and then composed."""
