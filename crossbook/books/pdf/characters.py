"""Repair of the characters in a line."""

import re
import unicodedata

WORD = re.compile(r"[^\W\d_]{2}|[\u3040-\u9fff]")
"""Enough letters to tell words from numbers and formulas."""

RIGHT_TO_LEFT_WORD = re.compile("[\u05b0-\u05ea\u0620-\u065f\u066e-\u06d3\ufb1d-\ufdff\ufe70-\ufefc]{2,}")

ACCENTS = {
    "¨": "\u0308",
    "´": "\u0301",
    "`": "\u0300",
    "ˆ": "\u0302",
    "˜": "\u0303",
    "¸": "\u0327",
    "ˇ": "\u030c",
    "˘": "\u0306",
    "˚": "\u030a",
    "˝": "\u030b",
    "˙": "\u0307",
    "˛": "\u0328",
    "¯": "\u0304",
    # Bitmap fonts have no Unicode map, and give their accents by their places in the font.
    "\x7f": "\u0308",
    "\x13": "\u0301",
    "\x12": "\u0300",
    "\x18": "\u0327",
}
"""The combining form of each accent that TeX sets as a character of its own."""

# Ligatures, the joined forms of Arabic letters, and the letters of formulas that Unicode keeps once per typeface.
_VARIANTS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u0132\u0133\u210e\u2f00-\u2fd5\U0001d400-\U0001d7ff]+")
_NEEDS_CARE = re.compile("[`¨´¸ˆ˜\u0132\u0133\u210e\u2f00-\u2fd5\ufb00-\U0010ffff]")
_NO_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\xad\u200b\ue000-\uf8ff\ufeff\ufffd-\uffff]")
# A TeX font without a Unicode map gives its ligatures as control codes: at 27 in the T1 layout, at 11 in OT1.
_TEX_LIGATURES = dict(
    zip("\x1b\x1c\x1d\x1e\x1f\x0b\x0c\x0e\x0f", ["ff", "fi", "fl", "ffi", "ffl", "ff", "fi", "ffi", "ffl"], strict=True)
)
_TEX_LIGATURE = re.compile(r"[\x0b\x0c\x0e\x0f\x1b-\x1f](?:(?=[^\W\d_]{2})|(?<=[^\W\d_]{2}.)|(?<=\w.)(?=[a-z]))")
# An accent beside its letter, as text copied from TeX has it. `´` also serves as an apostrophe, and "`" as a quote.
_LOOSE_ACCENT = re.compile(
    r"¨[aeiouıAEIOU]|¸[cC]|(?<!\b[lLcCjJ])(?<!\b[qQ]u)´[eE]|(?<!\b[lLdDjJnNsS])(?<![qQ]u)´[aiıouAIOU]"
    r"|(?:(?<=[^\W\d_])|(?<!\S)(?=`[aA] [^`]*$))`[aeiıouAEIOU]|(?<=[a-z])˜[nao]|"
    r"ˆ[aeiıou](?=[a-z]{2}|t)|(?<=[a-zà-ÿ¨´`¸\ufb00-\ufb04][a-zà-ÿ])ˆ[aeiıou]|(?<=[a-zà-ÿ])ˆ[aeiıou](?=[^\W\d_]|[¨´`¸])"
)


def mend_characters(text: str) -> str:
    """Plain letters, single spaces and no control codes. Any hyphen at the end becomes a plain one."""
    if text.endswith(("\ufffe", "\xad", "\u2010")):
        text = text[:-1] + "-"
    if _NEEDS_CARE.search(text) or not text.isprintable():
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
        text = _VARIANTS.sub(lambda letters: unicodedata.normalize("NFKC", letters[0]), text)
        if not text.isprintable():
            text = _TEX_LIGATURE.sub(lambda code: _TEX_LIGATURES[code[0]], text)
            text = _NO_TEXT.sub("", " ".join(text.split()))
        text = _LOOSE_ACCENT.sub(lambda pair: accented(pair[0][1], pair[0][0]), text)
    return " ".join(unicodedata.normalize("NFC", text).split())


def accented(letter: str, accent: str) -> str:
    """TeX puts accents on an i without its dot."""
    return ("i" if letter in ("ı", "\x10") else letter) + ACCENTS[accent]
