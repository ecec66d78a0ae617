/* Putting tables in order. Opening an image does so for the form that editors keep, "#-", which need not be sorted. */
#ifndef ILK_FORMAT_IMAGE_SORT_H
#define ILK_FORMAT_IMAGE_SORT_H

#include "format/image.h"

/* If a table is out of order, makes the image read a copy of them all, sorted as II.22 wants. Code and signatures hold
 * no token of a row that moves. It reads every sort key, and must come before the image is shared. */
void image_sort_tables(image *img);

#endif
