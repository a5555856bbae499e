"""Short word lists that tell a name from what stands around it. All are in lower case."""

import re
from functools import lru_cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MALE_TITLES = _words("pan pana panu panem panie mr sir")
FEMALE_TITLES = _words("pani panią panna panny mrs ms miss")
PARTICLES = _words("van von der den de del della di da do dos du la le ten ter zu bin ibn al el")
MONTHS = _words("jan mar april may june july august luty marzec kwiecień maj maja lipiec sierpień")
CONJUNCTIONS = _words("i oraz lub albo and or")

_ABBREVIATED = _words(
    "mgr inż inz dr hab prof doc lek med mec adw ks red płk ppłk mjr kpt sierż dyr"
)
_GREETINGS = _words(
    "cześć czesc hej hejka witaj witam dzięki dziękuję pozdrawiam pozdrowienia pozdr poważaniem "
    "szanowny szanowna szanowni państwo państwa państwu dear hi hello hey thanks regards cheers"
)
_POSITION = re.compile(
    r"(?:wice)?(?:prezes|dyrektor|kierowni[kc]z?|profesor|doktor|mecenas|minist(?:er|r)|prezydent"
    r"|premier|burmistrz|naczelnik|inżynier|magist(?:er|r)|specjali[sś][tc]|asystent|koordynator"
    r"|konsultant|mene[dż]+er|manager|właściciel|redaktor|inspektor|referent|przewodnicząc|księgow)"
    r"k?(?:a|u|e|em|iem|owi|ie|y|i|ą|ę|o|ego|ej)?"
    # These are surnames too, but a surname does not take the vocative.
    r"|marszałku|pośle|senatorze|sędzio|wójcie|starosto|wojewodo|rektorze|dziekanie|kapitanie"
    r"|starsz[ya]|młodsz[ya]|główn[ya]|dział|director|president|senior|specialist|assistant"
    r"|engineer|analyst|counsel|professor|ceo|cfo|cto"
)
_ENGLISH = re.compile(
    r"\b(?:the|and|with|you|please|thanks|regards|hi|dear|is|was|for|of|will|has|said|wrote)\b"
)
_POLISH = re.compile(r"[ąćęłńóśźż]|\b(?:w|z|na|od|dla|nie|jest|oraz|pan\w{0,2}|hej|pozdrawiam)\b")

# Names that are also everyday words. morfeusz2 knows the Polish ones, where it is installed.
EVERYDAY_ENGLISH = _words(
    "amber angel april art august autumn baker ball banks bar bell berry best bill bird bishop "
    "black block bob bond book booth bridge brook brooks brown buck bush butler camp can carol "
    "carpenter case cash chance chase chip chuck church clay cliff cook crane cross crystal daisy "
    "dale dan dawn day dean don drew duke earl early east faith farmer field fields fish fisher "
    "ford forest foster fox frank free frost gates gene glass gold golden good grace grant gray "
    "green grey guy hall hand hardy harmony head heath hill holly hood hope house hunt hunter ivy "
    "jack joy judge july june kay key king knight lake lamb lane law lay lee lily little long "
    "love low man march mark marks marsh mason master max may miles mills min moon more nick "
    "north page park parks pat patience pearl penny pierce pool pope porter post potter power "
    "powers price prince rain ray read reed rice rich river rivers rob robin rock rod rose ruby "
    "rush sally sandy sharp shore short sky small smart snow south spring star sterling stone "
    "street strong sue summer sun swift tan victor violet wade walker wall ward waters watts "
    "weeks wells west white will winter wise wolf wood woods young"
)
EVERYDAY_POLISH = _words(
    "baran bąk biały bogaty buk burza cichy czajka czapla czarny dąb dudek gil góra góral grzyb "
    "jagoda jeleń kaczor kalina kania karp kasza kawa koń kos kot kowal kozioł krawiec król kruk "
    "kula kura kwiat kwiecień las lew lipa lipiec lis luty maj malina mały marzec motyl mróz "
    "mucha nadzieja niemiec orzeł piątek ptak róża ryba rybak sierpień sikora skała sobota sokół "
    "sosna sowa sroka styczeń szewc śliwa środa wiatr wierzba wilk wiosna wiśnia wojna wolny "
    "wrona wróbel wrzesień zając zima żaba żak żuk żuraw"
)


@lru_cache(maxsize=4096)
def is_title(word: str) -> bool:
    """Say whether a word is a form of address, a degree, a position or a greeting."""
    word = word.lower()
    return (
        word in MALE_TITLES
        or word in FEMALE_TITLES
        or word in _ABBREVIATED
        or word in _GREETINGS
        or _POSITION.fullmatch(word) is not None
    )


def introduces_name(word: str) -> bool:
    """Say whether a name is what usually follows this word: "pana", "Ms", "dr"."""
    word = word.lower()
    return word in MALE_TITLES or word in FEMALE_TITLES or word in _ABBREVIATED


def is_english(surroundings: str) -> bool:
    """Say whether text is English, where Annie is herself and not a form of Anna."""
    surroundings = surroundings.lower()
    return not _POLISH.search(surroundings) and _ENGLISH.search(surroundings) is not None


def sex_of_title(before: str) -> str:
    """Return "m" or "f" if the text ends in a title that tells, and otherwise ""."""
    words = before.lower().replace(".", " ").split()
    while words and words[-1] in _ABBREVIATED:
        words.pop()
    last = words[-1] if words else ""
    # "Panie" is also several women.
    return "f" if last in FEMALE_TITLES else "m" if last in MALE_TITLES - {"panie"} else ""
