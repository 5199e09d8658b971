"""Getting MiniLM's two files, and getting its weights and its inputs ready."""

import json
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pooch
from sklearn.utils import gen_batches
from threadpoolctl import threadpool_limits

from . import offline
from .arrays import Array
from .progress import progress

EXTRA = ["huggingface_hub", "safetensors", "tokenizers"]
MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
SHA256 = {
    "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
}


class MissingModel(ValueError):
    """Its message is one line, which says what to do."""


def files(folder: str | Path | None = None) -> list[Path]:
    if not all(map(find_spec, EXTRA)):
        raise MissingModel(f"The extra [pretrained] is missing. Run %pip install {' '.join(EXTRA)}")
    folder = folder or os.environ.get("NNKIT_MODEL")
    paths = [Path(folder, name).expanduser() if folder else Path(_fetch(name)) for name in SHA256]
    for path in paths:
        if not _is_right(path):
            source = f"https://huggingface.co/{MODEL}/resolve/{REVISION}/{path.name}"
            raise MissingModel(f"{path} is missing or is not MiniLM's. Save it there from {source}")
    return paths


def _is_right(path: Path) -> bool:
    return path.is_file() and pooch.file_hash(str(path)) == SHA256[path.name]


def _fetch(name: str) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    kept = try_to_load_from_cache(MODEL, name, revision=REVISION)
    if isinstance(kept, str) and _is_right(Path(kept)):
        return kept
    remedy = "Try online with NNKIT_OFFLINE unset, or set NNKIT_MODEL to a folder that holds it."
    if offline():  # the hub's own local_files_only would still contact its host
        raise MissingModel(f"NNKIT_OFFLINE forbids downloading MiniLM (91 MB). {remedy}")
    try:
        return hf_hub_download(MODEL, name, revision=REVISION, token=False, force_download=True)
    except Exception as error:  # the kinds differ with the hub's version and its HTTP library
        cause = type(error.__cause__ or error).__name__
        raise MissingModel(f"MiniLM (91 MB) could not be downloaded ({cause}). {remedy}") from None


def tokenizer(path: Path) -> Any:
    from tokenizers import Tokenizer

    uncut = json.loads(path.read_bytes()) | {"truncation": None, "padding": None}
    made = Tokenizer.from_str(json.dumps(uncut))
    return made.compile() if hasattr(made, "compile") else made  # 1.0 and 0.x


def parts(path: Path, seed: int | None) -> list[dict[str, Array]]:
    """The embeddings' matrices by name, and each layer's. With a seed, as BERT starts training."""
    from safetensors.numpy import load_file

    stored, rng = load_file(path), np.random.default_rng(seed)

    def matrix(name: str) -> Array:
        W, bias = stored.pop(f"{name}.weight"), stored.pop(f"{name}.bias", None)
        if seed is not None:
            W = np.ones_like(W) if "Norm" in name else 0.02 * rng.standard_normal(W.shape, W.dtype)
        return W if bias is None else np.column_stack([bias if seed is None else 0 * bias, W])

    names = sorted(name.removesuffix(".weight") for name in stored if name.endswith(".weight"))
    starts = ["embeddings.", *(f"encoder.layer.{l}." for l in range(6))]
    return [{n.removeprefix(s): matrix(n) for n in names if n.startswith(s)} for s in starts]


def in_batches(job: Callable[[Array], None], lengths: Array) -> None:
    """Call the job on rows of one length. GELU uses one core, so each core takes its own batch."""
    batches = []
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        batches += [alike[part] for part in gen_batches(len(alike), 512 // length)]
    with threadpool_limits(1, "blas") as limits:
        cores = limits.get_original_num_threads()["blas"] or 1
        with ThreadPoolExecutor(cores) as pool:
            list(progress(pool.map(job, batches), "Reading", total=len(batches), unit=" batches"))
