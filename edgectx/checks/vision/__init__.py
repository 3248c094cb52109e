"""Whether the model reads the images in its prompt."""
