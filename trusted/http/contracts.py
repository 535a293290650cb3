"""What a program can promise about its requests."""

from clauz3 import spec
from clauz3.spec import ContractSpec, contract, effect

from .effects import http_get, http_post
from .urls import is_host

Requests = effect(http_get, http_post)
Posts = effect(http_post)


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
    return Posts.all(lambda post: post.url in urls)


@contract(sentence="Makes at most {count:web request/web requests}.")
def at_most(count: int) -> ContractSpec:
    return Requests.count() <= count


@contract(sentence="Posts at most {count:time/times}.")
def posts_at_most(count: int) -> ContractSpec:
    return Posts.count() <= count


@contract(sentence="Only fetches from the web, and posts nothing.")
def get_only() -> ContractSpec:
    return Posts.empty()


@contract(sentence="Makes no web request.")
def none() -> ContractSpec:
    return Requests.empty()


@contract(sentence="Promises nothing about web requests.")
def no_guarantees() -> ContractSpec:
    return spec.no_guarantees()
