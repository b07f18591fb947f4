import zipfile


def text_of(file):
    """All that a saved file says. For a workbook, that is the XML of its parts."""
    if file.suffix != ".xlsx":
        return file.read_text(encoding="utf-8")
    with zipfile.ZipFile(file) as book:
        return b"".join(map(book.read, book.namelist())).decode()
