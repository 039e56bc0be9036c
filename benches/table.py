"""The table that every benchmark prints."""


def heading(title: str) -> None:
    print(f"\n{title}\n{'-' * len(title)}", flush=True)


def row(name: str, measured: str, target: str = "", met: bool = True) -> None:
    verdict = f"{'meets' if met else 'MISSES'} {target}" if target else ""
    print(f"{name:<36}{measured:<58}{verdict}".rstrip(), flush=True)
