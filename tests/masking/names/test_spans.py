"""What the model says, and the span that should come of it."""

import pytest

from flisak_anon import Field
from tests.masking.known_names import knowing
from tests.masking.marked import hidden, mark

AS_TYPED = [
    "mgr\u00a0inż.\u00a0⟦Bożena\u202fŚledzińska⟧ pisze",
    "od ⟦Boz\u0307ena S\u0301ledzin\u0301ska⟧, dziś",
    "\ufeff⟦Bo\u200bżena Śle\u00addzińska⟧\u200b.",
    "ﬁlia… İ 𝒜 \ud800\t⟦Bożena    Śledzińska⟧  \r\n",
    "👩‍👩‍👧⟦Bożena Śledzińska⟧❤️ ⟦Bożena⟧™ ⟦Bożena⟧ℹ️ ⟦Bożena⟧¹",
    "⟦Ｂｏżｅｎａ Śledzińska⟧",
    "> > u ⟦Bożena⟧\r\n> > ⟦Śledzińska⟧ w biurze",
    ">>⟦Bożena⟧ \n>>   ⟦Śledzińska⟧",
    "⟦Bożena Śle-⟧\n> ⟦dzińska⟧ i ⟦Bożena Śle\u00ad⟧\n⟦dzińska⟧",
    "*⟦Bożena Śledzińska⟧* („⟦Bożena Śledzińska⟧”)<⟦b@example.com⟧>",
]

