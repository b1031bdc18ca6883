#pragma once

#include "app/results/kept_files.h"
#include "app/runner/explorer.h"
#include "app/runner/reader_finder.h"
#include "ui/models/advice.h"
#include "ui/models/preview_state.h"
#include "ui/models/result_saver.h"
#include "ui/page.h"

class QComboBox;
class QLabel;
class QProgressBar;
class QPushButton;
class QScrollArea;

namespace ridgeline {

class AdviceView;
class ExploreForm;
class LightTable;

/// Shows a benchmark's work on a file or on generated input, and computes it again as its parameters move.
class PreviewPage : public Page {
    Q_OBJECT

public:
    explicit PreviewPage(const Catalog& catalog);

    void set_devices(std::vector<DeviceInfo> devices);

    /// Gives the file to the benchmark that the user chose, or else to the first that can read it.
    void open_input(const QString& path);

    /// While a run is measuring, nothing is computed here.
    void set_paused(bool paused);

    /// The seconds that computing one preview may take.
    void set_deadline(double seconds);

    /// Checks the result, and writes it at full precision.
    void save_result(const QString& path);
    void ask_to_save() override;

    /// Writes what is in view in the pane that was touched last, as PNG.
    void save_picture(const QString& path);

    void copy_as_command();

    /// Ends whatever is being computed or saved.
    void stop_all();

signals:
    void open_asked();

    /// A benchmark has read the file.
    void opened(const QString& benchmark, const QString& path);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    /// What one device last gave.
    struct Side {
        Explorer explorer;
        Preview preview;
        QString request_id;
    };

    QWidget* make_sidebar();
    QLayout* make_controls();
    void listen();
    void stop();
    void listen_to_saver();
    void listen_to_pictures();
    void name_devices();
    ExploreRequest request_for(const DeviceInfo& device) const;
    void show_benchmark();
    void make_form();
    void recompute(bool advance = false);
    void show_phase(const Progress& progress);
    void take_result(const Preview& preview, const Reply& reply, double seconds);
    void show_pictures();
    void steer(QPointF dragged, QPointF pivot, double factor);
    void apply(const Remedy& remedy);
    void ask_to_save_picture();
    void show_saving();

    PreviewState state_;
    Side main_;
    Side other_;
    int requests_ = 0;
    bool paused_ = false;
    bool stale_ = true;
    bool reveal_difference_ = false;

    ReaderFinder finder_;
    ResultSaver saver_{main_.explorer};
    std::optional<KeptFiles> inputs_;

    QComboBox* benchmark_;
    QComboBox* case_;
    QComboBox* device_;
    QComboBox* against_;
    QLabel* summary_;
    QLabel* source_;
    QLabel* status_;
    QPushButton* generated_;
    QPushButton* play_;
    QPushButton* save_;
    QProgressBar* progress_;
    QPushButton* stop_;
    QScrollArea* form_area_;
    ExploreForm* form_ = nullptr;
    AdviceView* advice_;
    LightTable* table_;
};

} // namespace ridgeline
