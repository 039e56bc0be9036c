"""A shop with one till, which sells each of its items once."""

from typing import Annotated, Literal


class Item:
    """Something to sell."""

    def __init__(self, name, price):
        self._name, self._price = name, price

    def get_price(self):
        """Returns the price."""
        return self._price  # rule: price

    def get_name(self):
        return self._name


class Clerk:
    def __init__(self, name):
        self._name = name

    def get_name(self):
        return self._name  # rule: clerk


ITEMS = [Item("tea", 0.1), Item("jam", 0.2), Item("pie", price=2)]


class Shop:
    """The stock and the takings."""

    def __init__(self):
        self._clerk = None
        self._stock = []
        self._sold = set()

    def hire(self, name: Literal["Ada"]):
        """Returns the new clerk."""
        if self._clerk:
            return None  # open: second-clerk
        self._clerk = Clerk(name)
        return self._clerk

    def stock(self, item: Annotated[Item, ITEMS]):
        """Puts an item on sale, and returns whether it is new."""
        if item in self._stock:
            return False  # rule: once
        self._stock.append(item)  # rule: stock
        return True

    def sell(self, name: Literal["tea", "jam", "pie"] = "tea"):
        """Prints who has sold the item and returns True, or returns False."""
        print("Looking for", name)
        if name in self._sold or all(item.get_name() != name for item in self._stock):
            return False  # rule: in-stock
        self._sold.add(name)  # rule: sell
        print(f"{self._clerk.get_name()} sold {name}")  # rule: receipt
        return True

    def list_sold(self):
        """Returns a list of the names of the items that are sold."""
        return list(self._sold)

    def get_takings(self):
        """Returns the sum of their prices."""
        sold = [item for item in self._stock if item.get_name() in self._sold]
        return sum(item.get_price() for item in sold)  # rule: takings


def setup(shop):
    shop.hire("Ada")
