/* What marshalling needs from a class library, and from the runtime that it was written for. */
#ifndef ILK_VM_MARSHAL_LIBRARY_H
#define ILK_VM_MARSHAL_LIBRARY_H

#include "jit/objects.h"

/* The points on which those runtimes differ. */
typedef struct marshal_policy {
    uint32_t bstr_header_bytes;   /* from the start of a BSTR's block to its characters */
    bool is_platform_string_wide; /* LPTStr */
    /* An ANSI char is the character's low byte, and a char argument is passed whole. Otherwise only ASCII survives. */
    bool is_ansi_char_latin1;
    bool pads_short_inline_arrays;   /* otherwise an array shorter than its SizeConst throws */
    bool allows_empty_inline_values; /* a ByValArray or ByValTStr may have a SizeConst of 0 */
    /* A string that C returns is always freed. If this is set, so are an `out` array or class, the strings in a struct
     * result, and the UTF-16 strings in an `out` struct. */
    bool frees_all_that_c_gives;
    /* The old C value that a callback overwrites is freed, and a custom marshaler cleans up the object that a `ref`
     * held before the call. */
    bool frees_replaced_values;
    bool ignores_own_marshalers; /* the class library's imports do without their custom marshalers */
} marshal_policy;

/* Each function may run managed code, and throw. */
typedef struct marshal_library {
    marshal_policy policy;

    /* StringBuilder. */
    gc_object *(*new_builder)(void);
    int32_t (*builder_capacity)(gc_object *builder);
    rt_string *(*builder_text)(gc_object *builder);
    void (*set_builder_text)(gc_object *builder, rt_string *text);

    /* The field that holds the value of a SafeHandle or CriticalHandle, and a SafeHandle's reference counting. */
    void **(*handle_field)(gc_object *handle);
    void (*acquire_handle)(gc_object *handle);
    void (*release_handle)(gc_object *handle);

    /* These take the address of a HandleRef, an ArrayWithOffset, a DateTime or a Decimal. */
    void *(*handle_in_reference)(const void *reference);
    void *(*address_in_array)(const void *array_with_offset);
    double (*date_to_days)(const void *date);
    void (*date_from_days)(void *date, double days);
    int64_t (*decimal_to_currency)(const void *decimal);
    void (*decimal_from_currency)(void *decimal, int64_t currency);

    void (*throw_for_status)(int32_t hresult); /* does nothing for a success code */

    /* Finds the single, permanent ICustomMarshaler for a class and cookie. The other functions call its methods. */
    gc_object *(*find_marshaler)(rt_assembly *user, const char *class_name, const char *cookie);
    void *(*custom_to_native)(gc_object *marshaler, gc_object *managed);
    gc_object *(*custom_to_managed)(gc_object *marshaler, void *native);
    void (*clean_up_native)(gc_object *marshaler, void *native);
    void (*clean_up_managed)(gc_object *marshaler, gc_object *managed);
} marshal_library;

#endif
