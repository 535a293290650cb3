"""What prover/python/strings.py assumes of characters, checked for every code point."""

import sys

import pytest

from prover.python.strings import CASES

ASCII_SIGNS = {chr(code) for code in range(128) if not chr(code).isalpha()}


@pytest.fixture(scope="module")
def characters():
    return list(map(chr, range(sys.maxunicode + 1)))


@pytest.mark.parametrize("name", CASES)
# Title case and the Greek final sigma depend on whether a letter comes before.
@pytest.mark.parametrize("before", ["", "a"])
def test_changing_case(characters, name, before):
    recase = getattr(str, name)
    images = ((each, recase(before + each)[len(before) :]) for each in characters)
    for character, image in (pair for pair in images if pair[0] != pair[1]):
        assert 1 <= len(image) <= 3
        assert ASCII_SIGNS.isdisjoint(character + image)


@pytest.mark.parametrize("name", CASES[:3])
def test_ascii_changes_case_alike_wherever_it_stands(characters, name):
    recase = getattr(str, name)
    between_letters = recase("aZ".join(characters))
    assert between_letters.count(recase("aZ")) == len(characters) - 1


def test_strip_and_split_take_just_the_spaces(characters):
    spaces = [each for each in characters if each.isspace()]
    assert [each for each in characters if not each.strip()] == spaces
    assert [each for each in characters if not each.split()] == spaces


def test_int_reads_every_decimal(characters):
    decimals = [each for each in characters if each.isdecimal()]
    assert all(int(each + "1" + each) >= 0 for each in decimals)
    assert all(each.isdecimal() for each in characters[:128] if each.isdigit())
