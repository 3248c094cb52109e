"""A conversation that fills a length turn by turn, on a cache that the engine keeps."""
