# What every target of the project shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_AUTOMOC ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    string(APPEND CMAKE_CXX_FLAGS_RELEASE " -ftree-vectorize") # checks pass over gigabytes
endif()

# The build tree has the layout of an installed one, so the programs find their parts the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(RIDGELINE_PLUGIN_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ridgeline/plugins)
set(RIDGELINE_KERNEL_DIRECTORY ${PROJECT_SOURCE_DIR}/kernels)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -fPIC)
if(RIDGELINE_WERROR)
    add_compile_options(-Werror)
endif()

if(RIDGELINE_PRECOMPILE)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cpp CONTENT "")
    add_library(ridgeline-precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
    set_target_properties(ridgeline-precompiled PROPERTIES AUTOMOC OFF)
    target_link_libraries(ridgeline-precompiled PRIVATE Qt6::Core)
    target_precompile_headers(ridgeline-precompiled PRIVATE
        <algorithm> <chrono> <complex> <functional> <map> <memory> <optional> <random> <span> <vector>
        <QCoreApplication> <QDir> <QFile> <QJsonArray> <QJsonDocument> <QJsonObject> <QMap> <QProcess> <QTimer>)
endif()

# `generated` is all that moc writes, which clang-tidy needs; it builds no code.
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
add_custom_target(generated)

# Call it for every target.
function(ridgeline_conventions target)
    add_dependencies(generated ${target}_autogen)
    if(RIDGELINE_PRECOMPILE)
        target_precompile_headers(${target} REUSE_FROM ridgeline-precompiled)
    endif()
endfunction()
