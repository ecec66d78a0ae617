/* The words of ILAsm and what they stand for: the tables that the assembler reads one way and the disassembler the
 * other. */
#ifndef ILK_FORMAT_KEYWORDS_H
#define ILK_FORMAT_KEYWORDS_H

#include "format/opcodes.h"

/* clang-format off */
/* Plain words, then directives, then those of the preprocessor. */
#define ILASM_KEYWORDS(X)                                                                                             \
    X(ABSTRACT, "abstract") X(AGGRESSIVEINLINING, "aggressiveinlining")                                               \
    X(AGGRESSIVEOPTIMIZATION, "aggressiveoptimization") X(ALGORITHM, "algorithm") X(ALIGNMENT, "alignment")           \
    X(AMD64, "amd64") X(ANSI, "ansi") X(ANY, "any") X(ARM, "arm") X(ARM64, "arm64") X(ARRAY, "array") X(AS, "as")     \
    X(ASSEMBLY, "assembly") X(ASSERT, "assert") X(ASYNC, "async") X(AT, "at") X(AUTO, "auto") X(AUTOCHAR, "autochar") \
    X(BEFOREFIELDINIT, "beforefieldinit") X(BESTFIT, "bestfit") X(BLOB, "blob") X(BLOB_OBJECT, "blob_object")         \
    X(BOOL, "bool") X(BSTR, "bstr") X(BYREFLIKE, "byreflike") X(BYTEARRAY, "bytearray") X(BYVALSTR, "byvalstr")       \
    X(CALLCONV, "callconv") X(CALLMOSTDERIVED, "callmostderived") X(CARRAY, "carray") X(CATCH, "catch")               \
    X(CDECL, "cdecl") X(CF, "cf") X(CHAR, "char") X(CHARMAPERROR, "charmaperror") X(CIL, "cil") X(CLASS, "class")     \
    X(CLSID, "clsid") X(CONSTRAINT, "constraint") X(CURRENCY, "currency") X(CUSTOM, "custom") X(DATE, "date")         \
    X(DECIMAL, "decimal") X(DEFAULT, "default") X(DEMAND, "demand") X(DENY, "deny") X(ENUM, "enum") X(ERROR, "error") \
    X(EXPLICIT, "explicit") X(EXTENDED, "extended") X(EXTENDS, "extends") X(EXTERN, "extern") X(FALSE, "false")       \
    X(FAMANDASSEM, "famandassem") X(FAMILY, "family") X(FAMORASSEM, "famorassem") X(FASTCALL, "fastcall")             \
    X(FAULT, "fault") X(FIELD, "field") X(FILETIME, "filetime") X(FILTER, "filter") X(FINAL, "final")                 \
    X(FINALLY, "finally") X(FIXED, "fixed") X(FLAGS, "flags") X(FLOAT32, "float32") X(FLOAT64, "float64")             \
    X(FORWARDER, "forwarder") X(FORWARDREF, "forwardref") X(FROMUNMANAGED, "fromunmanaged") X(HANDLER, "handler")     \
    X(HIDEBYSIG, "hidebysig") X(HRESULT, "hresult") X(IDISPATCH, "idispatch") X(IIDPARAM, "iidparam")                 \
    X(IMPLEMENTS, "implements") X(IMPORT, "import") X(IN, "in") X(INHERITCHECK, "inheritcheck") X(INIT, "init")       \
    X(INITONLY, "initonly") X(INSTANCE, "instance") X(INT, "int") X(INT16, "int16") X(INT32, "int32")                 \
    X(INT64, "int64") X(INT8, "int8") X(INTERFACE, "interface") X(INTERNALCALL, "internalcall")                       \
    X(IUNKNOWN, "iunknown") X(LASTERR, "lasterr") X(LCID, "lcid") X(LEGACY, "legacy") X(LIBRARY, "library")           \
    X(LINKCHECK, "linkcheck") X(LITERAL, "literal") X(LPSTR, "lpstr") X(LPSTRUCT, "lpstruct") X(LPTSTR, "lptstr")     \
    X(LPWSTR, "lpwstr") X(MANAGED, "managed") X(MARSHAL, "marshal") X(MDTOKEN, "mdtoken") X(METHOD, "method")         \
    X(MODOPT, "modopt") X(MODREQ, "modreq") X(NATIVE, "native") X(NESTED, "nested") X(NEWSLOT, "newslot")             \
    X(NOINLINING, "noinlining") X(NOMANGLE, "nomangle") X(NOMETADATA, "nometadata") X(NONCASDEMAND, "noncasdemand")   \
    X(NONCASINHERITANCE, "noncasinheritance") X(NONCASLINKDEMAND, "noncaslinkdemand")                                 \
    X(NOOPTIMIZATION, "nooptimization") X(NOPLATFORM, "noplatform") X(NOTSERIALIZED, "notserialized") X(NULL, "null") \
    X(NULLREF, "nullref") X(OBJECT, "object") X(OBJECTREF, "objectref") X(OFF, "off") X(ON, "on") X(OPT, "opt")       \
    X(OPTIL, "optil") X(OUT, "out") X(PERMITONLY, "permitonly") X(PINNED, "pinned") X(PINVOKEIMPL, "pinvokeimpl")     \
    X(PREJITDENY, "prejitdeny") X(PREJITGRANT, "prejitgrant") X(PRESERVESIG, "preservesig") X(PRIVATE, "private")     \
    X(PRIVATESCOPE, "privatescope") X(PROPERTY, "property") X(PUBLIC, "public") X(RECORD, "record")                   \
    X(REQMIN, "reqmin") X(REQOPT, "reqopt") X(REQREFUSE, "reqrefuse") X(REQSECOBJ, "reqsecobj") X(REQUEST, "request") \
    X(RETAINAPPDOMAIN, "retainappdomain") X(RETARGETABLE, "retargetable") X(RETVAL, "retval")                         \
    X(RTSPECIALNAME, "rtspecialname") X(RUNTIME, "runtime") X(SAFEARRAY, "safearray") X(SEALED, "sealed")             \
    X(SEQUENTIAL, "sequential") X(SERIALIZABLE, "serializable") X(SPECIALNAME, "specialname") X(STATIC, "static")     \
    X(STDCALL, "stdcall") X(STORAGE, "storage") X(STORED_OBJECT, "stored_object") X(STREAM, "stream")                 \
    X(STREAMED_OBJECT, "streamed_object") X(STRICT, "strict") X(STRING, "string") X(STRUCT, "struct")                 \
    X(SYNCHRONIZED, "synchronized") X(SYSCHAR, "syschar") X(SYSSTRING, "sysstring") X(TBSTR, "tbstr")                 \
    X(THISCALL, "thiscall") X(TLS, "tls") X(TO, "to") X(TRUE, "true") X(TYPE, "type") X(TYPEDREF, "typedref")         \
    X(UINT, "uint") X(UINT16, "uint16") X(UINT32, "uint32") X(UINT64, "uint64") X(UINT8, "uint8")                     \
    X(UNICODE, "unicode") X(UNMANAGED, "unmanaged") X(UNMANAGEDEXP, "unmanagedexp") X(UNSIGNED, "unsigned")           \
    X(USERDEFINED, "userdefined") X(VALUE, "value") X(VALUETYPE, "valuetype") X(VARARG, "vararg")                     \
    X(VARIANT, "variant") X(VECTOR, "vector") X(VIRTUAL, "virtual") X(VOID, "void") X(WINAPI, "winapi")               \
    X(WINDOWSRUNTIME, "windowsruntime") X(WITH, "with") X(X86, "x86") X(DOT_ADDON, ".addon")                          \
    X(DOT_ASSEMBLY, ".assembly") X(DOT_BASE, ".base") X(DOT_CCTOR, ".cctor") X(DOT_CLASS, ".class")                   \
    X(DOT_CORFLAGS, ".corflags") X(DOT_CTOR, ".ctor") X(DOT_CUSTOM, ".custom") X(DOT_DATA, ".data")                   \
    X(DOT_EMITBYTE, ".emitbyte") X(DOT_ENTRYPOINT, ".entrypoint") X(DOT_EVENT, ".event") X(DOT_EXPORT, ".export")     \
    X(DOT_FIELD, ".field") X(DOT_FILE, ".file") X(DOT_FIRE, ".fire") X(DOT_GET, ".get") X(DOT_HASH, ".hash")          \
    X(DOT_IMAGEBASE, ".imagebase") X(DOT_INTERFACEIMPL, ".interfaceimpl") X(DOT_LANGUAGE, ".language")                \
    X(DOT_LINE, ".line") X(DOT_LOCALE, ".locale") X(DOT_LOCALS, ".locals") X(DOT_MACHINE, ".machine")                 \
    X(DOT_MAXSTACK, ".maxstack") X(DOT_METHOD, ".method") X(DOT_MODULE, ".module") X(DOT_MRESOURCE, ".mresource")     \
    X(DOT_MSCORLIB, ".mscorlib") X(DOT_NAMESPACE, ".namespace") X(DOT_NESTER, ".nester") X(DOT_OTHER, ".other")       \
    X(DOT_OVERRIDE, ".override") X(DOT_PACK, ".pack") X(DOT_PARAM, ".param") X(DOT_PERMISSION, ".permission")         \
    X(DOT_PERMISSIONSET, ".permissionset") X(DOT_PROPERTY, ".property") X(DOT_PUBLICKEY, ".publickey")                \
    X(DOT_PUBLICKEYTOKEN, ".publickeytoken") X(DOT_REMOVEON, ".removeon") X(DOT_RUNTIMEVERSION, ".runtimeversion")    \
    X(DOT_SET, ".set") X(DOT_SIZE, ".size") X(DOT_STACKRESERVE, ".stackreserve") X(DOT_SUBSYSTEM, ".subsystem")       \
    X(DOT_THIS, ".this") X(DOT_TRY, ".try") X(DOT_TYPEDEF, ".typedef") X(DOT_TYPELIST, ".typelist")                   \
    X(DOT_VER, ".ver") X(DOT_VTABLE, ".vtable") X(DOT_VTENTRY, ".vtentry") X(DOT_VTFIXUP, ".vtfixup")                 \
    X(DOT_WIN32RESOURCE, ".win32resource") X(DOT_ZEROINIT, ".zeroinit") X(HASH_DEFINE, "#define")                     \
    X(HASH_ELSE, "#else") X(HASH_ENDIF, "#endif") X(HASH_IFDEF, "#ifdef") X(HASH_IFNDEF, "#ifndef")                   \
    X(HASH_INCLUDE, "#include") X(HASH_UNDEF, "#undef")
