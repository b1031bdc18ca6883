#include "ui/models/result_saver.h"

#include "sdk/base/error.h"

namespace ridgeline {
namespace {

/// Marks the request that saves, among those that are numbered.
constexpr const char* save_id = "save";

} // namespace

ResultSaver::ResultSaver(Explorer& previewer) : previewer_(previewer) {
    connect(&processor_, &Explorer::progressed, this, &ResultSaver::progressed);
    for (const Explorer* explorer : {&previewer_, &processor_})
        connect(explorer, &Explorer::shown, this,
                [this](const Preview& /*preview*/, const Reply& reply) { take(reply); });
}

bool ResultSaver::answers_a_save(const Reply& reply) {
    return reply.row.run_id == save_id;
}

void ResultSaver::prepare(ExploreRequest& request, const QString& path) {
    request.output = file_.emplace(path).path();
    request.outputs = {path};
    request.row.run_id = save_id;
    file_->clear_abandoned();
    target_ = path;
}

void ResultSaver::save_whole(ExploreRequest request, const QString& path) {
    prepare(request, path);
    processor_.show(ProcessRequest{request, request.output});
}

void ResultSaver::save_shown(ExploreRequest request, const QString& path) {
    prepare(request, path);
    previewer_.show(request);
}

void ResultSaver::take(const Reply& reply) {
    if (!file_ || !answers_a_save(reply))
        return;
    try {
        if (reply.row.status != Status::ok)
            throw Error("Nothing was saved. " + reply.row.message().replace(file_->path(), target_));
        file_->commit();
        clear();
        emit saved(QString("Saved %1; it differs from the reference by %2")
                       .arg(target_, QString::number(reply.row.check_error.value_or(0), 'g', 2)));
    } catch (const Error& failure) {
        clear();
        emit failed(failure.message());
    }
}

void ResultSaver::cancel() {
    if (!file_)
        return;
    clear();
    emit failed("Nothing was saved. It was stopped.");
}

void ResultSaver::clear() {
    processor_.stop(); // first, or it could write the file again
    file_.reset();
}

} // namespace ridgeline
