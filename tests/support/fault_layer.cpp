// An OpenCL layer that makes any driver misbehave. RIDGELINE_FAULT holds faults with commas between, each
// `action` or `action:kernel`:
//   skip, crash, hang   at the launch of that kernel, or of any
//   trace               prints "launch KERNEL" to standard output, once for each kernel
//   events              gives event times that run backwards
//   cpu, gpu            reports that device type
//   small               reports a largest allocation of 3 MiB, and no images
//   lose                loses every copy from the host to the device

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <QStringList>

#include <array>
#include <csignal>
#include <cstdio>

#include <unistd.h>

namespace {

cl_icd_dispatch layer;
const cl_icd_dispatch* driver = nullptr;

bool fault(const QString& action, const QString& kernel = {}) {
    static const QStringList faults = qEnvironmentVariable("RIDGELINE_FAULT").split(',');
    return faults.contains(action) || faults.contains(action + ':' + kernel);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset, const size_t* items,
              const size_t* group, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    static QStringList traced;
    std::array<char, 256> text{};
    driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, text.size(), text.data(), nullptr);
    const QString name = text.data();
    if (fault("trace") && !traced.contains(name)) {
        traced.append(name);
        std::printf("launch %s\n", text.data());
    }
    if (fault("crash", name)) {
        std::signal(SIGSEGV, SIG_DFL);
        std::raise(SIGSEGV);
    }
    if (fault("hang", name)) {
        std::printf("hanging in %d\n", getpid());
        while (true)
            pause();
    }
    if (fault("skip", name))
        return driver->clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
    return driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group, waits, wait_list, event);
}

cl_int event_time(cl_event event, cl_profiling_info name, size_t size, void* value, size_t* written) {
    const cl_int status = driver->clGetEventProfilingInfo(event, name, size, value, written);
    if (fault("events") && value != nullptr)
        *static_cast<cl_ulong*>(value) = ~*static_cast<cl_ulong*>(value);
    return status;
}

cl_int device_property(cl_device_id device, cl_device_info name, size_t size, void* value, size_t* written) {
    const cl_int status = driver->clGetDeviceInfo(device, name, size, value, written);
    if (name == CL_DEVICE_TYPE && value != nullptr && (fault("cpu") || fault("gpu")))
        *static_cast<cl_device_type*>(value) = fault("cpu") ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
    if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && value != nullptr && fault("small"))
        *static_cast<cl_ulong*>(value) = 3U << 20U;
    if (name == CL_DEVICE_IMAGE_SUPPORT && value != nullptr && fault("small"))
        *static_cast<cl_bool*>(value) = CL_FALSE;
    return status;
}

cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                    const void* source, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    if (fault("lose"))
        return driver->clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
    return driver->clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, source, waits, wait_list, event);
}

} // namespace

cl_int clGetLayerInfo(cl_layer_info param_name, size_t /*param_value_size*/, void* param_value,
                      size_t* param_value_size_ret) {
    if (param_name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    if (param_value != nullptr)
        *static_cast<cl_layer_api_version*>(param_value) = CL_LAYER_API_VERSION_100;
    if (param_value_size_ret != nullptr)
        *param_value_size_ret = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint /*num_entries*/, const cl_icd_dispatch* target_dispatch, cl_uint* num_entries_ret,
                   const cl_icd_dispatch** layer_dispatch_ret) {
    driver = target_dispatch;
    layer.clEnqueueNDRangeKernel = launch;
    layer.clGetEventProfilingInfo = event_time;
    layer.clGetDeviceInfo = device_property;
    layer.clEnqueueWriteBuffer = write_buffer;
    *layer_dispatch_ret = &layer;
    *num_entries_ret = sizeof layer / sizeof(void*);
    return CL_SUCCESS;
}
