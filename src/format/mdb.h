/* Reading Mono's symbol files, X.exe.mdb, in version 50. They are the only kind that Debian's mcs writes. */
#ifndef ILK_FORMAT_MDB_H
#define ILK_FORMAT_MDB_H

#include "format/debug_info.h"

/* Whether `file` is an MDB that was written together with `img`. */
bool mdb_describes(byte_span file, const image *img);

/* Adds the method's lines to `out`, and names the locals that it has room for. */
void mdb_read_method(arena *a, byte_span file, md_token method, method_debug_info *out);

#endif
