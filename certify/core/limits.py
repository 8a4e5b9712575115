"""Limits of size and nesting, and the refusals that enforce them."""

import os
import sys
from pathlib import Path

from certify.core.errors import TooLarge

MAX_TABLE_ITEMS = 30
MAX_SHARDED_ITEMS = 36
MAX_ITEMS = 1_000_000
MAX_DIGITS = 100_000
MAX_NESTING = 200
DEFAULT_TIMEOUT = 60.0

# Asking the system costs more than a small job does.
_ALWAYS_AVAILABLE = 1 << 26


def show_bytes(size: int) -> str:
    """Write a size for a person.

    >>> show_bytes(3 << 30), show_bytes(1 << 200)
    ('3.0 GiB', 'about 2^200 bytes')
    """
    if size >= 1 << 60:
        return f"about 2^{size.bit_length() - 1} bytes"
    power = max(size.bit_length() - 1, 0) // 10
    return f"{size / 1024**power:.1f} {('bytes', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB')[power]}"


def _kibibytes(path: str, key: str) -> int | None:
    try:
        return int(Path(path).read_text().split(key)[1].split()[0]) << 10
    except (OSError, IndexError):
        return None


def _left_in_container() -> int | None:
    try:
        group = Path("/sys/fs/cgroup")
        held = int((group / "memory.stat").read_text().split("anon ")[1].split()[0])
        return int((group / "memory.max").read_text()) - held
    except (OSError, ValueError, IndexError):
        return None


def free_memory() -> int:
    """Bytes that this process can still take: the least that the machine, its container and ulimit allow."""
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    physical = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    bounds = [physical, _kibibytes("/proc/meminfo", "MemAvailable:"), _left_in_container()]
    cap = resource.getrlimit(resource.RLIMIT_AS)[0]
    if cap != resource.RLIM_INFINITY:
        bounds.append(cap - (_kibibytes("/proc/self/status", "VmSize:") or 0))
    return max(0, min(bound for bound in bounds if bound is not None))


def require_memory(size: int, purpose: str) -> None:
    """Refuse a job that needs ``size`` bytes if they are not free."""
    if size > _ALWAYS_AVAILABLE and size > (free := free_memory()):
        raise TooLarge(f"{purpose} needs {show_bytes(size)}, and {show_bytes(free)} is free")


def require_table(n: int, cell_bytes: int = 8) -> None:
    """Refuse a table on ``n`` items that is past the limit or past free memory."""
    if n > MAX_TABLE_ITEMS:
        raise TooLarge(
            f"a table on {n} items has 2^{n} values and would need {show_bytes(cell_bytes << n)}; "
            f"tables go up to {MAX_TABLE_ITEMS} items"
        )
    require_memory(cell_bytes << n, f"a table on {n} items")
