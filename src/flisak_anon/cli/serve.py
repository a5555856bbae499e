"""`flisak-anon serve`."""

from pathlib import Path
from typing import Annotated

import typer

from flisak_anon.cli import detection_options as detection
from flisak_anon.cli.detection_options import comma_separated, option


def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but a loopback address needs a token.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8080,
    token_file: Annotated[
        Path | None, option("FILE", "Holds the bearer token. Default: $FLISAK_SERVICE_TOKEN.")
    ] = None,
    kinds: Annotated[
        list[str] | None, option("KIND,...", "For a request that names none. Default: strict.")
    ] = None,
    threshold: detection.Threshold = None,
    always_hide: detection.AlwaysHide = None,
    always_hide_file: detection.TermsFile = None,
    never_hide: detection.NeverHide = None,
    never_hide_file: detection.TermsFile = None,
    pattern: detection.Pattern = None,
    model: detection.Model = None,
    device: detection.Device = "cpu",
    threads: detection.Threads = None,
    upload_mib: Annotated[
        int, typer.Option(min=1, max=1024, metavar="N", help="The largest upload.")
    ] = 32,
) -> None:
    """Mask and restore over HTTP, with a page for reviewing and correcting, until Ctrl-C."""
    from flisak_anon.masking.anonymiser import Anonymiser
    from flisak_anon.masking.models.loading import locate
    from flisak_anon.masking.user_patterns import parse_patterns
    from flisak_anon.progress import say
    from flisak_anon.service.access import check_address, read_token
    from flisak_anon.service.app import make_app
    from flisak_anon.service.capacity import Limits
    from flisak_anon.service.server import address_of, listen, make_server, stop_on_signals

    token = read_token(token_file)
    check_address(host, token)
    with listen(host, port) as listener:
        anonymiser = Anonymiser.load(
            # Naming the folder loads the model whatever the kinds, since a request may want names.
            locate(model),
            kinds=comma_separated(kinds) if kinds else ["strict"],
            threshold=threshold,
            always_hide=detection.terms(always_hide, always_hide_file),
            never_hide=detection.terms(never_hide, never_hide_file),
            patterns=parse_patterns(pattern or ()),
            device=device,
            threads=threads,
        )
        # Dictionaries load on first use, which should not be somebody's request.
        anonymiser.mask("Pan Jan Kowalski, tel. 601 234 567.").mapping.to_dict()
        limits = Limits(upload_bytes=upload_mib * 2**20)
        server = make_server(make_app(anonymiser, token=token, limits=limits))
        stop_on_signals(server)
        print(address_of(listener), flush=True)
        say("Open that address to review a text or a file. Ctrl-C stops the service.")
        server.run([listener])
