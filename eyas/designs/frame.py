"""A design as a page for a frame, in which it can run nothing, load nothing and lead nowhere."""

import re

from eyas.designs.markup import kind_of

# `sandbox` gives it an origin of its own and no scripts, also when its address is opened in a tab.
POLICY = (
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)

# No policy covers the connections that a browser opens ahead for these, or for a link under the pointer.
_HINT = re.compile(r"<(?:link|meta|base)(?=[\s/>])", re.I)
_NESTED = re.compile(r"<(/?)(?:iframe|frame|object|embed)(?=[\s/>])", re.I)
_LINK = re.compile(r"<(?:a|area)(?=[\s/])", re.I)
_CENTRED = (
    "<!doctype html><style>body{margin:0;height:100vh;display:grid;place-items:center}"
    "body>svg{max-width:100vw;max-height:100vh}</style><body>"
)
_PROLOGUE = re.compile(r"\A.*?(?=<svg[\s>])", re.I | re.S)


def page(markup: str) -> str:
    """SVG is served inside HTML too, so that one parser reads it: of two `href`s, that one takes the first."""
    if kind_of(markup) == "svg":
        markup = _CENTRED + _PROLOGUE.sub("", markup)
    # `basefont` is empty, invisible and allowed in a head.
    return _LINK.sub(r'\g<0> href="#"', _NESTED.sub(r"<\1div", _HINT.sub("<basefont", markup)))
