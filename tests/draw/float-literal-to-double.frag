#version 450
// A literal without a suffix is a float, and is rounded as one before it becomes a double.
out vec4 color;

void main() {
    double single = 0.1, full = 0.1lf;
    bool ok = single == 0.10000000149011612lf && unpackDouble2x32(full) == uvec2(0x9999999a, 0x3fb99999);
    color = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
