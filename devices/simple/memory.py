"""A sparse byte memory, which serves for GM, UB and L1."""

PAGE = 512
# No byte is zero, so that a case which relies on undefined bytes does not pass by luck.
JUNK = bytes(1 + (89 * offset + 164) % 255 for offset in range(PAGE))


def junk(size: int) -> bytes:
    return (JUNK * (size // PAGE + 1))[:size]


class Memory:
    """Holds junk until written. Only pages that were written take up room."""

    def __init__(self) -> None:
        self.pages: dict[int, bytearray] = {}

    def read(self, addr: int, size: int) -> bytes:
        first, offset = divmod(addr, PAGE)
        if offset + size <= PAGE:
            return bytes(self.pages.get(first, JUNK)[offset : offset + size])
        numbers = range(first, (addr + size - 1) // PAGE + 1)
        return b"".join([self.pages.get(n, JUNK) for n in numbers])[offset : offset + size]

    def write(self, addr: int, data: bytes) -> None:
        done = 0
        while done < len(data):
            number, offset = divmod(addr + done, PAGE)
            page = self.pages.get(number)
            if page is None:
                page = self.pages[number] = bytearray(JUNK)
            piece = data[done : done + PAGE - offset]
            page[offset : offset + len(piece)] = piece
            done += PAGE - offset
