"""Every command and snippet of the manual runs, every link leads somewhere, and the schema is current."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

import certify
from certify.api.schema import certificate_schema
from certify.verifier.definitions import DEFINITIONS
from properties.test_certificate_mutation import originals

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def run_page(page, folder, python):
    """Run the page's blocks in order. Its Python blocks share one interpreter."""
    text = page.read_text(encoding="utf-8")
    steps = []
    for language, code in re.findall(r"^```(sh|python)\n(.*?)^```", text, re.M | re.S):
        if language == "python":
            steps.append(code)
            continue
        for line in re.split(r"(?<!\\)\n", code) if "<<" not in code else [code]:
            if re.search(r"--lean\b|^lean ", line) and not shutil.which("lean"):
                continue
            expected = int(match[1]) if (match := re.search(r"#.*exits (\d)", line)) else 0
            steps.append(f"_shell({line!r}, {expected})")
    prelude = (
        "def _shell(line, expected):\n"
        "    import subprocess\n"
        "    done = subprocess.run(['bash', '-ec', line], capture_output=True, text=True)\n"
        "    assert done.returncode == expected, (line, done.returncode, done.stdout, done.stderr)\n"
    )
    (folder / "page.py").write_text("\n".join([prelude, *steps]), encoding="utf-8")
    for name in ("examples", "proofs"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns(".lake"))
    environment = os.environ | {"PATH": f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run([python, "page.py"], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]


@pytest.mark.slow
@each_page
def test_the_page_runs(page, tmp_path):
    run_page(page, tmp_path, sys.executable)


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+\.\w+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_class_is_documented():
    for name in ("checking.md", "certificates.md"):
        text = (ROOT / "docs" / name).read_text(encoding="utf-8")
        assert [c for c in DEFINITIONS if f"`{c}`" not in text] == []


def test_the_schema_is_current_and_fits_real_certificates():
    schema = json.loads((ROOT / "docs" / "certificate.schema.json").read_text(encoding="utf-8"))
    assert schema == certificate_schema(), "run `make schema`"
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    saved = [json.loads(path.read_text(encoding="utf-8")) for path in (ROOT / "proofs").rglob("*.cert.json")]
    for document in [*originals(), *saved]:
        validator.validate(document)
        assert not validator.is_valid(document | {"evidence": {}})


def test_notebook_display_keeps_names_as_text():
    f = certify.SetFunction.from_table([0, 1, 1, 3], ["<script>", "b"])
    for shown in (f, certify.check(f, "submodular"), certify.classify(f)):
        assert "&lt;script&gt;" in shown._repr_html_()
        assert "<script>" not in shown._repr_html_()
