"""A layer as large as a big public API's, with names and docstrings of that kind."""

import itertools

COUNT = 1234
_THINGS = """
    issues pulls releases gists teams projects milestones labels webhooks deployments packages
    secrets variables runners workflows checks commits branches tags invitations collaborators
    environments rulesets alerts advisories discussions reactions artifacts caches pages keys
"""
_VERBS = ("list", "get", "create", "update", "delete")
_PLACES = ("", "repo", "org", "user", "team", "enterprise", "app", "the_authenticated_installation")
_PROSE = (
    "Anyone with read access can use this endpoint. Tokens need the matching scope, and results "
    "come in pages of at most 100. See the guide to rate limits before calling it in a loop. "
)
_SPECIAL = {
    "issues_update": "`state` is open or closed. Give a `state_reason` when closing.",
    "pulls_update": "`state` is open or closed.",
    "alerts_get": "Known issue: a closed alert is still listed.",
    "pages_get": '<script>alert("Déjà vu")</script>',
}


def source():
    tools = []
    every = itertools.product(_PLACES, _THINGS.split(), _VERBS)
    for place, thing, verb in itertools.islice(every, COUNT):
        name = f"{thing}_{verb}" + f"_for_{place}" * bool(place)
        summary = f"{verb.title()} {thing}" + f" for {place.replace('_', ' ')}" * bool(place)
        doc = f"{summary}\n\n{_PROSE * 8}\n\n{_SPECIAL.get(name, '')}"
        tools.append(
            f"@clauz3.trusted(read_only={verb in ('list', 'get')})\n"
            f"def {name}(owner: str, repo: str, number: int = 0, per_page: int = 30,\n"
            f"        body: dict[str, object] | None = None) -> object:\n    {doc!r}\n"
        )
    return "import clauz3\n\n" + "\n".join(tools)


def write(root):
    """Gives the folder to name in CLAUZ3_LAYERS. The layer is called `github`."""
    (folder := root / "tools/github/trusted").mkdir(parents=True)
    (folder / "effects.py").write_text(source())
    return str(folder)
