#pragma once

#include <QString>

#include <stdexcept>

namespace ridgeline {

/// A failure with a message that a user can act on. It gives a case the status `error`.
class Error : public std::runtime_error {
public:
    explicit Error(const QString& message) : std::runtime_error(message.toStdString()) {}
    QString message() const { return QString::fromUtf8(what()); }
};

/// Bad usage or a bad file: the user's to mend. It ends the program with status 2.
class InputError : public Error {
public:
    using Error::Error;
    InputError(const QString& file, const QString& cause) : Error(file + ": " + cause) {}
};

/// The device lacks a feature or the room. It gives the status `unsupported`, which is no failure.
class Unsupported : public Error {
public:
    using Error::Error;
};

/// The device computed something else than the reference. It gives the status `wrong`.
class WrongResult : public Error {
public:
    using Error::Error;
};

} // namespace ridgeline
