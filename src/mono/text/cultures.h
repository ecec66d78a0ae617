/* The culture that a program starts with. */
#ifndef ILK_MONO_TEXT_CULTURES_H
#define ILK_MONO_TEXT_CULTURES_H

/* Gives the environment's locale to the fast paths (see fast/cultures.h), before any managed code runs. */
void note_locale(void);

#endif
