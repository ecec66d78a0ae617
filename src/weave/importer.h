/* Bringing what another assembly defines and refers to into the module that is being rewritten. */
#ifndef ILK_WEAVE_IMPORTER_H
#define ILK_WEAVE_IMPORTER_H

#include "weave/rewriter.h"

typedef struct importer {
    ilk_rewriter *r;
    const image *from;
    /* The assembly in which the definitions are to be found, or NULL if they are merged into this module. */
    const image *home;
    uint32_t earlier_rows[TABLE_COUNT]; /* how many rows the module had before the merge */
    md_token *imported[TABLE_COUNT];    /* by row of `from`; 0 until it is asked for */
    uint32_t depth;
} importer;

/* The token that stands in the module for one of `from`. A reference to the module's own class becomes that class. */
md_token imported_token(importer *im, md_token token);
/* What the module must hold in place of a cell of `from`. */
uint32_t imported_cell(importer *im, column_id column, uint32_t row);

/* Copies every class of `from` into the module, with its members and code. A class whose name is taken gets another
 * namespace. Attributes for which `is_dropped` holds are left out, as are those of the assembly itself. */
void merge_classes(importer *im, const debug_info *symbols, bool (*is_dropped)(const image *img, uint32_t attribute));

#endif
