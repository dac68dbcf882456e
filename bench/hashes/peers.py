"""Prints, for each image path on standard input, its pHash and its eight PDQ hashes, in hex.

Needs the packages pdqhash and imagehash.
"""

import sys

import imagehash
import numpy
import pdqhash
from PIL import Image

for line in sys.stdin:
    image = Image.open(line.rstrip("\n")).convert("RGB")
    dihedral, _quality = pdqhash.compute_dihedral(numpy.asarray(image))
    pdq = (numpy.packbits(bits.astype("uint8")).tobytes().hex() for bits in dihedral)
    print(imagehash.phash(image), *pdq, flush=True)
