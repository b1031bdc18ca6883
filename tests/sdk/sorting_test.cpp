// The prefix sum and the radix sort against the standard library, in the shapes for a processor and for a GPU.

#include "sdk/benchmark.h"
#include "sdk/compute/discovery.h"
#include "sdk/compute/radix_sort.h"

#include <QTest>

#include <numeric>

using namespace ridgeline;

class SortingTest : public QObject {
    Q_OBJECT

    DeviceInfo info_ = discover_devices().at(0);
    cl::Context context_{find_device(info_)};

    DeviceInfo posing_as(bool gpu) const {
        DeviceInfo info = info_;
        info.type = gpu ? DeviceInfo::Type::gpu : DeviceInfo::Type::cpu;
        return info;
    }

private slots:
    void scans_like_the_standard_library_data() {
        QTest::addColumn<bool>("gpu");
        QTest::newRow("cpu") << false;
        QTest::newRow("gpu") << true;
    }
    void scans_like_the_standard_library() {
        QFETCH(bool, gpu);
        Task task({});
        Device device(posing_as(gpu), context_, task);
        Scan scan(device);
        Random random(5);
        for (const std::size_t count : {0, 1, 2, 3, 4, 5, 255, 256, 257, 1023, 1024, 1025, 16384, 16385, 100003}) {
            std::vector<cl_uint> values(Scan::room_for(count));
            std::ranges::generate(values, [&] { return static_cast<cl_uint>(random.bits()); });
            const auto buffer = device.upload(values);
            device.poison();
            scan.enqueue(device.queue(), "scan", buffer, count);
            std::vector<cl_uint> wanted(count + 1);
            std::exclusive_scan(values.data(), values.data() + count + 1, wanted.begin(), 0U);
            buffer.read(values);
            QVERIFY2(std::equal(wanted.begin(), wanted.end(), values.begin()), qPrintable(QString::number(count)));
        }
    }

    void sorts_like_the_standard_library_data() {
        QTest::addColumn<bool>("gpu");
        QTest::addColumn<int>("group");
        QTest::addColumn<QList<int>>("counts");
        const QList<int> around_tiles{1, 2, 33, 2047, 2048, 4095, 4096, 4097, 8192, 32769, 50021};
        QTest::newRow("cpu") << false << 256 << around_tiles;
        QTest::newRow("gpu") << true << 256 << around_tiles;
        QTest::newRow("digits of 5 bits, and a table whose rows take two rounds") << true << 32 << QList<int>{200003};
    }
    void sorts_like_the_standard_library() {
        QFETCH(bool, gpu);
        QFETCH(int, group);
        QFETCH(QList<int>, counts);
        Task task({});
        DeviceInfo info = posing_as(gpu);
        info.largest_work_group = group;
        Device device(info, context_, task);
        Random random(6);
        const std::array bit_counts{1, 8, 9, 13, 45, 48, 49, 63, 64};
        for (const int count : counts) {
            RadixSort sort(device, count);
            Variant variant;
            for (const Axis& axis : sort.axes())
                variant.set(axis.name, axis.values.front());
            sort.build(variant);
            for (const int bits : bit_counts) {
                // Any keys; few distinct ones; or all with every bit set, like the filling of a last tile.
                const cl_ulong kind = random.bits() % 4;
                const cl_ulong fixed = kind == 0 ? ~cl_ulong{0} : (kind == 1 ? ~cl_ulong{0x8001008000010081} : 0);
                std::vector<cl_ulong> wanted(count);
                std::ranges::generate(wanted, [&] { return (random.bits() | fixed) >> (64 - bits); });
                Buffer<cl_ulong> keys = device.upload(wanted);
                Buffer<cl_ulong> spare = device.output<cl_ulong>(count);
                device.poison();
                sort.enqueue(device.queue(), keys, spare, bits);
                std::ranges::sort(wanted);
                QVERIFY2(keys.download() == wanted, qPrintable(QString("%1 keys of %2 bits").arg(count).arg(bits)));
            }
        }
    }
};

QTEST_GUILESS_MAIN(SortingTest)
#include "sorting_test.moc"
