"""`edgectx leaderboard`: ranks runs on SuperCLUE-RAG."""
