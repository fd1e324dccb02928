"""Who is looking at a page: a stranger, the holder of a signed URL, or somebody who has signed in."""

import secrets
import time
from dataclasses import dataclass, field
from typing import Annotated, cast
from urllib.parse import quote, urlencode

from fastapi import Depends, Request, Response
from starlette.exceptions import HTTPException

from app.db.tables import Role
from app.library import Caller, Library
from app.pages.signing import sign, verify
from app.pages.strings import INTERFACE_LANGUAGES, translate
from app.service import service_of
from crossbook.languages import code_of_tag

SESSION_COOKIE = "crossbook_session"
SESSION_SECONDS = 12 * 3600
_VOTER_COOKIE = "crossbook_voter"
_CHOICE_SECONDS = 365 * 24 * 3600
_CHOICES = ("lang", "ui")


@dataclass(frozen=True, slots=True)
class Grant:
    """What a signed URL opens: a collection, or only one section of it and that section's links."""

    collection: str
    book: str = ""
    section: str = ""

    def token(self, library: Library, key: str, expires: int) -> str:
        return sign(library, key, "url", [self.collection, self.book, self.section], expires)


@dataclass(slots=True)
class Visit:
    """The query parameters `token`, `lang` and `ui` are its own, on every page."""

    request: Request
    library: Library = field(init=False)
    grant: Grant | None = None
    signed_in: bool = False

    @property
    def in_one_section(self) -> bool:
        return bool(self.grant and self.grant.section)

    @property
    def language(self) -> str | None:
        """The one that the student has chosen to read in."""
        return self._choice("lang")

    @property
    def interface(self) -> str:
        """A teacher looks at links in many languages, and the buttons should not change with them."""
        accepted = (part.partition(";")[0] for part in self.request.headers.get("accept-language", "").split(","))
        wishes = (self._choice("ui"), None if self.signed_in else self.language, *map(code_of_tag, accepted))
        return next((wish for wish in wishes if wish in INTERFACE_LANGUAGES), "en")

    @property
    def carried(self) -> dict[str, str]:
        """What every link and form passes on, since a framed page has no cookies."""
        return self._asked_choices | ({"token": self.request.query_params["token"]} if self.grant else {})

    def url(self, *parts: object, **query: object) -> str:
        """The address of a page, from its unescaped parts. None leaves a parameter out; a list repeats it."""
        path = "/".join(quote(str(part), safe=":@") for part in parts)
        parameters = {name: value for name, value in (self.carried | query).items() if value is not None}
        root = self.request.scope.get("root_path", "")
        return f"{root}/{path}?{urlencode(parameters, doseq=True)}".removesuffix("?")

    def here(self, **changes: object) -> str:
        """This page with other parameters."""
        query = self.request.query_params
        parameters = {name: query.getlist(name) for name in query} | changes
        return "?" + urlencode({name: value for name, value in parameters.items() if value is not None}, doseq=True)

    @property
    def address(self) -> str:
        """This page's own, for coming back to it."""
        path: str = self.request.scope["raw_path"].decode("latin-1")
        return path + self.here(token=None).removesuffix("?")

    def t(self, key: str, /, **values: object) -> str:
        return translate(self.interface, key, **values)

    async def identify(self) -> None:
        """A token decides alone, so that a platform's frame shows teachers what it shows students."""
        service = service_of(self.request)
        catalog = await service.catalog.current()
        caller = Caller()
        if (token := self.request.query_params.get("token")) is not None:
            statement = verify(service, catalog, "url", token)
            collection = catalog.collections.get(statement.claims[0]) if statement else None
            if statement is None or collection is None or not statement.signer.reads(collection):
                raise HTTPException(403, self.t("pages.expired"))
            self.grant, caller = Grant(*statement.claims), Caller(Role.READER, frozenset([collection.id]))
        elif session := verify(service, catalog, "session", self.request.cookies.get(SESSION_COOKIE, "")):
            self.signed_in, caller = True, session.signer
        self.library = Library(service, catalog, caller)

    def sign_in(self, response: Response, key: str) -> None:
        """`key` must be valid."""
        session = sign(self.library, key, "session", [], int(time.time()) + SESSION_SECONDS)
        self._set_cookie(response, SESSION_COOKIE, session, SESSION_SECONDS)

    def sign_out(self, response: Response) -> None:
        self._set_cookie(response, SESSION_COOKIE, "", 0)

    def remember_choices(self, response: Response) -> None:
        if self.request.headers.get("sec-fetch-dest") != "iframe":
            for name, code in self._asked_choices.items():
                self._set_cookie(response, f"crossbook_{name}", code, _CHOICE_SECONDS)

    def voter(self, response: Response) -> str:
        """A random name for this browser, which it gets with its first vote."""
        name = self.request.cookies.get(_VOTER_COOKIE, "")[:100]
        if not name:
            self._set_cookie(response, _VOTER_COOKIE, name := secrets.token_hex(16), _CHOICE_SECONDS, in_frames=True)
        return name

    @property
    def _asked_choices(self) -> dict[str, str]:
        return {name: code for name in _CHOICES if (code := code_of_tag(self.request.query_params.get(name, "")))}

    def _choice(self, name: str) -> str | None:
        return self._asked_choices.get(name) or code_of_tag(self.request.cookies.get(f"crossbook_{name}", ""))

    def _set_cookie(self, response: Response, name: str, value: str, seconds: int, *, in_frames: bool = False) -> None:
        # Behind a proxy that ends TLS, the origin of a post tells the scheme that the browser sees.
        secure = self.request.headers.get("origin", self.request.url.scheme).startswith("https")
        path = self.request.scope.get("root_path") or "/"
        # Another site's frame gets only a secure cookie that is kept apart for that site. Browsers send
        # Sec-Fetch-Site exactly where they accept secure cookies.
        apart = in_frames and "sec-fetch-site" in self.request.headers
        response.set_cookie(
            name, value, seconds, path=path, secure=secure or apart, httponly=True, samesite="none" if apart else "lax"
        )
        if apart:  # Starlette writes this attribute only from Python 3.14 on.
            header, cookie = response.raw_headers.pop()
            response.raw_headers.append((header, cookie + b"; Partitioned"))


async def _panel_visit(request: Request) -> Visit:
    return cast(Visit, request.scope["visit"])


async def _visit(request: Request) -> Visit:
    visit = await _panel_visit(request)
    if visit.in_one_section:
        raise HTTPException(403, visit.t("pages.panel_only"))
    return visit


Visitor = Annotated[Visit, Depends(_visit)]
"""For routes of a `page_router`."""
PanelVisitor = Annotated[Visit, Depends(_panel_visit)]
"""Also admits a grant for one section. Its library is the whole collection, so the route must keep to the grant."""
