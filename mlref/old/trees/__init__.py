"""Decision trees. Each algorithm has a file of its own, which holds only its rules."""

from mlref.old.trees.c45 import C45
from mlref.old.trees.cart import CART
from mlref.old.trees.ctc import CTC
from mlref.old.trees.id3 import ID3
from mlref.old.trees.sketch import sketch
from mlref.old.trees.stability import stability

LEARNERS = {"id3": ID3, "c45": C45, "cart": CART, "ctc": CTC}
"""The name of each learner on the command line and in saved models."""

__all__ = ["C45", "CART", "CTC", "ID3", "LEARNERS", "sketch", "stability"]
