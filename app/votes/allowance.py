"""The rate limit on votes, which all replicas share.

A sender is counted under 16 bits of a keyed hash that changes with every period. Tens of thousands of addresses fall
into each bucket, so the table identifies nobody, and it cannot grow past that many rows.
"""

import hmac
import time
from ipaddress import IPv6Address, ip_address

from fastapi import HTTPException, Request
from sqlalchemy import case
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncSession

from app.access import caller_with, key_of
from app.db.votes import AllowanceRow
from app.keys.secrets import key_digest
from app.library import Library

PERIOD_SECONDS = 600
VOTES_PER_ADDRESS = 2_000
"""A lecture hall may share one address."""
VOTES_PER_KEY = 20_000
"""A platform votes for a whole university."""


async def spend_allowance(request: Request, library: Library, db: AsyncSession) -> None:
    key = key_of(request)
    # A page does not check this header, so a made-up key must not open an allowance of its own.
    if caller_with(key_digest(key), library.service, library.catalog) is None:
        key = ""
    sender, allowed = (key, VOTES_PER_KEY) if key else (_network_of(request), VOTES_PER_ADDRESS)
    period, elapsed = divmod(int(time.time()), PERIOD_SECONDS)
    digest = hmac.digest(library.catalog.signing_secret.encode(), f"vote {period} {sender}".encode(), "sha256")
    used = case((AllowanceRow.period == period, AllowanceRow.used + 1), else_=1)
    counted = (
        insert(AllowanceRow)
        .values(bucket=int.from_bytes(digest[:2]), period=period, used=1)
        .on_conflict_do_update(
            index_elements=[AllowanceRow.bucket], set_={"period": period, "used": used}, where=used <= allowed
        )
    )
    if await db.scalar(counted.returning(AllowanceRow.used)) is None:
        raise HTTPException(
            429,
            f"This {'key' if key else 'address'} has sent {allowed:,} votes in {PERIOD_SECONDS // 60} minutes. "
            "Try again later.",
            {"Retry-After": str(PERIOD_SECONDS - elapsed)},
        )


def _network_of(request: Request) -> str:
    host = request.client.host if request.client else ""
    try:
        address = ip_address(host)
    except ValueError:
        return host
    if isinstance(address, IPv6Address):
        # One IPv6 customer has a whole /64 to choose from.
        return str(address.ipv4_mapped or address.packed[:8].hex())
    return host
