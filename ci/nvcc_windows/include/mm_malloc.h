// MinGW's <malloc.h> asks for this header of GCC's, and nothing uses it.