/* clang-format on */

#define KEYWORD_ID(id, text) KW_##id,
typedef enum keyword { KW_NONE, ILASM_KEYWORDS(KEYWORD_ID) KEYWORD_COUNT } keyword;
#undef KEYWORD_ID
/* The lexer knows a word of the preprocessor by its being among the last. */
ASSERT_CONSECUTIVE(KW_HASH_DEFINE, KW_HASH_ELSE, KW_HASH_ENDIF, KW_HASH_IFDEF, KW_HASH_IFNDEF, KW_HASH_INCLUDE,
                   KW_HASH_UNDEF, KEYWORD_COUNT);

extern const char *const keyword_texts[KEYWORD_COUNT];

/* A reserved spelling: a keyword, an opcode, or another name for either. */
typedef struct reserved_word {
    const char *text;
    keyword keyword;
    cil_op op; /* CIL_OP_COUNT for a keyword */
} reserved_word;

/* Lists the reserved words, with `index` counting from 0. Past the last one, `text` is NULL. */
reserved_word reserved_word_at(size_t index);

/* A keyword, or a pair of them, that gives the bits of `mask` a value. A table of these ends with KW_NONE, and is in
 * the order of printing. Where a single word is also the start of a pair, the pair comes first. */
typedef struct flag_word {
    keyword first, second;
    uint32_t mask, value;
} flag_word;

