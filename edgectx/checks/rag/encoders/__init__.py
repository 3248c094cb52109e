"""Small transformer encoders that run on the host, for retrieval and for the NLI judge."""
