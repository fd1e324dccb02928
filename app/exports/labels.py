"""Corrections and votes as the labels that `crossbook evaluate` reads."""

from collections import defaultdict

from fastapi import Response
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from app.corrections.tracking import track_source, track_target
from app.db.grades import GRADES
from app.db.tables import CorrectionRow
from app.db.votes import TallyRow
from app.exports.downloads import attachment
from app.library import Library
from crossbook.evaluation.labels import labels_csv
from crossbook.evaluation.types import MATCH, Grades, Query


async def export_labels(library: Library, db: AsyncSession, collection_id: str, with_votes: bool) -> Response:
    judged: list[tuple[TallyRow | CorrectionRow, int]] = []
    if with_votes:
        decided = select(TallyRow).filter_by(collection_id=collection_id).where(TallyRow.helpful != TallyRow.unhelpful)
        judged += [(row, MATCH if row.helpful > row.unhelpful else 0) for row in await db.scalars(decided)]
    # Last, so that a teacher overrules the votes.
    corrections = await db.scalars(select(CorrectionRow).filter_by(collection_id=collection_id))
    judged += [(row, GRADES[row.kind]) for row in corrections]
    grades: dict[Query, Grades] = defaultdict(dict)
    for row, grade in judged:
        source, target = await track_source(library, row), await track_target(library, row)
        if not (source.gone or target.gone):
            grades[Query(source.book, source.id, target.book)][target.id] = grade
    content = labels_csv({query: dict(sorted(grades[query].items())) for query in sorted(grades)})
    return Response(content, media_type="text/csv", headers=attachment(f"{collection_id}-labels.csv"))
