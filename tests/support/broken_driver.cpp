// An OpenCL driver that crashes as soon as the loader speaks to it.

#include <csignal>

extern "C" void* clGetExtensionFunctionAddress(const char* /*name*/) {
    std::raise(SIGSEGV);
    return nullptr;
}
