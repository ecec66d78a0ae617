/* Which stores can change what a load reads.
 *
 * Memory falls into classes that cannot overlap, one a bit of an ir_aliases. An access names the class of the field or
 * element that the IL named, or none for memory that never changes once it is set. That class is believed only where
 * the address is plainly in an object or a static, because unsafe code reinterprets whatever a bare pointer reaches. */
#ifndef ILK_JIT_ALIASES_H
#define ILK_JIT_ALIASES_H

#include "jit/ir.h"

enum { IR_ALIAS_CLASS_COUNT = 32 };

#define IR_ALIAS_NONE UINT32_C(0)
#define IR_ALIAS_ANY UINT32_C(1) /* the class of an unknown place; every store writes it */
#define IR_ALIAS_ALL UINT32_MAX

ir_aliases ir_field_class(const rt_field *field);
ir_aliases ir_element_class(ir_storage storage);

/* The one class that a load reads, or that a load would read to see what a store stored. */
ir_aliases ir_reads(const ir_node *access);
ir_aliases ir_writes(const ir_node *node);
/* By loop header's id: what each loop writes. The function must be analysed. */
ir_aliases *ir_loop_writes(ir_function *fn);

#endif
