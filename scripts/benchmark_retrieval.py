"""Times indexing and search of 10,000 chunks and of ten times as many, in English and in Chinese.

    python scripts/benchmark_retrieval.py [--chunks 10000] [--language en|zh] [--corpus FILE]

Documents are drawn sentence by sentence from the default prose, or from --corpus. A number in each sentence
makes the vocabulary grow with the index, as real documents' does. Times are CPU seconds of this process.
"""

import argparse
import random
import statistics
import tempfile
import time
from itertools import islice
from pathlib import Path

from edgectx.checks.rag.retrieval.chunks import cut_into_chunks
from edgectx.checks.rag.retrieval.documents import read_documents
from edgectx.checks.rag.retrieval.lexical import terms
from edgectx.checks.rag.retrieval.retriever import Retriever
from edgectx.prompting.corpus import load_corpus
from edgectx.util.progress import Progress

CHUNK_BYTES, CHUNKS_A_FILE, QUESTIONS = 800, 100, 200
MAX_INDEX_S, MAX_SEARCH_S = 20, 0.05
# "About ten times", with room for a shared machine's noise.
MAX_GROWTH = 15


def write_documents(folder, sentences, chunks, choices):
    for number in range(chunks // CHUNKS_A_FILE):
        pages = []
        for _ in range(CHUNKS_A_FILE):
            page = ""
            while len(page.encode()) < CHUNK_BYTES:
                page += f"{choices.randrange(chunks * 5)} {choices.choice(sentences)} "
            pages.append(page.encode()[:CHUNK_BYTES].decode(errors="ignore"))
        (folder / f"{number}.txt").write_text("\f".join(pages), encoding="utf-8")


def measure(sentences, count):
    choices = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        write_documents(Path(folder), sentences, count, choices)
        began = time.process_time()
        chunks = cut_into_chunks(read_documents(Path(folder), Progress()), CHUNK_BYTES).chunks
        retriever = Retriever(chunks, Progress())
        index_s = time.process_time() - began
    asked = choices.sample(chunks, QUESTIONS)
    began, hits = time.process_time(), 0
    for chunk in asked:
        hits += chunk in retriever.search(chunk.text[: len(chunk.text) // 4], 50).candidates
    search_s = (time.process_time() - began) / QUESTIONS
    size = statistics.fmean(len(chunk.text.encode()) for chunk in chunks)
    print(
        f"{len(chunks):>8} chunks of {size:.0f} bytes: indexed in {index_s:6.2f} s, "
        f"searched in {search_s * 1000:6.2f} ms; {hits} of {QUESTIONS} found from their first quarter"
    )
    return index_s, search_s


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--chunks", type=int, default=10_000)
    parser.add_argument("--language", choices=("en", "zh"))
    parser.add_argument("--corpus", type=Path)
    arguments, met = parser.parse_args(), True
    for language in [arguments.language] if arguments.language or arguments.corpus else ["en", "zh"]:
        corpus = load_corpus(arguments.corpus, language)
        sentences = [sentence.strip() for sentence in islice(corpus.sentences(0), 20_000)]
        began = time.process_time()
        terms(sentences[0])
        start_s = time.process_time() - began
        print(f"{corpus.name}; {start_s:.2f} s more, once, to load the segmenter")
        small, large = (measure(sentences, arguments.chunks * times) for times in (1, 10))
        growth = [more / less for more, less in zip(large, small, strict=True)]
        print(f"Ten times the chunks: {growth[0]:.1f} times the indexing, {growth[1]:.1f} times the search\n")
        met &= small[0] + start_s < MAX_INDEX_S and small[1] < MAX_SEARCH_S and max(growth) < MAX_GROWTH
    raise SystemExit(not met)


if __name__ == "__main__":
    main()
