"""`edgectx ask`: one question, followed from retrieval to its grade."""
