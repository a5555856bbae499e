"""Redraw docs/review.png: the review page, with what the embedded model makes of an invented mail.

python -m tests.service.screenshot
"""

import io
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from flisak_anon import Anonymiser
from tests.service.support import serving

PICTURE = Path(__file__).parents[2] / "docs/review.png"
MAIL = """\
From: Joanna Nowicka <j.nowicka@example.com>
To: Roman Wójcik <roman.wojcik@example.org>
Subject: Umowa najmu dla pana Mroza
Content-Type: text/plain; charset=utf-8

Szanowny Panie Romanie,

przesyłam dane najemcy do umowy. To Tadeusz Mróz, PESEL 44051401359, zamieszkały przy \
ul. Lipowej 12/4, 81-572 Gdynia. Kaucję wpłaci z konta PL61 1090 1014 0000 0712 1981 2874.

Klucze są u Anny Zielińskiej w biurze przy rondzie Ignacego Daszyńskiego. Mróz na drogach \
może opóźnić przeprowadzkę, więc proszę potwierdzić termin z Olegiem Szewczenką.

Z poważaniem
Joanna Nowicka
tel. 601 234 567
"""


def main():
    with serving(Anonymiser.load(kinds=["strict"])) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(locale="en-GB", viewport={"width": 1200, "height": 720})
        page.goto(address)
        file = {"name": "umowa.eml", "mimeType": "message/rfc822", "buffer": MAIL.encode()}
        page.locator("#file").set_input_files(file)
        page.locator("mark").first.wait_for()
        picture = Image.open(io.BytesIO(page.screenshot()))
    # A palette makes the file a third of the size.
    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(PICTURE, optimize=True)
    print(f"{PICTURE}: {PICTURE.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
