/* HRESULTs: the exception and the words that stand for each. */
#ifndef ILK_DOTNET_INTEROP_HRESULTS_H
#define ILK_DOTNET_INTEROP_HRESULTS_H

#include "binding/access.h"

typedef uint32_t hresult;

#define HRESULT_FILE_NOT_FOUND UINT32_C(0x80070002)
#define HRESULT_ACCESS_DENIED UINT32_C(0x80070005)
#define HRESULT_BAD_IMAGE UINT32_C(0x8007000B)
#define HRESULT_NO_MANIFEST UINT32_C(0x80131018)
#define HRESULT_MANIFEST_MISMATCH UINT32_C(0x80131040)
#define HRESULT_INVALID_ASSEMBLY_NAME UINT32_C(0x80131047)
#define HRESULT_REFERENCE_ASSEMBLY UINT32_C(0x80131058)

/* The full name of the exception's class. */
const char *dotnet_exception_class_for(hresult status);
/* A sentence about the status, which ends with its number if `shows_number`. */
rt_string *dotnet_describe_hresult(hresult status, bool shows_number);

#endif
