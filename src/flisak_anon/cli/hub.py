"""`flisak-anon hub`"""

from typing import Annotated

import typer


def hub(
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The loopback port; 0 takes a free one.")
    ] = 8765,
) -> None:
    """Serve what `--hub local` published from this folder, until Ctrl-C."""
    import threading
    from contextlib import suppress

    from flisak_anon.hub.hubs import LOCAL_TOKEN, local_hub_folder
    from flisak_anon.hub.local.app import make_app
    from flisak_anon.hub.local.server import serving
    from flisak_anon.hub.local.store import Store
    from flisak_anon.progress import say

    folder = local_hub_folder()
    with serving(make_app(folder), port) as address, suppress(KeyboardInterrupt):
        print(address, flush=True)
        say(f"Serving {', '.join(Store(folder).repositories()) or 'nothing yet'} from {folder}.")
        say("These settings send your code here, and keep your own token and cache out of it:")
        say(f"  export HF_ENDPOINT={address} HF_TOKEN={LOCAL_TOKEN}")
        say('  export HF_HUB_CACHE="$(mktemp -d)" HF_HUB_DISABLE_XET=1')
        threading.Event().wait()
