#include "sdk/task.h"

#include "sdk/base/error.h"
#include "sdk/base/units.h"

namespace ridgeline {

Task::Task(Settings settings, QString input, Progress progress)
    : settings_(std::move(settings)), input_(std::move(input)), progress_(std::move(progress)) {}

QString Task::text(const QString& name) const {
    if (!settings_.contains(name))
        throw Error(QString("the plugin reads '%1', which its manifest does not declare for this case").arg(name));
    return settings_.value(name);
}

std::size_t Task::bytes(const QString& name) const {
    return static_cast<std::size_t>(parse_bytes(text(name)).value_or(0));
}

void Task::resolve(const QString& name, double value) {
    resolve(name, exact_number(value));
}

void Task::note(const QString& message, const QString& topic) {
    const QString key = topic.isEmpty() ? message : topic;
    if (!topics_.contains(key)) {
        topics_.append(key);
        notes_.append(QString());
    }
    notes_[topics_.indexOf(key)] = message;
}

void Task::progress(const QString& phase, double fraction) const {
    if (progress_)
        progress_(phase, fraction);
}

Task::Timing::Timing(Task& task, QString stage) : task_(task), stage_(std::move(stage)) {
    ++task_.timing_depth_;
}

Task::Timing::~Timing() {
    if (--task_.timing_depth_ == 0 && !stage_.isEmpty())
        task_.add_stage({stage_, stopwatch_.seconds()});
}

} // namespace ridgeline
