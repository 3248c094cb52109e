"""Many runs side by side: over time, and over a rack. Pure."""
