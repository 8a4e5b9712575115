import io
from dataclasses import fields
from typing import Annotated

import pytest
import typer
from typer.testing import CliRunner

from certify.cli.reading import with_read_options
from certify.formats.options import ReadOptions
from certify.formats.reading import read


def invoke(command, *arguments):
    app = typer.Typer()
    app.command()(with_read_options(command))
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_every_option_is_a_flag():
    seen = []

    def command(path: str, reading: ReadOptions):
        seen.append((path, reading))

    invoke(command, "f", "--order", "SIZE", "-n", "3", "--moebius", "--item-columns", "a, b")
    assert seen == [("f", ReadOptions(order="size", n=3, moebius=True, item_columns=["a", "b"]))]
    text = invoke(command, "--help")
    assert "Reading files" in text
    assert all(f"-{field.name.replace('_', '-')}" in text for field in fields(ReadOptions))


@pytest.mark.parametrize(("given", "expected"), [("5", 5), ("all", None)])
def test_a_command_keeps_its_own_n(given, expected):
    def command(*, reading: ReadOptions, n: Annotated[str | None, typer.Option("-n")] = None):
        print(n, reading.n)

    assert invoke(command, "-n", given) == f"{given} {expected}\n"


@pytest.mark.parametrize("text", ["[0, 2]", '{"": 0, "1": 2}', "0 2", "{},0\n{1},2", "[],0\n[1],2"])
def test_standard_input_is_told_by_its_content(monkeypatch, text):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    f = read("-")
    assert (f.values(), f.name) == ([0, 2], "standard input")
