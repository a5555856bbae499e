"""The requests that come before a commit: the card check, upload modes and large files."""

import re
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Any

import yaml
from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from flisak_anon.hub.local.addressing import commit_of, history_of, repository_of, store_of
from flisak_anon.hub.local.history import HttpError
from flisak_anon.hub.local.store import LFS_SUFFIXES

_LARGEST_FILE_IN_GIT = 10 * 2**20
# The lines between the first two lines of dashes: "---\nlicense: mit\n---".
_CARD_METADATA = re.compile(r"\s*---\r?\n(.*?)\r?\n---", re.DOTALL)
# For each key, the pattern of a valid value, and that rule in words with an example.
_METADATA_RULES = {
    "language": (r"[a-z]{2,3}|code|multilingual", "an ISO 639 code in lower case, such as pl"),
    "license": (r"[a-z0-9.-]+", "a licence's id in lower case, such as cc-by-4.0"),
    "base_model": (r"[\w.-]+(/[\w.-]+)?", "a model's id, such as owner/name"),
}


class _Card(BaseModel):
    content: str


class _Candidate(BaseModel):
    path: str
    size: int


class _Candidates(BaseModel):
    files: list[_Candidate]
    ignore_rules: str | None = Field(None, alias="gitIgnore")


class _LargeFile(BaseModel):
    oid: str
    size: int


class _Batch(BaseModel):
    objects: list[_LargeFile]


async def validate_card(request: Request) -> Response:
    """Refuse a card whose metadata has one of the faults that the Hub most often reports."""
    block = _CARD_METADATA.match(_Card.model_validate_json(await request.body()).content)
    try:
        metadata = (block and yaml.safe_load(block[1])) or {}
    except (yaml.YAMLError, ValueError, RecursionError):
        metadata = None
    faults = _faults_in(metadata) if isinstance(metadata, dict) else ["It is not a YAML mapping."]
    errors = [{"message": fault} for fault in faults]
    return JSONResponse({"warnings": [], "errors": errors}, 400 if errors else 200)


def _faults_in(metadata: dict[str, Any]) -> list[str]:
    faults = []
    for key, (pattern, rule) in _METADATA_RULES.items():
        given = metadata.get(key, [])
        for value in given if isinstance(given, list) else [given]:
            if not (isinstance(value, str) and re.fullmatch(pattern, value)):
                faults.append(f'"{key}" with value "{value}" is not valid: it must be {rule}.')
    return faults


async def choose_upload_modes(request: Request) -> Response:
    """Say of each file whether it is large, ignored, or there already."""
    candidates = _Candidates.model_validate_json(await request.body())
    present = commit_of(request).files
    rules = candidates.ignore_rules
    if rules is None and ".gitignore" in present:
        stored = store_of(request).objects.path(present[".gitignore"].sha256)
        rules = stored.read_text(encoding="utf-8", errors="replace")
    answers = []
    for file in candidates.files:
        large = file.path.endswith(LFS_SUFFIXES) or file.size > _LARGEST_FILE_IN_GIT
        answer = {
            "path": file.path,
            "uploadMode": "lfs" if large else "regular",
            "shouldIgnore": _is_ignored(file.path, rules or ""),
        }
        if old := present.get(file.path):
            answer["oid"] = old.sha256 if old.lfs else old.blob_id
        answers.append(answer)
    return JSONResponse({"files": answers})


async def plan_large_uploads(request: Request) -> Response:
    """Give an address for each large file that is not stored yet."""
    store, repository = store_of(request), repository_of(request)
    history_of(request)
    root = f"{request.base_url}{repository}.git/info/lfs/objects"
    answers: list[dict[str, Any]] = []
    for file in _Batch.model_validate_json(await request.body()).objects:
        answers.append(file.model_dump())
        if not store.objects.is_intact(file.oid):
            upload, verify = {"href": f"{root}/{file.oid}"}, {"href": f"{root}/verify"}
            answers[-1]["actions"] = {"upload": upload, "verify": verify}
    return JSONResponse({"transfer": "basic", "objects": answers})


async def receive_large_file(request: Request) -> Response:
    """Store a large file if it has the hash in its address."""
    store_of(request).read(repository_of(request))
    await store_of(request).objects.receive(request.path_params["sha256"], request.stream())
    return Response()


async def confirm_large_file(request: Request) -> Response:
    """Confirm that a large file arrived."""
    file = _LargeFile.model_validate_json(await request.body())
    if store_of(request).objects.size(file.oid) != file.size:
        raise HttpError(400, f"The object {file.oid} does not have {file.size} bytes.")
    return JSONResponse({})


async def refuse_xet(request: Request) -> Response:
    """Tell a client that tries Xet storage how to do without it."""
    raise HttpError(400, "The local hub takes large files by LFS: set HF_HUB_DISABLE_XET=1.")


def _is_ignored(path: str, rules: str) -> bool:
    """Match git's common patterns: names, globs, folders, anchors and negation."""
    file = PurePosixPath(path)
    ignored = False
    for line in map(str.strip, rules.splitlines()):
        pattern = line.removeprefix("!").rstrip("/")
        if not pattern or line.startswith("#"):
            continue
        places = file.parents[:-1] if line.endswith("/") else (file, *file.parents[:-1])
        names = [str(place) if "/" in pattern else place.name for place in places]
        if any(fnmatchcase(name, pattern.lstrip("/")) for name in names):
            ignored = not line.startswith("!")
    return ignored
