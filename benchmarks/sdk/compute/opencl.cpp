#include "sdk/compute/opencl.h"

#include <QMap>

namespace ridgeline {

QString status_name(cl_int status) {
#define RIDGELINE_NAMED(code) std::pair<cl_int, QString>((code), #code)
    static const QMap<cl_int, QString> names{
        RIDGELINE_NAMED(CL_DEVICE_NOT_FOUND),
        RIDGELINE_NAMED(CL_DEVICE_NOT_AVAILABLE),
        RIDGELINE_NAMED(CL_COMPILER_NOT_AVAILABLE),
        RIDGELINE_NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
        RIDGELINE_NAMED(CL_OUT_OF_RESOURCES),
        RIDGELINE_NAMED(CL_OUT_OF_HOST_MEMORY),
        RIDGELINE_NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
        RIDGELINE_NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
        RIDGELINE_NAMED(CL_BUILD_PROGRAM_FAILURE),
        RIDGELINE_NAMED(CL_MAP_FAILURE),
        RIDGELINE_NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
        RIDGELINE_NAMED(CL_INVALID_VALUE),
        RIDGELINE_NAMED(CL_INVALID_PLATFORM),
        RIDGELINE_NAMED(CL_INVALID_DEVICE),
        RIDGELINE_NAMED(CL_INVALID_CONTEXT),
        RIDGELINE_NAMED(CL_INVALID_COMMAND_QUEUE),
        RIDGELINE_NAMED(CL_INVALID_MEM_OBJECT),
        RIDGELINE_NAMED(CL_INVALID_IMAGE_SIZE),
        RIDGELINE_NAMED(CL_INVALID_BINARY),
        RIDGELINE_NAMED(CL_INVALID_BUILD_OPTIONS),
        RIDGELINE_NAMED(CL_INVALID_PROGRAM),
        RIDGELINE_NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
        RIDGELINE_NAMED(CL_INVALID_KERNEL_NAME),
        RIDGELINE_NAMED(CL_INVALID_KERNEL),
        RIDGELINE_NAMED(CL_INVALID_ARG_INDEX),
        RIDGELINE_NAMED(CL_INVALID_ARG_VALUE),
        RIDGELINE_NAMED(CL_INVALID_ARG_SIZE),
        RIDGELINE_NAMED(CL_INVALID_KERNEL_ARGS),
        RIDGELINE_NAMED(CL_INVALID_WORK_DIMENSION),
        RIDGELINE_NAMED(CL_INVALID_WORK_GROUP_SIZE),
        RIDGELINE_NAMED(CL_INVALID_WORK_ITEM_SIZE),
        RIDGELINE_NAMED(CL_INVALID_EVENT),
        RIDGELINE_NAMED(CL_INVALID_OPERATION),
        RIDGELINE_NAMED(CL_INVALID_BUFFER_SIZE),
        RIDGELINE_NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
    };
#undef RIDGELINE_NAMED
    return QString("%1 (%2)").arg(names.value(status, "status")).arg(status);
}

QString describe(const std::exception& failure) {
    if (const auto* call = dynamic_cast<const cl::Error*>(&failure))
        return QString("%1 failed with %2").arg(call->what(), status_name(call->err()));
    if (dynamic_cast<const std::bad_alloc*>(&failure) != nullptr)
        return "the host is out of memory";
    return QString::fromUtf8(failure.what());
}

} // namespace ridgeline
