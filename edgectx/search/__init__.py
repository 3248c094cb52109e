"""Which length to try next, and the verdict. Pure functions of settings and samples."""