# What the model tags, and the text as it should be hidden.
EDGES = [
    (["Pan Jan Nowak"], "Pan ⟦Jan Nowak⟧ dzwonił"),
    (["dr hab. inż. Jan Nowak"], "dr hab. inż. ⟦Jan Nowak⟧"),
    (["Ms Socińska"], "Ask Ms ⟦Socińska⟧."),
    (["Cześć Aniu,"], "Cześć ⟦Aniu⟧, co tam?"),
    (["Peter Pan"], "To ⟦Peter Pan⟧ i tyle"),
    (["Smith's"], "⟦Smith⟧'s report"),
    (["Mike'a Smitha"], "od ⟦Mike'a Smitha⟧"),
    (["Jan Nowak Dyrektor"], "⟦Jan Nowak⟧ Dyrektor"),
    (["Jan Nowak Starszy Specjalista"], "⟦Jan Nowak⟧\nStarszy Specjalista"),
    (["Jan Nowak Biuro Obsługi"], "⟦Jan Nowak⟧\nBiuro Obsługi"),
    (["Jan Nowak, Ewa Lis"], "⟦Jan Nowak⟧, ⟦Ewa Lis⟧"),
    (["Jan Nowak Ewa Lis"], "⟦Jan Nowak⟧ ⟦Ewa Lis⟧"),
    (["Jan Nowak Ewa Lis"], "⟦Jan Nowak⟧\n⟦Ewa Lis⟧"),
    (["Jan Nowak"], "⟦Jan⟧\t⟦Nowak⟧"),
    (["Jan i Ewa"], "⟦Jan⟧ i ⟦Ewa⟧"),
    (["Ania", "Kasia"], "⟦Ania⟧ ⟦Kasia⟧"),
    (["Jan Maria Rokita"], "⟦Jan Maria Rokita⟧"),
    (["Jan", "Nowak"], "⟦Jan Nowak⟧"),
    (["Jan"], "To ⟦Jan Zabłocki⟧ z biura"),
    (["Zabłocki"], "To ⟦Piotr Zabłocki⟧ z biura"),
    (["Jan"], "⟦Jan⟧\nWarszawa"),
    (["Weroniki"], "u pani ⟦Weroniki⟧\n> ⟦Jastrzębowskiej⟧ w biurze"),
    (["Aneta Turek"], "⟦Aneta Turek-Zabłocka⟧ z Bielska-Białej"),
    (["Aneta Turek"], "⟦Aneta Turek-⟧\n⟦Zabłocka⟧"),
    (["Aneta Turek"], "⟦Aneta Turek – Zabłocka⟧ pisze"),
    (["Aneta Turek"], "⟦Aneta Turek⟧ – Kierownik, ⟦Aneta Turek⟧ – Warszawa"),
    (["Niamh", "Dowd"], "⟦Niamh⟧, to ⟦O'Dowd⟧"),
    (["Maarten", "Heide"], "⟦Maarten van der Heide⟧"),
    (["Nowak"], "od ⟦J. K. Nowak⟧, od P. ⟦Nowak⟧, z Alfa S.A. ⟦Nowak⟧"),
    (["Jan K"], "oskarżony ⟦Jan K.⟧ milczy"),
    (["H", "Ireneusz Ch"], "sędzia ⟦H.⟧ i ⟦Ireneusz Ch.⟧ milczą"),
    (["Robert Robert"], "no ⟦Robert⟧ ⟦Robert⟧ chodź"),
    (["św", "Antoni"], "oraz św. ⟦Antoni⟧"),
    ([], "uprzedź pana ⟦Kozła⟧ i dr ⟦Zabłocką⟧, a Pani Dyrektor nie. Dziękuję Panu. Mróz idzie"),
    (["Juliusza Słowackiego"], "ul. Juliusza Słowackiego, szkoła im. Juliusza Słowackiego"),
    (["Jana Nowaka"], "w im. ⟦Jana Nowaka⟧, firma.pl. ⟦Jana Nowaka⟧"),
    (["Nowicka", "Joanna"], "⟦Nowicka, Joanna⟧"),
    (["Turek-Lis", "Anna Maria"], "⟦Turek-Lis, Anna Maria⟧"),
    (["Nowicki", "Joanna"], "⟦Nowicki⟧, ⟦Joanna⟧"),
    (["Ewa Nowicka", "Joanna"], "⟦Ewa Nowicka⟧, ⟦Joanna⟧"),
    (["Nowicka", "Joanna Lis"], "⟦Nowicka⟧, ⟦Joanna Lis⟧"),
    (["Abbott", "Claire"], "⟦Abbott, Claire⟧ | Legal"),
    (["Väisänen, Tuomas"], "⟦Väisänen, Tuomas⟧ | Research"),
    (["Väisänen", "Korhonen"], "⟦Väisänen⟧, ⟦Korhonen⟧"),
    (["Kowalski, Nowak"], "⟦Kowalski⟧, ⟦Nowak⟧"),
    (["Claire, Miguel"], "⟦Claire⟧, ⟦Miguel⟧"),
    (["Xavi Qorz Yul Wexx"], "⟦Xavi Qorz⟧          ⟦Yul Wexx⟧"),
    (["Jan Qorz"], "⟦Jan          Qorz⟧"),
    (["Cz. Wieczorek"], "nieobecny: ⟦Cz. Wieczorek⟧."),
    (["Wieczorek"], "nieobecny: ⟦Wł. Wieczorek⟧."),
    (["Doktorze", "Księże Proboszczu"], "Panie Doktorze, Księże Proboszczu"),
    (["SSR Monika Lis"], "Referentem jest SSR ⟦Monika Lis⟧"),
    (["Sz. P. Jan Nowak"], "Sz. P. ⟦Jan Nowak⟧"),
    (["Sz. P"], "Sz. P. Mecenas"),
    (["Vogel"], "i. A. ⟦Vogel⟧, i.V. ⟦Vogel⟧, Lis i ⟦A. Vogel⟧, ⟦I. A. Vogel⟧"),
    (["A. Annegret Vogel"], "i. A. ⟦Annegret Vogel⟧"),
    (["M. Da Silva"], "visite avec M. ⟦Da Silva⟧"),
    (["Dupont", "Jean M"], "avec M. ⟦Dupont⟧, ⟦J.-M. Dupont⟧ et ⟦Jean M.⟧"),
    (["M. Florczak", "D. Wilson"], "pisze ⟦M. Florczak⟧ oraz ⟦D. Wilson⟧"),
    (["D. Wilson Quispe"], "firmado por D. ⟦Wilson Quispe⟧"),
    (["Oliver's grandad"], "especially ⟦Oliver⟧'s grandad"),
    (["Wojciecha", "Anny"], "w kościele św. Wojciecha, parafia pw. św. Anny"),
    (["Anny", "Marek Lis"], "w kościele św. Anny ⟦Marek Lis⟧ gra na organach"),
    (["Wojciecha Lisa"], "zeznania św. ⟦Wojciecha Lisa⟧"),
    (["Friedrich-Ebert", "Anna Lis-Ring"], "Friedrich-Ebert-Straße 24, ⟦Anna Lis-Ring⟧"),
    (["Karta Pobytu", "Xavi Qorz"], "Karta Pobytu: ⟦RP 5031946⟧\n⟦Xavi Qorz⟧: ⟦601 234 567⟧"),
    (["Najemca", "Jan Lis"], "Najemca: ⟦Jan Lis⟧"),
    (["EWA QORZ"], "|⟦E|W|A| |Q|O|R|Z⟧|"),
    (["PERSON", "EMAIL"], "<PERSON_1> i ⟦a@example.com⟧"),
]

