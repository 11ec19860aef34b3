import sys
from pathlib import Path
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.annotations import Link
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from kefu_tools.contract.errors import DataError
from kefu_tools.importers import packed
from kefu_tools.importers.documents import read_document
from kefu_tools.importers.sections import Block, passages_of, tidy
from tests.tools.knowledge.shelves import write


def read(path):
    return [(passage.section, passage.text) for passage in passages_of(read_document(path), path.name)]


def test_markdown_is_cut_at_its_headings_and_loses_its_markup():
    text = """---\ntitle: Help\n---\nWelcome.\n\n## Fees\nIt costs ~~$9~~ **$5**, see [this](https://shop.example/fees).

| Zone | Days |\n|--|--|\n| North | 2 |

### Steps\n1. Pack it.\n\n2. Send it.\n\n```\n# no heading\n```\n##退货\n七天\n内。"""
    assert read(write("a.md", text)) == [
        ("Help", "Welcome."),
        ("Help › Fees", "It costs $5, see this (https://shop.example/fees).\nZone: North; Days: 2"),
        ("Help › Fees › Steps", "1. Pack it.\n2. Send it.\n# no heading"),
        ("Help › 退货", "七天内。"),
    ]


@pytest.mark.parametrize(("encoding", "newline"), [("gbk", "\r\n"), ("utf-16", "\n"), ("utf-8-sig", "\r")])
def test_encodings_and_line_endings_make_no_difference(encoding, newline):
    path = write("a.md", f"# 退货政策{newline}签收后七天内可以退货。", encoding)
    assert read(path) == [("退货政策", "签收后七天内可以退货。")]


def test_html_gives_what_a_reader_sees_less_the_menus():
    page = """<html><head><title>Help</title><style>p {}</style></head><body><nav>Home</nav><script>x()</script>
    <h2>Fees</h2><div>Tea &amp; <b>cake</b><br>cost $5.</div><p hidden>Old.</p><!-- note -->
    <details><summary>Why?</summary>Because.</details><footer>© Shop</footer></body></html>"""
    assert read(write("a.html", page)) == [("Help › Fees", "Tea & cake\ncost $5."), ("Help › Fees › Why?", "Because.")]


def test_plain_text_has_its_headings_recognised():
    text = (
        "Fees\n====\nShipping costs\nfive dollars.\n\nPhone: 555 0100\n\nCan I return it?\nYes.\n- Pack it\n- Send it"
    )
    assert read(write("a.txt", text)) == [
        ("Fees", "Shipping costs five dollars.\nPhone: 555 0100"),
        ("Can I return it?", "Yes.\n- Pack it\n- Send it"),
    ]


def test_a_word_file_keeps_its_headings_and_tables():
    document = docx.Document()
    document.add_heading("Help", 1)
    document.add_paragraph().add_run("Fees").bold = True
    document.add_paragraph("Shipping costs $5.")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("North", "2 days"), strict=True):
        cell.text = text
    document.save("a.docx")
    assert read(Path("a.docx")) == [("Help › Fees", "Shipping costs $5.\nNorth; 2 days")]


def write_pdf(path, *pages):
    def dictionary(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer = PdfWriter()
    font = dictionary(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for lines in pages:
        page, stream = writer.add_blank_page(600, 800), StreamObject()
        stream.set_data(f"BT /F 12 Tf 14 TL 50 700 Td {' '.join(f'({line}) Tj T*' for line in lines)} ET".encode())
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F=font))
        page.replace_contents(stream)
    writer.write(path)
    return Path(path)


@pytest.mark.filterwarnings("error")
def test_a_pdf_is_cited_by_page_and_heading():
    path = write_pdf("a.pdf", ["Fees", "Shipping costs", "five dollars.", "Returns", "Within 30 days."], ["Or 60."])
    assert read(path) == [
        ("p. 1 › Fees", "Shipping costs five dollars."),
        ("p. 1 › Returns", "Within 30 days."),
        ("p. 2 › Returns", "Or 60."),
    ]


@given(st.lists(st.tuples(st.text("ab .退货。", max_size=30), st.integers(1, 80)), max_size=5))
def test_cutting_into_passages_loses_nothing_and_leaves_none_long(paragraphs):
    texts = [tidy(text * times) for text, times in paragraphs]
    passages = passages_of(map(Block, texts), "a.txt")
    assert "".join("".join(passage.text for passage in passages).split()) == "".join("".join(texts).split())
    assert all(len(passage.text) <= 700 for passage in passages)


@given(st.lists(st.builds(Block, st.sampled_from("abcdefgh"), st.integers(0, 3)), unique_by=lambda block: block.text))
def test_a_heading_with_nothing_under_it_is_not_lost(blocks):
    kept = " ".join(f"{passage.section} {passage.text}" for passage in passages_of(blocks, "_"))
    assert all(block.text in kept for block in blocks)


def test_a_plain_files_title_heads_its_sections_and_sentences_are_not_headings():
    text = "Returns\n\n1. Window\nYou have a week.\nPack it well. Thanks\nWe pay the postage."
    assert read(write("a.txt", text)) == [
        ("Returns › 1. Window", "You have a week. Pack it well. Thanks We pay the postage.")
    ]


def write_docx(path, body):
    """A Word file with this XML ahead of its text."""
    docx.Document().save("empty.docx")
    with ZipFile("empty.docx") as empty, ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name in empty.namelist():
            archive.writestr(name, empty.read(name).replace(b"<w:body>", b"<w:body>" + body))
    return Path(path)


