from flisak_anon.training.generator.names import Case, Person, Sex

MAREK = Person(Sex.male, "polish", "Marek", "Gierek", "Maruś")
ZOFIA = Person(Sex.female, "polish", "Zofia", "Kowalska", "Zosia")


def test_names():
    assert MAREK.full(Case.inst) == "Markiem Gierkiem"
    assert MAREK.full(Case.voc) == "Marku Gierek"
    assert ZOFIA.diminutive(Case.voc) == "Zosiu"
    assert ZOFIA.initial == "Z."


def test_an_unknown_form_is_none():
    person = Person(Sex.male, "foreign", "Xavier", "Brindejoux")
    assert person.full() == "Xavier Brindejoux"
    assert (person.full(Case.gen), person.diminutive(), person.adjective()) == (None, None, None)


def test_adjectives_from_surnames():
    assert [MAREK.adjective(Case.nom, agreement) for agreement in ("m", "f", "n")] == [
        "gierkowski", "gierkowska", "gierkowskie",
    ]  # fmt: skip
    assert MAREK.adjective(Case.loc, "pl") == "gierkowskich"
    assert MAREK.adjective(Case.gen, "f") == "gierkowskiej"
    assert Person(Sex.male, "polish", "Jan", "Kościuszko").adjective() == "kościuszkowski"
    assert Person(Sex.male, "polish", "Jan", "Kowalski").adjective() is None
    assert ZOFIA.adjective() is None


def test_possessive_adjectives():
    assert MAREK.adjective(Case.inst, possessive=True) == "Markowym"
    assert ZOFIA.adjective(Case.nom, "f", possessive=True) == "Zosina"
    assert Person(Sex.female, "polish", "Ewa", "Lis").adjective(possessive=True) is None
