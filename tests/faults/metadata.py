"""Takes apart the metadata of a small image that ilk wrote, and puts it together in ways that ilk never would."""

import struct

FIELD, METHOD_DEF, PARAM, INTERFACE_IMPL, CUSTOM_ATTRIBUTE, DECL_SECURITY = 0x04, 0x06, 0x08, 0x09, 0x0C, 0x0E
PROPERTY, ASSEMBLY_REF_OS, NESTED_CLASS, GENERIC_PARAM, GENERIC_CONSTRAINT = 0x17, 0x25, 0x29, 0x2A, 0x2C
SORTED_TABLES = [0x09, *range(0x0B, 0x11), 0x18, 0x19, 0x1C, 0x1D, 0x29, 0x2A, 0x2C]
ATTRIBUTE_PARENT_TAGS = {INTERFACE_IMPL: 5, DECL_SECURITY: 8, GENERIC_PARAM: 19, GENERIC_CONSTRAINT: 20}

# By table, when every index takes two bytes.
ROW_BYTES = [10, 6, 14, 2, 6, 2, 14, 2, 6, 4, 6, 6, 6, 4, 6, 8, 6, 2, 4, 2, 6, 4, 2, 6, 6, 6, 2, 2, 8, 6, 8, 4, 22, 4,
             12, 20, 6, 14, 8, 14, 12, 4, 8, 4, 4]


def padded(data):
    return data + bytes(-len(data) % 4)


class Metadata:
    def __init__(self, image):
        self.image = bytes(image)
        self.root = image.index(b"BSJB")
        self.headers = self.root + 20 + struct.unpack_from("<I", image, self.root + 12)[0]
        self.heaps = []  # each is a name and its contents
        at, self.size = self.headers, 0
        for _ in range(image[self.headers - 2]):
            offset, size = struct.unpack_from("<II", image, at)
            name = self.image[at + 8:image.index(0, at + 8)]
            self.heaps.append((name, self.image[self.root + offset:][:size]))
            at, self.size = at + 8 + len(padded(name + b"\0")), offset + size
        self.tables_name, stream = self.heaps.pop(0)
        present, self.sorted = struct.unpack_from("<QQ", stream, 8)
        tables = [table for table in range(64) if present >> table & 1]
        self.rows, at = {}, 24 + 4 * len(tables)
        for table, count in zip(tables, struct.unpack_from(f"<{len(tables)}I", stream, 24)):
            size = ROW_BYTES[table]
            self.rows[table] = [bytearray(stream[at + i * size:][:size]) for i in range(count)]
            at += count * size

    def add_pointers(self, table):
        """Gives a table of members the pointer table that comes just before it, with the members in order."""
        self.rows[table - 1] = [struct.pack("<H", row + 1) for row in range(len(self.rows[table]))]

    def renumber_keys(self, table, change):
        for row in self.rows[table]:
            row[:2] = struct.pack("<H", change(*struct.unpack_from("<H", row)))
        self.sorted &= ~(1 << table)

    def rotate(self, table):
        """Moves the last row to the front, and keeps what refers to the rows right."""
        rows = self.rows[table]
        rows.insert(0, rows.pop())
        self.sorted &= ~(1 << table)
        if tag := ATTRIBUTE_PARENT_TAGS.get(table):
            self.renumber_keys(CUSTOM_ATTRIBUTE,
                               lambda cell: (cell >> 5) % len(rows) + 1 << 5 | tag if cell & 31 == tag else cell)
        if table == GENERIC_PARAM:
            self.renumber_keys(GENERIC_CONSTRAINT, lambda row: row % len(rows) + 1)

    def tables_stream(self):
        tables = sorted(self.rows)
        header = struct.pack("<I4BQQ", 0, 2, 0, 0, 1, sum(1 << table for table in tables), self.sorted)
        counts = b"".join(struct.pack("<I", len(self.rows[table])) for table in tables)
        return padded(header + counts + b"".join(row for table in tables for row in self.rows[table]) + b"\0")

    def joined(self, before=(), after=()):
        """The new image, with any further streams before and after the real ones. Its section must have room."""
        streams = [*before, (self.tables_name, self.tables_stream()), *self.heaps, *after]
        root = self.image[self.root:self.headers - 2] + struct.pack("<H", len(streams))
        offset = len(root) + sum(8 + len(padded(name + b"\0")) for name, _ in streams)
        for name, contents in streams:
            root += struct.pack("<II", offset, len(contents)) + padded(name + b"\0")
            offset += len(contents)
        root += b"".join(contents for _, contents in streams)

        image = bytearray(self.image)
        image[self.root:self.root + len(root)] = root
        section = image.index(b".text\0")
        _, rva, room, start = struct.unpack_from("<4I", image, section + 8)
        assert self.root + len(root) <= start + room
        struct.pack_into("<I", image, section + 8, room)
        directory = image.index(struct.pack("<II", rva + self.root - start, self.size))
        struct.pack_into("<I", image, directory + 4, len(root))
        return image
