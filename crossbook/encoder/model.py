"""The name of the default model. Light to import."""

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
DEFAULT_REVISION = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"
NO_MODEL = "none"
