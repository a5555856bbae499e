"""The shapes of running text: a mail, a thread, an article, a chat, speech and a list."""

from flisak_anon.training.generator.layout import quoted, wrapped
from flisak_anon.training.generator.segment_noise import transcribed
from flisak_anon.training.generator.segments import Segment, Segments, joined, rewritten
from flisak_anon.training.generator.writer import Writer

_CLIENTS = ("gmail", "thunderbird", "outlook")
# The pools that each shape takes its sentences from, by weight.
_MAIL = {
    "person": 45, "negative": 7, "things": 15, "filler": 15, "identifier": 4, "common_word": 3,
    "chat": 4, "story": 5,
}  # fmt: skip
_ARTICLE = {"story": 58, "things": 27, "negative": 7, "common_word": 3, "filler": 4}
_CHAT = {"chat": 55, "common_word": 3, "person": 20, "filler": 14}
_SPEECH = {"spoken": 60, "person": 20, "chat": 20}
_PRIVATE_SHARE = 0.045
_SENTENCE_ENDS = (".", "?", "!", "؟")


def _sentences(writer: Writer, pools: dict[str, int], fewest: int, most: int) -> list[Segments]:
    private = writer.settings.addresses_and_dates
    return [
        writer.line("private" if private and writer.chance(_PRIVATE_SHARE) else writer.pick(pools))
        for _ in range(writer.rng.randint(fewest, most))
    ]


def paragraph(sentences: list[Segments], gap: str = " ") -> Segments:
    """Join sentences with `gap`."""
    segments: Segments = []
    for sentence in sentences:
        if segments and sentence:
            # A line with no full stop, such as "Attn: ...", would run into the next.
            segments.append(Segment(gap if segments[-1].text.endswith(_SENTENCE_ENDS) else "\n"))
        segments += sentence
    return segments


def _sometimes(writer: Writer, share: float, pool: str) -> Segments:
    return writer.line(pool) if writer.chance(share) else []


def reference_mail(writer: Writer) -> Segments:
    """Write a mail of 0.1.0's shape; half of them quote an earlier one."""
    rng = writer.rng
    body = [writer.line("person") for _ in range(rng.randint(1, 3))]
    body += [writer.line("negative") for _ in range(rng.randint(0, 2))]
    rng.shuffle(body)
    body.append(_sometimes(writer, 0.5, "identifier" if writer.chance(0.5) else "filler"))
    if writer.settings.addresses_and_dates:
        body.append(_sometimes(writer, 0.2, "private"))
    ending = joined("\n", [writer.line("closing"), writer.line("signature")])
    parts = [writer.line("greeting"), paragraph(body), ending]
    if writer.chance(0.5):
        writer.swap_correspondents()
        header = writer.line(rng.choice(_CLIENTS))
        earlier = joined("\n", [writer.line(pool) for pool in ("greeting", "person", "signature")])
        parts.append(joined("\n", [header, quoted(earlier)]))
    return joined("\n\n", parts)


def _message(writer: Writer, fewest: int, most: int) -> Segments:
    greeting = _sometimes(writer, 0.6, "bare_greeting" if writer.chance(0.35) else "greeting")
    gap = writer.pick({" ": 6, "  ": 1, "\n": 1, "\n\n": 1})
    body = paragraph(_sentences(writer, _MAIL, fewest, most), gap)
    if writer.chance(0.15):
        body = wrapped(body, writer.rng.randint(40, 78))
    signature = _sometimes(writer, 0.8, writer.pick({"sign_off": 6, "signature": 2, "footer": 2}))
    closing = _sometimes(writer, 0.5, "closing")
    ending = joined(writer.pick({"\n": 6, "\n\n": 1, " ": 2}), [closing, signature])
    gap = writer.pick({"\n\n": 5, "\n": 4, " ": 1})
    return paragraph([joined(gap, [greeting, body]), ending], gap)


def _with_history(writer: Writer, earlier_messages: int, fewest: int, most: int) -> Segments:
    message = _message(writer, fewest, most)
    if not earlier_messages:
        return message
    writer.swap_correspondents()
    client = writer.rng.choice((*_CLIENTS, "forward"))
    header = writer.line(client)
    history = _with_history(writer, earlier_messages - 1, fewest, most)
    if client in ("gmail", "thunderbird") or writer.chance(0.2):
        history = quoted(history)
    return joined("\n\n", [message, joined("\n", [header, history])])


def mail(writer: Writer) -> Segments:
    """Write a mail, which may answer or forward another."""
    if writer.chance(0.2):
        return _with_history(writer, 1, 2, 4)
    return joined("\n\n", [_sometimes(writer, 0.15, "subject_line"), _message(writer, 4, 13)])


def thread(writer: Writer) -> Segments:
    """Write an exchange that is longer than a model's window."""
    return _with_history(writer, writer.rng.randint(4, 6), 4, 7)


def article(writer: Writer) -> Segments:
    """Write news or narrative, which has no greeting or signature to hint at a name."""
    text = paragraph(_sentences(writer, _ARTICLE, 4, 13))
    return wrapped(text, writer.rng.randint(40, 78)) if writer.chance(0.08) else text


def note(writer: Writer) -> Segments:
    """Write one line with no context, as a subject or a table cell has."""
    return writer.line(writer.pick({"subject": 3, "person": 3, "chat": 2, "fragment": 5}))


def chat(writer: Writer) -> Segments:
    """Write short messages, with or without their authors' names."""
    speaker = writer.draw("speaker") if writer.chance(0.5) else ""
    lines = []
    for sentence in _sentences(writer, _CHAT, 4, 10):
        writer.swap_correspondents()
        said = rewritten(sentence, str.lower) if writer.chance(0.4) else sentence
        lines.append(writer.fill(speaker) + said)
    return joined("\n", lines)


def speech(writer: Writer) -> Segments:
    """Write what a call's transcript holds."""
    text = joined(" ", _sentences(writer, _SPEECH, 3, 6))
    return transcribed(text) if writer.chance(0.6) else text


def listing(writer: Writer) -> Segments:
    """Write a heading and items: people, tasks, and things that only look like people."""
    bullet = writer.rng.choice(("- ", "* ", "• ", "{}. ", "{}) ", ""))
    people = writer.chance(0.7)
    items = [
        [Segment(bullet.format(number)), *writer.line("item" if people else "agenda_item")]
        for number in range(1, writer.rng.randint(4, 7))
    ]
    return joined("\n", [writer.line("heading" if people else "agenda_heading"), *items])
