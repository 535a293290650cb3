"""Untyped data keeps its column though the program changed it."""
import clauz3
from tools.own.trusted import contracts as own
from tools.own.trusted.effects import doc, post

@clauz3.guarantee(own.posts_only_data())
def main():
    data = doc().data
    data["secret"] = "mine"
    post(data)
# witness: {"doc": [Doc(name="a", owner="b", colour="red", data={})]}
# verdict: unknown
