// What the page says, as [English, Polish]. {0} and {1} stand for values.

const WORDS = {
  title: ["Hide personal data", "Ukryj dane osobowe"],
  otherLanguage: ["Polski", "English"],
  again: ["Start again", "Od nowa"],
  confirmAgain: ["Discard your corrections?", "Odrzucić wprowadzone poprawki?"],
  startTitle: ["Prepare a text or a file for sharing", "Przygotuj tekst lub plik do udostępnienia"],
  startHelp: [
    "Names, numbers and addresses are replaced by labels. You then check the result and correct it. Nothing is stored.",
    "Nazwiska, numery i adresy zostaną zastąpione etykietami. Potem sprawdzisz i poprawisz wynik. Nic nie jest zapisywane.",
  ],
  paste: ["Paste a text", "Wklej tekst"],
  maskText: ["Hide the data", "Ukryj dane"],
  choose: ["Choose a file", "Wybierz plik"],
  drop: ["or drop one here", "lub upuść go tutaj"],
  formats: ["Mail, Word, Excel, PowerPoint, PDF, CSV, text", "E-mail, Word, Excel, PowerPoint, PDF, CSV, tekst"],
  places: ["Also hide organisations and places", "Ukryj także nazwy organizacji i miejsc"],
  working: ["Working…", "Trwa przetwarzanie…"],
  oneFile: ["Drop one file at a time.", "Upuść tylko jeden plik naraz."],
  pasted: ["Pasted text", "Wklejony tekst"],

  missesTitle: ["Check these first ({0})", "Najpierw sprawdź ({0})"],
  missesHelp: [
    "The yellow words are still readable, but may be personal data.",
    "Żółte słowa są nadal widoczne, a mogą być danymi osobowymi.",
  ],
  noMissesTitle: ["No doubtful words", "Brak wątpliwych słów"],
  noMissesHelp: ["Read the text all the same: a name can slip through.", "Mimo to przeczytaj tekst: jakieś nazwisko mogło umknąć."],
  findTitle: ["Was something missed?", "Coś zostało pominięte?"],
  findHelp: ["Select it in the text, or type it here.", "Zaznacz to w tekście lub wpisz tutaj."],
  notFound: ["That is not in the readable text.", "Nie ma tego w widocznym tekście."],
  hiddenTitle: ["Hidden ({0})", "Ukryte ({0})"],
  preview: ["Preview the result", "Podgląd wyniku"],
  documentHelp: [
    "Words with a label are hidden; everything else stays. Click one to see why, or to correct it. Arrow keys move between them.",
    "Słowa z etykietą są ukryte, reszta pozostaje widoczna. Kliknij słowo, aby poznać powód lub je poprawić. Strzałki przenoszą między nimi.",
  ],
  removed: ["Attachments or pictures removed because they cannot be read: {0}.", "Załączniki lub obrazy usunięte, bo nie da się ich odczytać: {0}."],
  formatting: ["Names of styles, fonts and layouts", "Nazwy stylów, czcionek i układów"],
  more: ["Show the next part ({0} left)", "Pokaż dalszą część (pozostało: {0})"],
  markHidden: ["{0}, hidden as {1}", "{0}, ukryte jako {1}"],
  markMiss: ["{0}, still readable, to be checked", "{0}, nadal widoczne, do sprawdzenia"],

  hide: ["Hide", "Ukryj"],
  hideDots: ["Hide…", "Ukryj…"],
  leave: ["Leave", "Zostaw"],
  hideAs: ["Hide as", "Ukryj jako"],
  hideAll: ["Every occurrence, in any form", "Wszystkie wystąpienia, także odmienione"],
  which: ["Which occurrence", "Które wystąpienie"],
  show: ["Show again", "Pokaż z powrotem"],
  showAll: ["Every occurrence ({0})", "Wszystkie wystąpienia ({0})"],
  part: ["Or show only one word of it", "Albo pokaż tylko jedno słowo"],
  showWord: ["Show", "Pokaż"],
  same: ["Or say that this is the same as", "Albo wskaż, że to ta sama osoba lub wartość, co"],
  join: ["Join", "Połącz"],
  cancel: ["Cancel", "Anuluj"],
  close: ["Close", "Zamknij"],
  undo: ["Undo", "Cofnij"],
  didHide: ["Hidden: {0}", "Ukryto: {0}"],
  didShow: ["Shown again: {0}", "Pokazano z powrotem: {0}"],
  didJoin: ["Joined: {0} and {1}", "Połączono: {0} i {1}"],
  didLeave: ["Left readable: {0}", "Pozostawiono: {0}"],
  didUndo: ["Undone. {0}", "Cofnięto. {0}"],

  copy: ["Copy", "Kopiuj"],
  copied: ["The masked text is copied.", "Skopiowano tekst z ukrytymi danymi."],
  download: ["Download…", "Pobierz…"],
  downloadTitle: ["Download", "Pobierz"],
  unchecked: ["Doubtful words that are still readable: {0}.", "Wątpliwe słowa, które są nadal widoczne: {0}."],
  saveFile: ["The masked file", "Plik z ukrytymi danymi"],
  saveFileHelp: ["With your corrections. This is the one to share.", "Z Twoimi poprawkami. Ten plik możesz udostępnić."],
  saveMapping: ["The mapping", "Klucz do przywracania"],
  saveMappingHelp: ["It puts the data back, so keep it private.", "Pozwala przywrócić dane, więc go nie udostępniaj."],
  saveLabels: ["Labelled examples", "Oznaczone przykłady"],
  saveLabelsHelp: [
    "JSON Lines for testing and tuning the model. It holds the original text.",
    "JSON Lines do testowania i dostrajania modelu. Zawiera oryginalny tekst.",
  ],

  tokenTitle: ["This service needs a token", "Ta usługa wymaga tokenu"],
  token: ["The token from your administrator", "Token od administratora"],
  carryOn: ["Continue", "Dalej"],
  failed: ["That did not work.", "Nie udało się."],
  failed0: ["The service does not answer, or the file has changed. Try again.", "Usługa nie odpowiada albo plik się zmienił. Spróbuj ponownie."],
  failed401: ["The token is missing or wrong.", "Brak tokenu lub token jest błędny."],
  failed413: ["This is too large.", "To jest za duże."],
  failed422: [
    "This cannot be masked. Try saving it again, or paste its text.",
    "Tego nie da się przetworzyć. Spróbuj zapisać plik ponownie albo wklej jego treść.",
  ],
  failed503: ["The service is busy. Try again in a moment.", "Usługa jest zajęta. Spróbuj za chwilę."],

  "reason checksum": ["It has the shape or the check digit of one.", "Zgadza się postać lub cyfra kontrolna."],
  "reason cue": ["Words nearby, or the same name elsewhere, point to it.", "Wskazują na to słowa obok lub ta sama nazwa w innym miejscu."],
  "reason label": ["The name of its field or column says so.", "Wskazuje na to nazwa pola lub kolumny."],
  "reason model": ["The model recognised it ({0}% sure).", "Rozpoznane przez model (pewność {0}%)."],
  "reason list": ["You or your administrator chose to hide it.", "Ukryte przez Ciebie lub administratora."],
  left: ["A rule left it readable.", "Pozostawione przez regułę."],
  "left threshold": ["The model was unsure ({0}%).", "Model nie był pewien ({0}%)."],
  "left patron": ["It seems to name a street or an institution.", "Wygląda na nazwę ulicy lub instytucji."],
  "left everyday word": ["It is a name elsewhere, but also a common word.", "Gdzie indziej to nazwisko, ale też zwykłe słowo."],
  "left job title": ["It seems to be a job title.", "Wygląda na nazwę stanowiska."],
  "left role": ["It seems to be a role or a department.", "Wygląda na funkcję lub nazwę działu."],
  "left label": ["It seems to name a field or a thing.", "Wygląda na nazwę pola lub rzeczy."],
  "left never_hide": ["It is on the list of words to leave.", "Jest na liście słów do pozostawienia."],

  "kind PERSON": ["Person", "Osoba"],
  "kind ORGANIZATION": ["Organisation", "Organizacja"],
  "kind LOCATION": ["Place", "Miejsce"],
  "kind ADDRESS": ["Address", "Adres"],
  "kind DATE_TIME": ["Date of birth", "Data urodzenia"],
  "kind EMAIL": ["E-mail address", "Adres e-mail"],
  "kind PHONE": ["Phone number", "Numer telefonu"],
  "kind IBAN": ["Bank account", "Numer konta"],
  "kind ID_CARD": ["Identity card", "Dowód osobisty"],
  "kind IP": ["IP address", "Adres IP"],
  "kind PAYMENT_CARD": ["Payment card", "Karta płatnicza"],
  "kind PASSPORT": ["Passport", "Paszport"],
  "kind DRIVING_LICENCE": ["Driving licence", "Prawo jazdy"],
  "kind RESIDENCE_CARD": ["Residence card", "Karta pobytu"],
  "kind LAND_REGISTER": ["Land register number", "Księga wieczysta"],
  "kind VEHICLE_PLATE": ["Number plate", "Numer rejestracyjny"],
  "kind PROFESSIONAL_ID": ["Licence to practise", "Prawo wykonywania zawodu"],
  "kind INSURANCE_ID": ["Insurance number", "Numer ubezpieczenia"],
  "kind NATIONAL_ID": ["National number", "Numer identyfikacyjny"],
  "kind SECRET": ["Password or key", "Hasło lub klucz"],
  "kind LOGIN": ["Login", "Login"],
  "kind CUSTOM": ["Something else", "Coś innego"],
};

export let language = navigator.language.startsWith("pl") ? "pl" : "en";

export function switchLanguage() {
  language = language === "pl" ? "en" : "pl";
}

/** Return an entry with its values filled in, or undefined if there is no such entry. */
export function say(key, ...values) {
  return WORDS[key]?.[language === "pl" ? 1 : 0].replace(/\{(\d)\}/g, (_, at) => values[at]);
}

export const kindName = (kind) => say(`kind ${kind}`) ?? kind;

/** Say why a span was hidden, or why a near miss was not. */
export function why(mark) {
  const percent = Math.round(mark.score * 100);
  if (!mark.left_because) return say(`reason ${mark.reason}`, percent);
  return say(`left ${mark.left_because}`, percent) ?? say("left");
}
