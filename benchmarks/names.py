"""The solvers and proofs of whichever planelearn is imported. As a script, it prints them."""

import json

from planelearn.solvers.registry import SOLVERS
from planelearn.solvers.shapes import shapes_in
from planelearn.study.speed.proofs import PROOFS

INSTALLED = {
    "solvers": [
        f"{solver.name} {shapes_in(solver.family)[0].name}"
        for solver in SOLVERS
        if not getattr(solver, "certifies", False)
    ],
    "proofs": list(PROOFS),
}

if __name__ == "__main__":
    print(json.dumps(INSTALLED))
