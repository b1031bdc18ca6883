#include "ui/run_page.h"

#include "app/results/result_files.h"
#include "sdk/base/error.h"
#include "sdk/base/units.h"
#include "ui/theme.h"
#include "ui/widgets/results_view.h"
#include "ui/widgets/setup_panel.h"

#include <QComboBox>
#include <QFileDialog>
#include <QProgressBar>
#include <QPushButton>
#include <QVBoxLayout>

namespace ridgeline {
namespace {

constexpr int progress_steps = 1000;

QPushButton* make_button(const QString& object_name, const QString& text, const QString& tip) {
    auto* button = new QPushButton(text);
    button->setObjectName(object_name);
    button->setToolTip(tip);
    return button;
}

} // namespace

RunPage::RunPage(Catalog catalog, QWidget* parent)
    : QWidget(parent), catalog_(std::move(catalog)), results_(new ResultModel(this)), setup_(new SetupPanel(catalog_)),
      start_(make_button("start", "Start", "Run the ticked benchmarks on the ticked devices (Ctrl+R)")),
      stop_(make_button("stop", "Stop", "End the run; finished rows are kept (Esc)")),
      export_(make_button("export", "Export…", "Save the results as CSV or JSON (Ctrl+S)")), preset_(new QComboBox),
      status_(make_label("status")), progress_(new QProgressBar), banner_(make_label("banner")) {
    auto* body = new QSplitter;
    body->addWidget(setup_);
    body->addWidget(new ResultsView(results_));
    body->setChildrenCollapsible(false);
    body->setHandleWidth(8);
    body->setStretchFactor(1, 1);
    body->setSizes({330, 930});
    banner_->setWordWrap(true);
    banner_->setTextInteractionFlags(Qt::TextSelectableByMouse);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 6, 10, 10);
    layout->setSpacing(8);
    layout->addLayout(make_controls());
    layout->addWidget(banner_);
    layout->addWidget(body, 1);

    runner_.set_roof_cases(plan_roof(catalog_));
    listen_to_runner();
    connect(&finder_, &DeviceFinder::found, this, &RunPage::show_inventory);
    finder_.start();
    status_->setText("Looking for devices…");
    show_banner(catalog_.problems().join('\n'));
    update_controls();
}

QLayout* RunPage::make_controls() {
    preset_->setObjectName("preset");
    preset_->addItems({"Quick", "Standard", "Full"});
    preset_->setToolTip("The size of the work, and how long it is sampled");
    connect(preset_, &QComboBox::currentIndexChanged, this,
            [this](int index) { setup_->set_preset(static_cast<Preset>(index)); });
    setup_->set_preset(Preset::quick);
    connect(start_, &QPushButton::clicked, this, &RunPage::start);
    connect(stop_, &QPushButton::clicked, this, &RunPage::stop);
    connect(export_, &QPushButton::clicked, this, &RunPage::ask_to_export);
    progress_->setRange(0, progress_steps);
    progress_->setValue(0);
    progress_->setTextVisible(false);
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    auto* state = new QVBoxLayout;
    state->setSpacing(3);
    state->addWidget(status_);
    state->addWidget(progress_);
    auto* controls = new QHBoxLayout;
    controls->addWidget(start_);
    controls->addWidget(stop_);
    controls->addWidget(preset_);
    controls->addSpacing(12);
    controls->addLayout(state, 1);
    controls->addSpacing(12);
    controls->addWidget(export_);
    return controls;
}

