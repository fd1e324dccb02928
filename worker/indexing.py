from worker.context import Context


def index_collection(context: Context, collection_id: str) -> None:
    pass
