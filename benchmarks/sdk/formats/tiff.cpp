#include "sdk/base/error.h"
#include "sdk/formats/codecs.h"
#include "sdk/formats/samples.h"

#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <QtEndian>

#include <tiffio.h>

#include <algorithm>
#include <cerrno>
#include <vector>

namespace ridgeline {
namespace {

/// An open file that keeps libtiff's complaints for the exception, instead of printing them.
class TiffFile {
public:
    TiffFile(QString path, const char* mode) : path_(std::move(path)) {
        const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_complaint, &complaint_);
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_complaint, nullptr);
        handle_.reset(TIFFOpenExt(QFile::encodeName(path_).constData(), mode, options.get()));
        if (!handle_)
            fail(*mode == 'r' ? "the TIFF file is damaged or cut off" : "it cannot be written");
    }
    ~TiffFile() = default;
    Q_DISABLE_COPY_MOVE(TiffFile)

    TIFF* handle() const { return handle_.get(); }
    QString take_complaint() { return std::exchange(complaint_, {}); }

    template <class T>
    T tag(std::uint32_t number) const {
        T value{};
        TIFFGetFieldDefaulted(handle(), number, &value);
        return value;
    }

    [[noreturn]] void fail(const QString& cause) const {
        throw InputError(path_, complaint_.isEmpty() ? cause : QString("%1 (%2)").arg(cause, complaint_));
    }

private:
    static int keep_complaint(TIFF* /*file*/, void* kept, const char* /*module*/, const char* format, va_list values) {
        if (auto* complaint = static_cast<QString*>(kept); complaint != nullptr && complaint->isEmpty())
            *complaint = QString::vasprintf(format, values);
        return 1;
    }

    QString path_;
    QString complaint_;
    std::unique_ptr<TIFF, void (*)(TIFF*)> handle_{nullptr, TIFFClose};
};

class TiffReader final : public StackReader {
public:
    // "m": read rather than map, so that a long stack does not fill the resident set.
    explicit TiffReader(const QString& path)
        : file_(path, "rm"), file_size_(static_cast<std::uint64_t>(QFileInfo(path).size())) {
        const std::size_t promised = imagej_images();
        do {
            file_.take_complaint();
            if ((file_.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) == 0 || pages_.empty())
                add_directory();
            if (TIFFLastDirectory(file_.handle()) != 0)
                break;
            if (TIFFReadDirectory(file_.handle()) == 0)
                file_.fail(QString("the file is damaged or cut off after %1 pages").arg(pages_.size()));
        } while (true);
        if (!directory_is_whole(path))
            file_.fail(QString("the file is cut off after %1 pages").arg(pages_.size()));
        if (promised > pages_.size())
            file_.fail(QString("its ImageJ description promises %1 pages, and it lists %2; save it as BigTIFF")
                           .arg(promised)
                           .arg(pages_.size()));
        shape_.pages = pages_.size();
        shape_.flat = pages_.size() == 1;
    }

    StackShape shape() const override { return shape_; }

    void read(std::size_t page, std::span<float> values) override {
        TIFF* tiff = file_.handle();
        const auto [directory, plane] = pages_.at(page);
        if (TIFFCurrentDirOffset(tiff) != directory && TIFFSetSubDirectory(tiff, directory) == 0)
            file_.fail(QString("page %1 cannot be found again").arg(page));
        const SampleType type = sample_type();
        const bool tiled = TIFFIsTiled(tiff) != 0;
        const auto [block_width, block_height] = block_size();
        block_.resize(block_width * block_height * type.bytes);
        for (std::uint32_t top = 0; top < shape_.height; top += block_height) {
            const std::size_t rows = std::min<std::size_t>(block_height, shape_.height - top);
            const auto needed = static_cast<tmsize_t>(rows * block_width * type.bytes);
            for (std::uint32_t left = 0; left < shape_.width; left += block_width) {
                const tmsize_t got =
                    tiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), block_.data(), needed)
                          : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), block_.data(), needed);
                if (got < needed)
                    file_.fail(QString("page %1 is damaged at row %2").arg(page).arg(top));
                const std::size_t columns = std::min<std::size_t>(block_width, shape_.width - left);
                for (std::size_t row = 0; row < rows; ++row)
                    type.convert(&block_[row * block_width * type.bytes],
                                 values.subspan((top + row) * shape_.width + left, columns));
            }
        }
    }

