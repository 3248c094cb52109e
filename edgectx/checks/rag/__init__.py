"""The product's own questions: retrieve evidence, pack each length with it, and grade the answers."""
