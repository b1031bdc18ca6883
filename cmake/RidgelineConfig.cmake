# What find_package(Ridgeline) reads. It gives the target Ridgeline::sdk and the function ridgeline_add_plugin.

include(CMakeFindDependencyMacro)
find_dependency(Qt6 6.4 COMPONENTS Core Gui)
find_dependency(OpenCL)

include(${CMAKE_CURRENT_LIST_DIR}/RidgelineTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/RidgelinePlugin.cmake)
