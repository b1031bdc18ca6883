// Between the detector's `columns` and the transforms' `length`.

/// Past its end a row holds its last value; before its start, which is the far half of the padding, its first.
float padded(global const float* row, int column, int columns, int length) {
    return row[column < (length + columns) / 2 ? min(column, columns - 1) : 0];
}

/// What divides the gridding window's transform out of a pixel.
float window_gain(int x, int y, int columns, int length) {
    const float2 frequency = ((float2)(x, y) - 0.5f * (columns - 1)) / length;
    const float squared = frequency.x * frequency.x + frequency.y * frequency.y;
    return GRIDDING ? 1 / WINDOW_TRANSFORM(squared) : 1;
}
