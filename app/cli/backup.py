from pathlib import Path

import click

from app.cli.options import FILE, data_dir_option


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_dir_option
def backup(file: Path, data_dir: Path | None) -> None:
    """Write everything that is stored to one file. The service may keep running."""
    from app.cli.terminal import progress_bar
    from app.db.backup import back_up
    from app.db.locating import any_database
    from app.settings import load_settings

    if not file.parent.is_dir():
        raise click.BadParameter(f"There is no folder {file.parent}.", param_hint="FILE")
    with any_database(load_settings(data_dir), create=False) as database, progress_bar("Backing up") as progress:
        back_up(database, file, progress)
    click.echo(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@click.command()
@click.argument("file", type=FILE)
@data_dir_option
def restore(file: Path, data_dir: Path | None) -> None:
    """Load a backup into a new data folder or an empty database."""
    from app.cli.terminal import progress_bar
    from app.db import backup
    from app.db.locating import any_database
    from app.settings import load_settings

    with any_database(load_settings(data_dir)) as database, progress_bar("Restoring") as progress:
        backup.restore(database, file, progress)
    click.echo(f"Restored {file}. The admin key is not part of a backup.")
