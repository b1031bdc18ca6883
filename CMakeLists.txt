cmake_minimum_required(VERSION 3.25)
project(Ridgeline VERSION 0.1.0 DESCRIPTION "Checked OpenCL benchmarks" LANGUAGES C CXX)

option(RIDGELINE_TESTS "Build the tests" OFF)
option(RIDGELINE_WERROR "Treat compiler warnings as errors" $ENV{RIDGELINE_WERROR})
option(RIDGELINE_PRECOMPILE "Precompile the standard and Qt Core headers" ON)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets PrintSupport)
find_package(QCustomPlotQt6 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(OpenCL REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CLFFT REQUIRED IMPORTED_TARGET clFFT)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
pkg_search_module(HDF5 REQUIRED IMPORTED_TARGET hdf5-serial>=1.10.7 hdf5>=1.10.7) # for H5Pset_file_locking

include(cmake/Conventions.cmake)
include(cmake/RidgelinePlugin.cmake)

add_subdirectory(benchmarks)
add_subdirectory(app)
add_subdirectory(ui)
include(cmake/Install.cmake)
include(cmake/Packages.cmake)
include(cmake/Portable.cmake)

if(RIDGELINE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
