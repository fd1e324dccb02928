from worker.context import Context


def profile_collection(context: Context, collection_id: str) -> None:
    pass
