/* Picking tags out of a configuration file, with no regard for how they nest. The file is in UTF-8, or in UTF-16 with a
 * byte order mark. Debian's multilib has no XML library, so ilk32 could not read it with one. */
#ifndef ILK_BASE_XML_TAGS_H
#define ILK_BASE_XML_TAGS_H

#include "base/vec.h"

typedef VEC(const char *) xml_tag_list;

/* The text of each opening tag of that name, or of every tag if it is NULL; none if the file cannot be read. */
xml_tag_list xml_read_tags(arena *a, const char *path, const char *name);
/* Any prefix of a namespace is passed over. */
bool xml_is_tag(const char *tag, const char *name);
/* The value of an attribute in one of those, with its references replaced; or NULL. */
char *xml_attribute(arena *a, const char *tag, const char *name);

#endif
