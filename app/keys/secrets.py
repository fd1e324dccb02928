import hashlib
import secrets


def new_key() -> str:
    return f"cb_{secrets.token_urlsafe(32)}"


def key_digest(key: str) -> str:
    """Keys are 256 random bits, so a fast hash is as safe as a slow one."""
    return hashlib.sha256(key.encode()).hexdigest()
