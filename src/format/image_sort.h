/* A step of opening an image whose tables are in the form that editors keep, "#-", where .NET takes them unsorted. */
#ifndef ILK_FORMAT_IMAGE_SORT_H
#define ILK_FORMAT_IMAGE_SORT_H

#include "format/image.h"

/* Makes the image read a copy of `stream`, which holds its tables, and sorts the copy as II.22 wants. Code and
 * signatures hold no token of a row that moves. */
void image_sort_tables(image *img, byte_span stream);

#endif
