/* Flags that let the fast paths for ASCII skip looking up the current culture. */
#ifndef ILK_MONO_FAST_CULTURES_H
#define ILK_MONO_FAST_CULTURES_H

#include <stdatomic.h>

/* Whether any culture that could be in use sorts ASCII, or changes its case, differently from the invariant culture.
 * Once set, these flags stay set. */
extern atomic_bool may_sort_unusually, may_case_unusually;
/* Like may_sort_unusually, for the letters of Latin-1 and Russian. */
extern atomic_bool may_sort_letters_unusually;

/* Updates the flags for a culture or locale. It must be called before any code can use that culture. */
void note_language(const char *name);

#endif
