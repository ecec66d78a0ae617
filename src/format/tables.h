/* The schema of the metadata tables (ECMA-335 II.22, and the portable PDB's), and the tokens that name their rows.
 * Rows count from 1. Every column of every table has one id, COLUMN_<table>_<name>, which implies its table. */
#ifndef ILK_FORMAT_TABLES_H
#define ILK_FORMAT_TABLES_H

#include "base/enums.h"
#include "format/cursor.h"

/* Each row has an id, the table's number, the standard's name for it, and its first and last columns. */
#define METADATA_TABLES(X)                                                        \
    X(MODULE, 0x00, "Module", GENERATION, ENC_BASE_ID)                            \
    X(TYPE_REF, 0x01, "TypeRef", SCOPE, NAMESPACE)                                \
    X(TYPE_DEF, 0x02, "TypeDef", FLAGS, METHODS)                                  \
    X(FIELD_PTR, 0x03, "FieldPtr", FIELD, FIELD)                                  \
    X(FIELD, 0x04, "Field", FLAGS, SIGNATURE)                                     \
    X(METHOD_PTR, 0x05, "MethodPtr", METHOD, METHOD)                              \
    X(METHOD_DEF, 0x06, "MethodDef", RVA, PARAMS)                                 \
    X(PARAM_PTR, 0x07, "ParamPtr", PARAM, PARAM)                                  \
    X(PARAM, 0x08, "Param", FLAGS, NAME)                                          \
    X(INTERFACE_IMPL, 0x09, "InterfaceImpl", CLASS, INTERFACE)                    \
    X(MEMBER_REF, 0x0A, "MemberRef", PARENT, SIGNATURE)                           \
    X(CONSTANT, 0x0B, "Constant", TYPE, VALUE)                                    \
    X(CUSTOM_ATTRIBUTE, 0x0C, "CustomAttribute", PARENT, VALUE)                   \
    X(FIELD_MARSHAL, 0x0D, "FieldMarshal", PARENT, NATIVE_TYPE)                   \
    X(DECL_SECURITY, 0x0E, "DeclSecurity", ACTION, PERMISSION_SET)                \
    X(CLASS_LAYOUT, 0x0F, "ClassLayout", PACKING_SIZE, PARENT)                    \
    X(FIELD_LAYOUT, 0x10, "FieldLayout", OFFSET, FIELD)                           \
    X(STANDALONE_SIG, 0x11, "StandAloneSig", SIGNATURE, SIGNATURE)                \
    X(EVENT_MAP, 0x12, "EventMap", PARENT, EVENTS)                                \
    X(EVENT_PTR, 0x13, "EventPtr", EVENT, EVENT)                                  \
    X(EVENT, 0x14, "Event", FLAGS, TYPE)                                          \
    X(PROPERTY_MAP, 0x15, "PropertyMap", PARENT, PROPERTIES)                      \
    X(PROPERTY_PTR, 0x16, "PropertyPtr", PROPERTY, PROPERTY)                      \
    X(PROPERTY, 0x17, "Property", FLAGS, SIGNATURE)                               \
    X(METHOD_SEMANTICS, 0x18, "MethodSemantics", KIND, ASSOCIATION)               \
    X(METHOD_IMPL, 0x19, "MethodImpl", CLASS, DECLARATION)                        \
    X(MODULE_REF, 0x1A, "ModuleRef", NAME, NAME)                                  \
    X(TYPE_SPEC, 0x1B, "TypeSpec", SIGNATURE, SIGNATURE)                          \
    X(IMPL_MAP, 0x1C, "ImplMap", FLAGS, SCOPE)                                    \
    X(FIELD_RVA, 0x1D, "FieldRVA", RVA, FIELD)                                    \
    X(ENC_LOG, 0x1E, "EncLog", TOKEN, FUNCTION)                                   \
    X(ENC_MAP, 0x1F, "EncMap", TOKEN, TOKEN)                                      \
    X(ASSEMBLY, 0x20, "Assembly", HASH_ALGORITHM, CULTURE)                        \
    X(ASSEMBLY_PROCESSOR, 0x21, "AssemblyProcessor", PROCESSOR, PROCESSOR)        \
    X(ASSEMBLY_OS, 0x22, "AssemblyOS", PLATFORM, MINOR)                           \
    X(ASSEMBLY_REF, 0x23, "AssemblyRef", MAJOR, HASH)                             \
    X(ASSEMBLY_REF_PROCESSOR, 0x24, "AssemblyRefProcessor", PROCESSOR, REFERENCE) \
    X(ASSEMBLY_REF_OS, 0x25, "AssemblyRefOS", PLATFORM, REFERENCE)                \
    X(FILE, 0x26, "File", FLAGS, HASH)                                            \
    X(EXPORTED_TYPE, 0x27, "ExportedType", FLAGS, IMPLEMENTATION)                 \
    X(MANIFEST_RESOURCE, 0x28, "ManifestResource", OFFSET, IMPLEMENTATION)        \
    X(NESTED_CLASS, 0x29, "NestedClass", NESTED, ENCLOSING)                       \
    X(GENERIC_PARAM, 0x2A, "GenericParam", NUMBER, NAME)                          \
    X(METHOD_SPEC, 0x2B, "MethodSpec", METHOD, INSTANTIATION)                     \
    X(GENERIC_CONSTRAINT, 0x2C, "GenericParamConstraint", OWNER, TYPE)            \
    X(DOCUMENT, 0x30, "Document", NAME, LANGUAGE)                                 \
    X(METHOD_DEBUG, 0x31, "MethodDebugInformation", DOCUMENT, SEQUENCE_POINTS)    \
    X(LOCAL_SCOPE, 0x32, "LocalScope", METHOD, LENGTH)                            \
    X(LOCAL_VARIABLE, 0x33, "LocalVariable", FLAGS, NAME)                         \
    X(LOCAL_CONSTANT, 0x34, "LocalConstant", NAME, SIGNATURE)                     \
    X(IMPORT_SCOPE, 0x35, "ImportScope", PARENT, IMPORTS)                         \
    X(STATE_MACHINE, 0x36, "StateMachineMethod", MOVE_NEXT, KICKOFF)              \
    X(CUSTOM_DEBUG, 0x37, "CustomDebugInformation", PARENT, VALUE)

