"""Registries that are folders: a module is listed by being there, and imported only when it is used."""

import os
from functools import cache
from importlib import import_module
from types import ModuleType


@cache
def module_names(package: str) -> tuple[str, ...]:
    """The public modules of one of our packages, spelled with hyphens."""
    files = os.listdir(import_module(package).__path__[0])
    return tuple(sorted(f[:-3].replace("_", "-") for f in files if f.endswith(".py") and f[0] != "_"))


def find_module(package: str, name: object) -> ModuleType | None:
    """Import a listed module. A name from a file can reach nothing else."""
    if not isinstance(name, str) or name not in module_names(package):
        return None
    return import_module(f"{package}.{name.replace('-', '_')}")


def all_modules(package: str) -> list[ModuleType]:
    """Import every listed module."""
    return [module for name in module_names(package) if (module := find_module(package, name))]
