#pragma once

#include "ui/run_page.h"

#include <QMainWindow>

namespace ridgeline {

/// The menus and the pages. A file that is dropped on it becomes a benchmark's input.
class MainWindow : public QMainWindow {
public:
    explicit MainWindow(QWidget* parent = nullptr);

    RunPage& run_page() { return *run_page_; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void make_menus();

    RunPage* run_page_;
};

} // namespace ridgeline
