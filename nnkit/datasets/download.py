"""Fetching the public copy of the Yelp reviews, once, into the user's cache."""

from contextlib import suppress
from pathlib import Path

import pooch
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from .._support import offline
from .._support.progress import progress

URL = (
    "https://huggingface.co/datasets/Yelp/yelp_review_full/resolve/"
    "c1f9ee939b7d05667af864ee1cb066393154bf85/yelp_review_full/test-00000-of-00001.parquet"
)
SHA256 = "bf06d5969bff93ecd4a6d4b330643761ce108b42e9b8a894cf82c9df02a08540"
TERMS = "Yelp's dataset terms allow non-commercial academic use, and forbid passing the reviews on."
SECONDS_TO_ANSWER = 20
BUSY = {408, 429, *range(500, 600)}  # the HTTP statuses that waiting may mend
LONGEST_PAUSE = 30  # seconds, whatever the server asks for


class Unavailable(Exception):
    """There is no good copy in the cache, and none can be had. The message says why."""


class _Retry(Retry):
    def parse_retry_after(self, retry_after: str) -> float:
        with suppress(InvalidHeader):
            return min(super().parse_retry_after(retry_after), LONGEST_PAUSE)
        return 0


def fetch() -> Path:
    """The cached file, downloaded first if need be. It is cached only if its checksum is right."""
    path = Path(pooch.os_cache("nnkit")) / "yelp_review_full_test.parquet"
    try:
        if not path.is_file() or pooch.file_hash(str(path)) != SHA256:
            _download(path)
    except OSError as error:
        problem = f"the cache folder {path.parent} cannot be written or read ({_cause(error)})"
        raise Unavailable(problem) from None
    except ValueError:
        raise Unavailable("the checksum is wrong, as when a Wi-Fi sends its login page") from None
    return path


def _download(path: Path) -> None:
    if offline():
        raise Unavailable("NNKIT_OFFLINE forbids the download")
    print(f"Downloading the Yelp reviews (24 MB), this once. {TERMS}")
    # Asked here and not mounted on a session, where it would miss a transfer that breaks off.
    retry = _Retry(total=2, status_forcelist=BUSY, backoff_factor=1)
    while True:
        try:
            with progress(label="Downloading", unit="B", unit_scale=True, total=1) as bar:
                downloader = pooch.HTTPDownloader(bar, 2**16, timeout=SECONDS_TO_ANSWER)
                pooch.retrieve(URL, SHA256, path.name, path.parent, downloader=downloader)
            return
        except OSError as error:
            if error.errno or isinstance(error, PermissionError):  # the disk's, not the network's
                raise
            problem = f"the download failed ({_cause(error)})"
            answer = getattr(getattr(error, "response", None), "raw", None)
            if not retry.total or (answer and not retry.is_retry("GET", answer.status)):
                raise Unavailable(problem) from None
            print(f"Trying again, because {problem}.")
            retry = retry.increment()
            retry.sleep(answer)


def _cause(error: BaseException) -> str:
    """The HTTP status, or else the innermost error: those around it say only "ConnectionError"."""
    if (response := getattr(error, "response", None)) is not None:
        return f"HTTP {response.status_code} {response.reason}"
    while inner := error.__cause__ or error.__context__:
        error = inner
    return f"{type(error).__name__}: {error}"
