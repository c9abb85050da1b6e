"""A sparse byte memory, which serves for GM, UB and L1."""

from collections import defaultdict

PAGE = 512
# No byte is zero, so that a case which relies on undefined bytes does not pass by luck.
JUNK = bytes(1 + (89 * offset + 164) % 255 for offset in range(PAGE))


def junk(size: int) -> bytes:
    return (JUNK * (size // PAGE + 1))[:size]


class Memory:
    """Holds junk until written. Only pages that were written take up room."""

    def __init__(self) -> None:
        self.pages: dict[int, bytearray] = defaultdict(bytearray(JUNK).copy)

    def read(self, addr: int, size: int) -> bytes:
        first, offset = divmod(addr, PAGE)
        if offset + size <= PAGE:
            return bytes(self.pages.get(first, JUNK)[offset : offset + size])
        numbers = range(first, (addr + size - 1) // PAGE + 1)
        return b"".join([self.pages.get(n, JUNK) for n in numbers])[offset : offset + size]

    def write(self, addr: int, data: bytes) -> None:
        first, offset = divmod(addr, PAGE)
        if (end := offset + len(data)) <= PAGE:
            self.pages[first][offset:end] = data
            return
        self.pages[first][offset:] = data[: PAGE - offset]
        for number, done in enumerate(range(PAGE - offset, len(data), PAGE), first + 1):
            piece = data[done : done + PAGE]
            self.pages[number][: len(piece)] = piece