MENTIONS = [
    "⟦Jan Kowalski⟧ pisze. ⟦Kowalskiemu⟧ odpisz, a z ⟦Janem⟧ i ⟦KOWALSKIM⟧ pogadaj.",
    "⟦Jan Kowalski⟧, czyli ⟦jan kowalski⟧: /in/⟦jan-kowalski⟧, cv_⟦kowalski⟧.pdf, miech kowalski",
    "⟦Jan Kowalski⟧ i państwo ⟦Kowalscy⟧, ⟦Kowalska⟧ też. Sent: 5 Jan 2024",
    "⟦Jan Kowalski⟧ z Kowalski Sp. z o.o. przy ul. Jana Pawła II",
    "⟦Szymon Mróz⟧. Mróz na drogach, bo mróz trzyma. Spytaj ⟦Mroza⟧ albo pana ⟦Mroza⟧.\n⟦Mróz⟧",
    "⟦Ewa Zima⟧ pisze. Zima idzie, zimą pada. UWAGA ZIMA IDZIE. hej ⟦ewa⟧",
    "⟦Marek Wilk⟧ pisze. ⟦Marek⟧ wie. Wilk to drapieżnik. ⟦Wilk Marek⟧ podpisał.",
    "⟦Will Brown⟧ wrote. Will you send the brown box to ⟦Brown⟧? I will.",
    "⟦Żaneta Jóźwik⟧: skan_⟦zaneta_jozwik⟧.pdf",
    "⟦Małgorzaty Jabłońskiej⟧: ⟦JablonskaM⟧, ⟦mjablonska⟧, ⟦malgorzatajablonska⟧, jablonka",
    "⟦Bill Byrne⟧ wrote.\n\nBill to: the tenant. Ask ⟦Bill⟧.",
    "⟦Genowefa Piatek⟧ czeka do piatku, pisz do ⟦genowefy⟧",
    "⟦Karol Rok⟧ zrobił krok",
    "⟦Olha Xyzenko⟧ i ⟦Xyzenki⟧, ⟦Olhą⟧",
]


@pytest.mark.parametrize("marked", AS_TYPED, ids=ascii)
def test_a_name_is_found_however_it_was_typed(marked):
    anonymiser = knowing("Bożena Śledzińska", tuning={"skip": ["dictionary"]})
    assert mark(anonymiser, marked) == marked


@pytest.mark.parametrize(("tagged", "marked"), EDGES)
def test_a_span_is_the_name_and_nothing_else(tagged, marked):
    assert mark(knowing(*tagged), marked) == marked


@pytest.mark.parametrize("marked", MENTIONS)
def test_other_mentions_are_hidden_but_not_words_that_look_the_same(marked):
    assert mark(knowing(hidden(marked)[0]), marked) == marked


@pytest.mark.parametrize(
    ("name", "score", "marked"),
    [
        ("Night Porter", 0.5, "Ring the ⟦Night Porter⟧ to stay a night"),
        ("Довідка", 0.5, "⟦Довідка⟧. Прошу підготувати довідку"),
        ("Qorzik", 0.9, "⟦Qorzik⟧ pisze do ⟦qorzika⟧"),
        ("Qorzik", 0.5, "⟦Qorzik⟧ pisze, a ⟦Qorzika⟧ nie ma"),
        ("Dostawcy", 0.9, "w imieniu ⟦Dostawcy⟧.\nDostawca: Alfa"),
        ("Dostawcy", 0.9, "od pana ⟦Dostawcy⟧, bo ⟦Dostawca⟧ wie"),
    ],
)
def test_a_doubtful_name_does_not_spread_to_ordinary_words(name, score, marked):
    assert mark(knowing(entities={name: ("PER", score)}), marked) == marked


def test_mentions_without_the_dictionary(without_dictionary):
    marked = "⟦Szymon Mróz⟧ i ⟦Ewa Zabłocka⟧. Mróz na drogach. ⟦Zabłockiej⟧ i ⟦Szymonowi⟧ zimno."
    assert mark(knowing("Szymon Mróz", "Ewa Zabłocka"), marked) == marked


def test_a_mention_that_the_model_takes_for_a_place_stays():
    marked = "⟦Kuba Nowak⟧ jest na Kubie"
    assert mark(knowing("Kuba Nowak", entities={"Kubie": "LOC"}), marked) == marked


def test_a_senders_own_name_outranks_the_model():
    fields = [Field("Kuba Nowak", kind="PERSON"), Field("Odbierze Kuba, a ja jestem na Kubie")]
    results = knowing(entities={"Kuba": "LOC", "Kubie": "LOC"}).mask_together(fields)
    assert results[1].text == "Odbierze <PERSON_1>, a ja jestem na Kubie"


def test_a_word_that_the_model_half_saw_joins_the_name_beside_it():
    anonymiser = knowing("Xavi", entities={"Qorz": ("PER", 0.2)})
    assert mark(anonymiser, "Xavi Qorz") == "⟦Xavi Qorz⟧"
    assert mark(anonymiser, "Xavi, a Qorz") == "⟦Xavi⟧, a Qorz"


@pytest.mark.parametrize(
    ("step", "tagged", "text", "without"),
    [
        ("titles", "Pan Nowak", "Pan Nowak", "⟦Pan Nowak⟧"),
        ("dictionary", "Jan", "Jan Zabłocki", "⟦Jan⟧ Zabłocki"),
        ("neighbours", "Turek", "Turek-Zabłocka", "⟦Turek⟧-Zabłocka"),
        ("patrons", "Reja", "ul. Reja", "ul. ⟦Reja⟧"),
        ("mentions", "Piotr", "Piotr i Piotra", "⟦Piotr⟧ i Piotra"),
    ],
)
def test_each_step_can_be_left_out(step, tagged, text, without):
    assert mark(knowing(tagged, tuning={"skip": [step]}), text) == without
    assert mark(knowing(tagged), text) != without
