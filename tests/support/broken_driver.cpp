// An OpenCL driver that crashes as soon as the loader speaks to it, or hangs there when RIDGELINE_FAULT is set.

#include <csignal>
#include <cstdlib>

#include <unistd.h>

extern "C" void* clGetExtensionFunctionAddress(const char* /*name*/) {
    while (std::getenv("RIDGELINE_FAULT") != nullptr)
        pause();
    std::raise(SIGSEGV);
    return nullptr;
}
