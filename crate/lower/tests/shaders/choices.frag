#version 450
layout(location = 0) in vec2 at;
layout(location = 0) out vec2 color;

void main() {
    bool inside = at.x > 0.0 && at.y > 0.0;
    bool far = inside || (at.x < 0.0 && length(at) > 1.0);
    vec2 picked = far ? at : vec2(0.5);
    color = inside ? picked : normalize(picked);
}
