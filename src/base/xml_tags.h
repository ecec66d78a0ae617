/* Picking the opening tags out of a configuration file, with no regard for how they nest.
 *
 * Expat parses the file, and is loaded only if the file has something of interest. Debian has no 32-bit Expat for a
 * 64-bit system, so ilk32 has the ilk beside it do the parsing; see sibling.h. */
#ifndef ILK_BASE_XML_TAGS_H
#define ILK_BASE_XML_TAGS_H

#include "base/vec.h"

/* A tag is a run of strings: its name, then the name and value of each attribute, then an empty string. */
typedef VEC(const char *) xml_tag_list;

/* Gives all the file's opening tags, in order. It gives none if the file cannot be read, and may give none if the file
 * does not mention `word`, in upper or lower case. If the file is not well formed, a warning goes to standard error,
 * once, and the list ends at the fault. */
xml_tag_list xml_read_tags(arena *a, const char *path, const char *word);
/* Ignores the prefix of a namespace. */
bool xml_is_tag(const char *tag, const char *name);
/* A copy of the attribute's value, or NULL if the tag has no such attribute. */
char *xml_attribute(arena *a, const char *tag, const char *name);

/* ilk32 starts ilk with this option, for which ilk calls the function below. */
#define XML_SERVICE_OPTION "--parse-xml-for-ilk32"
void xml_serve_sibling(void);

#endif
