"""Damage that changes neither the size nor the mtime of a file."""

import os

BLOCK_BYTES = 4096


def overwrite_block(path, random, block_index=None):
    """Fill one 4 KiB block with random bytes, in a new inode: the old one may be shared with other tests."""
    data, status = bytearray(path.read_bytes()), path.stat()
    if block_index is None:
        block_index = random.randrange(len(data)) // BLOCK_BYTES
    block = slice(block_index * BLOCK_BYTES, (block_index + 1) * BLOCK_BYTES)
    data[block] = random.randbytes(len(data[block]))
    path.unlink()
    path.write_bytes(data)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
