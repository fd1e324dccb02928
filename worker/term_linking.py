from worker.context import Context


def link_terms(context: Context, collection_id: str) -> None:
    pass
