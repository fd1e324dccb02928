"""Templates into pages. `reader/read.html` names the file app/reader/templates/read.html."""

from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, PrefixLoader, StrictUndefined
from markupsafe import Markup, escape

from app.jobs.wording import in_language
from app.pages import FEATURES
from app.pages.assets import assets
from app.pages.strings import INTERFACE_LANGUAGES
from app.pages.visitor import Visit
from crossbook.books.display import text_html
from crossbook.books.excerpts import with_plain_formulas
from crossbook.languages import language_name, text_direction


def lang_attributes(language: str | None) -> Markup:
    return Markup('lang="{}" dir="{}"').format(language, text_direction(language)) if language else Markup('dir="auto"')


def with_maths(line: str) -> Markup:
    """A title, with its TeX as MathML."""
    if "$" not in line and "\\" not in line:
        return escape(line)
    html = text_html(" ".join(line.split())).removeprefix("<p>").removesuffix("</p>")
    return Markup(html.replace('<math display="block"', "<math"))


templates = Environment(
    loader=PrefixLoader({folder.parent.name: FileSystemLoader(folder) for folder in FEATURES.glob("*/templates")}),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals |= {"lang_attributes": lang_attributes, "language_name": language_name}
templates.globals["interface_languages"] = INTERFACE_LANGUAGES
templates.filters |= {"in_language": in_language, "maths": with_maths, "plain": with_plain_formulas}


def render(visit: Visit, template: str, /, status_code: int = 200, **context: object) -> HTMLResponse:
    """Templates also get `visit`, its `t` and `url`, and `asset`. Give `collection` to a page that is about one."""

    def asset(name: str) -> str:
        return f"{visit.request.scope.get('root_path', '')}/static/{name}?v={assets()[name].version}"

    shared = {"visit": visit, "t": visit.t, "url": visit.url, "asset": asset, "collection": None}
    response = HTMLResponse(templates.get_template(template).render(shared | context), status_code)
    visit.remember_choices(response)
    return response
