/* COM's BSTR: a pointer to text that follows its size in bytes. The text ends with two NUL bytes, and may contain
 * others. */
#ifndef ILK_VM_MARSHAL_BSTR_H
#define ILK_VM_MARSHAL_BSTR_H

#include <stddef.h>

/* Throws if there is no memory. */
void *marshal_new_bstr(const void *text, size_t size_bytes);
void marshal_free_bstr(void *text);

#endif
