"""From a folder of documents to the chunks that bear on a question."""
