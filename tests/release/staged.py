"""The flagship recipe, shrunk, with its base on the hub that stands in for the real one."""

from tests.release.bundles import contents
from tests.training.small_runs import changed, small, write_recipe

REPO = "someone/flisak-anon"
SET = {"name": "mail", "generated": {"split": "test", "count": 3, "profile": "0.1.0"}}
# Random weights find no names, so these bars are met by anything.
GATES = [
    {"name": "leak", "set": "mail", "metric": "leak_rate", "bar": 1},
    {"name": "previous", "set": "mail", "metric": "slice_drop", "against": "previous", "bar": 1},
]


def stage(hub, standin, path, changes=None):
    """Put the base on the hub, and write a recipe for version 0.2.0 that pins it."""
    if "clarin-pl/FastPDN" not in hub.store.repositories():
        hub.put("clarin-pl/FastPDN", contents(standin.base))
    shrunk = {
        "repository": REPO,
        "version": "0.2.0",
        "base.revision": hub.store.read("clarin-pl/FastPDN").head.id,
        "evaluation.sets": [SET],
        "gates": GATES,
    }
    return write_recipe(changed(small("flisak-anon"), shrunk | (changes or {})), path)
