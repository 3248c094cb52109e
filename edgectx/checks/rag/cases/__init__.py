"""The product's own questions, and the files that hold them."""
