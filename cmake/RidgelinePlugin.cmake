# ridgeline_embed_kernels(TARGET FOLDER)
# Embeds the .cl files of one folder under RIDGELINE_KERNEL_DIRECTORY; Device::kernel knows them as "FOLDER/file.cl".
function(ridgeline_embed_kernels target folder)
    file(GLOB kernels CONFIGURE_DEPENDS ${RIDGELINE_KERNEL_DIRECTORY}/${folder}/*.cl)
    if(kernels)
        string(MAKE_C_IDENTIFIER "kernels_${folder}" resource)
        qt_add_resources(${target} ${resource} PREFIX /kernels BASE ${RIDGELINE_KERNEL_DIRECTORY} FILES ${kernels})
    endif()
endfunction()

# ridgeline_add_plugin(NAME SOURCE...)
# Builds the benchmark NAME from its sources, the manifest.json beside them and the kernels in its folder.
function(ridgeline_add_plugin name)
    add_library(${name} MODULE ${ARGN})
    set_target_properties(${name} PROPERTIES
        PREFIX ""
        AUTOMOC ON
        CXX_VISIBILITY_PRESET hidden
        LIBRARY_OUTPUT_DIRECTORY ${RIDGELINE_PLUGIN_DIRECTORY})
    target_link_libraries(${name} PRIVATE Ridgeline::sdk)
    target_link_options(${name} PRIVATE LINKER:--no-undefined)
    ridgeline_embed_kernels(${name} ${name})
    set_property(GLOBAL APPEND PROPERTY RIDGELINE_PLUGINS ${name})
endfunction()
