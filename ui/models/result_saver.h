#pragma once

#include "app/results/pending_file.h"
#include "app/runner/explorer.h"

namespace ridgeline {

/// Has a worker check a previewed result and write it. The file appears only when both have succeeded.
class ResultSaver : public QObject {
    Q_OBJECT

public:
    /// `previewer` computes what is shown, and must outlive this.
    explicit ResultSaver(Explorer& previewer);

    /// Processes the request's whole input in a worker of its own, which may take long. Throws InputError.
    void save_whole(ExploreRequest request, const QString& path);

    /// Saves what the previewer holds, which may be many frames on. Throws InputError.
    void save_shown(ExploreRequest request, const QString& path);

    /// Writes nothing. It does not stop the previewer.
    void cancel();

    bool saving() const { return file_.has_value(); }
    bool processing() const { return processor_.busy(); }

    /// Tells the previewer's replies to `save_shown` from its pictures.
    static bool answers_a_save(const Reply& reply);

signals:
    void progressed(const ridgeline::Progress& progress);

    /// Each save ends in one of these.
    void saved(const QString& message);
    void failed(const QString& message);

private:
    void prepare(ExploreRequest& request, const QString& path);
    void take(const Reply& reply);
    void clear();

    Explorer& previewer_;
    Explorer processor_;
    std::optional<PendingFile> file_;
    QString target_;
};

} // namespace ridgeline
