"""Blame in an assignment that is no game: objects in a collection, and getters that compute."""

import pytest
from solutions import edit, write
from support import blocked, broken, fails, grade

from boardwork import load_rules

pytestmark = pytest.mark.long

REFERENCE = """
from typing import Annotated, Literal

class Dog:
    def __init__(self, name, meals):
        self._name, self._meals = name, meals

    def get_name(self):
        return self._name  # rule: dog

    def get_meals(self):
        return self._meals  # rule: dog

    def eat(self):
        self._meals += 1  # rule: feed

Name = Literal["Rex", "Fido", "Spot", "Nobody"]

class Kennel:
    def __init__(self, limit: Literal[2, 3]):
        self._dogs, self._limit = [], limit

    def admit(self, dog: Annotated[Dog, [Dog("Rex", 0), Dog("Fido", 1), Dog("Spot", 0)]]):
        if dog in self._dogs:
            return  # open: twice
        self._dogs.append(dog)  # rule: admit

    def find(self, name: Name):
        return self._find(name)  # rule: find

    def list_hungry(self):
        names = []
        for dog in self._dogs:
            if dog.get_meals() < self._limit:
                names.append(dog.get_name())  # rule: hungry
        return sorted(names)

    def feed(self, name: Name):
        dog = self._find(name)
        if dog is None:
            return "unknown"  # rule: unknown
        if dog.get_meals() >= self._limit:
            return "full"  # rule: full
        dog.eat()
        return "fed"

    def _find(self, name):
        return next((dog for dog in self._dogs if dog.get_name() == name), None)
"""
# It keeps a dictionary where the reference has a list, and `admit` returns something.
STUDENT = """
class Dog:
    def __init__(self, name, meals):
        self._name = name
        self._eaten = meals

    def get_name(self):
        return self._name

    def get_meals(self):
        return self._eaten

    def eat(self):
        self._eaten += 1

class Kennel:
    def __init__(self, limit):
        self._by_name = {}
        self._most = limit

    def admit(self, dog):
        self._by_name[dog.get_name()] = dog
        return True

    def find(self, name):
        return self._by_name.get(name)

    def list_hungry(self):
        return sorted(n for n, dog in self._by_name.items() if dog.get_meals() < self._most)

    def feed(self, name):
        if self.find(name) is None:
            return "unknown"
        if self._by_name[name].get_meals() >= self._most:
            return "full"
        self._by_name[name].eat()
        return "fed"
"""
FIND = "return self._by_name.get(name)"


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    folder = tmp_path_factory.mktemp("term")
    write(folder, {"Kennel.py": REFERENCE, "a.toml": 'reference = "Kennel.py"'})
    load_rules(folder / "a.toml")
    return folder


def test_a_method_that_returns_nothing_may_return_anything(term, tmp_path):
    assert grade(tmp_path, {"Kennel.py": STUDENT}, rules=term / "a.toml").score == 100


def known_gap(reason, rule, change):
    return pytest.param(rule, [change], marks=pytest.mark.xfail(reason=reason, strict=True))


@pytest.mark.parametrize(
    ("rule", "changes"),
    [
        ("hungry", [("return sorted(", "return list(")]),
        ("find", [(FIND, "return self._by_name[name]")]),  # `feed` raises on that line too.
        ("find", [(FIND, "return name if name in self._by_name else None")]),
        ("hungry", [("< self._most)", "< self._most) or None")]),
        known_gap(
            "it is charged to full and dog", "feed", ("self._eaten += 1", "self._eaten += 2")
        ),
        known_gap(
            "find is charged too", "dog", ("return self._eaten", "return float(self._eaten)")
        ),
        known_gap(
            "it is not found", "independent-boards", ("self._most = limit", "Kennel._most = limit")
        ),
    ],
)
def test_a_slip_is_one_fault_under_its_rule(term, tmp_path, rule, changes):
    report = grade(tmp_path, {"Kennel.py": edit(STUDENT, *changes)}, rules=term / "a.toml")
    assert broken(report) == [rule]
    assert "admit" not in blocked(report)
    (fault,) = report.faults
    assert fails(fault.reproduce, tmp_path / "Kennel.py")
    assert not fails(fault.reproduce, term / "Kennel.py")


SEATS = """
from typing import Annotated

class Seats:
    def __init__(self):
        self._taken = [False] * 5

    def list_free(self):
        return [n for n in range(5) if not self._taken[n]]  # rule: free

    def book(self, seat: Annotated[int, range(5)]):
        if self._taken[seat]:
            return "taken"  # rule: taken
        self._taken[seat] = True  # rule: book
        if all(self._taken):
            return "sold out"  # rule: sold-out
        return "booked"

    def cancel(self, seat: Annotated[int, range(5)]):
        if not self._taken[seat]:
            return  # rule: not-booked
        self._taken[seat] = False  # rule: cancel
"""
# Its data is one number, which cannot be paired with the list.
BITS = """
class Seats:
    def __init__(self):
        self._bits = 0

    def list_free(self):
        return [n for n in range(5) if not self._bits & 1 << n]

    def book(self, seat):
        if self._bits & 1 << seat:
            return "taken"
        self._bits |= 1 << seat
        return "sold out" if self._bits == 31 else "booked"

    def cancel(self, seat):
        self._bits &= ~(1 << seat)
"""
NEVER_SOLD_OUT = ("== 31", "== 32")


@pytest.fixture(scope="module")
def seats(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seats")
    write(folder, {"Seats.py": SEATS, "a.toml": 'reference = "Seats.py"'})
    return load_rules(folder / "a.toml")


@pytest.mark.parametrize(
    ("rules", "changes"),
    [
        ([], []),
        (["free", "sold-out"], [NEVER_SOLD_OUT, ("& 1 << n]", "& (1 << n | 1)]")]),
        (["return-values"], [('"sold out"', '"taken"')]),
        (["cancel"], [("self._bits &= ~(1 << seat)", "self._bits & ~(1 << seat)")]),
        (["not-booked"], [("&= ~(1 << seat)", "^= 1 << seat")]),
    ],
)
def test_a_getter_and_the_moves_are_each_charged_their_own_bugs(seats, tmp_path, rules, changes):
    report = grade(tmp_path, {"Seats.py": edit(BITS, *changes)}, rules=seats)
    assert sorted(broken(report)) == rules
