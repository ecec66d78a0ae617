/* Custom attributes: finding them, and decoding their arguments (ECMA-335 II.23.3). A bad blob throws. */
#ifndef ILK_BINDING_ATTRIBUTES_H
#define ILK_BINDING_ATTRIBUTES_H

#include "binding/reflection.h"

typedef struct attribute_rows {
    rt_assembly *assembly;
    row_range rows;
} attribute_rows;

/* The CustomAttribute rows of a token; none for a token whose row is 0. */
attribute_rows attributes_on(rt_assembly *assembly, md_token token);
/* An attribute's constructor, if the attribute is assignable to `wanted`; else NULL. One that does not load gives NULL
 * too. A NULL `wanted` accepts any attribute, and then a failure to load throws. */
rt_method *attribute_constructor(rt_assembly *assembly, uint32_t row, rt_type *wanted);
uint32_t count_attributes(attribute_rows found, rt_type *wanted);
byte_span attribute_blob(const rt_assembly *assembly, uint32_t row);

typedef struct attribute_decoder {
    cursor blob;
    rt_assembly *assembly;
    uint32_t depth;
    /* Loads a type by its name, or throws. NULL stands for find_type_by_name. */
    rt_type *(*find_type)(rt_string *name, rt_assembly *requester);
} attribute_decoder;

typedef struct typed_value {
    rt_type *type;
    gc_object *value;
} typed_value;

/* A named argument: either a field or a property, and its value. */
typedef struct named_value {
    rt_field *field;
    const member_row *property;
    typed_value argument;
} named_value;

/* A blob is read in this order: a value for each of the constructor's parameters, a count, and that many named
 * values. */
attribute_decoder start_attribute(rt_assembly *assembly, byte_span blob);
typed_value read_attribute_value(attribute_decoder *d, rt_type *type);
uint32_t read_named_value_count(attribute_decoder *d);
named_value read_named_value(attribute_decoder *d, rt_type *class);
/* The parts of a named value that lie between its first byte and the value itself. */
rt_type *read_attribute_type(attribute_decoder *d);
rt_string *read_attribute_string(attribute_decoder *d);

/* Reads the whole blob, and makes the attribute that it describes. */
gc_object *construct_attribute(rt_method *constructor, attribute_decoder d);

#endif
