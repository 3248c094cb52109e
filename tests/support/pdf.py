"""A real PDF, with a line of text for each line given."""

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def _names(**entries):
    named = {key: NameObject(f"/{v}") if isinstance(v, str) else v for key, v in entries.items()}
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in named.items()})


def _to_unicode(meanings):
    pairs = "".join(
        f"<{ord(code):02x}> <{text.encode('utf-16-be').hex()}>\n" for code, text in meanings.items()
    )
    codes = "1 begincodespacerange <00> <ff> endcodespacerange"
    stream = DecodedStreamObject()
    stream.set_data(f"begincmap\n{codes}\n{len(meanings)} beginbfchar\n{pairs}endbfchar\nendcmap".encode())
    return stream


def write_pdf(path, pages, password=None, meanings=None):
    """`meanings` gives the text that a character of the font stands for."""
    writer = PdfWriter()
    for text in pages:
        page, content = writer.add_blank_page(600, 800), DecodedStreamObject()
        lines = "".join(f"({line}) Tj 0 -14 Td " for line in text.splitlines())
        content.set_data(f"BT /F1 11 Tf 40 760 Td {lines} ET".encode())
        font = _names(Type="Font", Subtype="Type1", BaseFont="Helvetica")
        if meanings:
            font[NameObject("/ToUnicode")] = writer._add_object(_to_unicode(meanings))
        page[NameObject("/Resources")] = _names(Font=_names(F1=font))
        page.replace_contents(content)
    if password:
        writer.encrypt(password)
    writer.write(path)
    return path
