from app.access import Admin, admin_router
from app.fields import CollectionId
from app.jobs.schemas import Job
from app.problems import problems
from app.refit.queueing import queue_refit, queue_shipped_weights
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
    return await queue_shipped_weights(db, library.managed_collection(id).id)
