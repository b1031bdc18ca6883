#pragma once

#include <QSocketNotifier>

namespace ridgeline {

/// While it lives, Ctrl-C, a termination request or a hang-up reaches the event loop as a signal.
class Interrupts : public QObject {
    Q_OBJECT

public:
    Interrupts();
    ~Interrupts() override;
    Q_DISABLE_COPY_MOVE(Interrupts)

    bool happened() const { return happened_; }

signals:
    void interrupted();

private:
    QSocketNotifier notifier_{QSocketNotifier::Read};
    bool happened_ = false;
};

} // namespace ridgeline
