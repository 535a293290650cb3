"""Library functions, written in the subset. The prover evaluates this source in their place.

It is never run. Each function must be able to do all that the real one can, and may do more: where
it says `may_raise`, the details of an error need not match.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

Function = Callable[..., Any]


# These have models of their own, in `primitives`.
def may_raise() -> None: ...
def unsupported() -> None: ...
def is_function(value: Any) -> bool: ...  # type: ignore[empty-body]
def any_place(most: int) -> int: ...  # type: ignore[empty-body]
def any_bool() -> bool: ...  # type: ignore[empty-body]
def any_order(items: Iterable[Any]) -> list[Any]: ...  # type: ignore[empty-body]
def path_text(path: Any) -> str: ...  # type: ignore[empty-body]


def from_iterable(iterables: Iterable[Any], /) -> Iterator[Any]:
    return (item for each in iterables for item in each)


def takewhile(predicate: Function, iterable: Iterable[Any], /) -> Iterator[Any]:
    def taken(items: Iterator[Any]) -> Iterator[Any]:
        for item in items:
            if not predicate(item):
                return
            yield item

    return taken(iter(iterable))


def dropwhile(predicate: Function, iterable: Iterable[Any], /) -> Iterator[Any]:
    def rest(items: Iterator[Any]) -> Iterator[Any]:
        started = False
        for item in items:
            if started or not predicate(item):
                started = True
                yield item

    return rest(iter(iterable))


def filterfalse(predicate: Function | None, iterable: Iterable[Any], /) -> Iterator[Any]:
    return (item for item in iterable if not (item if predicate is None else predicate(item)))


def starmap(function: Function, iterable: Iterable[Any], /) -> Iterator[Any]:
    return (function(*each) for each in iterable)


def compress(data: Iterable[Any], selectors: Iterable[Any]) -> Iterator[Any]:
    return (item for item, keep in zip(data, selectors) if keep)  # noqa: B905


def accumulate(
    iterable: Iterable[Any], func: Function | None = None, *, initial: Any = None
) -> Iterator[Any]:
    def totals(items: Iterator[Any]) -> Iterator[Any]:
        total, started = initial, initial is not None
        if started:
            yield total
        for item in items:
            if started:
                item = total + item if func is None else func(total, item)
            total, started = item, True
            yield total

    return totals(iter(iterable))


def pairwise(iterable: Iterable[Any], /) -> Iterator[Any]:
    def pairs(items: Iterator[Any]) -> Iterator[Any]:
        earlier, started = None, False
        for item in items:
            if started:
                yield earlier, item
            earlier, started = item, True

    return pairs(iter(iterable))


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    def counting(number: Any) -> Iterator[Any]:
        while True:
            yield number
            number = number + step

    if type(start) is not int or type(step) is not int:
        unsupported()
    return counting(start)


def repeat(object: Any, *times: int) -> Iterator[Any]:
    def for_ever() -> Iterator[Any]:
        while True:
            yield object

    if len(times) > 1:
        unsupported()
    if times and not -(2**63) <= times[0] < 2**63:
        may_raise()
    return (object for _ in range(times[0])) if times else for_ever()


def cycle(iterable: Iterable[Any], /) -> Iterator[Any]:
    def round_and_round(items: Iterator[Any]) -> Iterator[Any]:
        saved = []
        for item in items:
            saved.append(item)
            yield item
        while saved:
            yield from saved

    return round_and_round(iter(iterable))


def islice_from(iterable: Iterable[Any], start: Any, stop: Any, step: Any = None, /) -> Any:
    def picked(items: Iterator[Any], first: int, stride: int) -> Iterator[Any]:
        if stop is not None and max(first, stop) <= 0:
            return
        for place, item in enumerate(items):
            if place >= first and (place - first) % stride == 0 and (stop is None or place < stop):
                yield item
            if stop is not None and place + 1 >= max(first, stop):
                return

    for number, least in ((start, 0), (stop, 0), (step, 1)):
        if number is not None and not (isinstance(number, int) and least <= number < 2**63):
            raise ValueError
    return picked(iter(iterable), start or 0, step or 1)


def product(*iterables: Iterable[Any]) -> Iterator[Any]:
    tuples: list[Any] = [()]
    for pool in [list(each) for each in iterables]:
        tuples = [(*so_far, item) for so_far in tuples for item in pool]
    return (each for each in tuples)


def combinations(iterable: Iterable[Any], r: int) -> Iterator[Any]:
    if type(r) is not int or r != 2:
        unsupported()
    pool = list(iterable)
    return ((a, b) for i, a in enumerate(pool) for j, b in enumerate(pool) if i < j)


def permutations(iterable: Iterable[Any], r: int) -> Iterator[Any]:
    if type(r) is not int or r != 2:
        unsupported()
    pool = list(iterable)
    return ((a, b) for i, a in enumerate(pool) for j, b in enumerate(pool) if i != j)


def batched(iterable: Iterable[Any], n: int) -> Iterator[Any]:
    def batches(items: Iterator[Any]) -> Iterator[Any]:
        batch = []
        for item in items:
            batch.append(item)
            if len(batch) >= n:
                yield tuple(batch)
                batch = []
        if batch:
            yield tuple(batch)

    if not (isinstance(n, int) and 1 <= n < 2**31):
        may_raise()
    return batches(iter(iterable))


def reduce(function: Function, iterable: Iterable[Any], /, *initial: Any) -> Any:
    if len(initial) > 1:
        unsupported()
    total, started = initial[0] if initial else None, bool(initial)
    for item in iterable:
        total, started = function(total, item) if started else item, True
    if not started:
        raise TypeError
    return total


def partial(function: Function, /, *args: Any, **kwargs: Any) -> Function:
    if not callable(function):
        raise TypeError
    return lambda *more, **named: function(*args, *more, **(kwargs | named))


def wraps(wrapped: Function) -> Function:
    def decorate(wrapper: Function) -> Function:
        if not (is_function(wrapped) and is_function(wrapper)):
            unsupported()
        return wrapper

    return decorate


def cache(function: Function, /) -> Function:
    """A call may give what an earlier one with equal arguments gave, or be made again."""
    made: list[Any] = []

    def remembering(*args: Any, **kwargs: Any) -> Any:
        may_raise()
        for earlier, result in made:
            if any_bool() and earlier == args:
                return result
        result = function(*args, **kwargs)
        made.append((args, result))
        return result

    if not is_function(function):
        unsupported()
    return remembering


def _cache_of_size(maxsize: Any) -> Any:
    if maxsize is not None and type(maxsize) is not int:
        unsupported()
    return cache


def lru_cache(maxsize: Any = 128) -> Any:
    return cache(maxsize) if is_function(maxsize) else _cache_of_size(maxsize)


def add(a: Any, b: Any, /) -> Any:
    return a + b


def sub(a: Any, b: Any, /) -> Any:
    return a - b


def mul(a: Any, b: Any, /) -> Any:
    return a * b


def or_(a: Any, b: Any, /) -> Any:
    return a | b


def and_(a: Any, b: Any, /) -> Any:
    return a & b


def prod(iterable: Iterable[Any], /, *, start: Any = 1) -> Any:
    for item in iterable:
        start = start * item
    return start


def union_of(items: Any, others: Iterable[Any]) -> Any:
    result = items.copy()
    for other in others:
        result = result.union(other)
    return result


def pop_from_set(items: set[Any]) -> Any:
    for item in list(items):
        items.discard(item)
        return item
    raise KeyError


def pop_last(table: dict[Any, Any]) -> Any:
    if not table:
        raise KeyError
    key = list(table)[-1]
    return key, table.pop(key)


def nsmallest(n: int, iterable: Iterable[Any], key: Function | None = None) -> list[Any]:
    may_raise()
    if not isinstance(n, int):
        unsupported()
    kept = []
    if n > 0:
        for item in iterable:
            if key is not None:
                key(item)
            may_raise()
            kept.append(item)
    return any_order(kept)[: max(n, 0)]


def heapify(heap: list[Any], /) -> None:
    may_raise()
    heap[:] = any_order(heap)
    may_raise()


def heappush(heap: list[Any], item: Any, /) -> None:
    may_raise()
    heap.append(item)
    heap[:] = any_order(heap)
    may_raise()


def heappop(heap: list[Any], /) -> Any:
    may_raise()
    smallest = heap.pop(0)
    heap[:] = any_order(heap)
    may_raise()
    return smallest


def heapreplace(heap: list[Any], item: Any, /) -> Any:
    may_raise()
    smallest = heap.pop(0)
    heap.append(item)
    heap[:] = any_order(heap)
    may_raise()
    return smallest


def heappushpop(heap: list[Any], item: Any, /) -> Any:
    may_raise()
    return heapreplace(heap, item) if heap and any_bool() else item


def bisect(a: list[Any], x: Any) -> int:
    may_raise()
    return any_place(len(a))


def insort(a: list[Any], x: Any) -> None:
    a.insert(bisect(a, x), x)


def split_path(p: Any) -> tuple[str, str]:
    head, slash, tail = path_text(p).rpartition("/")
    return (head + slash).rstrip("/") or head + slash, tail


def basename(p: Any) -> str:
    return path_text(p).rpartition("/")[2]


def dirname(p: Any) -> str:
    return split_path(p)[0]


def join(a: Any, /, *p: Any) -> str:
    path = path_text(a)
    for part in [path_text(each) for each in p]:
        if part.startswith("/"):
            path = part
        elif not path or path.endswith("/"):
            path += part
        else:
            path += "/" + part
    return path


def isabs(s: Any) -> bool:
    return path_text(s).startswith("/")
