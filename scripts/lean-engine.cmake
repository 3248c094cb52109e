# The Python bindings don't load llama.cpp's common library, which takes minutes to compile.
set(LLAMA_BUILD_COMMON OFF)
