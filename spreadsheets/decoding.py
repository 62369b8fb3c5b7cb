"""Finding out how a file's text is encoded."""

import codecs
from typing import BinaryIO

from spreadsheets.limits import TableError

BLOCK = 256 * 1024
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# What spreadsheets save besides UTF-8, likeliest first. Rarer code pages would win guesses they should not.
OTHERS = "cp1252 cp1250 cp1251 cp932 gb18030 cp949 big5 cp1253 cp1254 cp1255 cp1256 utf_16_le utf_16_be"


def _first_block_not_utf8(file: BinaryIO) -> bytes:
    while block := file.read(BLOCK) + file.readline(BLOCK):
        try:
            codecs.utf_8_decode(block, "strict", len(block) < BLOCK)
        except UnicodeDecodeError:
            return block
        if b"\0" in block:
            return block
    return b""


def is_utf8(file: BinaryIO) -> bool:
    """For a seekable file, which is left at its start."""
    other = _first_block_not_utf8(file)
    file.seek(0)
    return not other


def encoding_of(file: BinaryIO) -> str:
    """The codec for a seekable file, which is left at its start. Any but the UTF ones is a guess."""
    start = file.read(4)
    file.seek(0)
    for mark, encoding in MARKS.items():
        if start.startswith(mark):
            return encoding
    sample = _first_block_not_utf8(file)
    file.seek(0)
    if not sample:
        return "utf-8"
    from charset_normalizer import from_bytes

    guesses = from_bytes(
        sample[: len(sample) // 2 * 2] if b"\0" in sample else sample,
        cp_isolation=OTHERS.split(),
        threshold=0.5,
    )
    best = guesses.best()
    if best is None or "\0" in str(best):
        raise TableError("The file is not text in a known encoding. Save it as CSV UTF-8 or XLSX.")
    # A few accents tell the language of a table badly, so among about equally clean ones take the likeliest.
    clean = {
        name for guess in guesses if guess.chaos <= best.chaos + 0.05 for name in guess.could_be_from_charset
    }
    return next((name for name in OTHERS.split() if name in clean), best.encoding)
