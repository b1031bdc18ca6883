#pragma once

#include "sdk/base/json.h"

#include <QJsonDocument>

namespace ridgeline {

/// One message between a runner and a worker: a kind, a length and a body. The body is JSON, but for a preview.
struct Frame {
    enum class Kind : char { request = 'Q', progress = 'P', sample = 'S', preview = 'V', reply = 'R' };

    Kind kind = Kind::request;
    QByteArray body;

    template <class Message>
    static Frame of(Kind kind, const Message& message) {
        return {kind, QJsonDocument(json::write(message).toObject()).toJson(QJsonDocument::Compact)};
    }

    template <class Message>
    Message as() const {
        return json::read<Message>(QJsonDocument::fromJson(body).object());
    }

    QByteArray bytes() const;

    /// Takes the first frame off `received`, if all of it has arrived.
    static std::optional<Frame> take(QByteArray& received);
};

} // namespace ridgeline
