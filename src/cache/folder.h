/* The cache's folder: whether it can be trusted, and which files in it are ilk's. It is reached through a descriptor,
 * so the folder that was checked is the one that is used. */
#ifndef ILK_CACHE_FOLDER_H
#define ILK_CACHE_FOLDER_H

#include "base/digest.h"

#include <sys/stat.h>

enum { CACHE_MOST_BYTES = 256 << 20, CACHE_MOST_ENTRIES = 1000 };

/* A digest in hexadecimal, and ".ilk". */
typedef struct cache_name {
    char text[2 * DIGEST_CONTENT_BYTES + sizeof ".ilk"];
} cache_name;

cache_name cache_name_for(const void *bytes, size_t size_bytes);

/* Whether it is this user's, and no other can write to it. */
bool cache_is_private(const struct stat *file);

/* Returns a descriptor, or -1 with errno set: EPERM if the folder is not private. */
int cache_open_folder(const char *path);
/* Makes the folder, and its parent if that is missing too. */
void cache_make_folder(const char *path);
/* Removes the entries that were used longest ago, until the rest are within the bounds. */
void cache_trim(int folder);

#endif
