#include "ui/run_page.h"

#include "app/compare/references.h"
#include "app/compare/standings.h"
#include "app/results/history.h"
#include "app/runner/command_line.h"
#include "app/runner/device_selection.h"
#include "app/runner/found_best.h"
#include "app/score/card_tables.h"
#include "app/score/score_plan.h"
#include "sdk/base/error.h"
#include "sdk/base/shares.h"
#include "sdk/base/units.h"
#include "ui/models/card_deck.h"
#include "ui/models/pictures.h"
#include "ui/models/run_library.h"
#include "ui/theme.h"
#include "ui/widgets/card_sheet.h"
#include "ui/widgets/card_view.h"
#include "ui/widgets/results_view.h"
#include "ui/widgets/setup_panel.h"

#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QProgressBar>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>
#include <QTabBar>
#include <QTabWidget>
#include <QVBoxLayout>

namespace ridgeline {
namespace {

constexpr int progress_steps = 1000;
constexpr int card_tab = 0;
constexpr int measurements_tab = 1;

} // namespace

RunPage::RunPage(const Catalog& catalog, RunLibrary& library)
    : catalog_(catalog), library_(library), results_(new ResultModel(this)), deck_(new CardDeck(this)),
      setup_(new SetupPanel(catalog_)), views_(new QTabWidget),
      start_(make_button("start", "Start", "Measure the ticked devices (Ctrl+R)")),
      stop_(make_button("stop", "Stop", "End the run; finished rows are kept (Esc)")),
      export_(make_button("export", "Export…", "Save the results as CSV or JSON")), preset_(new QComboBox),
      deadline_(new QSpinBox), status_(make_label("status", "Looking for devices…")), time_left_(make_quiet_label()),
      progress_(new QProgressBar) {
    QSplitter* body = make_splitter("run", Qt::Horizontal, {setup_, make_views()}, {330, 930});
    body->setStretchFactor(1, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(make_controls());
    layout->addWidget(body, 1);

    connect(setup_, &SetupPanel::suite_asked, this, [this] { set_preset(Preset::quick); });
    connect(&setup_->devices(), &DeviceModel::dataChanged, this, &RunPage::refresh_names);
    runner_.set_roof_cases(plan_roof(catalog_));
    runner_.set_building_cores(host_threads());
    connect(&runner_, &Runner::case_started, this, [this](const Result& row) {
        begin_row(row, QString("%1 of %2").arg(runner_.record().results.size() + 1).arg(runner_.planned_rows()));
    });
    connect(&runner_, &Runner::round_started, this, &RunPage::begin_row);
    connect(&runner_, &Runner::progressed, this, [this](const Progress& progress) { phase_ = progress.phase; });
    connect(&runner_, &Runner::sampled, results_, &ResultModel::add_sample);
    connect(&runner_, &Runner::previewed, results_, &ResultModel::set_preview);
    connect(&runner_, &Runner::case_finished, this, &RunPage::take_row);
    connect(&runner_, &Runner::round_finished, this,
            [this](const Result& row, double share) { forecast_.finish_round(row, share); });
    connect(&runner_, &Runner::refused, this, &Page::complained);
    connect(&runner_, &Runner::finished, this, &RunPage::conclude);
    ticker_.setInterval(250);
    connect(&ticker_, &QTimer::timeout, this, &RunPage::show_progress);
    update_controls();
}

QWidget* RunPage::make_views() {
    QPushButton* copy = make_button("copy-card", "Copy as Markdown", "The card as text and tables");
    QPushButton* save = make_button("save-card", "Save picture…", "Save the card as a PNG (Ctrl+S)");
    connect(save, &QPushButton::clicked, this, &RunPage::ask_to_save_card);
    connect(copy, &QPushButton::clicked, this, [this] {
        QGuiApplication::clipboard()->setText(cards_markdown({*deck_->current()}));
        emit announced("Copied the card as Markdown");
    });
    auto* corner = new QWidget;
    auto* buttons = new QHBoxLayout(corner);
    buttons->setContentsMargins(0, 0, 0, 2);
    buttons->addWidget(copy);
    buttons->addWidget(save);

    views_->setObjectName("run-views");
    views_->tabBar()->setObjectName("run-tabs");
    views_->addTab(new CardView(deck_), "Score card");
    views_->addTab(new ResultsView(results_), "Measurements");
    views_->setCornerWidget(corner);
    const auto show_what_there_is = [this, corner] {
        const bool dealt = deck_->current() != nullptr;
        views_->tabBar()->setVisible(dealt);
        if (!dealt)
            views_->setCurrentIndex(measurements_tab);
        corner->setVisible(dealt && views_->currentIndex() == card_tab);
    };
    connect(deck_, &CardDeck::changed, this, show_what_there_is);
    connect(views_, &QTabWidget::currentChanged, this, show_what_there_is);
    show_what_there_is();
    return views_;
}

QLayout* RunPage::make_controls() {
    preset_->setObjectName("preset");
    preset_->setAccessibleName("What to run");
    preset_->addItems({"Score", "Quick suite", "Standard suite", "Full suite"});
    preset_->setToolTip("The score is fixed work that ends on a card. A suite runs the benchmarks that you tick; the "
                        "longer ones give them more work and take more samples.");
    connect(preset_, &QComboBox::currentIndexChanged, this, [this] { setup_->set_preset(preset()); });
    setup_->set_preset(preset());
    set_up_deadline();
    QPushButton* copy = make_button("copy", "Copy as command", "The same run for a terminal (Ctrl+Shift+C)");
    connect(start_, &QPushButton::clicked, this, &RunPage::start);
    connect(stop_, &QPushButton::clicked, this, &RunPage::stop);
    connect(copy, &QPushButton::clicked, this, &RunPage::copy_as_command);
    connect(export_, &QPushButton::clicked, this, &RunPage::ask_to_export);
    progress_->setRange(0, progress_steps);
    progress_->setValue(0);
    progress_->setTextVisible(false);
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    time_left_->setObjectName("time-left");

    auto* state = new QGridLayout;
    state->setVerticalSpacing(3);
    state->setColumnStretch(0, 1);
    state->addWidget(status_, 0, 0);
    state->addWidget(time_left_, 0, 1);
    state->addWidget(progress_, 1, 0, 1, 2);
    auto* controls = new QHBoxLayout;
    controls->addWidget(start_);
    controls->addWidget(stop_);
    controls->addWidget(preset_);
    controls->addWidget(make_quiet_label("Deadline"));
    controls->addWidget(deadline_);
    controls->addSpacing(12);
    controls->addLayout(state, 1);
    controls->addSpacing(12);
    controls->addWidget(copy);
    controls->addWidget(export_);
    return controls;
}

void RunPage::set_up_deadline() {
    constexpr int one_day = 24 * 3600;
    const int remembered = QSettings().value("deadline").toInt();
    deadline_->setObjectName("deadline");
    deadline_->setAccessibleName("Deadline");
    deadline_->setToolTip("A case or a preview that takes longer than this, building and tuning included, is ended "
                          "with the status timeout");
    deadline_->setRange(1, one_day);
    deadline_->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
    deadline_->setSuffix(" s");
    deadline_->setValue(remembered > 0 ? remembered : static_cast<int>(Runner::default_timeout));
    connect(deadline_, &QSpinBox::valueChanged, this, [this](int seconds) {
        QSettings().setValue("deadline", seconds);
        emit deadline_changed(seconds);
    });
}

double RunPage::deadline() const {
    return deadline_->value();
}

void RunPage::set_devices(const std::vector<DeviceInfo>& devices) {
    devices_known_ = true;
    setup_->set_devices(devices);
    if (ended_.results.empty())
        status_->setText(devices.size() == 1 ? "Ready: 1 device" : QString("Ready: %1 devices").arg(devices.size()));
    update_controls();
    start_->setFocus();
    const bool ticked =
        selectors_.isEmpty() || attempt([&] { setup_->devices().tick_only(std::exchange(selectors_, {})); });
    if (std::exchange(start_pending_, false) && ticked)
        start();
}

std::optional<Preset> RunPage::preset() const {
    const int index = preset_->currentIndex();
    return index == 0 ? std::nullopt : std::optional(static_cast<Preset>(index - 1));
}

void RunPage::set_preset(std::optional<Preset> preset) {
    preset_->setCurrentIndex(preset ? static_cast<int>(*preset) + 1 : 0);
}

Plan RunPage::plan() const {
    Plan cases;
    if (!preset()) {
        cases = plan_score(catalog_, {.previews = true, .animations = true, .energy = setup_->energy()});
    } else {
        for (const RunOptions& options : setup_->options())
            std::ranges::move(plan_run(catalog_, options), std::back_inserter(cases));
        require_modest_sweep(static_cast<double>(cases.size()));
    }
    start_from_references(cases, References::installed().contenders());
    return cases;
}

void RunPage::start_when_ready(std::optional<Preset> preset) {
    set_preset(preset);
    start_pending_ = !devices_known_;
    start();
}

void RunPage::start() {
    if (!start_->isEnabled())
        return;
    attempt([&] {
        const Plan cases = plan();
        const std::vector<DeviceInfo> devices = with_kernels(setup_->devices().ticked(), setup_->portable());
        if (cases.empty() || devices.empty())
            throw InputError(cases.empty() ? "Tick a benchmark to run." : "Tick a device to run on.");
        emit complained({});
        emit started();
        inputs_.emplace(files_read(cases));
        forecast_ = Forecast(cases, devices);
        scoring_ = !preset();
        begun_ = false;
        next_standings_ = 0;
        progress_->setValue(0);
        subject_.clear();
        phase_ = "Checking the settings…";
        runner_.start(cases, devices, deadline());
        ticker_.start();
        show_progress();
    });
    update_controls();
}

void RunPage::set_held(bool held) {
    held_ = held;
    time_left_->setText(held ? "A check has the devices" : "");
    update_controls();
}

void RunPage::begin_row(const Result& row, const QString& place) {
    // The earlier results stay until the new run has proved that it can start.
    if (!std::exchange(begun_, true)) {
        results_->clear(runner_.record().devices);
        deck_->clear();
    }
    results_->begin(row);
    subject_ = QString("%1: %2 on %3, ").arg(place, case_name(row), results_->device_name(row));
    phase_ = "starting";
}

void RunPage::take_row(const Result& row) {
    const RunRecord& record = runner_.record();
    results_->set_limits(record.roofs, record.levels);
    results_->finish(row);
    forecast_.finish(row);
    subject_.clear();
    library_.keep(record);
    if (record.results.size() == 1)
        emit kept(history_path(record));
    announce_standings(row);
    update_controls();
}

// Standings go through all rows. Renewing them when the run has grown by a sixteenth keeps their cost in proportion.
void RunPage::announce_standings(const Result& row) {
    const RunRecord& record = runner_.record();
    const std::size_t rows = record.results.size();
    if (record.devices.size() < 2 || row.device_id != record.devices.back().id || row.point || rows < next_standings_)
        return;
    next_standings_ = rows + rows / 16;
    if (const Standings standings(contenders_of(record, {}), std::nullopt); standings.mean(0))
        emit announced("So far: " + standings.headline());
}

const RunRecord& RunPage::shown() const {
    return runner_.running() && !runner_.record().results.empty() ? runner_.record() : ended_;
}

void RunPage::conclude() {
    const std::vector<Result>& rows = runner_.record().results;
    const bool whole =
        rows.size() == runner_.planned_rows() && std::ranges::count(rows, Status::cancelled, &Result::status) == 0;
    if (!rows.empty()) {
        ended_ = runner_.record();
        scored_ = scoring_ && whole;
        deal_cards();
        views_->setCurrentIndex(card_tab);
    }
    library_.finish(runner_.record());
    ticker_.stop();
    forecast_.remember();
    results_->drop_unfinished();
    setup_->refresh_properties();
    progress_->setValue(whole ? progress_steps : 0);
    time_left_->clear();
    status_->setText(
        rows.empty() ? "Nothing was run"
                     : QString("%1 after %2: %3")
                           .arg(whole ? "Finished" : "Stopped", readable_seconds(forecast_.seconds()), tally(rows)));
    update_controls();
    emit announced({});
    emit finished(whole && runner_.record().devices.size() > 1 && deck_->cards().empty());
}

void RunPage::deal_cards() {
    const References references = References::installed();
    deck_->deal(ended_, references.contenders(), scored_);
    if (!deck_->cards().empty() && !references.problems().isEmpty())
        emit complained(references.problems().join('\n'));
}

void RunPage::refresh_names() {
    results_->refresh_names();
    if (!deck_->cards().empty())
        deal_cards();
}

// Another page may have renamed a device.
void RunPage::showEvent(QShowEvent* /*event*/) {
    refresh_names();
}

bool RunPage::show_run(const RunRecord& record, const QString& title) {
    if (runner_.running()) {
        emit complained("A run is under way; stop it, or wait for its end, to open another here.");
        return false;
    }
    results_->show_run(ended_ = record);
    scored_ = false;
    deal_cards();
    views_->setCurrentIndex(card_tab);
    status_->setText(title + ": " + tally(record.results));
    progress_->setValue(0);
    update_controls();
    return true;
}

void RunPage::use_input(const QString& benchmark, const QString& path) {
    set_preset(preset().value_or(Preset::quick)); // the score takes no input
    setup_->use_input(benchmark, path);
}

void RunPage::copy_as_command() {
    attempt([&] {
        QStringList devices;
        for (const DeviceInfo& device : setup_->devices().ticked())
            devices.append(device.id);
        if (plan().empty() || devices.isEmpty())
            throw InputError("Tick a benchmark and a device first.");
        if (setup_->devices().ticked_as_usual())
            devices.clear();
        const QString command = preset()
                                    ? as_command(catalog_, setup_->options(), devices, deadline(), setup_->portable())
                                    : as_score_command(devices, deadline(), setup_->portable(), setup_->energy());
        QGuiApplication::clipboard()->setText(command);
        emit announced("Copied: " + command);
    });
}

void RunPage::export_results(const QString& path) {
    if (attempt([&] { export_run(shown(), path); }))
        emit announced("Saved " + path);
}

void RunPage::export_card(const QString& path) {
    if (attempt([&] { write_picture(card_picture(*deck_->current()), path); }))
        emit announced("Saved " + path);
}

void RunPage::ask_to_save() {
    if (views_->currentIndex() == card_tab)
        ask_to_save_card();
    else
        ask_to_export();
}

void RunPage::ask_to_save_card() {
    if (const QString path = ask_for_save_path(this, "Save the card", "ridgeline-score", {"PNG (*.png)"});
        !path.isEmpty() && deck_->current() != nullptr)
        export_card(path);
}

void RunPage::ask_to_export() {
    if (!export_->isEnabled())
        return;
    if (const QString path = ask_for_save_path(this, "Export the results", "ridgeline-" + shown().run_id,
                                               {"CSV (*.csv)", "JSON (*.json)"});
        !path.isEmpty())
        export_results(path);
}

void RunPage::show_progress() {
    status_->setText(subject_ + phase_);
    time_left_->setText(forecast_.time_left());
    progress_->setValue(std::max(static_cast<int>(progress_steps * forecast_.fraction()), progress_->value()));
}

void RunPage::update_controls() {
    stop_->setEnabled(runner_.running());
    if (runner_.running() && start_->hasFocus())
        stop_->setFocus();
    start_->setEnabled(devices_known_ && !runner_.running() && !held_);
    deadline_->setEnabled(!runner_.running());
    export_->setEnabled(!shown().results.empty());
}

} // namespace ridgeline
