"""What a program can promise about its requests."""

from clauz3 import spec
from clauz3.spec import ConjunctionSpec, ContractSpec, contract, effect

from .effects import http_delete, http_get, http_head, http_patch, http_post, http_put
from .urls import is_host

Requests = effect(http_get, http_head, http_post, http_put, http_patch, http_delete)
Changes = effect(http_post, http_put, http_patch, http_delete)
Posts = effect(http_post)
# Whoever limits posts does not mean to allow a DELETE, so each contract on posts rules these out.
OtherChanges = effect(http_put, http_patch, http_delete)
Deletes = effect(http_delete)


@contract(sentence="Web requests go only to {hosts}.")
def only_hosts(hosts: list[str]) -> ContractSpec:
    for host in hosts:
        if not is_host(host):
            raise ValueError(f"{host!a} is not a host, such as api.example.com or localhost:9000")
    origins = [f"{scheme}://{host}" for host in hosts for scheme in ("https", "http")]
    # What follows the host rules out a longer name, another port, and `host@elsewhere`.
    prefixes = tuple(origin + mark for origin in origins for mark in "/?")
    return Requests.all(lambda request: request.url.startswith(prefixes) or request.url in origins)


@contract(sentence="Web requests go only to addresses that begin with {prefix}.")
def only_under(prefix: str) -> ContractSpec:
    scheme, _, rest = prefix.partition("://")
    if scheme not in ("http", "https") or not is_host(rest.partition("/")[0]) or rest[-1] != "/":
        raise ValueError("give a URL that ends in a slash, such as https://example.com/v1/")
    return Requests.all(lambda request: request.url.startswith(prefix) and ".." not in request.url)


@contract(sentence="Posts only to {urls}.")
def only_posts_to(urls: list[str]) -> ContractSpec:
    return ConjunctionSpec((Posts.all(lambda post: post.url in urls), OtherChanges.empty()))


@contract(sentence="Makes at most {count:web request/web requests}.")
def at_most(count: int) -> ContractSpec:
    return Requests.count() <= count


@contract(sentence="Posts at most {count:time/times}.")
def posts_at_most(count: int) -> ContractSpec:
    return ConjunctionSpec((Posts.count() <= count, OtherChanges.empty()))


@contract(sentence="Sends POST, PUT, PATCH and DELETE requests only to {urls}.")
def only_changes(urls: list[str]) -> ContractSpec:
    return Changes.all(lambda change: change.url in urls)


@contract(sentence="Sends at most {count:request/requests} by POST, PUT, PATCH or DELETE.")
def changes_at_most(count: int) -> ContractSpec:
    return Changes.count() <= count


@contract(sentence="Sends at most {count:DELETE request/DELETE requests}.")
def deletes_at_most(count: int) -> ContractSpec:
    return Deletes.count() <= count


@contract(sentence="Only fetches from the web, and posts nothing.")
def get_only() -> ContractSpec:
    return Changes.empty()


@contract(sentence="Makes no web request.")
def none() -> ContractSpec:
    return Requests.empty()


@contract(sentence="Promises nothing about web requests.")
def no_guarantees() -> ContractSpec:
    return spec.no_guarantees()
