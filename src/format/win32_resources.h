/* Win32 resources, such as version information and icons: as a list, in a PE file's tree, and in a .res file. */
#ifndef ILK_FORMAT_WIN32_RESOURCES_H
#define ILK_FORMAT_WIN32_RESOURCES_H

#include "base/buffer.h"
#include "base/vec.h"
#include "format/image.h"

/* A name in UTF-16 or, if that is empty, a number. */
typedef struct win32_id {
    byte_span name;
    uint32_t number;
} win32_id;

enum { WIN32_ID_LEVELS = 3 };

typedef struct win32_resource {
    win32_id ids[WIN32_ID_LEVELS]; /* type, name and language */
    byte_span contents;
} win32_resource;

typedef VEC(win32_resource) win32_resource_list;

/* These append to `list`, in `a`, resources that point into their input. They fail if that is damaged. */
bool win32_resources_of_image(arena *a, const image *img, win32_resource_list *list);
bool win32_resources_of_res_file(arena *a, byte_span file, win32_resource_list *list);

void win32_resources_write_res_file(const win32_resource_list *list, buffer *out);

/* Sorts the list into the order of the tree. */
void win32_resources_sort(win32_resource_list *list);
/* Sorts the list, and appends the tree for a section that starts here, at `rva`. */
void win32_resources_write(win32_resource_list *list, uint32_t rva, buffer *out);

#endif
