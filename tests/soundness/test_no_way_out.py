"""No listed name leads to a file, a socket, the environment or an attribute by name.

These programs are only given to the prover, which must refuse them. None is run.
"""

import importlib
from types import ModuleType

import pytest

from clauz3._programs import STANDARD_MODULES
from prover.python.library import BUILTINS, METHODS, MODULES, PROPERTIES
from tests.soundness.grammar.templates import lines
from tests.soundness.programs import PATIENT, proof_of
from tests.soundness.source import program

WAYS_OUT = lines("""
    open('a') ; getattr(item(), text()) ; vars(item()) ; eval(text()) ; __import__('os') ; globals()
    io.open('a') ; io.FileIO('a') ; io.StringIO().buffer ; sys.stdout.buffer ; sys.stdout.fileno()
    sys.stdin ; sys.modules ; sys.argv ; os.environ ; os.getenv('A') ; os.path.expandvars('$A')
    os.path.expanduser('~') ; os.path.abspath('a') ; os.path.exists('a') ; posixpath.realpath('a')
    import pathlib; pathlib.Path('a') ; PurePosixPath('a').open() ; PurePosixPath('a')._flavour
    logging.FileHandler('a') ; logging.basicConfig(filename='a') ; logging.getLogger().handlers
    logging.basicConfig(handlers=[]) ; logging.getLogger().manager ; hashlib.file_digest
    email.utils.make_msgid() ; email.utils.socket ; contextlib.chdir('a')
    urllib.request ; import email.utils.make_msgid() ; email.utils.socket ; contextlib.chdir('a')
    urllib.request ; import logging.handlers ; import socket
    ZoneInfo.from_file ; zoneinfo.reset_tzpath(['a']) ; zoneinfo.available_timezones()
    time.tzset() ; json.load(io.StringIO()) ; json.loads('{}', cls=dict) ; csv.register_dialect('a')
    decimal.getcontext() ; calendar.main([]) ; base64.main() ; string.Formatter()
    operator.methodcaller('a') ; attrgetter(text())(item()) ; attrgetter('__class__')(item())
    attrgetter('name.__class__')(item()) ; '{0.__class__}'.format(1) ; text().format(item())
    '{a.__class__}'.format_map({'a': 1}) ; text().format_map({}) ; '{0:{0.__class__}}'.format(1)
    str.format('{0.__class__}', 1) ; anything().format(item()) ; anything().format_map({})
    list(map(text().format, [1])) ; functools.partial(str.format, text())(1) ; Mixed.A.__class__
    anything().__class__ ; type(anything()).__mro__ ; type('A', (), {}) ; re.compile('a').scanner
    (lambda: 0).__globals__ ; (n for n in numbers()).gi_frame ; string.Template('a').pattern
    functools.wraps(len, ['__self__']) ; functools.partial(len).func ; dataclasses.fields(Entry)
    typing.get_type_hints(Entry) ; dataclasses.make_dataclass('A', []) ; copy.copy(sys)
    json.dumps(item(), default=vars) ; pow(2, 2).__class__ ; pow(2, real()).gi_frame
""")


def is_refused(body):
    return proof_of(program(body), PATIENT).verdict == "unsupported"


def test_a_listed_name_is_not_refused():
    assert not is_refused("os.path.basename('{0}'.format(item().name))")


@pytest.mark.parametrize("body", WAYS_OUT)
def test_a_way_out_is_refused(body):
    assert is_refused(body)


@pytest.mark.parametrize("module", [each for each in STANDARD_MODULES if each != "__future__"])
def test_a_module_does_not_lead_to_those_that_it_imports(module):
    members = vars(importlib.import_module(module))
    inner = [name for name, value in members.items() if isinstance(value, ModuleType)]
    for name in ["__dict__", "__loader__", *inner]:
        if f"{module}.{name}" not in MODULES:
            assert is_refused(f"import {module}\nfound = {module}.{name}"), name
            assert is_refused(f"from {module} import {name}"), name


def test_nothing_listed_is_a_module_or_special():
    listed = [each for members in (BUILTINS, *MODULES.values()) for each in members.items()]
    assert [name for name, value in listed if isinstance(value, ModuleType)] == []
    names = [name for name, _ in listed] + [name for _, name in (*METHODS, *PROPERTIES)]
    assert [name for name in names if name.startswith("__")] == []
