/* DeflateStream and GZipStream, over zlib. The managed stream is read or written through a callback. */
#include "mono/natives.h"

#include <stdlib.h>
#include <zlib.h>

enum { CHUNK_BYTES = 4096, GZIP_WINDOW = MAX_WBITS + 16, RAW_WINDOW = -MAX_WBITS, MEMORY_LEVEL = 8 };

/* Returns how many bytes it moved, or an error below zero. */
typedef int32_t transfer_function(uint8_t *bytes, int32_t count, void *context);

typedef struct coder {
    z_stream zlib;
    transfer_function *transfer;
    void *context;
    bool compresses, has_ended;
    uint8_t chunk[CHUNK_BYTES];
} coder;

static coder *open_coder(int32_t compresses, int32_t is_gzip, transfer_function *transfer, void *context)
{
    coder *c = memory_allocate(1, sizeof *c);
    c->transfer = transfer;
    c->context = context;
    c->compresses = compresses;
    int window = is_gzip ? GZIP_WINDOW : RAW_WINDOW;
    int status =
        compresses ? deflateInit2(&c->zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED, window, MEMORY_LEVEL, Z_DEFAULT_STRATEGY)
                   : inflateInit2(&c->zlib, window);
    if (status == Z_OK)
        return c;
    free(c);
    return NULL;
}

/* Compresses all of the input, and passes on whatever comes out. Returns 0 or an error. */
static int32_t drain(coder *c, int flush)
{
    do {
        c->zlib.next_out = c->chunk;
        c->zlib.avail_out = CHUNK_BYTES;
        int status = deflate(&c->zlib, flush);
        if (status < 0 && status != Z_BUF_ERROR)
            return status;
        int32_t count = CHUNK_BYTES - (int32_t)c->zlib.avail_out;
        if (count && (count = c->transfer(c->chunk, count, c->context)) < 0)
            return count;
    } while (!c->zlib.avail_out);
    return 0;
}

static int32_t write_coder(coder *c, uint8_t *bytes, int32_t count)
{
    c->zlib.next_in = bytes;
    c->zlib.avail_in = (uInt)count;
    int32_t error = drain(c, Z_NO_FLUSH);
    return error ? error : count;
}

static int32_t flush_coder(coder *c)
{
    return c->compresses ? drain(c, Z_PARTIAL_FLUSH) : 0;
}

static int32_t read_coder(coder *c, uint8_t *bytes, int32_t count)
{
    c->zlib.next_out = bytes;
    c->zlib.avail_out = (uInt)count;
    while (c->zlib.avail_out && !c->has_ended) {
        if (!c->zlib.avail_in) {
            int32_t filled = c->transfer(c->chunk, CHUNK_BYTES, c->context);
            if (filled < 0)
                return filled;
            c->zlib.next_in = c->chunk;
            c->zlib.avail_in = (uInt)filled;
        }
        int status = inflate(&c->zlib, Z_SYNC_FLUSH);
        if (status == Z_BUF_ERROR)
            break;
        if (status != Z_OK && status != Z_STREAM_END)
            return status < 0 ? status : Z_DATA_ERROR;
        c->has_ended = status == Z_STREAM_END;
    }
    return count - (int32_t)c->zlib.avail_out;
}

/* A stream that was given nothing stays empty. */
static int32_t close_coder(coder *c)
{
    int32_t error = c->compresses && c->zlib.total_in ? drain(c, Z_FINISH) : 0;
    (c->compresses ? deflateEnd : inflateEnd)(&c->zlib);
    free(c);
    return error;
}

const native compression_imports[] = {
    NATIVE("CreateZStream", open_coder), NATIVE("WriteZStream", write_coder), NATIVE("Flush", flush_coder),
    NATIVE("ReadZStream", read_coder),   NATIVE("CloseZStream", close_coder), END_OF_NATIVES,
};
