#pragma once

#include "calibration.h"
#include "sdk/job.h"

namespace ridgeline::mri_sense {

/// The data and the settings of one reconstruction. Every page has its origin at index 0, and the zero-filled image
/// has a root mean square of 1.
struct Problem {
    static constexpr std::size_t most_coils = 64;

    /// To `validate` finds the same errors, and leaves out the calibration's arithmetic.
    enum class Purpose { solve, validate };

    /// Throws InputError.
    Problem(Task& task, mri::Kspace kspace, Purpose purpose = Purpose::solve);

    StackShape shape; ///< a page for each coil
    std::vector<Complex> measured;
    std::vector<cl_uchar> mask; ///< one page
    double scale = 1;           ///< what takes the image back to the data's own
    double noise = 0;           ///< of one sample
    std::vector<float> truth;   ///< centred; empty unless it is known

    std::vector<Complex> given_maps; ///< the user's, with a length of 1 or 0 at each pixel
    Calibration calibration;         ///< where there are none

    double threshold = 0;
    std::size_t steps = 1;

    /// Takes the two above from the task.
    void take_settings(Task& task);

    std::size_t coils() const { return shape.pages; }
    std::size_t pixels() const { return shape.page_size(); }
    float unitary() const { return static_cast<float>(1 / std::sqrt(pixels())); } ///< for transforms that do not scale
    static double momentum(std::size_t step) { return static_cast<double>(step) / static_cast<double>(step + 3); }
    Work work() const;
};

} // namespace ridgeline::mri_sense
