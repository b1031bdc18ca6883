// A complex number is a float2: (real, imaginary).

float2 complex_multiply(float2 left, float2 right) {
    return (float2)(left.x * right.x - left.y * right.y, left.x * right.y + left.y * right.x);
}

float2 conjugate(float2 value) {
    return (float2)(value.x, -value.y);
}
