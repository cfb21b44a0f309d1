"""Measures the service and its peers against the stub. Run it through run.sh."""

import argparse
import resource
import statistics
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import load
import stored
from server import Server

ROUNDS = 3
OURS, NATIVE, MILLION = "ours", "ours, native calls", "ours, a million runs"
RIG, PYDANTIC = "rig", "pydantic"


class Bench:
    def __init__(self, binary: Path, peers: Path, folder: Path) -> None:
        self.binary, self.peers, self.folder = binary, peers, folder
        self.samples: dict[str, dict[str, list[float]]] = defaultdict(
            lambda: defaultdict(list)
        )

    def command(self, name: str, model_url: str) -> list[str]:
        if name == RIG:
            return [str(self.peers / "rig-service")]
        if name == PYDANTIC:
            return [
                sys.executable,
                str(Path(__file__).parent / "pydantic-service/app.py"),
            ]
        config = self.folder / "config.toml"
        # A warm-up would count among the model calls of the first question.
        config.write_text("server.warm_up = false")
        if name != MILLION:
            for file in self.folder.glob("new.db*"):
                file.unlink()
        return [
            str(self.binary),
            "--bind=127.0.0.1:{port}",
            f"--config={config}",
            f"--database=sqlite://{'million' if name == MILLION else 'new'}.db",
            f"--model-url={model_url}",
            f"--model-concurrency={load.BURST}",
            f"--tool-mode={'native' if name == NATIVE else 'constrained'}",
        ]

    @contextmanager
    def serving(self, name: str, model_ms: int = 0) -> Iterator[Server]:
        stub_log, log = self.folder / "stub.log", self.folder / "service.log"
        with (
            Server(
                [str(self.peers / "stub")], stub_log, STUB_DELAY_MS=str(model_ms)
            ) as stub,
            Server(self.command(name, stub.url), log, OLLAMA_URL=stub.url) as service,
        ):
            load.check(service, stub)
            yield service

    def record(self, label: str, figures: load.Figures) -> None:
        for key, value in figures.items():
            self.samples[label][key].append(value)

    def run(self, names: list[str]) -> None:
        if MILLION in names:
            with self.serving(MILLION):
                pass
            stored.fill(self.folder / "million.db")
            with self.serving(MILLION) as service:
                self.record("listing a million runs, ms", stored.listing_ms(service))
        for _ in range(ROUNDS):
            for name in names:
                with self.serving(name) as service:
                    self.record(name, load.steady(service))
        for name in (OURS, RIG):
            with self.serving(name, model_ms=1000) as service:
                self.record(f"{name}, {load.BURST} at once", load.burst(service))

    def report(self, names: list[str]) -> None:
        for label, figures in self.samples.items():
            print(label)
            for key, values in figures.items():
                each = ", ".join(f"{value:.2f}" for value in values)
                rounds = f"   ({each})" if len(values) > 1 else ""
                print(f"  {key:16}{statistics.median(values):10.2f}{rounds}")
        print("questions a second, as the median of each round's ratio")
        pairs = [
            (OURS, RIG),
            (NATIVE, RIG),
            (OURS, PYDANTIC),
            (NATIVE, PYDANTIC),
            (MILLION, OURS),
        ]
        for pair in (pair for pair in pairs if set(pair) <= set(names)):
            rates = zip(
                *(self.samples[name]["per_second"] for name in pair), strict=True
            )
            print(
                f"  {' / '.join(pair):32}{statistics.median(a / b for a, b in rates):7.2f}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument(
        "peers", type=Path, help="the folder of the stub's and Rig's binaries"
    )
    parser.add_argument(
        "--quick", action="store_true", help="only Rig, and no million runs"
    )
    args = parser.parse_args()
    names = (
        [RIG, OURS, NATIVE] if args.quick else [RIG, OURS, MILLION, NATIVE, PYDANTIC]
    )
    # A thousand questions at once take two thousand sockets.
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(8192, most_files), most_files))
    # Beside the build rather than in /tmp, which may be memory.
    with tempfile.TemporaryDirectory(dir=args.peers.resolve()) as folder:
        bench = Bench(args.binary.resolve(), args.peers.resolve(), Path(folder))
        bench.run(names)
        bench.report(names)


if __name__ == "__main__":
    main()
