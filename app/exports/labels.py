"""Corrections and votes as the labels that `crossbook evaluate` reads."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping

from fastapi import Response
from sqlalchemy import case, select
from sqlalchemy.ext.asyncio import AsyncSession

from app.corrections.changes import corrections_in
from app.corrections.tracking import cards_by_book
from app.db.grades import GRADES
from app.db.outlines import Card
from app.db.votes import TallyRow
from app.exports.downloads import attachment
from app.library import Library
from crossbook.evaluation.labels import labels_csv
from crossbook.evaluation.types import MATCH, Grades, Query


async def export_labels(library: Library, db: AsyncSession, collection_id: str, with_votes: bool) -> Response:
    judged: list[tuple[str, str, str, str, int]] = []
    if with_votes:
        ends = TallyRow.book_id, TallyRow.identity, TallyRow.target_book_id, TallyRow.target_identity
        decided = select(*ends, case((TallyRow.helpful > TallyRow.unhelpful, MATCH), else_=0))
        judged += await db.execute(
            decided.where(TallyRow.collection_id == collection_id, TallyRow.helpful != TallyRow.unhelpful)
        )
    # Last, so that a teacher overrules the votes.
    judged += [
        (entry.book_id, entry.identity, entry.target_book_id, entry.target_identity, GRADES[entry.kind])
        for entry in await corrections_in(library, collection_id)
    ]
    cards = await cards_by_book(library, collection_id, {book for row in judged for book in (row[0], row[2])})
    return Response(
        await asyncio.to_thread(_table, judged, cards),
        media_type="text/csv",
        headers=attachment(f"{collection_id}-labels.csv"),
    )


def _table(judged: list[tuple[str, str, str, str, int]], cards: Mapping[str, Mapping[str, Card]]) -> bytes:
    grades: dict[Query, Grades] = defaultdict(dict)
    for book, identity, target_book, target_identity, grade in judged:
        source, target = cards[book].get(identity), cards[target_book].get(target_identity)
        if source and target:
            grades[Query(book, source.id, target_book)][target.id] = grade
    return labels_csv({query: dict(sorted(grades[query].items())) for query in sorted(grades)})
