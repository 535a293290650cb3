"""What the builtins and the standard library do with labels.

By default a function may call whatever it can reach, and give back anything that it can reach. The
exceptions are listed in `names`.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import Any, NamedTuple

from clauz3._layers.catalogue import Catalogue
from clauz3._layers.tools import Tool
from prover.check.flows import names
from prover.check.flows.control import RAISED
from prover.check.flows.functions import Arguments, Function, Functions
from prover.check.flows.memory import (
    ANY,
    FACTORY,
    KEYS,
    NOTHING,
    Label,
    Part,
    Place,
    Value,
    decided,
    labels,
    one,
    places,
    read,
    size_of,
    union,
)


class Method(NamedTuple):
    """Of the library, such as `rows.append`."""

    name: str
    receiver: Value


class Library(Functions):
    def __init__(self, catalogue: Catalogue, words: Collection[str | None]) -> None:
        super().__init__(catalogue, words)
        self.output = Place("mixed")  # stands for `sys.stdout` and every logger too
        self._calling_back: set[Place] = set()
        self.resumed: set[Hashable] = set()  # in this reading, with the state that each left

    def call(self, callee: Value, arguments: Arguments) -> Value:
        found, node = [decided(callee)], self.node
        with self.under(callee):
            for each in callee:
                self.step()
                found.append(self._call_one(each, arguments))
                self.node = node
        return union(found)

    def _call_one(self, callee: Any, arguments: Arguments) -> Value:
        if type(callee) is Function:
            return self.call_function(callee, arguments)
        if type(callee) is Tool:
            return self.call_tool(callee, arguments)
        if type(callee) is Place and callee.kind == "class":
            return self.construct(callee, arguments)
        if not (type(callee) in (str, Method) or _is_mixed(callee)):
            return NOTHING
        return self._call_library(callee, arguments)

    def _call_library(self, callee: str | Method | Place, arguments: Arguments) -> Value:
        if isinstance(callee, Place):  # as `partial` or `itemgetter` makes
            return self._anything(arguments.all | one(callee))
        name = f".{callee.name}" if isinstance(callee, Method) else callee
        given = arguments.all | _receiver(callee)
        if name == "sys.exit":
            self.throw(given)
            return NOTHING
        if name == "print" or name.removeprefix("logging").removeprefix(".") in names.WRITING:
            return self._write(callee, arguments)
        if name in names.TESTS:
            return decided(self.labels_in(given))
        has_callback = any(_is_code(e) or _is_mixed(e) for e in union(arguments.named.values()))
        is_scalar = name in names.SCALARS or name.startswith(names.SCALAR_MODULES)
        if is_scalar and arguments.mapping is None and not has_callback:
            return self.labels_in(given)
        if arguments.are_known:
            if isinstance(callee, Method):
                exact = self._method(callee.name, callee.receiver, arguments)
            else:
                exact = self._function(callee, arguments.positional, arguments.named)
            if exact is not None:
                return exact
        last = name.rpartition(".")[2]
        changes = last in names.CHANGING or name.startswith(names.CHANGING_MODULES)
        changes |= isinstance(callee, Method) and last not in names.METHOD_NAMES
        given |= one(self.output) if name.startswith("logging.") else NOTHING
        is_lazy = last in names.LAZY or name.startswith(names.STATEFUL)
        calls = (
            not isinstance(callee, Method)
            or last in names.CALLING
            or last not in names.METHOD_NAMES
        )
        return self._anything(given, changes, is_lazy, calls)

    def _anything(
        self, given: Value, changes: bool = False, is_lazy: bool = False, calls: bool = True
    ) -> Value:
        made, everything = self.place("mixed"), self.mixture(given)
        # A callback that is of the library would call the same ones again, with the same values.
        callbacks = _merged(filter(_is_code, everything))
        if calls and callbacks and made not in self._calling_back:
            self._calling_back.add(made)
            with self.under(everything), self.repeating(made):
                everything = self.mixture(self.call(callbacks, Arguments(rest=everything)))
            self._calling_back.remove(made)
        if changes:
            self.store(everything, ANY, everything)
            self.store(everything, KEYS, everything)
            self.disturb(everything)
        if is_lazy:
            self.lazily(made, lambda: self._anything(made.cells[ANY] - one(made)))
        return everything

    def lazily(self, made: Place, work: Callable[[], object]) -> Value:
        """Do this work whenever the object is used, as if at the place that made it."""
        node, scope = self.node, self.scope

        def resume() -> None:
            if (made, self.state) in self.resumed and made not in self.running:
                return
            outer, (self.node, self.scope) = (self.node, self.scope), (node, scope)
            with self.repeating(made):
                if "next" in self.words or "StopIteration" in self.words:
                    with self.guarded(made):  # if that is raised inside, the iterator just ends
                        self.run(made, work)
                    self.mark(made, made.notes.get(RAISED, NOTHING))
                else:
                    self.run(made, work)
            self.node, self.scope = outer
            if made not in self.running:
                self.resumed.add((made, self.state))

        self.changed |= made.resume is None
        made.resume = resume
        return one(made)

    def write(self, stream: Value, text: Value) -> None:
        """The text goes into the stream, and into any that it wraps."""
        inner = self.reach(stream, uses=False)
        streams = frozenset(filter(_is_mixed, inner))
        self.store(streams | decided(stream), ANY, labels(text | inner))
        self.disturb(streams, text)

    def throw(self, error: Value) -> None:
        """A `raise` or an exit. If nothing catches it, the agent is shown its message."""
        everything = self.reach(error)
        if labels(everything):
            self.write(one(self.output), everything)
        self.raises(everything, "tools", "exit")

    def _write(self, callee: str | Method, arguments: Arguments) -> Value:
        named = dict(arguments.named)
        stream = named.pop("file", NOTHING) | _receiver(callee)
        if not arguments.are_known:
            stream |= arguments.all
        if not isinstance(callee, Method):  # `file` may be None
            stream |= one(self.output)
        text = self.labels_in(Arguments(arguments.positional, named, arguments.rest).all)
        text |= self.labels_in(arguments.mapping or NOTHING)
        self.write(stream, text)
        return decided(text)

    def _keyed(self, items: Value, named: dict[str, Value], options: Value = NOTHING) -> Value:
        """What decides which of these items are picked, and their order."""
        causes = self.labels_in(union([items, options, *named.values()]))
        if key := named.get("key"):
            with self.under(causes), self.repeating(self.place("scope", "key")):
                causes |= self.labels_in(self.call(key, Arguments([items])))
        return causes

    def _function(self, name: str, given: list[Value], named: dict[str, Value]) -> Value | None:
        """None if only the default is known."""
        first, others = (given or [NOTHING])[0], union(given[1:])
        if name in ("re.sub", "re.subn"):
            return self._method("sub", NOTHING, Arguments(given, named))
        if name == "len":
            return size_of(first)
        if name == "range" or (name == "sum" and len(given) == 1 and not named):
            return self.labels_in(first | others)
        if name in ("copy.copy", "copy.deepcopy"):  # to take a copy for the original is safe
            return union([first, others, *named.values()])
        if name == "type":
            classes = frozenset(each.of for each in places(first) if each.kind == "instance")
            return classes | one("type()") | size_of(first)
        if name == "logging.getLogger":
            self.write(one(self.output), self.labels_in(union([first, *named.values()])))
            return one(self.output)
        if name in ("heapq.nlargest", "heapq.nsmallest") and len(given) == 2:
            name, first, others = "sorted", others, first
        if name in names.COLLECTING and given:
            items, causes = self.items(first), size_of(first)
            if name not in ("list", "tuple"):
                causes |= self._keyed(items, named, others)
                self.disturb(_lazy(first), causes)
            return self.listing(items, causes, name)
        if name in ("min", "max", "next"):
            items = first | others if name != "next" and len(given) > 1 else self.items(first)
            causes = size_of(first) | (NOTHING if name == "next" else self._keyed(items, named))
            self.disturb(_lazy(first), causes)
            return union([items, others, named.get("default", NOTHING), decided(causes)])
        if name in ("list", "set") and not given and not named:
            return self.listing(NOTHING, tag=name)
        if name in ("dict", "collections.defaultdict"):
            made = one(self.place("dict", name))
            if name != "dict":
                self.store(made, FACTORY, first)
            self.update(made, first if name == "dict" else others, named)
            return made
        if name == "itertools.groupby" and given and "iterable" not in named:
            return self._iterator("groupby", [others | named.get("key", NOTHING), first], {})
        if name in names.FILTERING:
            return self._iterator("filter", given, named)
        if name in names.SELECTING or name in ("map", "zip", "enumerate"):
            return None if name == "iter" and len(given) > 1 else self._iterator(name, given, named)
        return None

    def _iterator(self, name: str, given: list[Value], named: dict[str, Value]) -> Value | None:
        if "iterable" in named:
            return None
        made = self.place("list", (name, len(given)))
        for index, value in enumerate([*given, union(named.values())]):
            self.add(made.notes, index, value)

        def work() -> None:
            *sources, options = (made.notes.get(at, NOTHING) for at in range(len(given) + 1))
            self.mark(made, size_of(union([options, *sources])))
            calls = name in ("map", "filter", "groupby") and bool(sources)
            callback = sources.pop(0) if calls else NOTHING
            start = sources.pop() if name == "enumerate" and len(sources) > 1 else NOTHING
            items = [self.items(each) for each in sources]
            with self.under(size_of(one(made))):
                results = self.call(callback, Arguments(items))
            self.add(made.cells, ANY, self._yielded(name, made, items, results, start | options))

        self.mark(made, size_of(union(given)))
        return self.lazily(made, work)

    def _yielded(
        self, name: str, made: Place, items: list[Value], results: Value, options: Value
    ) -> Value:
        """What an iterator gives, from its sources' items and what its callback makes of them."""
        found = union(items)
        if name == "filter":
            self.mark(made, size_of(results | found))
        if name == "enumerate":
            return self.tuple_of(self.labels_in(options) | size_of(one(made)), found, tag=name)
        if name == "groupby":
            self.mark(made, self.labels_in(results | found))
            group = self.place("list", "group")  # taking from it moves the whole iterator on
            self.add(group.cells, ANY, found)
            self.mark(group, size_of(one(made)))
            self.lazily(group, lambda: self.advance(made))
            return self.tuple_of(results | found, one(group), tag=name)  # `key` may be None
        return (
            self.tuple_of(*items, tag=name)
            if name == "zip"
            else results
            if name == "map"
            else found
        )

    def update(self, table: Value, source: Value, named: dict[str, Value]) -> None:
        """From a dict, from pairs, or for a set from items."""
        items = self.items(source)
        is_dict = all(each.kind == "dict" for each in places(source))
        parts = NOTHING if is_dict else self.items(items)
        self.store(table, KEYS, items | parts)
        self.store(table, ANY, read(source) | parts)
        self.store(frozenset(e for e in table if not _is_dict(e)), ANY, items)
        causes = size_of(source) | self.labels_in(items)
        if source:
            self.disturb(table | _lazy(source), causes)
        for key, value in named.items():
            self.store(table, key, value)

    def _method(self, name: str, owner: Value, arguments: Arguments) -> Value | None:
        given, named = arguments.positional, arguments.named
        first, others = (given or [NOTHING])[0], union(given[1:])
        if name == "copy":
            return owner
        if name in ("sub", "subn"):  # of a pattern, or of `re` itself
            text = self.labels_in(arguments.all | owner)
            with self.under(text), self.repeating(self.place("scope", name)):
                replaced = self.call(arguments.all, Arguments([self.mixture(text)]))
            return text | self.labels_in(replaced)
        if name == "keys":
            return self.listing(self.items(owner), size_of(owner), name)
        if name in ("values", "items"):
            items = read(owner)
            items = self.tuple_of(self.items(owner), items, tag=name) if name == "items" else items
            return self.listing(items, size_of(owner), name)
        if name == "update":
            self.update(owner, first, named)
        elif name in names.REMOVING:
            self.disturb(owner, self._keyed(self.items(owner), named, first))
        elif named:
            return None
        elif name in ("append", "appendleft"):
            self.store(owner, ANY, first)
        elif name in ("add", "insert"):
            self.store(owner, ANY, first if name == "add" else others)
            self.disturb(owner, self.labels_in(first))
        elif name == "extend":
            self.store(owner, ANY, self.items(first))
            self.disturb(owner, size_of(first))
        elif name in ("get", "setdefault", "pop", "popleft"):
            return self.look_up(name, owner, first, None, others)
        else:
            return None
        return NOTHING

    def look_up(
        self, how: str, owner: Value, key: Value, known: str | None, default: Value
    ) -> Value:
        """`get`, `pop` or `setdefault`. `known` is the key, if that is a constant string."""
        causes = decided(self.labels_in(key))
        if how == "setdefault":
            self.put(owner, key, known, default)
        elif how != "get":
            self.disturb(owner, causes)
        if how in ("pop", "popleft") and known is None:  # a list's item, or one of a set
            default |= self.items(frozenset(each for each in owner if not _is_dict(each)))
        return read(owner, known) | default | causes

    def put(self, owner: Value, key: Value, known: str | None, value: Value) -> None:
        self.store(owner, ANY if known is None else known, value)
        if known is None:
            self.store(owner, KEYS, key)
            self.disturb(owner, self.labels_in(key))


def _merged(callees: Iterable[Any]) -> Value:
    """With one method of each name, for all its receivers."""
    found, receivers = set(), defaultdict[str, Value](frozenset)
    for each in callees:
        if type(each) is Method:
            receivers[each.name] |= each.receiver
        else:
            found.add(each)
    return frozenset([*found, *map(Method._make, receivers.items())])


def _receiver(callee: object) -> Value:
    return callee.receiver if type(callee) is Method else NOTHING


def _is_dict(thing: object) -> bool:
    return type(thing) is Place and thing.kind == "dict"


def _lazy(value: Value) -> Value:
    return frozenset(each for each in places(value) if each.resume)


def _is_mixed(thing: object) -> bool:
    return type(thing) is Place and thing.kind == "mixed"


def _is_code(thing: object) -> bool:
    return thing.kind == "class" if type(thing) is Place else type(thing) not in (Label, Part)
