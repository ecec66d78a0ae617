/* UTF-16 text in native memory, ending with a NUL. Null and NULL stand for each other. */
#ifndef ILK_CORLIB_INTEROP_MARSHAL_H
#define ILK_CORLIB_INTEROP_MARSHAL_H

#include "jit/objects.h"

rt_string *read_utf16(const uint16_t *chars);
/* Release the copy with free. */
uint16_t *write_utf16(const uint16_t *chars, int32_t length);

#endif
