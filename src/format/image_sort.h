/* Sorting an image's tables. Opening an image does so if they are in the editable form, "#-", which need not be
 * sorted. */
#ifndef ILK_FORMAT_IMAGE_SORT_H
#define ILK_FORMAT_IMAGE_SORT_H

#include "format/image.h"

/* If any table is out of order, this makes a copy of them all, sorted as II.22 demands, for the image to read instead.
 * Code and signatures never hold the token of a row that moves. It reads every sort key, and must be called before
 * threads share the image. */
void image_sort_tables(image *img);

#endif
