// Random words that are a function of their index, so that the host can check gigabytes without keeping them.
// sdk/compute/noise.h has the same function. The macro takes uint or any vector of it.

#define NOISE_FOLD(word) ((word) ^ ((word) >> 15))
#define NOISE(index) NOISE_FOLD(NOISE_FOLD(((index) + 1U) * 0x9e3779b1U) * 0x85ebca77U)
