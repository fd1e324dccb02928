"""What `crossbook worker` and `crossbook serve` start."""

import asyncio
import gc
import os
import sys

from threadpoolctl import threadpool_limits

from app.db.locating import running_database
from app.db.schema import require_current_schema
from app.logs import configure_logging
from app.settings import load_settings
from crossbook.encoder.loading import load_encoder
from crossbook.errors import SETUP_EXIT_CODE, SetupError
from worker.running import run_worker


def main() -> None:
    os.nice(10)  # On a shared machine, students' requests go first. The model's threads inherit it.
    try:
        settings = load_settings()
        configure_logging(settings.log_level)
        database = running_database(settings)
        require_current_schema(database)
        load_encoder(settings.model)
    except SetupError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(SETUP_EXIT_CODE)
    gc.freeze()  # Keeps the collection after each task short.
    # Tasks share the cores, and one BLAS thread sums in the same order on every run.
    with threadpool_limits(1, user_api="blas"):
        asyncio.run(run_worker(database, settings))


if __name__ == "__main__":
    main()
