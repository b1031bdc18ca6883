#include "ui/preview_page.h"

#include "app/compare/contender.h"
#include "app/runner/command_line.h"
#include "sdk/base/error.h"
#include "sdk/base/units.h"
#include "ui/models/device_labels.h"
#include "ui/models/pictures.h"
#include "ui/theme.h"
#include "ui/widgets/advice_view.h"
#include "ui/widgets/explore_form.h"
#include "ui/widgets/light_table.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QGuiApplication>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>
#include <QShortcut>

namespace ridgeline {

PreviewPage::PreviewPage(const Catalog& catalog)
    : state_(catalog), benchmark_(make_combo("explored", "The benchmark whose work is shown")),
      case_(make_combo("explored-case", "Its case")),
      device_(make_combo("explored-device", "The device that computes")),
      against_(make_combo("against", "Adds a picture of the difference from another device's result")),
      summary_(make_quiet_label()), source_(make_label("source")), status_(make_quiet_label()),
      generated_(make_button("generated", "Use generated", "Go back to the input that the benchmark makes itself")),
      play_(make_button("play", "Play", "Let it run on, or hold it (Ctrl+Space)")),
      save_(make_button("save", "Save result…", "Check the result, and save it at full precision (Ctrl+S)")),
      progress_(new QProgressBar), stop_(make_button("stop-saving", "Stop", "Stop, and write nothing (Esc)")),
      form_area_(new QScrollArea), advice_(new AdviceView), table_(new LightTable) {
    for (const Plugin* plugin : state_.plugins())
        benchmark_->addItem(plugin->manifest.title, plugin->manifest.name);
    auto* shown = new QWidget;
    auto* column = new QVBoxLayout(shown);
    column->setContentsMargins({});
    column->addWidget(advice_);
    column->addWidget(table_, 1);
    QSplitter* body = make_splitter("preview", Qt::Horizontal, {make_sidebar(), shown}, {300, 960});
    body->setStretchFactor(1, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(make_controls());
    layout->addWidget(body, 1);
    setEnabled(!state_.plugins().empty());
    listen();
    listen_to_saver();
    listen_to_pictures();
    show_benchmark();
}

QWidget* PreviewPage::make_sidebar() {
    summary_->setWordWrap(true);
    form_area_->setWidgetResizable(true);
    form_area_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* choices = new QWidget;
    auto* form = new QFormLayout(choices);
    form->setContentsMargins(0, 2, 0, 8);
    form->addRow("Case", case_);
    form->addRow("Device", device_);
    form->addRow("Against", against_);
    return make_card({benchmark_, summary_, choices, form_area_});
}

QLayout* PreviewPage::make_controls() {
    QPushButton* open =
        make_button("open-input", "Open…", "A scan, k-space, an image or a point cloud; or drop one here (Ctrl+O)");
    connect(open, &QPushButton::clicked, this, &PreviewPage::open_asked);
    QPushButton* copy = make_button("copy-preview", "Copy as command",
                                    "Copy the ridgeline command that gives this result (Ctrl+Shift+C)");
    connect(copy, &QPushButton::clicked, this, &PreviewPage::copy_as_command);
    play_->setCheckable(true);
    play_->setShortcut(QKeySequence("Ctrl+Space"));
    status_->setObjectName("explored-status");
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* controls = new QHBoxLayout;
    for (QWidget* widget : std::initializer_list<QWidget*>{open, generated_, play_, source_})
        controls->addWidget(widget);
    controls->addSpacing(8);
    controls->addWidget(status_, 1);
    progress_->setObjectName("saving-progress");
    progress_->setAccessibleName("How much of the result is saved");
    progress_->setTextVisible(false);
    progress_->setFixedWidth(180);
    progress_->hide();
    stop_->hide();
    controls->addWidget(progress_);
    controls->addWidget(stop_);
    controls->addWidget(copy);
    controls->addWidget(save_);
    return controls;
}

void PreviewPage::listen() {
    connect(benchmark_, &QComboBox::activated, this, [this](int index) {
        state_.choose_benchmark(index);
        show_benchmark();
    });
    connect(case_, &QComboBox::textActivated, this, [this](const QString& name) {
        state_.choose_case(name);
        make_form();
    });
    connect(generated_, &QPushButton::clicked, this, [this] {
        state_.use_generated();
        make_form();
    });
    connect(advice_, &AdviceView::chosen, this, &PreviewPage::apply);
    for (const QComboBox* combo : {device_, against_}) {
        connect(combo, &QComboBox::activated, this, [this] {
            const int against = against_->currentIndex();
            state_.choose_device(device_->currentIndex());
            state_.choose_against(against > 0 ? std::optional<std::size_t>(against - 1) : std::nullopt);
            reveal_difference_ = true;
            if (state_.explore().plays) // both sides must start from the same frame
                stop();
            other_.explorer.stop();
            recompute();
        });
    }
    connect(play_, &QPushButton::toggled, this, [this](bool playing) {
        play_->setText(playing ? "Pause" : "Play");
        if (playing && !main_.explorer.busy())
            recompute(true);
    });
    connect(&main_.explorer, &Explorer::progressed, this, &PreviewPage::show_phase);
    connect(&main_.explorer, &Explorer::shown, this, &PreviewPage::take_result);
    connect(&other_.explorer, &Explorer::shown, this, [this](const Preview& preview, const Reply& reply) {
        if (reply.row.status != Status::ok && !reply.bad_input)
            emit complained(against_->currentText() + ": " + reply.row.message());
        other_.preview = preview;
        other_.request_id = reply.row.run_id;
        show_pictures();
    });
    connect(&finder_, &ReaderFinder::refused, this, &Page::complained);
    connect(&finder_, &ReaderFinder::found, this, [this](const Plugin* found, const QString& path) {
        state_.open(*found, path);
        show_benchmark();
        emit opened(found->manifest.name, path);
    });
}

void PreviewPage::listen_to_saver() {
    connect(save_, &QPushButton::clicked, this, &PreviewPage::ask_to_save);
    connect(stop_, &QPushButton::clicked, this, &PreviewPage::stop_all);
    connect(&saver_, &ResultSaver::progressed, this, [this](const Progress& progress) {
        show_phase(progress);
        progress_->setValue(static_cast<int>(100 * progress.fraction));
    });
    connect(&saver_, &ResultSaver::saved, this, &Page::announced);
    connect(&saver_, &ResultSaver::failed, this, &Page::complained);
    for (const auto ended : {&ResultSaver::saved, &ResultSaver::failed})
        connect(&saver_, ended, this, [this] {
            status_->clear();
            show_saving();
        });
}

void PreviewPage::listen_to_pictures() {
    const auto bind = [this](const QString& keys, const auto& action) {
        connect(new QShortcut(QKeySequence(keys), this), &QShortcut::activated, this, action);
    };
    for (const char* keys : {"Ctrl++", "Ctrl+="})
        bind(keys, [this] { table_->active().view().zoom_by(1); });
    bind("Ctrl+-", [this] { table_->active().view().zoom_by(-1); });
    bind("Ctrl+0", [this] { table_->active().view().fit(); });
    bind("Ctrl+Shift+S", &PreviewPage::ask_to_save_picture);
    for (const std::size_t side : {0, 1}) {
        connect(&table_->pane(side), &PicturePane::save_asked, this, &PreviewPage::ask_to_save_picture);
        const PictureView* view = &table_->pane(side).view();
        connect(view, &PictureView::dragged, this, [this](QPointF distance) { steer(distance, {}, 1); });
        connect(view, &PictureView::wheeled, this, [this](QPointF pivot, double factor) { steer({}, pivot, factor); });
    }
}

void PreviewPage::set_devices(std::vector<DeviceInfo> devices) {
    state_.set_devices(std::move(devices));
    against_->addItem("nothing");
    for (const DeviceInfo& device : state_.devices()) {
        const QIcon icon = swatch(device_colour(QSysInfo::machineHostName(), device.id));
        device_->addItem(icon, {}, device.id);
        against_->addItem(icon, {});
    }
    name_devices();
    device_->setCurrentIndex(device_->findData(state_.device().id));
    recompute();
}

void PreviewPage::name_devices() {
    const QStringList names = distinct_names(state_.devices());
    for (int index = 0; index < names.size(); ++index) {
        device_->setItemText(index, names[index]);
        against_->setItemText(index + 1, state_.devices()[index].is_host() ? "the reference (host)" : names[index]);
    }
    for (const QComboBox* combo : {device_, against_})
        combo->view()->setMinimumWidth(combo->view()->sizeHintForColumn(0) + 24);
}

void PreviewPage::open_input(const QString& path) {
    finder_.start(path, state_.readers());
}

void PreviewPage::show_benchmark() {
    if (state_.plugins().empty())
        return;
    const Manifest& manifest = state_.plugin().manifest;
    const Explore explore = state_.explore();
    benchmark_->setCurrentIndex(benchmark_->findData(manifest.name));
    QString hint = explore.turn.size() == 2 ? " Drag the picture to turn it." : "";
    hint = explore.zoom.size() == 3 ? " Drag the picture to move, and roll the wheel to dive in." : hint;
    summary_->setText(manifest.summary + hint);
    case_->clear();
    case_->addItems(state_.cases());
    static_cast<QFormLayout*>(case_->parentWidget()->layout())->setRowVisible(case_, case_->count() > 1);
    for (const std::size_t side : {0, 1})
        table_->pane(side).view().set_steering({!hint.isEmpty(), explore.zoom.size() == 3});
    play_->setVisible(explore.plays);
    make_form();
    play_->setChecked(explore.plays && state_.against() == nullptr && isVisible());
}

void PreviewPage::make_form() {
    stop();
    table_->clear("Computing…\nThe first time, the driver has to build the kernels.");
    main_.preview.clear();
    advice_->show_advice({});
    case_->setCurrentText(state_.case_name());
    save_->setEnabled(false);
    source_->setText(state_.input().isEmpty() ? "Generated input"
                                              : shortened(QFileInfo(state_.input()).fileName(), 40));
    source_->setToolTip(plain_tooltip(state_.input()));
    generated_->setVisible(!state_.input().isEmpty());
    form_area_->setWidget(form_ = new ExploreForm(state_));
    connect(form_, &ExploreForm::changed, this, [this] { recompute(); });
    recompute();
}

ExploreRequest PreviewPage::request_for(const DeviceInfo& device) const {
    ExploreRequest request = state_.request_for(device);
    request.row.run_id = QString::number(requests_);
    return request;
}

void PreviewPage::recompute(bool advance) {
    inputs_.emplace(state_.values().values() << state_.input()); // any value may name a file
    stale_ = paused_ || !isVisible() || state_.devices().empty() || state_.plugins().empty();
    play_->setEnabled(state_.against() == nullptr);
    if (paused_)
        status_->setText("Held while a run is measuring");
    if (stale_)
        return;
    ++requests_;
    attempt([&] {
        ExploreRequest request = request_for(state_.device());
        request.advance = advance || play_->isChecked();
        main_.explorer.show(request);
        if (const DeviceInfo* other = state_.against())
            other_.explorer.show(request_for(*other));
    });
}

void PreviewPage::show_phase(const Progress& progress) {
    status_->setText(progress.phase +
                     (progress.fraction > 0 ? QString(" %1%").arg(100 * progress.fraction, 0, 'f', 0) : "…"));
}

void PreviewPage::take_result(const Preview& preview, const Reply& reply, double seconds) {
    const Result& row = reply.row;
    if (ResultSaver::answers_a_save(reply))
        return;
    const std::vector<Advice> advice = advice_on(row, state_.plugin().manifest);
    if (row.status != Status::ok) {
        play_->setChecked(false);
        status_->clear();
        if (main_.preview.empty())
            table_->clear("There is nothing to show: " + row.message());
        // A failure that names its remedy goes where the remedy can be a button.
        const bool curable = !advice.empty() && !advice.front().remedies.empty();
        advice_->show_advice(curable ? advice : std::vector<Advice>());
        const QString cause = reply.bad_input ? row.message() : json::name_of(row.status) + ": " + row.message();
        emit complained(curable ? QString() : cause);
        return;
    }
    if (isVisible())
        emit complained({});
    const auto is_new = [this](const Picture& picture) {
        return !main_.preview.empty() && std::ranges::count(main_.preview, picture.title, &Picture::title) == 0;
    };
    const auto added = std::ranges::find_if(preview, is_new);
    main_.preview = preview;
    main_.request_id = row.run_id;
    form_->show_reply(reply);
    save_->setEnabled(!saver_.saving());
    status_->setText("Computed in " + readable_seconds(seconds));
    advice_->show_advice(advice);
    show_pictures();
    if (added != preview.end()) // a setting has asked for it
        table_->pane(0).choose(added->title);
    constexpr double frame_seconds = 1.0 / 30;
    if (play_->isChecked())
        QTimer::singleShot(static_cast<int>(1000 * std::max(frame_seconds - seconds, 0.0)), this, [this] {
            if (play_->isChecked() && !main_.explorer.busy())
                recompute(true);
        });
}

void PreviewPage::show_pictures() {
    if (main_.preview.empty())
        return;
    Preview pictures = main_.preview;
    if (state_.against() != nullptr) {
        const bool paired = other_.request_id == main_.request_id && !other_.preview.empty();
        const Picture& result = pictures.back();
        // Until both sides have answered the same request, a blank stands in.
        Picture difference{difference_title, 1, 1, {0}, "waiting for " + against_->currentText(), 1, Window{-1, 1}};
        pictures.push_back(paired ? difference_of(result, other_.preview.back()).value_or(difference) : difference);
    }
    table_->set_preview(std::move(pictures));
    if (std::exchange(reveal_difference_, false) && state_.against() != nullptr) {
        table_->pane(0).choose(main_.preview.back().title);
        table_->pane(1).choose(difference_title);
    }
}

void PreviewPage::steer(QPointF dragged, QPointF pivot, double factor) {
    state_.steer(dragged, pivot, factor);
    form_->show_values();
    recompute();
}

void PreviewPage::apply(const Remedy& remedy) {
    if (remedy.parameter.isEmpty()) {
        state_.carry_over_to(remedy.value);
        make_form();
    } else {
        state_.set(remedy.parameter, remedy.value);
        form_->show_values();
        recompute();
    }
}

void PreviewPage::copy_as_command() {
    attempt([&] {
        if (state_.devices().empty() || state_.plugins().empty())
            throw Error("There is nothing to copy yet.");
        const QString command = as_preview_command(state_.plugin(), state_.request_for(state_.device()));
        QGuiApplication::clipboard()->setText(command);
        emit announced("Copied: " + command);
    });
}

void PreviewPage::ask_to_save_picture() {
    const Picture* picture = table_->active().picture();
    if (picture == nullptr)
        return;
    play_->setChecked(false);
    const QString name =
        state_.plugin().manifest.name + '-' + picture->title.toLower().replace(QRegularExpression("\\W+"), "-");
    if (const QString path = ask_for_save_path(this, "Save the picture", name, {"PNG (*.png)"}); !path.isEmpty())
        save_picture(path);
}

void PreviewPage::save_picture(const QString& path) {
    attempt([&] {
        write_picture(table_->active().view().seen(), path);
        emit announced("Saved " + path);
    });
}

void PreviewPage::ask_to_save() {
    if (!save_->isEnabled())
        return;
    QStringList filters;
    for (const QString& extension :
         state_.plugin().manifest.output.value_or(FileKind{{}, {"npy", "tif", "png"}}).extensions)
        filters.append(QString("%1 (*.%2)").arg(extension.toUpper(), extension));
    play_->setChecked(false);
    if (const QString path =
            ask_for_save_path(this, "Save the result", state_.plugin().manifest.name + "-result", filters);
        !path.isEmpty())
        save_result(path);
}

void PreviewPage::save_result(const QString& path) {
    attempt([&] {
        if (paused_)
            throw Error("A run is measuring; save the result when it has ended.");
        if (state_.input().isEmpty())
            saver_.save_shown(request_for(state_.device()), path);
        else
            saver_.save_whole(request_for(state_.device()), path);
        progress_->setValue(0);
        show_saving();
    });
}

void PreviewPage::show_saving() {
    progress_->setVisible(saver_.processing());
    stop_->setVisible(saver_.processing());
    save_->setEnabled(!saver_.saving());
}

void PreviewPage::stop() {
    play_->setChecked(false);
    main_.explorer.stop();
    other_.explorer.stop();
    status_->clear();
    if (!saver_.processing()) // a whole file has its own worker, and goes on
        saver_.cancel();
}

void PreviewPage::stop_all() {
    stop();
    saver_.cancel();
    if (main_.preview.empty())
        table_->clear("Stopped. Change a setting to compute again.");
}

void PreviewPage::set_deadline(double seconds) {
    main_.explorer.set_deadline(seconds);
    other_.explorer.set_deadline(seconds);
}

void PreviewPage::set_paused(bool paused) {
    paused_ = paused;
    if (paused)
        stop();
    if (paused || stale_)
        recompute();
}

void PreviewPage::showEvent(QShowEvent* /*event*/) {
    name_devices();
    if (stale_)
        recompute();
}

void PreviewPage::hideEvent(QHideEvent* /*event*/) {
    play_->setChecked(false);
}

} // namespace ridgeline