private:
    struct Page {
        std::uint64_t directory;
        std::uint16_t plane;
    };

    /// libtiff takes a directory whose link to the next one is cut off for the last.
    bool directory_is_whole(const QString& path) const {
        QFile file(path);
        if (!file.open(QIODevice::ReadOnly) || !file.seek(static_cast<qint64>(TIFFCurrentDirOffset(file_.handle()))))
            return false;
        const bool big = TIFFIsBigTIFF(file_.handle()) != 0;
        QByteArray count = file.read(big ? 8 : 2);
        if (TIFFIsBigEndian(file_.handle()) != 0)
            std::ranges::reverse(count);
        const auto entries = qFromLittleEndian<qint64>(count.leftJustified(8, '\0').constData());
        return (big ? 20 * entries + 8 : 12 * entries + 4) <= file.size() - file.pos();
    }

    std::size_t imagej_images() const {
        static const QRegularExpression count(R"(^ImageJ=.*\nimages=(\d+))");
        return count.match(QString::fromLatin1(file_.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION))).captured(1).toULong();
    }

    /// The width and height of a tile or a strip.
    std::pair<std::size_t, std::size_t> block_size() const {
        if (TIFFIsTiled(file_.handle()) != 0)
            return {file_.tag<std::uint32_t>(TIFFTAG_TILEWIDTH), file_.tag<std::uint32_t>(TIFFTAG_TILELENGTH)};
        return {shape_.width, std::min<std::size_t>(shape_.height, file_.tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP))};
    }

    SampleType sample_type() const {
        using Kind = SampleType::Kind;
        const auto format = file_.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
        const auto bits = file_.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
        if (format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP)
            file_.fail("it holds complex numbers, where real ones are needed");
        const Kind integer = format == SAMPLEFORMAT_INT ? Kind::signed_integer : Kind::unsigned_integer;
        const SampleType type{format == SAMPLEFORMAT_IEEEFP ? Kind::real : integer, bits / 8U};
        if (bits % 8 != 0 || !type.readable())
            file_.fail(QString("its samples have %1 bits; 8, 16, 32 and 64 can be read").arg(bits));
        return type;
    }

    void add_directory() {
        const std::size_t width = file_.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
        const std::size_t height = file_.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH);
        if (!pages_.empty() && (width != shape_.width || height != shape_.height))
            file_.fail(QString("page %1 is %2 x %3, and the first is %4 x %5")
                           .arg(pages_.size())
                           .arg(width)
                           .arg(height)
                           .arg(shape_.width)
                           .arg(shape_.height));
        shape_.width = width;
        shape_.height = height;
        // Python's tifffile stores a stack of three or four pages as the separate planes of one colour picture.
        const auto planes = file_.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
        if (planes > 1 && file_.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) != PLANARCONFIG_SEPARATE)
            file_.fail(QString("it has %1 colour channels, where one is needed").arg(planes));
        require_data(planes);
        for (std::uint16_t plane = 0; plane < planes; ++plane)
            pages_.push_back({TIFFCurrentDirOffset(file_.handle()), plane});
    }

    /// Refuses a page whose strips or tiles lie past the file's end, or are too few bytes to hold it.
    void require_data(std::uint16_t planes) const {
        TIFF* tiff = file_.handle();
        const auto compression = file_.tag<std::uint16_t>(TIFFTAG_COMPRESSION);
        if (TIFFIsCODECConfigured(compression) == 0)
            file_.fail(QString("its compression (scheme %1) cannot be read").arg(compression));
        const std::uint32_t blocks = TIFFIsTiled(tiff) != 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
        double stored = 0;
        for (std::uint32_t block = 0; block < blocks; ++block) {
            const std::uint64_t offset = TIFFGetStrileOffset(tiff, block);
            const std::uint64_t size = TIFFGetStrileByteCount(tiff, block);
            if (size == 0 || offset > file_size_ || size > file_size_ - offset)
                file_.fail(QString("the file is cut off within page %1").arg(pages_.size()));
            stored += static_cast<double>(size);
        }
        constexpr double best_compression = 1e5; // Zstandard packs zeros about 33,000 to one
        const auto [block_width, block_height] = block_size();
        const auto pixels = static_cast<double>(std::max(shape_.page_size(), block_width * block_height));
        const double needed = pixels * planes * static_cast<double>(sample_type().bytes);
        if (block_width * block_height == 0 ||
            needed > stored * (compression == COMPRESSION_NONE ? 1 : best_compression))
            file_.fail(QString("page %1 claims %2 x %3 pixels, which its data cannot hold")
                           .arg(pages_.size())
                           .arg(shape_.width)
                           .arg(shape_.height));
    }

    TiffFile file_;
    std::uint64_t file_size_;
    StackShape shape_;
    std::vector<Page> pages_;
    std::vector<std::byte> block_;
};

class TiffWriter final : public StackWriter {
public:
    TiffWriter(const QString& path, const StackShape& shape)
        : file_(path, needs_bigtiff(shape) ? "w8" : "w"), shape_(shape) {}

    void append(std::span<const float> page) override {
        TIFF* tiff = file_.handle();
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(shape_.width));
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(shape_.height));
        TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, static_cast<std::uint32_t>(shape_.height));
        TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 32);
        TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        // libtiff only reads a raw strip, though its signature does not say so.
        const auto size = static_cast<tmsize_t>(page.size_bytes());
        require(TIFFWriteRawStrip(tiff, 0, const_cast<float*>(page.data()), size) == size);
        require(TIFFWriteDirectory(tiff) != 0);
    }

    void close() override { require(TIFFFlush(file_.handle()) != 0); }

private:
    static bool needs_bigtiff(const StackShape& shape) {
        constexpr std::size_t directory_bytes = 256;
        return shape.pages * (shape.page_size() * sizeof(float) + directory_bytes) > 0xFFFF'0000U;
    }

    void require(bool written) const {
        if (!written)
            file_.fail(qt_error_string(errno));
    }

    TiffFile file_;
    StackShape shape_;
};

} // namespace

std::unique_ptr<StackReader> open_tiff(const QString& path) {
    return std::make_unique<TiffReader>(path);
}

std::unique_ptr<StackWriter> create_tiff(const QString& path, const StackShape& shape) {
    return std::make_unique<TiffWriter>(path, shape);
}

} // namespace ridgeline
