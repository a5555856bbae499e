"""Using a local release as a consumer would: in a new process, from an empty cache."""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

from flisak_anon.bundle.recipe import Recipe
from flisak_anon.errors import CheckFailedError
from flisak_anon.hub.hubs import LOCAL_TOKEN, Hub
from flisak_anon.model_card.templates import render_snippet
from flisak_anon.progress import say

# Every variable that could give the client a token or a cache starts with one of these.
_CLIENT_SETTINGS = ("HF_", "HUGGINGFACE_", "HUGGING_FACE_", "TRANSFORMERS_")


def mask_the_example(recipe: Recipe, commit: str, hub: Hub) -> str:
    """Run the card's snippet on a revision of the local hub, and return what it prints."""
    say(f"Loading {recipe.repository} at {commit} from an empty cache")
    kept = {k: value for k, value in os.environ.items() if not k.startswith(_CLIENT_SETTINGS)}
    with TemporaryDirectory() as home:
        settings = {
            "HF_HOME": home,
            "HF_ENDPOINT": hub.endpoint,
            "HF_TOKEN": LOCAL_TOKEN,
            "HF_HUB_DISABLE_PROGRESS_BARS": "1",
        }
        ran = subprocess.run(
            [sys.executable, "-X", "utf8", "-"],
            input=render_snippet(recipe, recipe.repository, revision=commit),
            env=kept | settings,
            cwd=home,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
    if ran.returncode != 0:
        last_lines = "\n".join(ran.stderr.splitlines()[-5:])
        raise CheckFailedError(
            f"The published revision did not load:\n{last_lines}",
            f"See what the hub serves: flisak-anon audit {recipe.repository} --hub local",
        )
    return ran.stdout.rstrip("\n")
