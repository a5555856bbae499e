import pytest

from flisak_anon.errors import BadInputError
from flisak_anon.training.generator.names import Sex
from flisak_anon.training.generator.names.pesel import read_counts

CLEAN = "IMIĘ_PIERWSZE,PŁEĆ,LICZBA_WYSTĄPIEŃ\nŁUCJA,KOBIETA,12000\nEWA,KOBIETA,5\nIDA,KOBIETA,4\n"


def read(tmp_path, content, role="first", sex=Sex.female):
    path = tmp_path / "list.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_counts(path, role, sex)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace("12000", "12\u00a0000"),
        CLEAN.replace(",", "\t"),
        CLEAN.lower(),
        "Imiona żeńskie, liczba wystąpień\n\n" + CLEAN,
        "Imiona żeńskie,,\n" + CLEAN.replace("\n", "\n,,\n\n"),
        '"Liczba","Imię"\n"11999","Łucja"\n5, Ewa\n1,ŁUCJA\n',
        CLEAN + "BRAK DANYCH,KOBIETA,90\n-,KOBIETA,90\n",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == {"Łucja": 12000, "Ewa": 5}


@pytest.mark.parametrize("header", ["Nazwisko aktualne,Liczba", "Nawisko aktualne,Liczba"])
def test_both_editions_of_the_surnames_are_read(tmp_path, header):
    assert read(tmp_path, f"{header}\nLIS-GÓRSKA,7\n", "surname") == {"Lis-Górska": 7}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header"),
        ("Nazwisko aktualne,Liczba\nNOWAK,9\n", "no header with the columns Imię"),
        (CLEAN.encode("cp1250"), "UTF-8"),
        (CLEAN + "OLA,KOBIETA,dużo\n", "Line 5 .* whole count"),
        (CLEAN + "OLA\n", "Line 5 .* whole count"),
        (CLEAN.replace("KOBIETA", "MĘŻCZYZNA"), "not a female name"),
        ("Imię,Liczba\nIDA,4\n", "no name with a count of 5"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(BadInputError, match=cause):
        read(tmp_path, content)


def test_a_missing_list_is_named_with_where_to_get_it(tmp_path):
    with pytest.raises(BadInputError, match=r"(?s)absent\.csv.*dane\.gov\.pl"):
        read_counts(tmp_path / "absent.csv", "first", Sex.male)
