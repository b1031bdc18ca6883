# How a plugin is built, in this tree and against an installed SDK alike.

# ridgeline_embed_kernels(TARGET NAME DIRECTORY)
# Embeds the .cl files of a directory; Device::kernel knows them as "NAME/file.cl".
function(ridgeline_embed_kernels target name directory)
    file(GLOB kernels CONFIGURE_DEPENDS ${directory}/*.cl)
    if(kernels)
        string(MAKE_C_IDENTIFIER "kernels_${name}" resource)
        qt_add_resources(${target} ${resource} PREFIX /kernels/${name} BASE ${directory} FILES ${kernels})
    endif()
endfunction()

# ridgeline_add_plugin(NAME SOURCE...)
# Builds NAME.so from its sources, and the manifest.json and .cl files beside them. Where they are set,
# RIDGELINE_KERNEL_DIRECTORY/NAME holds the kernels instead, and RIDGELINE_PLUGIN_DIRECTORY takes the plugin.
function(ridgeline_add_plugin name)
    add_library(${name} MODULE ${ARGN})
    set_target_properties(${name} PROPERTIES PREFIX "" AUTOMOC ON CXX_VISIBILITY_PRESET hidden)
    if(RIDGELINE_PLUGIN_DIRECTORY)
        set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${RIDGELINE_PLUGIN_DIRECTORY})
    endif()
    target_link_libraries(${name} PRIVATE Ridgeline::sdk)
    target_link_options(${name} PRIVATE LINKER:--no-undefined)

    # The manifest arrives through a .moc file, whose change Ninja would notice only in the build after this one.
    foreach(source IN LISTS ARGN)
        if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${source})
            file(STRINGS ${source} entry_point REGEX Q_PLUGIN_METADATA)
            if(entry_point)
                set_property(SOURCE ${source} APPEND PROPERTY OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/manifest.json)
            endif()
        endif()
    endforeach()

    if(RIDGELINE_KERNEL_DIRECTORY)
        ridgeline_embed_kernels(${name} ${name} ${RIDGELINE_KERNEL_DIRECTORY}/${name})
    else()
        ridgeline_embed_kernels(${name} ${name} ${CMAKE_CURRENT_SOURCE_DIR})
    endif()
    set_property(GLOBAL APPEND PROPERTY RIDGELINE_PLUGINS ${name})
endfunction()
