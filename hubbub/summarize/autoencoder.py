"""Paper 3's autoencoder, which brings a view's triples down to 32 dimensions."""

import numpy as np

from hubbub.vectors import unit

CODE_WIDTH = 32
_STEPS = 25


def reconstruction_loss(flat: np.ndarray, rows: np.ndarray) -> tuple[float, np.ndarray]:
    """Half the mean squared error of `tanh(rows @ encoder) @ decoder.T`, and its gradient."""
    encoder, decoder = flat.astype(rows.dtype).reshape(2, rows.shape[1], -1)
    codes = np.tanh(rows @ encoder)
    errors = codes @ decoder.T - rows
    slopes = np.stack([rows.T @ (errors @ decoder * (1 - codes**2)), errors.T @ codes])
    loss = float(np.square(errors).sum(dtype=np.float64)) / 2
    return loss / len(rows), slopes.ravel().astype(np.float64) / len(rows)


def autoencode(vectors: np.ndarray) -> np.ndarray:
    """A unit code for each unit row, from a network fitted to these rows alone.

    It has no bias and codes are scaled to length 1. Otherwise a row that it cannot describe gets
    an average code, and the oddest triples would lie nearest to the centroid.
    """
    from scipy.optimize import minimize

    if len(vectors) <= CODE_WIDTH:
        return vectors  # They span no more than 32 dimensions as they are.
    # The best linear autoencoder is known, so the fit starts there and needs no seed.
    start = np.linalg.eigh(vectors.T @ vectors)[1][:, -CODE_WIDTH:]
    fitted = minimize(
        reconstruction_loss,
        np.stack([start, start]).ravel(),
        args=(vectors,),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": _STEPS},
    )
    return unit(np.tanh(vectors @ fitted.x.reshape(2, *start.shape)[0]))
