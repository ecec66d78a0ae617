/* How P/Invoke marshals a managed value (II.15.5.4): its form, and that form's type in C. The runtime's stubs,
 * Marshal's methods and `ilk abi` all use this. */
#ifndef ILK_ABI_MARSHALLED_H
#define ILK_ABI_MARSHALLED_H

#include "abi/c_types.h"
#include "base/enums.h"
#include "format/cursor.h"

/* The values of II.23.4, and of UnmanagedType, that change a type's form. */
typedef enum abi_native_type {
    ABI_NATIVE_DEFAULT,
    ABI_NATIVE_I1 = 0x03,
    ABI_NATIVE_U1 = 0x04,
    ABI_NATIVE_I2 = 0x05,
    ABI_NATIVE_U2 = 0x06,
    ABI_NATIVE_CURRENCY = 0x0F,
    ABI_NATIVE_BSTR = 0x13,
    ABI_NATIVE_UTF16_POINTER = 0x15,
    ABI_NATIVE_PLATFORM_STRING = 0x16,
    ABI_NATIVE_INLINE_STRING = 0x17,
    ABI_NATIVE_IUNKNOWN = 0x19,
    ABI_NATIVE_IDISPATCH = 0x1A,
    ABI_NATIVE_INTERFACE = 0x1C,
    ABI_NATIVE_SAFE_ARRAY = 0x1D,
    ABI_NATIVE_INLINE_ARRAY = 0x1E,
    ABI_NATIVE_WRITABLE_STRING = 0x22, /* VBByRefStr */
    ABI_NATIVE_ANSI_BSTR = 0x23,
    ABI_NATIVE_PLATFORM_BSTR = 0x24,
    ABI_NATIVE_VARIANT_BOOL = 0x25,
    ABI_NATIVE_ANY = 0x28,
    ABI_NATIVE_ARRAY = 0x2A,
    ABI_NATIVE_STRUCT_POINTER = 0x2B,
    ABI_NATIVE_CUSTOM = 0x2C,
    ABI_NATIVE_UNSPECIFIED = 0x50,
} abi_native_type;

/* A type, with the marshalling options of its declaration. */
typedef struct abi_marshalled {
    rt_type *type;
    bool is_unicode;
    bool is_member;   /* a field, or an array's element */
    bool is_verbatim; /* it is passed unconverted, or else refused */
    /* The fields below come from the declaration's `marshal` clause. */
    abi_native_type native_type, element_native_type;
    bool has_count, has_counter;
    uint32_t count;   /* SizeConst */
    uint32_t counter; /* SizeParamIndex */
    byte_span marshaler_name, cookie;
} abi_marshalled;

typedef enum abi_form {
    ABI_FORM_NONE,
    ABI_FORM_SCALAR, /* as it is: a number, a pointer or a UTF-16 character */
    ABI_FORM_BOOL,
    ABI_FORM_ANSI_CHAR,
    ABI_FORM_DATE,     /* DateTime as OLE's double */
    ABI_FORM_CURRENCY, /* Decimal as OLE's int64 */
    ABI_FORM_STRUCT,
    ABI_FORM_INLINE_OBJECT, /* the fields of a layout class, within those of another type */
    ABI_FORM_INLINE_STRING,
    ABI_FORM_INLINE_ARRAY,
    /* The forms below are all pointers in C. */
    ABI_FORM_BYREF,
    ABI_FORM_STRUCT_POINTER,
    ABI_FORM_OBJECT, /* of a layout class */
    ABI_FORM_ARRAY,
    ABI_FORM_STRING,
    ABI_FORM_BUILDER,
    ABI_FORM_DELEGATE,
    ABI_FORM_SAFE_HANDLE,
    ABI_FORM_CRITICAL_HANDLE,
    ABI_FORM_HANDLE_REF,
    ABI_FORM_ARRAY_WITH_OFFSET,
    ABI_FORM_ANY, /* chosen by the object's type at each call */
    ABI_FORM_CUSTOM,
    ABI_FORM_COUNT
} abi_form;

/* The pointers are tested as a range. */
ASSERT_CONSECUTIVE(ABI_FORM_BYREF, ABI_FORM_STRUCT_POINTER, ABI_FORM_OBJECT, ABI_FORM_ARRAY, ABI_FORM_STRING,
                   ABI_FORM_BUILDER, ABI_FORM_DELEGATE, ABI_FORM_SAFE_HANDLE, ABI_FORM_CRITICAL_HANDLE,
                   ABI_FORM_HANDLE_REF, ABI_FORM_ARRAY_WITH_OFFSET, ABI_FORM_ANY, ABI_FORM_CUSTOM, ABI_FORM_COUNT);

/* Whether an assembly has DisableRuntimeMarshallingAttribute, which makes its parameters and results verbatim. */
bool abi_is_marshalling_disabled(const rt_assembly *assembly);

/* Whether an import's C function returns an HRESULT, and gives the managed result through an extra last parameter. */
bool abi_returns_hresult(const rt_method *import);

/* The Param row of a method's parameter, or 0 if it has none. Position 0 is the result. */
uint32_t abi_parameter_row(const rt_method *method, uint32_t position);
abi_marshalled abi_marshalled_parameter(const rt_method *method, rt_type *type, uint32_t position, bool is_unicode);
abi_marshalled abi_marshalled_field(const rt_field *field);
abi_marshalled abi_marshalled_element(abi_marshalled array);

/* Chooses a value's form, without checking that its fields or elements can be marshalled. */
abi_form abi_form_of(abi_marshalled value);
/* If the value's `marshal` clause asks for a form that needs COM, returns that form's name; else NULL. */
const char *abi_refused_clause(abi_marshalled value);
/* Finds the C type that a value is marshalled to. Returns false if there is none. */
bool abi_c_type_marshalled(const abi_convention *convention, abi_marshalled value, abi_c_type *out);

/* Lays out the instance fields that a struct or a layout class declares, one at a time. */
typedef struct abi_field_walk {
    const abi_convention *convention;
    rt_type *owner;
    uint32_t depth, packing, inherited_bytes, next_index, field_count;
    bool is_verbatim;
    bool has_failed; /* the type has no form in C */
    /* The field that abi_next_field last found, with its offset and C type. */
    const rt_field *field;
    uint32_t offset;
    abi_c_type member;
    abi_c_type whole; /* complete once there is no next field */
} abi_field_walk;

abi_field_walk abi_walk_fields(const abi_convention *convention, rt_type *type);
bool abi_next_field(abi_field_walk *walk);

#endif
