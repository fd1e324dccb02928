from worker.context import Context


def refit(context: Context, job_id: int) -> None:
    pass
