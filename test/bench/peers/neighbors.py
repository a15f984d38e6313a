"""neighbors.py FILE QUERIES SCORE...: the same two kinds of work as drivers/neighbors.mjs, with all queries in one batch."""

import sys

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sparse_dot_topn import sp_matmul_topn
from timing import read_texts, report_repeated

texts, queries = read_texts(sys.argv[1]), int(sys.argv[2])
counter = CountVectorizer(dtype=np.float32)
counts = counter.fit_transform(texts)
tfidf = TfidfTransformer().fit(counts)
asked_texts, asked_counts = texts[-queries:], counts[-queries:]


def time_each_score(window, count):
    postings = tfidf.transform(window).T.tocsr()
    for score in map(float, sys.argv[3:]):
        report_repeated(
            queries,
            lambda: sp_matmul_topn(tfidf.transform(count()), postings, top_n=10, threshold=score, sort=True),
            lambda found: {"neighbors": found.nnz, "scores": float(found.data.sum(dtype=np.float64))},
        )


time_each_score(counts, lambda: counter.transform(asked_texts))
time_each_score(counts[:-queries], lambda: asked_counts)
