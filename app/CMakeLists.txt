# Everything without a window. Only the worker links the SDK, and with it OpenCL.
add_library(ridgeline-app STATIC
    compare/bar_figures.cpp
    compare/contender.cpp
    compare/device_names.cpp
    compare/figure.cpp
    compare/gate.cpp
    compare/line_figures.cpp
    compare/past_cache.cpp
    compare/references.cpp
    compare/standings.cpp
    compare/value_figures.cpp
    compare/verdict.cpp
    health/checkup.cpp
    health/health.cpp
    health/health_figures.cpp
    health/sensor_rules.cpp
    health/speed_rules.cpp
    health/trace.cpp
    health/witness.cpp
    health/work_rules.cpp
    protocol/frame.cpp
    report/card_markup.cpp
    report/gate_files.cpp
    report/gate_lines.cpp
    report/health_files.cpp
    report/junit.cpp
    report/markup.cpp
    report/report.cpp
    report/svg.cpp
    report/table.cpp
    report/value_table.cpp
    results/affinity.cpp
    results/csv.cpp
    results/csv_file.cpp
    results/csv_reader.cpp
    results/file_lock.cpp
    results/file_stamp.cpp
    results/history.cpp
    results/history_index.cpp
    results/index_entry.cpp
    results/json_file.cpp
    results/json_layout.cpp
    results/kept_files.cpp
    results/levels.cpp
    results/pending_file.cpp
    results/preview_folder.cpp
    results/recorder.cpp
    results/result_reader.cpp
    results/roof_history.cpp
    results/roofline.cpp
    results/run_record.cpp
    results/run_summary.cpp
    results/score.cpp
    results/score_list.cpp
    results/stage_split.cpp
    results/statistics.cpp
    results/stream.cpp
    runner/catalog.cpp
    runner/command_line.cpp
    runner/deadline.cpp
    runner/device_finder.cpp
    runner/device_queue.cpp
    runner/device_selection.cpp
    runner/found_best.cpp
    runner/driver_advice.cpp
    runner/drivers.cpp
    runner/early_builder.cpp
    runner/explorer.cpp
    runner/pausing.cpp
    runner/plan.cpp
    runner/reader_finder.cpp
    runner/run_ledger.cpp
    runner/runner.cpp
    runner/worker.cpp
    score/assessment.cpp
    score/card_tables.cpp
    score/score_card.cpp
    score/score_figures.cpp
    score/score_plan.cpp
    sensors/device_sensors.cpp
    sensors/gpu_hwmon.cpp
    sensors/nvml.cpp
    sensors/pci_link.cpp
    sensors/processor.cpp
    sensors/row_sensors.cpp
    sensors/sensor_state.cpp
    sensors/sensor_watch.cpp
    sensors/sysfs.cpp)
file(GLOB references CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/references/*.json)
qt_add_resources(ridgeline-app app_data PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${PROJECT_SOURCE_DIR}/resources/report.html ${PROJECT_SOURCE_DIR}/resources/score.json
          ${PROJECT_SOURCE_DIR}/resources/comparison.json ${references})
target_include_directories(ridgeline-app PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(ridgeline-app PUBLIC ridgeline-base)
set_source_files_properties(results/run_record.cpp PROPERTIES
    COMPILE_DEFINITIONS "RIDGELINE_VERSION=\"${PROJECT_VERSION}\";RIDGELINE_BUILD_TYPE=\"$<CONFIG>\"")

add_library(ridgeline-measuring STATIC
    worker/burn.cpp
    worker/burn_reference.cpp
    worker/counting_source.cpp
    worker/device_claim.cpp
    worker/early_build.cpp
    worker/exploration.cpp
    worker/kept_variant.cpp
    worker/launch_tally.cpp
    worker/mailbox.cpp
    worker/measurement.cpp
    worker/memory_test.cpp
    worker/output_digest.cpp
    worker/output_proof.cpp
    worker/same_inputs.cpp
    worker/sampler.cpp
    worker/scoring.cpp
    worker/service.cpp
    worker/stopping_rule.cpp
    worker/subject.cpp
    worker/tuner.cpp)
target_link_libraries(ridgeline-measuring PUBLIC ridgeline-app ridgeline-sdk)

add_executable(ridgeline-worker worker/entry_points.cpp worker/main.cpp)
target_link_libraries(ridgeline-worker PRIVATE ridgeline-measuring)
ridgeline_embed_kernels(ridgeline-worker health ${PROJECT_SOURCE_DIR}/kernels/health)
set_target_properties(ridgeline-worker PROPERTIES ENABLE_EXPORTS ON # so that libraries find its OpenCL entry points
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ridgeline)

add_library(ridgeline-cli STATIC
    cli/cards.cpp
    cli/chart.cpp
    cli/check.cpp
    cli/compare.cpp
    cli/console.cpp
    cli/devices.cpp
    cli/interrupts.cpp
    cli/invocation.cpp
    cli/list.cpp
    cli/outputs.cpp
    cli/process.cpp
    cli/report.cpp
    cli/result_files.cpp
    cli/result_table.cpp
    cli/run.cpp
    cli/score.cpp
    cli/supervise.cpp)
target_link_libraries(ridgeline-cli PUBLIC ridgeline-app PRIVATE CLI11::CLI11)

add_executable(ridgeline cli/main.cpp)
target_link_libraries(ridgeline PRIVATE ridgeline-cli)

get_property(plugins GLOBAL PROPERTY RIDGELINE_PLUGINS)
add_dependencies(ridgeline ridgeline-worker ${plugins})

foreach(target ridgeline-app ridgeline-measuring ridgeline-worker ridgeline-cli ridgeline)
    ridgeline_conventions(${target})
endforeach()

if(MPI_C_FOUND)
    add_subdirectory(cluster)
endif()
