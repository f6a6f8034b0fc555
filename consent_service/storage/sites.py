"""Sites and their settings."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

import bson
import orjson
from pymongo.errors import DuplicateKeyError

from consent_service import limits
from consent_service.domain.ageing import ALLOW_MONTHS
from consent_service.domain.corrections import Correction
from consent_service.domain.former_settings import FormerSetting
from consent_service.domain.settings import Setting
from consent_service.domain.site import Site
from consent_service.domain.watch import Baseline
from consent_service.storage.database import FORMAT, Record, Repository, field_name, field_text


class Sites(Repository):
    name = "sites"

    def save(self, site: Site) -> bool:
        """Unless the stored one no longer has the stamp of `site`, which is "" for a new one."""
        unchanged = {"_id": self._id(site.id), "stamp": site.stamp}
        try:
            saved = self._records.update_one(
                unchanged, _stamped(site_record(site)), upsert=not site.stamp
            )
        except DuplicateKeyError:
            return False
        return saved.matched_count > 0 or saved.did_upsert

    def follow_revision(self, site: str, revision: int, baselines: Sequence[Baseline]) -> None:
        """Advice follows `revision` from now on. Call it too when any revision is re-analysed."""
        followed = {"revision": revision, "baselines": baselines}
        self._records.update_one({"_id": self._id(site)}, _stamped(followed))

    def get(self, site: str) -> Site | None:
        record = self._records.find_one({"_id": self._id(site)})
        return read_site(record) if record else None

    def many(self, sites: Iterable[str]) -> Iterator[Site]:
        return map(read_site, self._records.find({"_id": {"$in": list(map(self._id, sites))}}))

    def forget_policy(self, site: str) -> None:
        followed = {"_id": self._id(site), "revision": {"$exists": 1}}
        self._records.update_one(
            followed, _stamped({}) | {"$unset": {"revision": 1, "baselines": 1}}
        )

    def stamp(self, site: str) -> str | None:
        record = self._records.find_one({"_id": self._id(site)}, ["stamp"])
        return record["stamp"] if record else None

    def all(self, after: str = "", limit: int = 0) -> Iterator[Site]:
        """In order of id."""
        query = {"_id": {**self._under()["_id"], "$gt": self._id(after)}}
        return map(read_site, self._records.find(query).sort("_id").limit(limit))


def site_record(site: Site) -> Record:
    """What the tenant decides. The revision and the stamp are set apart from it."""
    return {
        "format": FORMAT,
        "name": site.name,
        "platform": site.platform,
        "settings": [setting_record(setting) for setting in site.settings],
        "url": site.url,
        "allow_months": site.allow_months,
        "policy_url": site.policy_url,
        "policy_selector": site.policy_selector,
        "widened_at": {field_name(setting): at for setting, at in site.widened_at.items()},
        "former": list(_newest_that_fit(site.former))[::-1],
        "corrections": list(map(asdict, site.corrections)),
    }


def read_site(record: Record) -> Site:
    tenant, _, site = record["_id"].partition("/")
    return Site(
        tenant=tenant,
        id=site,
        stamp=record["stamp"],
        name=record["name"],
        platform=record.get("platform"),
        settings=tuple(map(read_setting, record["settings"])),
        url=record.get("url"),
        allow_months=record.get("allow_months", ALLOW_MONTHS),
        policy_url=record["policy_url"],
        policy_selector=record["policy_selector"],
        revision=record.get("revision"),
        widened_at={field_text(key): at for key, at in record.get("widened_at", {}).items()},
        baselines={(id, chosen): held for id, chosen, held in record.get("baselines", ())},
        corrections=tuple(Correction(**one) for one in record.get("corrections", ())),
        former=tuple(
            FormerSetting(read_setting(one["setting"]), one["until"], tuple(one["successors"]))
            for one in record.get("former", ())
        ),
    )


def _newest_that_fit(former: Sequence[FormerSetting]) -> Iterator[Record]:
    room = limits.FORMER_SETTINGS_BYTES
    for one in reversed(former):
        setting = setting_record(one.setting)
        record = {"setting": setting, "until": one.until, "successors": one.successors}
        room -= len(bson.encode(record))
        if room < 0:
            return
        yield record


def setting_record(setting: Setting) -> Record:
    # As JSON text, since a platform's own keys and numbers need not be valid in BSON.
    return asdict(setting) | {"platform": orjson.dumps(setting.platform).decode()}


def read_setting(record: Record) -> Setting:
    read = {
        "data_fields": tuple(record["data_fields"]),
        "platform": orjson.loads(record["platform"]),
    }
    return Setting(**record | read)


def _stamped(values: Record) -> Record:
    return {"$set": values | {"stamp": secrets.token_hex(8)}}
