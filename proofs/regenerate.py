"""Write proofs/papers and the tables of docs/papers.md again. Run ``python -m proofs.regenerate``."""

import re
from collections.abc import Iterator
from pathlib import Path

from certify.api.lemma import lemma
from certify.api.papers import certificate_files
from certify.catalogue import Entry, entries
from certify.catalogue.elsewhere import ELSEWHERE
from certify.catalogue.proving import scope_of
from certify.formats.writing import write_text

ROOT = Path(__file__).parent.parent
FOLDER = ROOT / "proofs" / "papers"
PAGE = ROOT / "docs" / "papers.md"

# Of these statements, every proof beyond instances is kept, and the first instance.
KEPT = (
    "bciw.eq-5", "bciw.footnote-3", "bciw.lemma-2", "bciw.lemma-5", "bciw.lemma-6", "bciw.subadditive-xos",
    "fv.eq-5", "fv.hockey-stick", "fv.lemma-4.2", "fv.lemma-5.9", "fv.lemma-6.2", "fv.lemma-6.4",
    "fv.lemma-6.11",
)  # fmt: skip
# Of these, the first counterexample to the printed form is kept too.
KEPT_AS_PRINTED = ("bciw.eq-5", "bciw.subadditive-xos")


def current_files() -> dict[str, str]:
    """The name and the text of each file that belongs in the folder."""
    files = {}
    for name in dict.fromkeys(KEPT + KEPT_AS_PRINTED):
        for printed in [False] * (name in KEPT) + [True] * (name in KEPT_AS_PRINTED):
            report = lemma(name, as_printed=printed)
            if report.status != ("fails" if printed else "holds"):
                raise SystemExit(str(report))
            for file, text in certificate_files(report):
                if not re.search(r"\.instance-(?!1\.)", file):
                    files[file.replace(".instance-", ".as-printed-") if printed else file] = text
    return files


def _row(entry: Entry) -> Iterator[str]:
    yield f"`{entry.id}`"
    yield "<br>".join(
        [
            "**Finite core.** " * bool(entry.core_of) + entry.statement,
            *[f"**Not proved here:** {entry.core_of}"] * bool(entry.core_of),
            *[f"**Derived:** {entry.derived}"] * bool(entry.derived),
        ]
    )
    premises = ", ".join([*(entry.premises or ()), f"n ≤ {entry.most_items}{'*' * entry.by_size}"])
    takes = [f"FILE ({premises})"] * (entry.premises is not None)
    yield " ".join(takes + [f"`{option}`" for option in entry.options()])
    yield "; ".join(dict.fromkeys(scope_of(proof) for proof in entry.proofs if proof.scope != "instances"))


def _markdown(head: list[str], rows: list[list[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "".join("| " + " | ".join(c.replace("|", "\\|") for c in line) + " |\n" for line in lines)


def tables(paper: str) -> str:
    """One paper's entries, and then its other ids, in Markdown."""
    rows = [list(_row(entry)) for name, entry in entries().items() if name.startswith(f"{paper}.")]
    others = [[f"`{name}`", *words] for name, words in ELSEWHERE.items() if name.startswith(f"{paper}.")]
    return (
        _markdown(["ID", "Statement", "`certify lemma ID` takes", "Beyond instances"], rows)
        + "\nThese are not entries:\n\n"
        + _markdown(["ID", "Defines", "In `certify`"], others)
    )


def current_page() -> str:
    """The page, with its generated tables up to date."""
    marked = r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)"
    text = PAGE.read_text(encoding="utf-8")
    return re.sub(marked, lambda m: f"{m[1]}\n{tables(m[2])}\n{m[3]}", text, flags=re.S)


def main() -> None:
    """Replace the folder's certificates and obligations, and the page's tables."""
    files = current_files()
    FOLDER.mkdir(exist_ok=True)
    for name, text in files.items():
        write_text(text, FOLDER / name)
    for path in [*FOLDER.glob("*.cert.json"), *FOLDER.glob("*.smt2")]:
        if path.name not in files:
            path.unlink()
    write_text(current_page(), PAGE)


if __name__ == "__main__":
    main()
