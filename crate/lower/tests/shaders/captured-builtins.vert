#version 450
layout(xfb_buffer = 1) out gl_PerVertex {
    layout(xfb_offset = 0) vec4 gl_Position;
    layout(xfb_offset = 16) float gl_PointSize;
};

void main() {
    gl_Position = vec4(1);
}
