"""The same scores as `SparseIndex`, from real Lucene.

Lucene has dropped coord, the query norm and the second idf factor since 4.10, and changed idf a little. Boosts and a
counting query put those back. What remains is that Lucene stores a length in one byte, rounding down by up to a ninth.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.vsm import java
from crossbook.vsm.documents import Documents
from crossbook.vsm.interpretations import Interpretation
from crossbook.vsm.phrases import Phrases
from crossbook.vsm.scoring import inverse_document_frequency

_FIELD = "contents"


class LuceneIndex:
    """Held in memory. A word is indexed as its number, so that both engines see the very same tokens."""

    def __init__(self, phrases: Phrases, documents: Documents) -> None:
        self._phrases = phrases
        self._documents = len(documents.ends)
        reader = java.DirectoryReader.open(_indexed(documents))
        self.searcher = java.IndexSearcher(reader, signature="(Lorg/apache/lucene/index/IndexReader;)V")
        self.searcher.setSimilarity(java.ClassicSimilarity())
        self._terms = [java.Term(_FIELD, str(word)) for word in range(len(phrases.words))]
        frequencies = np.array([reader.docFreq(term) for term in self._terms], np.int32)
        self.idf = inverse_document_frequency(frequencies, self._documents)
        self._new_idf = 1 + np.log((reader.getDocCount(_FIELD) + 1) / (frequencies + 1))
        words = [java.TermQuery(term) for term in self._terms]
        boosts = (self.idf**2 / self._new_idf).tolist()
        self._scoring = [java.BoostQuery(word, boost) for word, boost in zip(words, boosts, strict=True)]
        self._counting = [java.ConstantScoreQuery(word) for word in words]

    def clause_scores(self, interpretation: Interpretation) -> sparse.csr_array:
        runs = self._phrases.word_runs
        scores = self.search(self.clause(run, interpretation) for run in runs)
        if interpretation == "find_any":
            matched = self.search(boolean((self._counting[word] for word in set(run)), "SHOULD") for run in runs)
            scores = scores.multiply(matched).multiply(1 / self._phrases.phrase_words.sum(axis=1))
        return scores.tocsr()

    def clause(self, words: tuple[int, ...], interpretation: Interpretation) -> Any:
        """The Lucene query for one phrase."""
        if interpretation != "find_phrase":
            occur = "MUST" if interpretation == "find_all" else "SHOULD"
            return boolean((self._scoring[word] for word in set(words)), occur)
        builder = java.PhraseQueryBuilder()
        for word in words:
            builder.add(self._terms[word])
        boost = self.idf[list(words)].sum() ** 2 / self._new_idf[list(words)].sum()
        return java.BoostQuery(builder.build(), float(boost))

    def search(self, queries: Iterable[Any]) -> sparse.csc_array:
        """(document x query)"""
        hits = [self._hits(query) for query in queries]
        documents, scores = np.concatenate([np.empty((0, 2)), *hits]).T
        starts = np.cumsum([0, *map(len, hits)])
        shape = self._documents, len(hits)
        return sparse.csc_array((scores.astype(np.float32), documents.astype(np.int32), starts), shape=shape)

    def _hits(self, query: Any) -> NDArray[np.float64]:
        """(hit x document and score)"""
        found = self.searcher.search(query, self._documents).scoreDocs
        return np.array([(hit.doc, hit.score) for hit in found], float).reshape(-1, 2)


def boolean(clauses: Iterable[Any], occur: str) -> Any:
    builder = java.BooleanQueryBuilder()
    for clause in clauses:
        builder.add(clause, getattr(java.Occur, occur))
    return builder.build()


def _indexed(documents: Documents) -> Any:
    # The gap keeps a phrase from running from one text into the next.
    analyzer = java.CustomAnalyzer.builder().withTokenizer("whitespace").withPositionIncrementGap(1).build()
    config = java.IndexWriterConfig(analyzer)
    config.setSimilarity(java.ClassicSimilarity())
    # This policy merges only adjacent segments, so Lucene's document numbers stay ours.
    config.setMergePolicy(java.LogDocMergePolicy())
    directory = java.ByteBuffersDirectory()
    writer = java.IndexWriter(directory, config)
    texts = [" ".join(map(str, text.tolist())) for text in np.split(documents.words, np.cumsum(documents.sizes)[:-1])]
    for first, end in enumerate(documents.ends):
        document = java.Document()
        for text in texts[first:end]:
            document.add(java.TextField(_FIELD, text, java.Store.NO))
        writer.addDocument(document)
    writer.close()
    return directory
