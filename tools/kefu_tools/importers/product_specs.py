"""Which of a product table's other columns are specs. Specs reach customers, and the rest must not."""

import html
import re
import unicodedata
from decimal import Decimal

from kefu_tools.importers import values
from kefu_tools.importers.columns import split_unit
from kefu_tools.importers.tables import Row
from kefu_tools.mentions.numerals import plain
from kefu_tools.products.measures import UNIT, UNITS, spec_names

# The shop's own business, another price, a storefront's plumbing, or what a customer has to pay for.
_PRIVATE = re.compile(
    r"cost|margin|profit|supplier|wholesale|internal|\bnotes?\b|remark|price|image|^(?:variant|seo|google|included) "
    r"|^(?:gift card|stock|url)$|linked to|\bid$| at$|inventory|^meta:|\btax|fulfil|password|licen[cs]e key"
    r"|download(?! speed)|成本|价|利润|毛利|供应商|供货|内部|备注|图片|主图|下载(?!速)|提取码|卡密",
    re.IGNORECASE,
)
# Who sells or keeps it, and how to reach them or sign in as them.
_PERSONAL = re.compile(
    r"(?<!best )\bseller|merchant|user ?(?:name|id)|\blog ?in\b|\baccount|e-?mail|\bowner|token|secret|api key"
    r"|(?:created|updated|modified|edited|added|listed) by|^(?:user|contact|phone|tel|telephone|mobile|whatsapp)$"
    r"|contact (?:name|person|number|details)|(?:vendor|contact|shop|store) (?:phone|contact|address)|commission"
    r"|(?:phone|mobile) (?:number|no\b)|卖家|商家|掌柜|[账帐][号户]|用户名|登录|密码|密钥|联系|电话$|手机号|邮箱|旺旺"
    r"|微信号|(?:负责|创建|操作|修改|录入)人|采购|佣金",
    re.IGNORECASE,
)
_LINK_OR_RECORD = re.compile(r'://|^www\.|^\[?\{"|\w@[a-zA-Z\d-]+\.[a-zA-Z]{2}')
_DECLARED = re.compile(r"^(?:variants\.)?specs\.", re.IGNORECASE)
# Other namespaces belong to apps.
_METAFIELD = re.compile(
    r"(.*?) ?\(product\.metafields\.(?:custom|shopify|descriptors|facts|my_fields)\.([\w-]+)\)", re.IGNORECASE
)
_NO_VALUE = re.compile(r"\W*|n/a|nan|inf|#[A-Z/0]+[!?]|#N/A", re.IGNORECASE)
_EXPONENT = re.compile(r"\d(?:\.\d+)?E[+-]\d\d")
_UNIT_IN_NAME = re.compile(rf"(.+?)[ _/]({UNIT})", re.IGNORECASE)
_FIGURE_AND_UNIT = re.compile(rf"(\d[\d.,' ]*?)( ?(?:{UNIT}))?", re.IGNORECASE)


def one_line(cell: str) -> str:
    """Less the HTML that storefronts leave in their text."""
    return " ".join(html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", " ", cell)).split())


def spec_name(cell: str) -> str:
    """An option's name, less the ways in which it may be typed."""
    return unicodedata.normalize("NFKC", cell).rstrip(".。:")


def is_private(header: str, cell: str) -> bool:
    """Under any header, a link may be to a paid download, and an e-mail address may be a login."""
    name = re.sub(r"_|(?<=[a-z])(?=[A-Z][a-z])", " ", header)
    return bool(_PRIVATE.search(name) or _PERSONAL.search(name) or _LINK_OR_RECORD.search(cell))


def _figure(row: Row, header: str, digits: str, unit: str) -> str:
    """The digits with a decimal point and no grouping, whichever way the file writes numbers."""
    marks = ["."] if isinstance(digits, values.Number) else values.decimal_marks(digits)
    if len(marks) == 2 and re.search("[.,]", digits):
        # 1,355 g is grouped, but 1,355 kg is likelier a decimal comma than a tonne: only the file can tell.
        doubtful = "," in digits and UNITS.get(unit.lower(), ("", 1))[1] > 1
        mark = row.header.spelling.decimal_mark
        marks = [] if doubtful and mark != "," else [mark or "."]
    if not marks:
        raise row.error(f'{header} "{digits}" is not clear as a number: write it like 1234.5')
    return re.sub(rf"[^\d{marks[0]}]", "", digits).replace(",", ".")


def _spec(row: Row, header: str, cell: str) -> tuple[str, str]:
    """`重量(kg)` or `weight_kg` over `1,35` is the spec `重量` or `weight` with the value `1.35 kg`."""
    name, unit = split_unit(_DECLARED.sub("", header).removeprefix("variants."))
    if not unit and (found := _UNIT_IN_NAME.fullmatch(name)):
        name, unit = found.groups()
    name = one_line(name.replace("_", " "))
    if _EXPONENT.fullmatch(cell):
        cell = values.Number(plain(Decimal(cell)))
    measured = _FIGURE_AND_UNIT.fullmatch(unicodedata.normalize("NFKC", cell))
    if not measured or not (unit or measured[2]):
        return name, one_line(cell)
    unit = measured[2] or f" {unit}"
    return name, _figure(row, header, cell if isinstance(cell, values.Number) else measured[1], unit.strip()) + unit


def _public_name(row: Row, header: str, cell: str) -> str | None:
    """A platform and its plug-ins keep adding columns, so in an export only those known to be specs are."""
    if metafield := _METAFIELD.fullmatch(unicodedata.normalize("NFKC", header)):
        return None if any(is_private(part, cell) for part in metafield.groups()) else metafield[1] or metafield[2]
    known = _DECLARED.match(header) or split_unit(header)[0].strip().lower() in spec_names()
    foreign = row.header.columns.name or "metafields." in header.lower()
    return None if is_private(header, cell) or (foreign and not known) else header


def column_specs(row: Row, left_out: dict[str, None]) -> dict[str, str]:
    """The headers that are kept from customers are added to `left_out`."""
    specs: dict[str, str] = {}
    for header, cell in row.others().items():
        if (name := _public_name(row, header, cell)) is None:
            left_out[header] = None
        elif not _NO_VALUE.fullmatch(cell):
            specs.update([_spec(row, name, cell)])
    return specs
