"""The `CROSSBOOK_*` environment variables; docs/cli.md describes them."""

import os
from pathlib import Path
from typing import Annotated, Literal

import platformdirs
from pydantic import BeforeValidator, Field, SecretStr, StringConstraints, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from crossbook.encoder.model import DEFAULT_MODEL
from crossbook.errors import SetupError

Origin = Annotated[str, StringConstraints(pattern=r"^https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d+)?$")]


def _split_origins(value: object) -> object:
    if isinstance(value, str):
        return [origin.rstrip("/") for origin in value.lower().replace(",", " ").split()]
    return value


def _default_data_dir() -> Path:
    return Path("/var/lib/crossbook") if os.geteuid() == 0 else platformdirs.user_data_path("crossbook")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CROSSBOOK_", env_ignore_empty=True)

    database_url: SecretStr | None = None
    database_connections: int = Field(10, ge=3)
    prepared_statements: bool = True
    data_dir: Path = Field(default_factory=_default_data_dir)
    admin_key: SecretStr | None = None
    model: str = DEFAULT_MODEL
    origins: Annotated[list[Origin], NoDecode, BeforeValidator(_split_origins)] = []
    worker_threads: int = Field(2, ge=1)
    worker_alive_file: Path | None = None
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"


def load_settings(data_dir: Path | None = None) -> Settings:
    try:
        settings = Settings()
    except ValidationError as error:
        faults = (f"CROSSBOOK_{str(fault['loc'][0]).upper()}: {fault['msg']}." for fault in error.errors())
        raise SetupError(" ".join(faults)) from None
    settings.data_dir = (data_dir or settings.data_dir).expanduser().absolute()
    return settings
