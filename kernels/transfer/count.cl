// The only work-item adds STEP to a counter, so that the counter shows whether every launch ran.
kernel void count(global uint* counter) {
    *counter += STEP;
}
