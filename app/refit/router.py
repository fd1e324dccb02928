from app.access import Admin, admin_router
from app.db.tables import JobKind
from app.fields import CollectionId
from app.jobs.queueing import queue_change
from app.jobs.schemas import Job
from app.problems import problems
from app.refit.queueing import queue_refit
from app.service import Transaction

router = admin_router("Corrections")


@router.post("/collections/{id}/refit", status_code=202, responses=problems(409))
async def refit_ranker(id: CollectionId, library: Admin, db: Transaction) -> Job:
    """Fit the ranker to the collection's corrections. The weights are adopted only if they score better on
    corrections that were held back; the job's `result` has `adopted`, `before` and `after`."""
    return await queue_refit(db, library.managed_collection(id).id)


@router.delete("/collections/{id}/refit", status_code=202)
async def restore_ranker(id: CollectionId, library: Admin, db: Transaction) -> Job:
    """Link the books again with the weights that Crossbook ships with. Corrections stay."""
    return await queue_change(db, JobKind.REFIT, [library.managed_collection(id).id], weights=None)
