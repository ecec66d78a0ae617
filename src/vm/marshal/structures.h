/* Marshal.StructureToPtr and related methods. Each throws ArgumentException for a type that has no form in C. */
#ifndef ILK_VM_MARSHAL_STRUCTURES_H
#define ILK_VM_MARSHAL_STRUCTURES_H

#include "jit/objects.h"

uint32_t marshal_size_of(rt_type *type);
uint32_t marshal_offset_of(const rt_field *field);

/* `object` is a box, or an instance of a layout class. If writing throws, whatever it allocated is freed. */
void marshal_write_structure(gc_object *object, void *native);
void marshal_read_structure(gc_object *object, const void *native);
void marshal_destroy_structure(rt_type *type, void *native);

/* These convert the items of an array of primitives, as UnmanagedType.AsAny does for ANSI text. */
size_t marshal_size_of_items(gc_object *array);
void marshal_write_items(gc_object *array, void *native);
void marshal_read_items(gc_object *array, const void *native);

#endif