@pytest.mark.slow
def test_text_that_word_hides_is_not_read():
    runs = b"<w:r><w:t>Seen.</w:t></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>For staff.</w:t></w:r>"
    assert read(write_docx("a.docx", b"<w:p>%b</w:p>" % runs)) == [("", "Seen.")]


@pytest.mark.slow
def test_a_small_document_that_unpacks_large_is_refused():
    with pytest.raises(DataError, match=r"a\.docx unpacks to"):
        read(write_docx("a.docx", b"<w:p/>" * 5_000_000))
    writer = PdfWriter(clone_from=write_pdf("a.pdf", ["Fees"] * 500_000))
    writer.pages[0].compress_content_streams()
    writer.write("a.pdf")
    with pytest.raises(DataError, match=r"a\.pdf unpacks to more than the limit"):
        read(Path("a.pdf"))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_document_that_fills_the_memory_is_refused():
    padding = b"<!--%b-->" % Random(0).randbytes(1_000_000).hex().encode()
    with pytest.raises(DataError, match="limit of 700 MB"):
        read(write_docx("a.docx", padding + b"<w:p/>" * 10_000_000))


def test_a_document_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(packed, "_MOST_SECONDS", 0)
    with pytest.raises(DataError, match="takes longer than the limit"):
        read(write_pdf("a.pdf", ["Fees"]))


LONG_QUESTION = "Can I collect my order from your warehouse instead of having it delivered?"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"**Gifts?**\n\nYes.\n\n**{LONG_QUESTION}** No."),
        ("a.html", f"<p><b>Gifts?</b><br>Yes.<p><strong>{LONG_QUESTION}</strong><p>No."),
        ("a.txt", f"Gifts?\nYes.\n{LONG_QUESTION}\nNo."),
    ],
)
def test_a_question_heads_its_answer_however_long_it_is(name, text):
    assert read(write(name, text)) == [("Gifts?", "Yes."), (LONG_QUESTION, "No.")]


@pytest.mark.slow
def test_a_word_file_keeps_long_bold_questions_links_and_merged_cells():
    document = docx.Document()
    document.add_paragraph().add_run(LONG_QUESTION, "Strong")
    link = document.part.relate_to("https://s.example/map", docx.opc.constants.RELATIONSHIP_TYPE.HYPERLINK, True)
    markup = f'<w:hyperlink {docx.oxml.ns.nsdecls("w", "r")} r:id="{link}"><w:r><w:t>the map</w:t></w:r></w:hyperlink>'
    document.add_paragraph("See ")._p.append(docx.oxml.parse_xml(markup))
    table = document.add_table(2, 2)
    table.cell(0, 0).text, table.cell(1, 0).text = "North", "South"
    table.cell(0, 1).merge(table.cell(1, 1)).text = "Free"
    document.save("a.docx")
    assert read(Path("a.docx")) == [(LONG_QUESTION, "See the map (https://s.example/map)\nNorth; Free\nSouth; Free")]


@pytest.mark.slow
def test_a_notice_in_a_pages_margin_withholds_the_file():
    document = docx.Document()
    document.add_paragraph("Give SORRY50.")
    document.sections[0].footer.paragraphs[0].text = "Internal use only"
    document.save("a.docx")
    pages = [["One.", "", "Two.", "", "Codes", f"Give SORRY{n}.", "Confidential"] for n in (50, 60)]
    assert read(Path("a.docx")) == read(write_pdf("a.pdf", *pages)) == []


def test_an_html_table_fills_merged_cells_and_keeps_links():
    table = """<table><tr><th>Zone<th>Fee<th>Help<tr><td>North<td rowspan=2>$5<td><a href="mailto:n@s.example">Ask</a>
    <tr><td>South<td><a href="https://s.example/s">Read</a></table><ol start=3><li>Pay<li>Wait</ol>"""
    assert read(write("a.html", table))[0][1].splitlines() == [
        "Zone: North; Fee: $5; Help: Ask (n@s.example)",
        "Zone: South; Fee: $5; Help: Read (https://s.example/s)",
        "3. Pay",
        "4. Wait",
    ]


def test_a_pdf_loses_its_running_header_and_page_numbers_and_keeps_links_and_repeated_facts():
    pages = [
        ["policy.md 1/5/2026", "1 / 2", "Returns", "Use this form.", "Not for sale items.", "Acme - Page 1"],
        ["policy.md 1/5/2026", "2 / 2", "It takes 2 days.", "Not for sale items.", "Acme - Page 2"],
    ]
    writer = PdfWriter(clone_from=write_pdf("a.pdf", *pages))
    writer.add_annotation(0, Link(rect=(70, 655, 130, 668), url="https://s.example/form"))
    writer.write("a.pdf")
    assert read(Path("a.pdf")) == [
        ("p. 1 › Returns", "Use this form (https://s.example/form). Not for sale items."),
        ("p. 2 › Returns", "It takes 2 days. Not for sale items."),
    ]


@pytest.mark.parametrize(
    ("name", "text", "limit"),
    [
        ("a.html", lambda: "<b>a</b>" * 100_001, "100,000 tags"),
        ("a.html", lambda: "<div>" * 300, "200 tags"),
        ("a.html", lambda: f"<table><tr><td rowspan=0 colspan=99>{'a' * 9000}" + "<tr>" * 99, "5,000,000 characters"),
        ("a.md", lambda: "*a" * 300_001, "300,000 lines and signs"),
    ],
)
def test_markup_past_a_limit_is_refused(name, text, limit):
    with pytest.raises(DataError, match=f"{name} .* the limit of {limit}"):
        read(write(name, text()))
