"""The whole database as a ZIP file: a manifest, and each collection's records as BSON."""

import json
import zlib
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import IO, cast
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import bson
from pymongo import UpdateOne
from pymongo.errors import BulkWriteError

from consent_service.clock import now
from consent_service.discovery import import_modules
from consent_service.errors import InvalidError
from consent_service.storage.database import FORMAT, Record, Repository, collection, database
from consent_service.storage.erasures import Erasures
from consent_service.storage.migrations import require_known_format
from consent_service.storage.subjects import Subjects
from consent_service.storage.tenants import Keys

_MANIFEST = "manifest.json"
_BATCH = 1000
_DUPLICATE_KEY = 11000
# The service keeps writing meanwhile, so a record is copied before those that it refers to.
_FIRST = ("subjects", "sites", "keys")


def write_archive(file: IO[bytes]) -> None:
    import_modules("consent_service.storage")
    left_out = {kind.name for kind in Repository.__subclasses__() if not kind.backed_up}
    names = set(database().list_collection_names()) - left_out - {"meta"}
    rest = sorted(names.difference(_FIRST), key=lambda name: (name.endswith(".chunks"), name))
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_MANIFEST, json.dumps({"format": FORMAT, "at": now().isoformat()}))
        for name in (*_FIRST, *rest):
            with archive.open(f"{name}.bson", "w", force_zip64=True) as member:
                batches = collection(name).find_raw_batches().sort("_id")
                member.writelines(cast(Iterator[bytes], batches))


def read_archive(file: IO[bytes], replace: bool) -> datetime:
    """Add the archive's records to the store, and say when it was made.

    What the store holds wins, unless `replace` drops it first. Either way, erasures and
    revocations stay in force.
    """
    archive, made_at = _checked(file)
    if replace:
        for name in set(database().list_collection_names()) - {"meta", Erasures.name}:
            # A key that has an end is revoked, or about to be.
            collection(name).delete_many({"expires_at": None} if name == Keys.name else {})
    names = [name.removesuffix(".bson") for name in archive.namelist() if name != _MANIFEST]
    for name in reversed(names):  # people come last, when every erasure is known
        for batch in _batches(archive, name):
            if name == Subjects.name:
                _restore_people(batch, made_at)
            elif name == Erasures.name:
                collection(name).bulk_write([_keeping_the_later(mark) for mark in batch])
            else:
                _insert_missing(name, batch)
    return made_at


def _checked(file: IO[bytes]) -> tuple[ZipFile, datetime]:
    """Read right through before anything is changed."""
    try:
        archive = ZipFile(file)
        manifest = json.loads(archive.read(_MANIFEST))
        found_format, made_at = manifest["format"], datetime.fromisoformat(manifest["at"])
        damaged = archive.testzip()
    except (BadZipFile, KeyError, TypeError, ValueError, zlib.error) as error:
        raise InvalidError("the file is not a backup, or is damaged") from error
    if damaged:
        raise InvalidError(f"the backup is damaged in {damaged}")
    require_known_format(found_format)
    return archive, made_at


def _batches(archive: ZipFile, name: str) -> Iterator[list[Record]]:
    with archive.open(f"{name}.bson") as member:
        records = bson.decode_file_iter(member, database().codec_options)
        while batch := list(islice(records, _BATCH)):
            yield batch


def _insert_missing(name: str, batch: list[Record]) -> None:
    try:
        collection(name).insert_many(batch, ordered=False)
    except BulkWriteError as error:
        others = [e for e in error.details["writeErrors"] if e["code"] != _DUPLICATE_KEY]
        if others or error.details["writeConcernErrors"]:
            raise


def _keeping_the_later(mark: Record) -> UpdateOne:
    return UpdateOne({"_id": mark.pop("_id")}, {"$max": mark}, upsert=True)


def _restore_people(batch: list[Record], made_at: datetime) -> None:
    by_tenant: dict[str, dict[str, Record]] = {}
    for record in batch:
        tenant, _, subject = record.pop("_id").partition("/")
        by_tenant.setdefault(tenant, {})[subject] = record
    for tenant, records in by_tenant.items():
        erased = Erasures(tenant).since(made_at, records)
        Subjects(tenant)._merge({k: v for k, v in records.items() if k not in erased})
