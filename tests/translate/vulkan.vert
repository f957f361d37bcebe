#version 450
layout(location = 0) in vec4 dEQP_Position;
layout(location = 0) out vec4 colour;
layout(location = 1) out Corner { float w; } corner;
out gl_PerVertex { invariant vec4 gl_Position; };
layout(constant_id = 0) const int COUNT = 2;

void main() {
    float values[COUNT + 1];
    values[COUNT] = 1;
    colour = vec4(0, values[2], 0, 1);
    corner.w = 3;
    gl_Position = dEQP_Position;
}
