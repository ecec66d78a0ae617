/* The debug directory, by which an image names its portable PDB or holds it (.NET's addendum to the PE format). */
#include "format/writer.h"

#include <zlib.h>

typedef struct debug_directory {
    buffer *out;
    uint32_t rva_less_offset;
    size_t next_entry, record_start; /* offsets in `out` */
} debug_directory;

/* Fills the next entry in, for the record that has just been added. */
static void end_record(debug_directory *d, uint32_t type, uint32_t version, uint32_t stamp)
{
    uint32_t offset = (uint32_t)d->record_start;
    uint32_t entry[] = {0, stamp, version, type, (uint32_t)d->out->size - offset, offset + d->rva_less_offset, offset};
    memcpy(d->out->bytes + d->next_entry, entry, sizeof entry);
    d->next_entry += sizeof entry;
    d->record_start = d->out->size;
}

static void add_deflated(buffer *out, byte_span contents)
{
    enum { DEFAULT_MEMORY_LEVEL = 8 };
    /* The output is allocated first, so that running out of memory cannot leak zlib's own allocations. */
    uInt room_bytes = (uInt)compressBound(contents.size);
    z_stream stream = {.next_in = (Bytef *)contents.bytes,
                       .avail_in = contents.size,
                       .next_out = buffer_extend(out, room_bytes),
                       .avail_out = room_bytes};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, DEFAULT_MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        memory_exhausted();
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    out->size -= stream.avail_out;
}

pe_range write_debug_directory(buffer *out, uint32_t rva, const write_options *options, const pdb_identity *identity,
                               byte_span pdb)
{
    uint32_t size_bytes = (1U + identity->has_checksum + options->embeds_pdb) * PE_DEBUG_ENTRY_BYTES;
    debug_directory d = {out, rva - (uint32_t)out->size, out->size, out->size + size_bytes};
    buffer_add_zeros(out, size_bytes);

    buffer_add_u32(out, CODEVIEW_SIGNATURE);
    buffer_add(out, identity->id, GUID_BYTES);
    buffer_add_u32(out, 1); /* the age, which portable PDBs do not count */
    buffer_add(out, options->pdb_name, strlen(options->pdb_name) + 1);
    end_record(&d, DEBUG_CODEVIEW, PORTABLE_PDB_VERSION, load_u32(identity->id + GUID_BYTES));
    if (identity->has_checksum) {
        buffer_add(out, "SHA256", sizeof "SHA256");
        buffer_add(out, identity->checksum, sizeof identity->checksum);
        end_record(&d, DEBUG_PDB_CHECKSUM, PDB_CHECKSUM_VERSION, 0);
    }
    if (options->embeds_pdb) {
        buffer_add_u32(out, EMBEDDED_PDB_SIGNATURE);
        buffer_add_u32(out, pdb.size);
        add_deflated(out, pdb);
        end_record(&d, DEBUG_EMBEDDED_PDB, EMBEDDED_PDB_VERSION, 0);
    }
    return (pe_range){rva, size_bytes};
}