/* Each row has the table, the column's name and kind, the table or coded index that it refers to, and whether the table
 * is sorted by it. */
#define METADATA_COLUMNS(X)                                                     \
    X(MODULE, GENERATION, U16, 0, false)                                        \
    X(MODULE, NAME, STRING, 0, false)                                           \
    X(MODULE, MVID, GUID, 0, false)                                             \
    X(MODULE, ENC_ID, GUID, 0, false)                                           \
    X(MODULE, ENC_BASE_ID, GUID, 0, false)                                      \
    X(TYPE_REF, SCOPE, CODED, CODED_RESOLUTION_SCOPE, false)                    \
    X(TYPE_REF, NAME, STRING, 0, false)                                         \
    X(TYPE_REF, NAMESPACE, STRING, 0, false)                                    \
    X(TYPE_DEF, FLAGS, U32, 0, false)                                           \
    X(TYPE_DEF, NAME, STRING, 0, false)                                         \
    X(TYPE_DEF, NAMESPACE, STRING, 0, false)                                    \
    X(TYPE_DEF, EXTENDS, CODED, CODED_TYPE_DEF_OR_REF, false)                   \
    X(TYPE_DEF, FIELDS, LIST, TABLE_FIELD, false)                               \
    X(TYPE_DEF, METHODS, LIST, TABLE_METHOD_DEF, false)                         \
    X(FIELD_PTR, FIELD, INDEX, TABLE_FIELD, false)                              \
    X(FIELD, FLAGS, U16, 0, false)                                              \
    X(FIELD, NAME, STRING, 0, false)                                            \
    X(FIELD, SIGNATURE, BLOB, 0, false)                                         \
    X(METHOD_PTR, METHOD, INDEX, TABLE_METHOD_DEF, false)                       \
    X(METHOD_DEF, RVA, U32, 0, false)                                           \
    X(METHOD_DEF, IMPL_FLAGS, U16, 0, false)                                    \
    X(METHOD_DEF, FLAGS, U16, 0, false)                                         \
    X(METHOD_DEF, NAME, STRING, 0, false)                                       \
    X(METHOD_DEF, SIGNATURE, BLOB, 0, false)                                    \
    X(METHOD_DEF, PARAMS, LIST, TABLE_PARAM, false)                             \
    X(PARAM_PTR, PARAM, INDEX, TABLE_PARAM, false)                              \
    X(PARAM, FLAGS, U16, 0, false)                                              \
    X(PARAM, SEQUENCE, U16, 0, false)                                           \
    X(PARAM, NAME, STRING, 0, false)                                            \
    X(INTERFACE_IMPL, CLASS, INDEX, TABLE_TYPE_DEF, true)                       \
    X(INTERFACE_IMPL, INTERFACE, CODED, CODED_TYPE_DEF_OR_REF, false)           \
    X(MEMBER_REF, PARENT, CODED, CODED_MEMBER_REF_PARENT, false)                \
    X(MEMBER_REF, NAME, STRING, 0, false)                                       \
    X(MEMBER_REF, SIGNATURE, BLOB, 0, false)                                    \
    X(CONSTANT, TYPE, U16, 0, false)                                            \
    X(CONSTANT, PARENT, CODED, CODED_HAS_CONSTANT, true)                        \
    X(CONSTANT, VALUE, BLOB, 0, false)                                          \
    X(CUSTOM_ATTRIBUTE, PARENT, CODED, CODED_HAS_CUSTOM_ATTRIBUTE, true)        \
    X(CUSTOM_ATTRIBUTE, CONSTRUCTOR, CODED, CODED_CUSTOM_ATTRIBUTE_TYPE, false) \
    X(CUSTOM_ATTRIBUTE, VALUE, BLOB, 0, false)                                  \
    X(FIELD_MARSHAL, PARENT, CODED, CODED_HAS_FIELD_MARSHAL, true)              \
    X(FIELD_MARSHAL, NATIVE_TYPE, BLOB, 0, false)                               \
    X(DECL_SECURITY, ACTION, U16, 0, false)                                     \
    X(DECL_SECURITY, PARENT, CODED, CODED_HAS_DECL_SECURITY, true)              \
    X(DECL_SECURITY, PERMISSION_SET, BLOB, 0, false)                            \
    X(CLASS_LAYOUT, PACKING_SIZE, U16, 0, false)                                \
    X(CLASS_LAYOUT, CLASS_SIZE, U32, 0, false)                                  \
    X(CLASS_LAYOUT, PARENT, INDEX, TABLE_TYPE_DEF, true)                        \
    X(FIELD_LAYOUT, OFFSET, U32, 0, false)                                      \
    X(FIELD_LAYOUT, FIELD, INDEX, TABLE_FIELD, true)                            \
    X(STANDALONE_SIG, SIGNATURE, BLOB, 0, false)                                \
    X(EVENT_MAP, PARENT, INDEX, TABLE_TYPE_DEF, false)                          \
    X(EVENT_MAP, EVENTS, LIST, TABLE_EVENT, false)                              \
    X(EVENT_PTR, EVENT, INDEX, TABLE_EVENT, false)                              \
    X(EVENT, FLAGS, U16, 0, false)                                              \
    X(EVENT, NAME, STRING, 0, false)                                            \
    X(EVENT, TYPE, CODED, CODED_TYPE_DEF_OR_REF, false)                         \
    X(PROPERTY_MAP, PARENT, INDEX, TABLE_TYPE_DEF, false)                       \
    X(PROPERTY_MAP, PROPERTIES, LIST, TABLE_PROPERTY, false)                    \
    X(PROPERTY_PTR, PROPERTY, INDEX, TABLE_PROPERTY, false)                     \
    X(PROPERTY, FLAGS, U16, 0, false)                                           \
    X(PROPERTY, NAME, STRING, 0, false)                                         \
    X(PROPERTY, SIGNATURE, BLOB, 0, false)                                      \
    X(METHOD_SEMANTICS, KIND, U16, 0, false)                                    \
    X(METHOD_SEMANTICS, METHOD, INDEX, TABLE_METHOD_DEF, false)                 \
    X(METHOD_SEMANTICS, ASSOCIATION, CODED, CODED_HAS_SEMANTICS, true)          \
    X(METHOD_IMPL, CLASS, INDEX, TABLE_TYPE_DEF, true)                          \
    X(METHOD_IMPL, BODY, CODED, CODED_METHOD_DEF_OR_REF, false)                 \
    X(METHOD_IMPL, DECLARATION, CODED, CODED_METHOD_DEF_OR_REF, false)          \
    X(MODULE_REF, NAME, STRING, 0, false)                                       \
    X(TYPE_SPEC, SIGNATURE, BLOB, 0, false)                                     \
    X(IMPL_MAP, FLAGS, U16, 0, false)                                           \
    X(IMPL_MAP, MEMBER, CODED, CODED_MEMBER_FORWARDED, true)                    \
    X(IMPL_MAP, IMPORT_NAME, STRING, 0, false)                                  \
    X(IMPL_MAP, SCOPE, INDEX, TABLE_MODULE_REF, false)                          \
    X(FIELD_RVA, RVA, U32, 0, false)                                            \
    X(FIELD_RVA, FIELD, INDEX, TABLE_FIELD, true)                               \
    X(ENC_LOG, TOKEN, U32, 0, false)                                            \
    X(ENC_LOG, FUNCTION, U32, 0, false)                                         \
    X(ENC_MAP, TOKEN, U32, 0, false)                                            \
    X(ASSEMBLY, HASH_ALGORITHM, U32, 0, false)                                  \
    X(ASSEMBLY, MAJOR, U16, 0, false)                                           \
    X(ASSEMBLY, MINOR, U16, 0, false)                                           \
    X(ASSEMBLY, BUILD, U16, 0, false)                                           \
    X(ASSEMBLY, REVISION, U16, 0, false)                                        \
    X(ASSEMBLY, FLAGS, U32, 0, false)                                           \
    X(ASSEMBLY, PUBLIC_KEY, BLOB, 0, false)                                     \
    X(ASSEMBLY, NAME, STRING, 0, false)                                         \
    X(ASSEMBLY, CULTURE, STRING, 0, false)                                      \
    X(ASSEMBLY_PROCESSOR, PROCESSOR, U32, 0, false)                             \
    X(ASSEMBLY_OS, PLATFORM, U32, 0, false)                                     \
    X(ASSEMBLY_OS, MAJOR, U32, 0, false)                                        \
    X(ASSEMBLY_OS, MINOR, U32, 0, false)                                        \
    X(ASSEMBLY_REF, MAJOR, U16, 0, false)                                       \
    X(ASSEMBLY_REF, MINOR, U16, 0, false)                                       \
    X(ASSEMBLY_REF, BUILD, U16, 0, false)                                       \
    X(ASSEMBLY_REF, REVISION, U16, 0, false)                                    \
    X(ASSEMBLY_REF, FLAGS, U32, 0, false)                                       \
    X(ASSEMBLY_REF, PUBLIC_KEY, BLOB, 0, false)                                 \
    X(ASSEMBLY_REF, NAME, STRING, 0, false)                                     \
    X(ASSEMBLY_REF, CULTURE, STRING, 0, false)                                  \
    X(ASSEMBLY_REF, HASH, BLOB, 0, false)                                       \
    X(ASSEMBLY_REF_PROCESSOR, PROCESSOR, U32, 0, false)                         \
    X(ASSEMBLY_REF_PROCESSOR, REFERENCE, INDEX, TABLE_ASSEMBLY_REF, false)      \
    X(ASSEMBLY_REF_OS, PLATFORM, U32, 0, false)                                 \
    X(ASSEMBLY_REF_OS, MAJOR, U32, 0, false)                                    \
    X(ASSEMBLY_REF_OS, MINOR, U32, 0, false)                                    \
    X(ASSEMBLY_REF_OS, REFERENCE, INDEX, TABLE_ASSEMBLY_REF, false)             \
    X(FILE, FLAGS, U32, 0, false)                                               \
    X(FILE, NAME, STRING, 0, false)                                             \
    X(FILE, HASH, BLOB, 0, false)                                               \
    X(EXPORTED_TYPE, FLAGS, U32, 0, false)                                      \
    X(EXPORTED_TYPE, TYPE_DEF_ID, U32, 0, false)                                \
    X(EXPORTED_TYPE, NAME, STRING, 0, false)                                    \
    X(EXPORTED_TYPE, NAMESPACE, STRING, 0, false)                               \
    X(EXPORTED_TYPE, IMPLEMENTATION, CODED, CODED_IMPLEMENTATION, false)        \
    X(MANIFEST_RESOURCE, OFFSET, U32, 0, false)                                 \
    X(MANIFEST_RESOURCE, FLAGS, U32, 0, false)                                  \
    X(MANIFEST_RESOURCE, NAME, STRING, 0, false)                                \
    X(MANIFEST_RESOURCE, IMPLEMENTATION, CODED, CODED_IMPLEMENTATION, false)    \
    X(NESTED_CLASS, NESTED, INDEX, TABLE_TYPE_DEF, true)                        \
    X(NESTED_CLASS, ENCLOSING, INDEX, TABLE_TYPE_DEF, false)                    \
    X(GENERIC_PARAM, NUMBER, U16, 0, false)                                     \
    X(GENERIC_PARAM, FLAGS, U16, 0, false)                                      \
    X(GENERIC_PARAM, OWNER, CODED, CODED_TYPE_OR_METHOD_DEF, true)              \
    X(GENERIC_PARAM, NAME, STRING, 0, false)                                    \
    X(METHOD_SPEC, METHOD, CODED, CODED_METHOD_DEF_OR_REF, false)               \
    X(METHOD_SPEC, INSTANTIATION, BLOB, 0, false)                               \
    X(GENERIC_CONSTRAINT, OWNER, INDEX, TABLE_GENERIC_PARAM, true)              \
    X(GENERIC_CONSTRAINT, TYPE, CODED, CODED_TYPE_DEF_OR_REF, false)            \
    X(DOCUMENT, NAME, BLOB, 0, false)                                           \
    X(DOCUMENT, HASH_ALGORITHM, GUID, 0, false)                                 \
    X(DOCUMENT, HASH, BLOB, 0, false)                                           \
    X(DOCUMENT, LANGUAGE, GUID, 0, false)                                       \
    X(METHOD_DEBUG, DOCUMENT, INDEX, TABLE_DOCUMENT, false)                     \
    X(METHOD_DEBUG, SEQUENCE_POINTS, BLOB, 0, false)                            \
    X(LOCAL_SCOPE, METHOD, INDEX, TABLE_METHOD_DEF, true)                       \
    X(LOCAL_SCOPE, IMPORTS, INDEX, TABLE_IMPORT_SCOPE, false)                   \
    X(LOCAL_SCOPE, VARIABLES, LIST, TABLE_LOCAL_VARIABLE, false)                \
    X(LOCAL_SCOPE, CONSTANTS, LIST, TABLE_LOCAL_CONSTANT, false)                \
    X(LOCAL_SCOPE, START, U32, 0, false)                                        \
    X(LOCAL_SCOPE, LENGTH, U32, 0, false)                                       \
    X(LOCAL_VARIABLE, FLAGS, U16, 0, false)                                     \
    X(LOCAL_VARIABLE, INDEX, U16, 0, false)                                     \
    X(LOCAL_VARIABLE, NAME, STRING, 0, false)                                   \
    X(LOCAL_CONSTANT, NAME, STRING, 0, false)                                   \
    X(LOCAL_CONSTANT, SIGNATURE, BLOB, 0, false)                                \
    X(IMPORT_SCOPE, PARENT, INDEX, TABLE_IMPORT_SCOPE, false)                   \
    X(IMPORT_SCOPE, IMPORTS, BLOB, 0, false)                                    \
    X(STATE_MACHINE, MOVE_NEXT, INDEX, TABLE_METHOD_DEF, true)                  \
    X(STATE_MACHINE, KICKOFF, INDEX, TABLE_METHOD_DEF, false)                   \
    X(CUSTOM_DEBUG, PARENT, CODED, CODED_HAS_CUSTOM_DEBUG, true)                \
    X(CUSTOM_DEBUG, KIND, GUID, 0, false)                                       \
    X(CUSTOM_DEBUG, VALUE, BLOB, 0, false)

