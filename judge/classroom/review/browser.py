"""Open the review page in a browser, with its token on no command line."""

import contextlib
import html
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def opened_in_browser(address: str, folder: Path) -> Iterator[None]:
    """Other users can read a browser's arguments, so it gets a private file that leads on.

    That lies in `folder`, since a confined browser may not see the system's temporary folder.
    """
    link = html.escape(address)
    descriptor, name = tempfile.mkstemp(".html", "open-review-", folder)  # only we can read it
    page = Path(name).resolve()
    try:
        with open(descriptor, "w", encoding="utf-8") as file:
            file.write(f'<meta http-equiv="refresh" content="0; url={link}">')
            file.write(f'<a href="{link}">Open the review page</a>')
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        yield
    finally:
        page.unlink(missing_ok=True)
