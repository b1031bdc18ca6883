#include "common/complex.cl"

// One work-item turns one frequency by the chirp.
kernel void apply_chirp(global float2* spectrum, global const float2* chirp, uint count) {
    const size_t bin = get_global_id(0);
    if (bin < count)
        spectrum[bin] = complex_multiply(spectrum[bin], chirp[bin]);
}

// One work-item gives one sample's power and phase.
kernel void detect(global const float2* voltages, global float* power, global float* phase, uint count) {
    const size_t sample = get_global_id(0);
    if (sample >= count)
        return;
    const float2 voltage = voltages[sample];
    power[sample] = dot(voltage, voltage);
    phase[sample] = atan2(voltage.y, voltage.x);
}
