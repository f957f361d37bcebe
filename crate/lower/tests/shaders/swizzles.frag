#version 450
layout(location = 0) flat in int lane;
layout(location = 1) in vec4 given;
layout(location = 0) out vec4 color;

void main() {
    vec4 own = given.xyzw;
    own.zx = given.wzyx.xy;
    own.wzyx = own;
    own.zyx[lane] += 1.0;
    color.yw = own.xx;
    color.x = (own * 2.0)[lane];
}
