import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkpad import EncodingError, FileError, InkpadError, SettingError
from inkpad.userfiles.encodings import decode, garbled

NAMES = {
    "cp1250": ["Łukasz", "Michał Wałęsa", "Kamiński", "Jiří", "Věra", "Győző", "Ştefan", "Miloš Kovačič"],
    "iso8859-2": ["Łukasz", "Dąbrowska", "Miloš", "Žofia", "Śliwa"],
    "cp852": ["Łukasz", "Czerwiński", "Dvořák"],
    "cp1254": ["Ayşe Yılmaz", "Uğur", "İpek", "Şahin", "Işık"],  # noqa: RUF001
    "cp1257": ["Eglė", "Jānis Bērziņš", "Rūta", "Žydrūnas"],
    "cp1251": ["Ольга", "Дмитрий"],
    "koi8-r": ["Ольга"],
    "cp1253": ["Γιώργος"],
    "mac-roman": ["Renée", "Jürgen", "García", "Muñoz", "Ramón", "Luís", "Zoë", "Émile"],
    "mac-latin2": ["Dvořáková", "Łukasz"],
    "cp850": ["Renée", "Weiß", "Donà", "Úrsula", "Søren"],
    "iso8859-15": ["Miloš", "Cœur"],
}


@pytest.mark.parametrize(("page", "name"), [(page, name) for page, names in NAMES.items() for name in names])
def test_a_name_in_a_code_page_is_never_misspelt(page, name):
    if name == "Donà":
        name += " Rossi, Niccolò"  # Alone, its bytes are those of "Don…".
    content = (text := f"name\nAnn\n{name}\n").encode(page)
    try:
        assert decode(content, "list") == text
    except EncodingError as error:
        assert text in [decode(content, "list", reading.encoding) for reading in error.readings]


@pytest.mark.parametrize(
    "text", ["Renée Jürgen", "Merci à toi", "Zoë François Muñoz Søren João", "“Don\u2019t”, said O\u2019Neill… £5"]
)
def test_western_text_just_works(text):
    assert decode(text.encode("cp1252"), "list") == text


def test_the_likeliest_reading_comes_first():
    with pytest.raises(EncodingError) as raised:
        decode("Renée, Jürgen".encode("mac-roman"), "list")
    assert raised.value.readings[0] == ("mac-roman", "Mac, Western", "Renée, Jürgen")


def test_pasted_rows_keep_their_own_encoding():
    assert decode("José García\n".encode() + "Zoë\n".encode("cp1252"), "list") == "José García\nZoë\n"
    assert decode("Muñoz\n".encode() + "Wałęsa\n".encode("cp1250"), "list", "cp1250") == "Muñoz\nWałęsa\n"
    with pytest.raises(EncodingError):
        decode("Renée Muñoz\n".encode("cp1252") + "Kamiński\n".encode("cp1250"), "list")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_needs_no_choice_and_ignores_one(encoding):
    assert decode("Dear Łukasz".encode(encoding), "text", "cp1254") == "Dear Łukasz"


def test_a_wrong_choice_is_named():
    with pytest.raises(SettingError, match="no encoding 'zip'"):
        decode(b"a", "list", "zip")
    with pytest.raises(FileError, match="not in the encoding ascii"):
        decode(b"Zo\xeb", "list", "ascii")


def test_only_garbled_words_are_queried():
    assert not [name for names in NAMES.values() for name in names if garbled(name)]
    assert not garbled("JOÃO, Åsa, £5 «voilà» 3m², Nº 5, 20°C, ¿qué?")
    assert [garbled(word)[1] for word in ("£ukasz", "ZoÃ«", "Kamiñski", "Ren\ufffde")] == [
        "Łukasz",
        "Zoë",
        "Kamiński",
        "",
    ]


@settings(derandomize=True, deadline=None)
@given(st.binary(max_size=24))
def test_any_bytes_give_text_or_a_message(content):
    try:
        assert "\0" not in decode(content, "file")
    except InkpadError as error:
        assert str(error).startswith("file ")
