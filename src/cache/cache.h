/* Results that are kept between runs, each in a file of its own. Any fault makes a miss, and none is reported. */
#ifndef ILK_CACHE_CACHE_H
#define ILK_CACHE_CACHE_H

#include "cache/key.h"

/* Appends the result that was stored under the key to `result`, if there is one. */
bool cache_read(const char *folder_path, const cache_key *key, buffer *result);
/* Makes the folder if necessary, and keeps it within its bounds. */
void cache_write(const char *folder_path, const cache_key *key, const buffer *result);

#endif
