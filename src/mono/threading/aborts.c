#include "mono/threading/aborts.h"

#include "format/image.h"
#include "types/members.h"

bool names_abort_or_suspend(const rt_assembly *assembly)
{
    const image *img = assembly->image;
    for (uint32_t row = image_row_count(img, TABLE_MEMBER_REF); row > 0; row--) {
        const char *name = image_string(img, COLUMN_MEMBER_REF_NAME, row);
        if (((*name == 'A' && strcmp(name, "Abort") == 0) || (*name == 'S' && strcmp(name, "Suspend") == 0)) &&
            rt_token_names_type(assembly, image_token(img, COLUMN_MEMBER_REF_PARENT, row), "System.Threading",
                                "Thread"))
            return true;
    }
    return false;
}
