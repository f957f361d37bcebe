#version 300 es
// A discard ends the invocation from any depth, and only when it is reached.
// expect 0,0 = 0 0 0 0
// expect 1,0 = 0 0 0 0
// expect 2,1 = 0 0 0 0
// expect 3,2 = 0 0 0 0
// expect 0,3 = 0 0 0 0
precision highp float;
out vec4 color;

bool drop() { discard; return true; }
int search(int pixel) {
    for (int i = 0; i < 8; i++) {
        switch (pixel - i) {
        case 1: if (i == 5) discard; continue;
        default: break;
        }
    }
    return pixel;
}

void main() {
    int pixel = int(gl_FragCoord.y) * 4 + int(gl_FragCoord.x);
    color = vec4(0, 1, 0, 1);
    if (pixel == 0) discard;
    bool kept = pixel != 1 || drop();
    search(pixel);
    for (int i = 0; i < 1; i += pixel == 11 ? int(drop()) : 1) {}
    do { if (pixel == 12) { discard; color.r = 1.0; } } while (!kept);
}