/* What stands between the two keywords of a pair. */
static inline char flag_word_joiner(const flag_word *word)
{
    return word->first == KW_BESTFIT || word->first == KW_CHARMAPERROR ? ':' : ' ';
}

extern const flag_word class_words[], field_words[], method_words[], method_impl_words[], param_words[],
    property_words[], pinvoke_words[], generic_param_words[], assembly_words[], exported_type_words[], resource_words[],
    file_words[], vtable_fixup_words[], calling_convention_words[];

/* In these tables, a word stands for a whole value rather than for some bits. */
extern const flag_word element_words[], native_type_words[], variant_type_words[], security_action_words[],
    accessor_words[];

/* The first word of the table that has this value, or NULL. */
const flag_word *word_for_value(const flag_word *table, uint32_t value);

/* The native types that take operands (II.23.4), and the marks that a variant type can carry. */
enum {
    NATIVE_POINTER = 0x10,
    NATIVE_FIXED_STRING = 0x17,
    NATIVE_IUNKNOWN = 0x19,
    NATIVE_IDISPATCH = 0x1A,
    NATIVE_INTERFACE = 0x1C,
    NATIVE_SAFE_ARRAY = 0x1D,
    NATIVE_FIXED_ARRAY = 0x1E,
    NATIVE_ARRAY = 0x2A,
    NATIVE_CUSTOM = 0x2C,
    NATIVE_UNSPECIFIED = 0x50,

    VARIANT_VECTOR = 0x1000,
    VARIANT_ARRAY = 0x2000,
    VARIANT_BYREF = 0x4000,
};

enum { VTABLE_FIXUP_32_BIT = 0x1, VTABLE_FIXUP_64_BIT = 0x2 };

/* The suffix, before a token in hexadecimal, that tells apart privatescope members of one name. */
#define PRIVATE_SCOPE_MARK "$PST"

/* Characters that a name can have without quotes, apart from dots and those past ASCII. */
#define IS_NAME_START(c) \
    (((unsigned)(c) | 0x20) - 'a' < 26 || (c) == '_' || (c) == '$' || (c) == '@' || (c) == '?' || (c) == '`')
#define IS_NAME_PART(c) (IS_NAME_START(c) || (unsigned)(c) - '0' < 10)

#endif
