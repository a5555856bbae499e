// Where a passage stands, in a reader's words: "Sheet 1, row 2" for "xl/worksheets/sheet1.xml, row 2".

import { language } from "./words.js";

// Each row is a pattern, its English and its Polish. The first row that fits is taken.
const PLACES = [
  [/^From$/, "From", "Od"],
  [/^To$/, "To", "Do"],
  [/^Cc$/i, "Cc", "DW"],
  [/^Bcc$/i, "Bcc", "UDW"],
  [/^Reply-To$/i, "Reply to", "Odpowiedz do"],
  [/^Subject$/, "Subject", "Temat"],
  [/^Name in an address$/, "Name in an address", "Nazwa w adresie"],
  [/^Attachment name$/, "Attachment's name", "Nazwa załącznika"],
  [/^Message (\d+)$/, "Message $1", "Wiadomość $1"],
  [/^Page (\d+)$/, "Page $1", "Strona $1"],
  [/^Line (\d+)$/, "Line $1", "Wiersz $1"],
  [/^row (\d+)$/, "row $1", "wiersz $1"],
  [/^(text\/plain|word\/document\.xml)$/, "Text", "Treść"],
  [/^text\/html$/, "Formatted text", "Treść sformatowana"],
  [/^(application|text)\/.*/, "Attachment", "Załącznik"],
  [/^links of .*/, "Links", "Odnośniki"],
  [/^names of sheets and ranges$/, "Names of sheets", "Nazwy arkuszy"],
  [/^word\/header.*/, "Header", "Nagłówek"],
  [/^word\/footer.*/, "Footer", "Stopka"],
  [/^word\/(foot|end)notes.*/, "Notes", "Przypisy"],
  [/^xl\/worksheets\/sheet(\d+)\.xml$/, "Sheet $1", "Arkusz $1"],
  [/^ppt\/slides\/slide(\d+)\.xml$/, "Slide $1", "Slajd $1"],
  [/^ppt\/notesSlides\/.*/, "Speaker's notes", "Notatki"],
  [/^(word|xl|ppt)\/.*comment.*/i, "Comments", "Komentarze"],
  [/^(word|xl|ppt)\/charts\/.*/, "Chart", "Wykres"],
  [/^docProps\/.*/, "File's properties", "Właściwości pliku"],
  [/^(word|xl|ppt|customXml)\/.*/, "Other parts", "Inne części"],
];

function nameOf(step) {
  const [pattern, english, polish] = PLACES.find(([one]) => one.test(step)) ?? [];
  return pattern ? step.replace(pattern, language === "pl" ? polish : english) : step;
}

export const placeName = (place) => place.split(", ").map(nameOf).join(", ");
