"""``python -m fuzz TARGET``: fuzz one parser, and keep the shortest input for each kind of fault."""

import argparse
import os
import resource
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import atheris

ROOT = Path(__file__).parent.parent
HANG_SECONDS = 5
MEMORY_BYTES = 4 << 30
# numba cannot compile instrumented code, so the engines are left out.
_INSTRUMENTED = ("core", "formats", "families", "verifier")


class Hang(BaseException):
    """One input took too much processor time."""


def _hang(*_: object) -> None:
    raise Hang


def _instrument() -> None:
    files = (file for package in _INSTRUMENTED for file in (ROOT / "certify" / package).rglob("[a-z]*.py"))
    modules = [".".join(file.relative_to(ROOT).with_suffix("").parts) for file in files]
    with atheris.instrument_imports(include=modules):
        for module in modules:
            import_module(module)


def _keeping_faults(run: Callable[[bytes], object], folder: Path) -> Callable[[bytes], None]:
    """libFuzzer stops at the first fault. This saves it under its type and place, and goes on."""

    def guarded(data: bytes) -> None:
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        try:
            run(data)
        except (Exception, Hang) as error:
            signal.setitimer(signal.ITIMER_PROF, 0)
            frames = traceback.extract_tb(error.__traceback__)
            last = [f for f in frames if f.filename != __file__ and Path(f.filename).is_relative_to(ROOT)][-1]
            path = folder / f"{type(error).__name__}-{Path(last.filename).stem}-{last.lineno}"
            if not path.exists():
                print(
                    f"FAULT {path}", *traceback.format_exception(error, limit=-6), sep="\n", file=sys.stderr
                )
            if not path.exists() or len(data) < path.stat().st_size:
                path.write_bytes(data)
        signal.setitimer(signal.ITIMER_PROF, 0)

    return guarded


def main() -> None:
    """Fuzz in a child process, since libFuzzer never returns. The exit code is 1 after any fault."""
    _instrument()
    from fuzz.mutation import json_mutator
    from fuzz.seeds import WORDS
    from fuzz.targets import TARGETS

    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=int, default=90)
    parser.add_argument("--folder", type=Path, help="for the corpus and the faults; a new one unless given")
    arguments = parser.parse_args()
    folder = (arguments.folder or Path(tempfile.mkdtemp(prefix="certify-fuzz-"))) / arguments.target
    corpus, faults = folder / "corpus", folder / "faults"
    corpus.mkdir(parents=True, exist_ok=True)
    faults.mkdir(exist_ok=True)
    if child := os.fork():
        _, status, usage = os.wait4(child, 0)
        print(f"{usage.ru_utime + usage.ru_stime:.0f} s of processor time", end=", ")
        print(
            f"{(count := len(list(faults.iterdir())))} faults in {faults}"
            + "; libFuzzer ended early" * bool(status)
        )
        sys.exit(bool(status or count))
    target = TARGETS[arguments.target]
    seeds = [text.encode() for text in target.seeds()]
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGPROF, _hang)
    flags = [f"-max_total_time={arguments.seconds}", f"-artifact_prefix={faults}/", "-timeout=60"]
    words = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in words))
    flags += [f"-dict={folder / 'words'}", "-len_control=0", "-max_len=2048"]
    # Fuzz() replaces atheris.Mutate, so it is looked up at each call.
    by_structure = target.is_json and json_mutator(seeds, lambda data, size: atheris.Mutate(data, size))
    mutator = {"custom_mutator": by_structure} if by_structure else {}
    atheris.Setup([sys.argv[0], str(corpus), *flags], _keeping_faults(target.run, faults), **mutator)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
