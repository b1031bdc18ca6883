#pragma once

// The bytes of array files, made without the SDK's writers.

#include <QByteArray>
#include <QtEndian>

#include <vector>

namespace ridgeline::test {

template <class T>
QByteArray little_endian(const std::vector<T>& values) {
    QByteArray bytes(values.size() * sizeof(T), '\0');
    for (std::size_t index = 0; index < values.size(); ++index)
        qToLittleEndian(values[index], bytes.data() + index * sizeof(T));
    return bytes;
}

/// `type` is NumPy's, such as "<c8", and `shape` the inside of the tuple.
inline QByteArray npy_array(const QByteArray& type, const QByteArray& shape, const QByteArray& data,
                            bool fortran = false) {
    const QByteArray header = "{'descr': '" + type + "', 'fortran_order': " + (fortran ? "True" : "False") +
                              ", 'shape': (" + shape + "), }\n";
    return QByteArray("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

} // namespace ridgeline::test
