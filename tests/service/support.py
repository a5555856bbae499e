"""What the tests of the service share: a model that is told the names, and a real server."""

import threading
from contextlib import contextmanager

from flisak_anon.service.app import make_app
from flisak_anon.service.server import address_of, listen, make_server
from tests.masking.known_names import knowing

NAMES = ("Jan Kowalski", "Anna Nowak", "Joanna Nowicka", "Asia", "Róża Nowak", "Róża", "Dzień Ewa")
SECRET = "Zdzisław"  # Stands in requests, and must stand in no error and no log.


def anonymiser():
    """Return one that hides NAMES, nearly hides Grzmot, and has never heard of Wilk."""
    entities = {"Grzmot": ("PER", 0.3), "Orlen": "ORG", "Gdynia": "LOC"}
    return knowing(*NAMES, entities=entities, kinds=["strict"])


@contextmanager
def serving(model=None, **choices):
    """Serve on a free loopback port from a thread, and yield the address."""
    server = make_server(make_app(model or anonymiser(), **choices))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        address = address_of(listener)
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()