#define TABLE_ID(id, number, ...) TABLE_##id = (number),
typedef enum table_id {
    METADATA_TABLES(TABLE_ID) TABLE_COUNT,
    TABLE_USER_STRING = 0x70, /* no table, but the high byte of ldstr's token */
} table_id;
#undef TABLE_ID

#define COLUMN_ID(table, name, ...) COLUMN_##table##_##name,
typedef enum column_id { METADATA_COLUMNS(COLUMN_ID) COLUMN_COUNT } column_id;
#undef COLUMN_ID

/* Loops over the columns rest on this: they are grouped by table, and those of a PDB come last. */
#define COLUMN_ASCENDS(table, ...) TABLE_##table &&TABLE_##table <=
_Static_assert(0 <= METADATA_COLUMNS(COLUMN_ASCENDS) TABLE_COUNT, "the columns must be in the order of their tables");
#undef COLUMN_ASCENDS

/* Code that serves several tables finds these columns by counting from the first of each list. */
ASSERT_CONSECUTIVE(COLUMN_TYPE_DEF_NAME, COLUMN_TYPE_DEF_NAMESPACE);
ASSERT_CONSECUTIVE(COLUMN_TYPE_REF_NAME, COLUMN_TYPE_REF_NAMESPACE);
ASSERT_CONSECUTIVE(COLUMN_EXPORTED_TYPE_NAME, COLUMN_EXPORTED_TYPE_NAMESPACE);
ASSERT_CONSECUTIVE(COLUMN_FIELD_FLAGS, COLUMN_FIELD_NAME, COLUMN_FIELD_SIGNATURE);
ASSERT_CONSECUTIVE(COLUMN_METHOD_DEF_FLAGS, COLUMN_METHOD_DEF_NAME, COLUMN_METHOD_DEF_SIGNATURE);
ASSERT_CONSECUTIVE(COLUMN_ASSEMBLY_MAJOR, COLUMN_ASSEMBLY_MINOR, COLUMN_ASSEMBLY_BUILD, COLUMN_ASSEMBLY_REVISION,
                   COLUMN_ASSEMBLY_FLAGS, COLUMN_ASSEMBLY_PUBLIC_KEY, COLUMN_ASSEMBLY_NAME, COLUMN_ASSEMBLY_CULTURE);
