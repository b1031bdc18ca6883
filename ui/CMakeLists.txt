add_library(ridgeline-ui STATIC
    compare_page.cpp
    health_page.cpp
    help_page.cpp
    history_page.cpp
    main_window.cpp
    page.cpp
    preview_page.cpp
    run_page.cpp
    theme.cpp
    models/advice.cpp
    models/benchmark_model.cpp
    models/card_deck.cpp
    models/chart_choice.cpp
    models/comparison.cpp
    models/comparison_tables.cpp
    models/contender_model.cpp
    models/device_labels.cpp
    models/device_model.cpp
    models/forecast.cpp
    models/health_state.cpp
    models/help_topics.cpp
    models/histogram.cpp
    models/history_filter.cpp
    models/label_layout.cpp
    models/notices.cpp
    models/pictures.cpp
    models/preview_state.cpp
    models/result_cells.cpp
    models/result_model.cpp
    models/result_saver.cpp
    models/run_library.cpp
    models/trend.cpp
    widgets/advice_view.cpp
    widgets/banner.cpp
    widgets/card_sheet.cpp
    widgets/card_view.cpp
    widgets/contender_picker.cpp
    widgets/explore_form.cpp
    widgets/figure_files.cpp
    widgets/figure_plot.cpp
    widgets/figure_view.cpp
    widgets/focus_ring.cpp
    widgets/histogram_view.cpp
    widgets/light_table.cpp
    widgets/picture_pane.cpp
    widgets/picture_view.cpp
    widgets/plot_labels.cpp
    widgets/results_view.cpp
    widgets/score_delegate.cpp
    widgets/settings_form.cpp
    widgets/setup_panel.cpp
    widgets/table_export.cpp
    widgets/table_pane.cpp
    widgets/verdict_sheet.cpp)
qt_add_resources(ridgeline-ui style PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${PROJECT_SOURCE_DIR}/resources/style.qss ${PROJECT_SOURCE_DIR}/resources/ridgeline.png
    ${PROJECT_SOURCE_DIR}/resources/help.json)
target_link_libraries(ridgeline-ui PUBLIC ridgeline-app Qt6::Widgets PRIVATE QCustomPlotQt6::QCustomPlotQt6)
ridgeline_conventions(ridgeline-ui)

add_executable(ridgeline-gui main.cpp)
target_link_libraries(ridgeline-gui PRIVATE ridgeline-ui)
add_dependencies(ridgeline-gui ridgeline)
ridgeline_conventions(ridgeline-gui)
