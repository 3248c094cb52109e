"""A runtime that is only a program. Each question is one call, which loads the model anew."""
