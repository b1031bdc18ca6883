#pragma once

// The one place that includes CLHPP, so that every file sees the same OpenCL version.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <QString>

namespace ridgeline {

/// "CL_OUT_OF_RESOURCES (-5)"
QString status_name(cl_int status);

/// The message of any exception; for OpenCL's, the call that failed and its status.
QString describe(const std::exception& failure);

} // namespace ridgeline
