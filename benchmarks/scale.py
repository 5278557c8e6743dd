"""Whole runs on made-up numbers of posts: the real ones, then altered copies that do not fold."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measure import measured, parser


def posts(data: Path, count: int) -> pd.DataFrame:
    files = sorted((data / "us-politicians/tweets").glob("*.csv.gz"))
    real = pd.concat(pd.read_csv(file, usecols=["Tweet", "Date Created"]) for file in files)
    real = real.dropna().sample(frac=1, random_state=0)
    number = np.arange(count)
    rows, lap = real.iloc[number % len(real)].reset_index(drop=True), pd.Series(number // len(real))
    # A differing number keeps two texts from being copies.
    text = rows["Tweet"].where(lap == 0, "Day " + lap.astype(str) + ": " + rows["Tweet"])
    author = pd.Series(np.random.default_rng(0).integers(count // 3, size=count))
    return pd.DataFrame(
        {
            "id": number,
            "created_at": rows["Date Created"],
            "author": "user" + author.astype(str),
            "side": np.where(author % 2, "odd", "even"),
            "text": text,
        }
    )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--posts", type=int, nargs="+", default=[100_000, 1_000_000])
    options.add_argument("--append", type=float, help="then append this share of new posts")
    options.add_argument("--keep", type=Path, help="a folder in which to keep the briefs")
    arguments, settings = options.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        for count in arguments.posts:
            file, out = Path(folder, "posts.csv"), Path(arguments.keep or folder, str(count))
            rows = posts(arguments.data, round(count * (1 + (arguments.append or 0))))
            run = ("-m", "hubbub", "run", file, "--out", out, "--by", "side", *settings)
            rows[:count].to_csv(file, index=False)
            cost, page = measured(*run), (out / "brief.html").stat().st_size / 1e6
            print(f"{count:,} posts: {cost}; brief.html {page:.1f} MB", flush=True)
            if arguments.append:
                rows[count:].to_csv(file, index=False)
                more = measured(*run, "--append")
                print(f"Appending: {more}, {more.seconds / cost.seconds:.0%} of the first run")


if __name__ == "__main__":
    main()
