/* What lets the fast paths for ASCII go without finding the current culture. */
#ifndef ILK_MONO_FAST_CULTURES_H
#define ILK_MONO_FAST_CULTURES_H

#include <stdatomic.h>

/* Whether any culture that could be in use sorts ASCII, or changes its case, otherwise than the invariant one. Once
 * set, they stay so. */
extern atomic_bool may_sort_unusually, may_case_unusually;
/* The same for the letters of Latin-1 and Russian. */
extern atomic_bool may_sort_letters_unusually;

/* Sets those for a culture or a locale, before any code can use it. */
void note_language(const char *name);

#endif
