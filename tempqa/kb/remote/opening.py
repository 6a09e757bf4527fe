"""Opens an endpoint, or live Wikidata, by the settings in the environment."""

import logging
import os
from functools import partial
from urllib.parse import urlsplit

from tempqa.common import addresses
from tempqa.common.addresses import checked_url, shown_url
from tempqa.common.budget import Budget
from tempqa.common.cache import DiskCache
from tempqa.common.environment import number
from tempqa.common.errors import InputError, KBError
from tempqa.common.files import cache_folder, checksum
from tempqa.kb.engine import runner
from tempqa.kb.layout import PlainSchema
from tempqa.kb.names.index import NameIndex
from tempqa.kb.remote.action_api import ActionApi
from tempqa.kb.remote.credentials import Credentials, secret_parameters, without_blanks
from tempqa.kb.remote.endpoint import Endpoint, EndpointEngine
from tempqa.kb.remote.knowledge_base import Remote, RemoteKB
from tempqa.kb.remote.name_list import NameList
from tempqa.kb.remote.pace import Pace
from tempqa.kb.remote.service import Service
from tempqa.kb.schema import Schema
from tempqa.kb.schemas import SchemaChoice, check_choice, find_schema
from tempqa.kb.wikidata import WikidataSchema
from tempqa.kb.wikidata.bounded import BoundedWikidata, fame_about

SPARQL, API = "https://query.wikidata.org/sparql", "https://www.wikidata.org/w/api.php"
_ANONYMOUS, _IDENTIFIED = 10, 200  # the requests a minute that Wikimedia allows
_MOST_TEXTS = 500  # of each predicate; a local index has them all
_SET_CONTACT = "export TEMPQA_CONTACT=you@example.org"


def _if_refused(url: str, _status: int) -> str:
    who = "Wikimedia needs" if is_wikimedias(url) else "It may need"
    return (
        f"{who} your own contact details: {_SET_CONTACT}. If they are set, wait for any ban "
        "to end, or name another endpoint in TEMPQA_WIKIDATA_SPARQL. No credentials go to Wikidata."
    )


def is_wikimedias(url: str) -> bool:
    return f".{urlsplit(url).hostname}".rstrip(".").endswith((".wikidata.org", ".wikimedia.org"))


def open_wikidata(sparql: str | None = None) -> RemoteKB:
    sparql = checked_url(sparql or _address("SPARQL", SPARQL), "TEMPQA_WIKIDATA_SPARQL")
    api = checked_url(_address("API", API), "TEMPQA_WIKIDATA_API")
    pace, cache = _pace(sparql, api), _cache(default_hours=168)
    endpoint = Endpoint(sparql, Credentials(), cache, pace, partial(_if_refused, sparql))
    service = Service(shown_url(api), cache=cache, pace=pace)
    searches = ActionApi(api, service, partial(_if_refused, api))
    name = "wikidata" + (f" at {shown_url(sparql)}" if sparql != SPARQL else "")
    return _opened(name, WikidataSchema(), endpoint, api=searches)


def connect(url: str) -> Endpoint:
    """A user's own data may change at any time, so it is cached only if she asks for that."""
    return Endpoint(checked_url(url), Credentials.for_url(url), _cache(default_hours=0))


def open_endpoint(url: str, choice: SchemaChoice) -> RemoteKB:
    if is_wikimedias(checked_url(url)):
        return open_wikidata(url)
    check_choice(choice)
    endpoint, name = connect(url), shown_url(url)
    return _opened(name, find_schema(EndpointEngine(endpoint), name, choice), endpoint)


def open_indexed(name: str, url: str, schema: Schema, index: NameIndex) -> RemoteKB:
    """`url` is the one that the store `name` holds."""
    url, emptied = without_blanks(checked_url(url))
    sent = dict(secret_parameters(Credentials.for_url(url).added_to(url)))
    warn = logging.getLogger("tempqa").warning
    if held := dict(secret_parameters(url)):
        warn(
            f"Warning: the store {name} holds the value of {', '.join(held)} from its address. If "
            "that is a secret, do not share the store: load it again, and it will hold none."
        )
    if lacking := [parameter for parameter in emptied if parameter not in sent]:
        warn(
            f"Warning: the store {name} was loaded with {', '.join(lacking)} in its address, and "
            "keeps no such values. To send them: export "
            f"TEMPQA_ENDPOINT_PARAMETERS='{lacking[0]}=…' "
            f"TEMPQA_ENDPOINT_HOST={urlsplit(url).scheme}://{urlsplit(url).netloc}"
        )
    return _opened(name, schema, connect(url), index=index)


def _opened(
    name: str,
    schema: Schema,
    endpoint: Endpoint,
    *,
    index: NameIndex | None = None,
    api: ActionApi | None = None,
) -> RemoteKB:
    run = runner(EndpointEngine(endpoint, Budget()), schema.prefixes)
    if isinstance(schema, WikidataSchema):
        schema = BoundedWikidata(None if index else fame_about(run))
    relations = [] if index else list(schema.relation_namings(run))
    if not (index or relations):
        raise KBError(f"{endpoint.service.name} names no properties. Is it the endpoint of {name}?")
    dates = {relation for pair in schema.core_terms.lifetimes for relation in pair if relation}
    dates |= schema.date_relations(run)
    names = index or NameIndex.of(relations, ())
    texts = schema.texts(run, _MOST_TEXTS) if isinstance(schema, PlainSchema) and not index else ()
    search = api or NameList(endpoint, schema)
    return RemoteKB(
        Remote(name, schema, endpoint, frozenset(dates), names, bool(index), search, tuple(texts))
    )


def _address(service: str, default: str) -> str:
    return os.environ.get(f"TEMPQA_WIKIDATA_{service}", "").strip() or default


def _cache(default_hours: float) -> DiskCache | None:
    hours = number("TEMPQA_CACHE_HOURS", default_hours, may_be_zero=True)
    return DiskCache("replies", seconds=3600 * hours) if hours else None


def _pace(*urls: str) -> Pace:
    allowed = _IDENTIFIED if addresses.contact() else _ANONYMOUS
    rate = max(1, int(number("TEMPQA_WIKIDATA_RATE", allowed)))
    is_public = any(map(is_wikimedias, urls))
    if is_public and rate > allowed:
        raise InputError(f"TEMPQA_WIKIDATA_RATE is over the {allowed} that Wikimedia allows you.")
    if not addresses.contact():
        logging.getLogger("tempqa").warning(
            f"Wikimedia allows {_ANONYMOUS} requests a minute to a client with no contact details, "
            f"and {_IDENTIFIED} with them. To give yours: {_SET_CONTACT}"
        )
    name = "wikimedia" if is_public else checksum(" ".join(urls))
    return Pace(cache_folder() / f"pace-{name}", rate)
