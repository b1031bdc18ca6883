find_package(Qt6 REQUIRED COMPONENTS Test)

# Stand-ins for drivers that misbehave.
foreach(name fault_layer broken_driver)
    add_library(${name} MODULE support/${name}.cpp)
    target_link_libraries(${name} PRIVATE Qt6::Core)
    set_target_properties(${name} PROPERTIES AUTOMOC OFF LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
target_sources(fault_layer PRIVATE support/device_profiles.cpp)
target_include_directories(fault_layer PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(fault_layer PRIVATE MATRIX_TWINS="${CMAKE_CURRENT_SOURCE_DIR}/support/matrix_twins.cl")

add_library(mock_nvml SHARED support/mock_nvml.cpp)
set_target_properties(mock_nvml PROPERTIES AUTOMOC OFF OUTPUT_NAME nvidia-ml SOVERSION 1 CXX_STANDARD 20
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/nvml)

find_file(OCLGRIND_DRIVER liboclgrind-rt-icd.so PATHS /usr/lib /usr/local/lib PATH_SUFFIXES oclgrind)
find_program(LOCALEDEF localedef REQUIRED)
add_custom_command(OUTPUT locales/de_DE.UTF-8/LC_NUMERIC
    COMMAND ${CMAKE_COMMAND} -E make_directory locales
    COMMAND ${LOCALEDEF} -i de_DE -f UTF-8 locales/de_DE.UTF-8
    COMMENT "Making a locale with a decimal comma")
add_custom_target(comma-locale DEPENDS locales/de_DE.UTF-8/LC_NUMERIC)

add_library(ridgeline-test-support STATIC support/program.cpp support/scratch.cpp)
target_link_libraries(ridgeline-test-support PUBLIC ridgeline-app Ridgeline::sdk Qt6::Test)
set_source_files_properties(support/program.cpp PROPERTIES COMPILE_DEFINITIONS
    "TEST_BUILD_DIRECTORY=\"${CMAKE_CURRENT_BINARY_DIR}\";OCLGRIND_DRIVER=\"${OCLGRIND_DRIVER}\"")
add_dependencies(ridgeline-test-support fault_layer broken_driver mock_nvml comma-locale)
ridgeline_conventions(ridgeline-test-support)

# Builds FOLDER/NAME_test.cpp as test-FOLDER-NAME.
function(ridgeline_build_test path)
    string(REPLACE "/" "-" name ${path})
    add_executable(test-${name} ${path}_test.cpp)
    target_link_libraries(test-${name} PRIVATE ridgeline-test-support ${ARGN})
    # In a unity build GCC would take the one source for a header, and its anonymous namespace for a mistake.
    set_target_properties(test-${name} PROPERTIES UNITY_BUILD OFF)
    # Beside bin/, so that a test finds the worker and the plugins as the programs do.
    set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_dependencies(test-${name} ridgeline)
    ridgeline_conventions(test-${name})
endfunction()

# Tests use PoCL alone, and keep out of the user's own folders. Each has a temporary folder to itself, since runs
# that share one remark on each other. Further arguments join the environment.
function(ridgeline_register_test name program)
    add_test(NAME ${name} COMMAND ${program})
    set(home ${CMAKE_CURRENT_BINARY_DIR}/home)
    set(temporary ${CMAKE_CURRENT_BINARY_DIR}/tmp/${name})
    file(MAKE_DIRECTORY ${temporary})
    set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT
        "OCL_ICD_VENDORS=pocl.icd;OCL_ICD_FILENAMES=;POCL_DEVICES=pthread;QT_QPA_PLATFORM=offscreen;TMPDIR=${temporary};\
XDG_CACHE_HOME=${home}/cache;XDG_CONFIG_HOME=${home}/config;XDG_DATA_HOME=${home}/data;${ARGN}")
endfunction()

# ridgeline_add_test(FOLDER/NAME [LIBRARY...])
function(ridgeline_add_test path)
    string(REPLACE "/" "-" name ${path})
    ridgeline_build_test(${path} ${ARGN})
    ridgeline_register_test(${name} test-${name})
endfunction()

# The slowest come first, so that the others fill the time beside them.
ridgeline_build_test(benchmarks/contract)
get_property(plugins GLOBAL PROPERTY RIDGELINE_PLUGINS)
foreach(plugin IN LISTS plugins)
    ridgeline_register_test(contract-${plugin} test-benchmarks-contract RIDGELINE_TEST_PLUGIN=${plugin})
endforeach()
ridgeline_register_test(package-installed ${CMAKE_CURRENT_SOURCE_DIR}/package/installed_test.sh
    RIDGELINE_BUILD=${PROJECT_BINARY_DIR} CXX=${CMAKE_CXX_COMPILER})
ridgeline_register_test(contract-other-vendors "test-benchmarks-contract;passes_on_other_vendors" RIDGELINE_TEST_SLOW=1)
ridgeline_register_test(kernels-compile ${CMAKE_CURRENT_SOURCE_DIR}/kernels/compile_test.py
    RIDGELINE_PROGRAM=${PROJECT_BINARY_DIR}/bin/ridgeline OPENCL_LAYERS=${CMAKE_CURRENT_BINARY_DIR}/libfault_layer.so)
ridgeline_add_test(app/score)
ridgeline_register_test(app-score-measured "test-app-score;a_measured_device_has_a_total"
    RIDGELINE_TEST_SLOW=1 QTEST_FUNCTION_TIMEOUT=800000)
set_tests_properties(app-score-measured contract-other-vendors kernels-compile PROPERTIES LABELS slow TIMEOUT 2400)
ridgeline_add_test(app/check)
ridgeline_register_test(app-check-measured "test-app-check;every_workload_runs_and_each_peak_is_measured"
    RIDGELINE_TEST_SLOW=1 QTEST_FUNCTION_TIMEOUT=800000)
set_tests_properties(app-check-measured PROPERTIES LABELS slow TIMEOUT 2400)
ridgeline_add_test(benchmarks/dfi)
ridgeline_add_test(benchmarks/dfi_check)
foreach(part batch_check geometry phantom reference reference_factors)
    target_sources(test-benchmarks-dfi_check PRIVATE ../benchmarks/dfi/${part}.cpp)
endforeach()
ridgeline_add_test(benchmarks/dfi_instruments PkgConfig::HDF5)
ridgeline_add_test(benchmarks/dfi_raw PkgConfig::HDF5)
ridgeline_add_test(benchmarks/dfi_rings)
ridgeline_add_test(benchmarks/mri_tv)
ridgeline_add_test(benchmarks/mri_sense)
target_sources(test-benchmarks-mri_sense PRIVATE ../benchmarks/mri-sense/reference.cpp)
if(TARGET ridgeline-mpi)
    include(cluster/Tests.cmake)
endif()
ridgeline_add_test(ui/window ridgeline-ui QCustomPlotQt6::QCustomPlotQt6)
target_sources(test-ui-window PRIVATE ui/window_fixture.h ui/health_page_test.cpp ui/preview_page_test.cpp ui/run_page_test.cpp)
set_target_properties(test-ui-window PROPERTIES UNITY_BUILD "${RIDGELINE_UNITY}")
foreach(page run preview health)
    ridgeline_register_test(ui-${page}-page test-ui-window RIDGELINE_TEST_PAGE=${page})
endforeach()
ridgeline_add_test(ui/comparison ridgeline-ui)
ridgeline_add_test(ui/page_models ridgeline-ui)
ridgeline_add_test(ui/run_models ridgeline-ui)
ridgeline_add_test(app/faults)
ridgeline_add_test(benchmarks/mri_q)
ridgeline_add_test(benchmarks/filters)
target_sources(test-benchmarks-filters PRIVATE ../benchmarks/fft-filter/direct_sums.cpp)
ridgeline_add_test(benchmarks/octree)
target_sources(test-benchmarks-octree PRIVATE ../benchmarks/octree/checks.cpp ../benchmarks/octree/reference.cpp)
ridgeline_add_test(benchmarks/pictures)
foreach(plugin mandelbrot galaxy raytrace) # all of each but its entry point, so that nothing is compiled twice
    set_source_files_properties(${PROJECT_SOURCE_DIR}/benchmarks/${plugin}/${plugin}.cpp TARGET_DIRECTORY ${plugin}
        PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_sources(test-benchmarks-pictures PRIVATE "$<FILTER:$<TARGET_OBJECTS:${plugin}>,EXCLUDE,/${plugin}[.]cpp>")
endforeach()
ridgeline_add_test(benchmarks/matrix_kernels)
set_tests_properties(benchmarks-matrix_kernels PROPERTIES LABELS slow)
ridgeline_add_test(benchmarks/matrices)
target_sources(test-benchmarks-matrices PRIVATE ../benchmarks/gemm/reference.cpp)
ridgeline_add_test(benchmarks/flops)
ridgeline_add_test(benchmarks/peaks)
ridgeline_add_test(app/commands)
ridgeline_add_test(app/compare)
ridgeline_add_test(app/gate)
ridgeline_add_test(app/health)
ridgeline_add_test(app/sensors)
ridgeline_add_test(app/publishing)
ridgeline_add_test(app/measuring ridgeline-measuring)
add_subdirectory(support/plain_plugin)
ridgeline_add_test(app/proof ridgeline-measuring)
add_dependencies(test-app-proof plain)
ridgeline_add_test(app/limits)
ridgeline_add_test(app/outputs)
ridgeline_add_test(app/early_builds)
ridgeline_add_test(app/planning)
ridgeline_add_test(app/recording)
ridgeline_add_test(app/results)
ridgeline_add_test(app/rounds)
ridgeline_add_test(app/stored)
ridgeline_add_test(app/vendors)
ridgeline_add_test(app/supervision ridgeline-measuring)
ridgeline_add_test(sdk/base)
ridgeline_register_test(sdk-layers ${CMAKE_CURRENT_SOURCE_DIR}/package/layers_test.sh)
ridgeline_add_test(sdk/complex_formats)
ridgeline_add_test(sdk/compute)
ridgeline_add_test(sdk/line_fft)
ridgeline_add_test(sdk/sorting)
ridgeline_add_test(sdk/text_formats)
ridgeline_add_test(sdk/formats TIFF::TIFF)
ridgeline_add_test(sdk/frames PkgConfig::HDF5)
ridgeline_add_test(sdk/hdf5 PkgConfig::HDF5)
ridgeline_add_test(sdk/kspace PkgConfig::HDF5 PkgConfig::MATIO)
ridgeline_add_test(sdk/images TIFF::TIFF)
ridgeline_register_test(scripts-peers ${CMAKE_CURRENT_SOURCE_DIR}/scripts/peers_test.py)
ridgeline_register_test(scripts-repeat ${CMAKE_CURRENT_SOURCE_DIR}/scripts/repeat_test.py
    RIDGELINE_PROGRAM=${PROJECT_BINARY_DIR}/bin/ridgeline)

add_subdirectory(fuzz)

# The test package-installed builds the example; this target is for the lint.
add_library(example OBJECT EXCLUDE_FROM_ALL ../examples/dedisperse/dedisperse.cpp)
target_link_libraries(example PRIVATE Ridgeline::sdk)
ridgeline_conventions(example)

add_executable(read-whole EXCLUDE_FROM_ALL scaling/read_whole.cpp ../benchmarks/mri-q/parboil.cpp)
target_link_libraries(read-whole PRIVATE Ridgeline::sdk)
ridgeline_conventions(read-whole)