ASSERT_CONSECUTIVE(COLUMN_ASSEMBLY_REF_MAJOR, COLUMN_ASSEMBLY_REF_MINOR, COLUMN_ASSEMBLY_REF_BUILD,
                   COLUMN_ASSEMBLY_REF_REVISION, COLUMN_ASSEMBLY_REF_FLAGS, COLUMN_ASSEMBLY_REF_PUBLIC_KEY,
                   COLUMN_ASSEMBLY_REF_NAME, COLUMN_ASSEMBLY_REF_CULTURE);

typedef enum cell_kind {
    CELL_U16,
    CELL_U32,
    CELL_STRING,
    CELL_GUID,
    CELL_BLOB,
    CELL_INDEX, /* a row of one table */
    CELL_LIST,  /* the first of a run of rows, which ends where the next row's run starts */
    CELL_CODED, /* a row of one of several tables (II.24.2.6) */
} cell_kind;

typedef enum coded_index {
    CODED_TYPE_DEF_OR_REF,
    CODED_HAS_CONSTANT,
    CODED_HAS_CUSTOM_ATTRIBUTE,
    CODED_HAS_FIELD_MARSHAL,
    CODED_HAS_DECL_SECURITY,
    CODED_MEMBER_REF_PARENT,
    CODED_HAS_SEMANTICS,
    CODED_METHOD_DEF_OR_REF,
    CODED_MEMBER_FORWARDED,
    CODED_IMPLEMENTATION,
    CODED_CUSTOM_ATTRIBUTE_TYPE,
    CODED_RESOLUTION_SCOPE,
    CODED_TYPE_OR_METHOD_DEF,
    CODED_HAS_CUSTOM_DEBUG,
    CODED_INDEX_COUNT
} coded_index;

