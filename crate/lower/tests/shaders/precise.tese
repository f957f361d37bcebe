#version 450
layout(triangles, cw) in;
layout(location = 0) out float loose;
precise gl_Position;

float squared(float x) { return x * x; }

void main() {
    vec4 sum = gl_in[0].gl_Position * gl_TessCoord.x;
    sum += gl_in[1].gl_Position * squared(gl_TessCoord.y);
    loose = sum.x * 2.0 + 1.0;
    gl_Position = sum;
}
