add_library(ridgeline-ui STATIC
    main_window.cpp
    run_page.cpp
    theme.cpp
    models/benchmark_model.cpp
    models/device_model.cpp
    models/result_model.cpp
    widgets/case_chart.cpp
    widgets/chart.cpp
    widgets/picture_view.cpp
    widgets/preview_panel.cpp
    widgets/results_view.cpp
    widgets/roofline_chart.cpp
    widgets/score_delegate.cpp
    widgets/settings_form.cpp
    widgets/setup_panel.cpp)
qt_add_resources(ridgeline-ui style PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${PROJECT_SOURCE_DIR}/resources/style.qss)
target_link_libraries(ridgeline-ui PUBLIC ridgeline-app Qt6::Widgets PRIVATE QCustomPlotQt6::QCustomPlotQt6)
ridgeline_conventions(ridgeline-ui)

add_executable(ridgeline-gui main.cpp)
target_link_libraries(ridgeline-gui PRIVATE ridgeline-ui)
add_dependencies(ridgeline-gui ridgeline)
ridgeline_conventions(ridgeline-gui)
