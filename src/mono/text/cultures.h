/* The culture that a program starts with. */
#ifndef ILK_MONO_TEXT_CULTURES_H
#define ILK_MONO_TEXT_CULTURES_H

/* Tells the fast paths of the environment's locale, before any managed code runs. */
void note_locale(void);

#endif
