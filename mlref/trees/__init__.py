"""Decision trees. Each algorithm has a file of its own."""

from mlref.trees.c45 import C45
from mlref.trees.cart import CART
from mlref.trees.ctc import CTC, vote
from mlref.trees.id3 import ID3
from mlref.trees.sketch import sketch
from mlref.trees.stability import stability

LEARNERS = {"id3": ID3, "c45": C45, "cart": CART, "ctc": CTC}
"""The name of each learner on the command line and in saved models."""

__all__ = ["C45", "CART", "CTC", "ID3", "LEARNERS", "sketch", "stability", "vote"]
