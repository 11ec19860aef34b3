"""The terms that products are indexed by, and the choice of products for a message."""

import math
import re
import string
from collections import Counter
from collections.abc import Iterable

from kefu_tools.knowledge.terms import terms
from kefu_tools.mentions.numerals import half_width
from kefu_tools.products.records import Product
from kefu_tools.shop.records import lookup_key

# A term that says what a product is, as "bag" does in "laptop bag", counts double.
_HEAD = 2
_CLOSE_TO_BEST = 0.6
_TOKEN = re.compile(r"(?<![A-Za-z0-9'’-])[A-Za-z0-9]+(?:[-_][A-Za-z0-9]+)*")
_ARTICLE = re.compile(
    r"(?:(?:^|[.!?] )A|\ba)(?= (?!(?:and|or|vs|versus|is|has|have|costs?|weighs?|with|in|[B-Zb-z])\b)[A-Za-z0-9¥$])"
    r"|\b[Ii](?=[ '’])"
)


def identifier(name: str) -> str:
    """The index term for a whole id, SKU, link or name."""
    return "=" + lookup_key(name).replace("\0", "")[:200]


def _is_code(token: str) -> bool:
    """Whether it may tell one model from another, like the C of Laptop C, or S10."""
    return token.isalpha() if len(token) == 1 else token[0].isalpha() and bool(re.search(r"[\d_-]", token))


def index_terms(product: Product) -> dict[str, int]:
    names = [half_width(name) for name in (product.name, product.name_en) if name]
    weights = dict.fromkeys(terms(" ".join(names)), 1)
    for name in names:
        weights |= {f"~{token.upper()}": 1 for token in _TOKEN.findall(name) if _is_code(token)}
        words = [term for term in terms(re.sub(r"\(.*?\)", "", name)) if term.isalpha() and len(term) > 1]
        weights |= dict.fromkeys(words[-1:], _HEAD)
    weights |= dict.fromkeys(terms(f"{product.category} {product.keywords}"), _HEAD)
    own = [product.id, *names, *(code for v in product.variants for code in (v.sku, product.code_of(v)))]
    links = [source.url for variant in product.variants for source in variant.sources if source.url]
    return {term[:201]: weight for term, weight in weights.items()} | dict.fromkeys(map(identifier, own + links), 1)


def codes(message: str) -> set[str]:
    """Index terms for the models, SKUs and links that a message may name."""
    text = _ARTICLE.sub(" ", half_width(message))
    found = {identifier(link) for link in re.findall(r"https?://[!-~]*[\w/]", text, re.ASCII)}
    for token in _TOKEN.findall(text):
        if len(token) > 2 and token.upper() in string.ascii_uppercase[:6]:
            found |= {f"~{letter}" for letter in token.upper()}
        elif _is_code(token):
            found |= {f"~{token.upper()}", identifier(token)} if len(token) > 1 else {f"~{token.upper()}"}
        elif len(token) > 4 and re.search(r"\d", token) and not token.endswith("00"):
            found.add(identifier(token))
    return found


def topics(message: str) -> set[str]:
    """Words, and pairs of Chinese characters. One character is too loose unless it stands alone: 手机 is no 扫地机."""
    found = terms(message)
    paired = "".join(term for term in found if len(term) > 1)
    return {term for term in found if len(term) > 1 or not (term.isascii() or term in paired)}


def choose(hits: Iterable[tuple[str, str, int]], total: int) -> list[str]:
    """The keys of the products that a message is about, best first, from its (product, term, weight) hits."""
    matched: dict[str, dict[str, int]] = {}
    for key, term, weight in hits:
        matched.setdefault(key, {})[term] = weight
    spread = Counter(term for found in matched.values() for term in found)
    scores = {
        key: sum(weight * math.log(1 + total / spread[term]) for term, weight in found.items() if term[0] not in "~=")
        for key, found in matched.items()
    }
    ranked = sorted(scores, key=lambda key: (-scores[key], key))
    if not ranked:
        return []
    enough, best = _CLOSE_TO_BEST * scores[ranked[0]], matched[ranked[0]]
    named = {term for term in spread if term[0] in "~="}
    # A lone letter may be a size or a unit, so it names only a product that the rest of the message fits.
    firm = named if len(named) > 1 else {term for term in named if len(term) > 2}
    if by_code := [k for k in ranked if firm & set(matched[k]) or (named & set(matched[k]) and scores[k] >= enough)]:
        return by_code
    return [
        key
        for key in ranked
        if scores[key] >= enough or any(weight == _HEAD and term not in best for term, weight in matched[key].items())
    ]
