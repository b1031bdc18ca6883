#pragma once

#include <QWidget>

namespace ridgeline {

/// One of the window's pages.
class Page : public QWidget {
    Q_OBJECT

public:
    /// Asks for a path, and saves what the page shows.
    virtual void ask_to_save() = 0;

signals:
    /// Something went wrong, and the user should know; an empty message withdraws the last.
    void complained(const QString& message);

    /// Something went well.
    void announced(const QString& message);

protected:
    /// Runs `action`, and turns its Error into a complaint. Gives whether it succeeded.
    bool attempt(const std::function<void()>& action);
};

} // namespace ridgeline
