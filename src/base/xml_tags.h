/* Picking tags out of a configuration file, with no regard for how they nest. Entities are left as they are. */
#ifndef ILK_BASE_XML_TAGS_H
#define ILK_BASE_XML_TAGS_H

#include "base/vec.h"

typedef VEC(const char *) xml_tag_list;

/* The text of each opening tag of that name outside comments, or of every tag if it is NULL; none if the file cannot be
 * read. */
xml_tag_list xml_read_tags(arena *a, const char *path, const char *name);
bool xml_is_tag(const char *tag, const char *name);
/* The value of an attribute in one of those, or NULL. */
char *xml_attribute(arena *a, const char *tag, const char *name);

#endif