typedef struct column_info {
    uint8_t table;  /* a table_id */
    uint8_t kind;   /* a cell_kind */
    uint8_t target; /* a table_id or a coded_index, by kind */
    bool is_sort_key;
} column_info;

extern const column_info column_infos[COLUMN_COUNT];

typedef struct table_columns {
    uint8_t first, count;
} table_columns;

extern const table_columns columns_of_tables[TABLE_COUNT];

/* Returns NULL for a number that names no table. */
const char *table_name(table_id table);

/* A table in the high byte and a row below it. 0 is "none". */
typedef uint32_t md_token;

enum { TOKEN_MAX_ROW = 0xFFFFFF };

static inline md_token token_make(table_id table, uint32_t row)
{
    return (uint32_t)table << 24 | row;
}

static inline table_id token_table(md_token token)
{
    return (table_id)(token >> 24);
}

static inline uint32_t token_row(md_token token)
{
    return token & TOKEN_MAX_ROW;
}

/* Gives 0 for row 0 and for a tag that names no table. The row is not checked against any image. */
md_token coded_index_decode(coded_index kind, uint32_t value);
/* Gives 0 for a token that this kind of index cannot hold. */
uint32_t coded_index_encode(coded_index kind, md_token token);

/* Returns the value that an index or coded index stores for a token, or 0 if the column cannot hold it. */
uint32_t column_encode(column_id column, md_token token);

typedef struct keyed_row {
    uint64_t key;
    uint32_t row;
} keyed_row;

/* Sorts by key, and then by row. */
void sort_keyed_rows(keyed_row *rows, size_t count);

/* A type's token as signatures hold it (II.23.2.8). */
static inline md_token cursor_type_token(cursor *c)
{
    md_token token = coded_index_decode(CODED_TYPE_DEF_OR_REF, cursor_compressed(c));
    return token ? token : cursor_fail(c);
}

/* Bits of the table stream's header: which heaps need 4-byte indices. */
enum { HEAP_WIDE_STRINGS = 1, HEAP_WIDE_GUIDS = 2, HEAP_WIDE_BLOBS = 4, HEAP_EXTRA_DATA = 0x40 };

/* Works out how many bytes, 2 or 4, each column takes in a file. */
void column_widths(const uint32_t row_counts[TABLE_COUNT], uint32_t wide_heaps, uint8_t widths[COLUMN_COUNT]);

#endif