void RunPage::listen_to_runner() {
    connect(&runner_, &Runner::case_started, this, [this](const Result& row) {
        // The earlier results stay until the new run has proved that it can start.
        if (runner_.record().results.empty())
            results_->clear();
        results_->begin(row, setup_->devices().colour_of(row.device_id));
        subject_ = QString("%1 of %2: %3 %4 on %5, ")
                       .arg(runner_.record().results.size() + 1)
                       .arg(runner_.planned_rows())
                       .arg(row.benchmark, row.title(), row.device);
        show_progress({"starting", 0});
    });
    connect(&runner_, &Runner::progressed, this, &RunPage::show_progress);
    connect(&runner_, &Runner::sampled, results_, &ResultModel::add_sample);
    connect(&runner_, &Runner::previewed, results_, &ResultModel::set_preview);
    connect(&runner_, &Runner::case_finished, this, [this](const Result& row) {
        shown_ = runner_.record();
        results_->set_limits(shown_.roofs, shown_.levels);
        results_->finish(row);
        subject_.clear();
        update_controls();
    });
    connect(&runner_, &Runner::refused, this, &RunPage::show_banner);
    connect(&runner_, &Runner::finished, this, [this] {
        const std::vector<Result>& rows = runner_.record().results;
        const bool whole =
            rows.size() == runner_.planned_rows() && std::ranges::count(rows, Status::cancelled, &Result::status) == 0;
        results_->drop_unfinished();
        setup_->refresh_properties();
        progress_->setValue(whole ? progress_steps : 0);
        status_->setText(rows.empty() ? "Nothing was run"
                                      : QString("%1 after %2: %3")
                                            .arg(whole ? "Finished" : "Stopped", readable_seconds(stopwatch_.seconds()),
                                                 tally(rows)));
        update_controls();
    });
}

void RunPage::show_inventory(const Inventory& inventory) {
    devices_known_ = true;
    setup_->set_devices(inventory.devices);
    const std::size_t count = inventory.devices.size();
    status_->setText(count == 1 ? "Ready: 1 device" : QString("Ready: %1 devices").arg(count));
    QStringList notices = QStringList(banner_->text()) + inventory.notices;
    if (count == 0)
        notices.append(installation_advice());
    show_banner(notices.join('\n').trimmed());
    update_controls();
    start_->setFocus();
}

void RunPage::start() {
    if (!start_->isEnabled())
        return;
    try {
        const std::vector<Request> cases = setup_->plan();
        const std::vector<DeviceInfo> devices = setup_->devices().ticked();
        if (cases.empty() || devices.empty())
            throw InputError(cases.empty() ? "Tick a benchmark to run." : "Tick a device to run on.");
        show_banner({});
        stopwatch_ = {};
        progress_->setValue(0);
        subject_.clear();
        runner_.start(cases, devices, Runner::default_timeout);
        show_progress({"Checking the settings…", 0});
    } catch (const Error& failure) {
        show_banner(failure.message());
    }
    update_controls();
}

void RunPage::use_input(const QString& path) {
    try {
        setup_->use_input(path);
    } catch (const InputError& failure) {
        show_banner(failure.message());
    }
}

void RunPage::export_results(const QString& path) {
    try {
        const bool as_json = path.endsWith(".json", Qt::CaseInsensitive);
        ResultFile file(path, as_json ? ResultFile::Format::json : ResultFile::Format::csv);
        file.update(shown_);
        file.finish(shown_);
        status_->setText("Saved " + path);
    } catch (const InputError& failure) {
        show_banner(failure.message());
    }
}

void RunPage::ask_to_export() {
    if (!export_->isEnabled())
        return;
    QFileDialog dialog(this, "Export the results", "ridgeline-" + shown_.run_id, "CSV (*.csv);;JSON (*.json)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("csv");
    connect(&dialog, &QFileDialog::filterSelected, this,
            [&](const QString& filter) { dialog.setDefaultSuffix(filter.startsWith("JSON") ? "json" : "csv"); });
    if (dialog.exec() == QDialog::Accepted)
        export_results(dialog.selectedFiles().value(0));
}

void RunPage::show_progress(const Progress& progress) {
    status_->setText(subject_ + progress.phase);
    const auto done = static_cast<double>(runner_.record().results.size());
    const auto value =
        static_cast<int>(progress_steps * (done + progress.fraction) / static_cast<double>(runner_.planned_rows()));
    progress_->setValue(std::max(value, progress_->value())); // each phase counts from 0
}

void RunPage::show_banner(const QString& message) {
    banner_->setText(message);
    banner_->setVisible(!message.isEmpty());
}

void RunPage::update_controls() {
    stop_->setEnabled(runner_.running());
    if (runner_.running() && start_->hasFocus())
        stop_->setFocus();
    start_->setEnabled(devices_known_ && !runner_.running());
    export_->setEnabled(!shown_.results.empty());
}

} // namespace ridgeline
